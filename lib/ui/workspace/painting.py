"""Classes that are learned from strokes: the brush, the marked images, and how far to trust it."""

from dataclasses import dataclass, replace

import numpy as np
import streamlit as st

from lib.color.srgb import to_hex
from lib.comparing.warm_up import warm_up_painting_in_background
from lib.learning.classes import ADJUSTMENT_CHOICES, CONTEXT_CHOICES, Learned, learn
from lib.learning.examples import Example
from lib.learning.strokes import (
    MAX_CLASSES,
    PaintedClass,
    Painting,
    Stroke,
    example_of,
    marks_left,
)
from lib.measuring.overlay import class_tints
from lib.model.arguments import Scale
from lib.model.palette import Palette, as_color
from lib.reading.samples import PAINTED_SAMPLE, SAMPLE_STROKES
from lib.reading.series import on_one_scale
from lib.ui import unsaved
from lib.ui.busy import busy
from lib.ui.source import SessionImage
from lib.ui.text import counted, escaped, literal
from lib.ui.widgets.component import encode, mount
from lib.ui.widgets.image_list import open_source
from lib.ui.widgets.picker import Listed, listed_images, open_image
from lib.ui.widgets.setting import Choice
from lib.ui.workspace.editor import receipt
from lib.ui.workspace.history import ALL_IMAGES, History
from lib.ui.workspace.masks import show_mask_upload
from lib.ui.workspace.project import show_save_project

MODE = Choice(
    "classes", "Find the classes", "auto", {"auto": "Automatic", "painted": "Paint examples"}
)
_FEWHUES, _YOURS = "Fewhue's choice", "your choice"
_ADJUSTMENT_TITLES = "Let Fewhue choose", "None", "White balance", "Levels", "Refit the classes"
ADJUSTMENT = Choice(
    "adjustment",
    "Adjust each image",
    "auto",
    dict(zip(ADJUSTMENT_CHOICES, _ADJUSTMENT_TITLES, strict=True)),
    help="Undoes differences in light or stain. With strokes on several images, Fewhue tries each "
    "way, leaving out one image in turn.",
)
CONTEXT = Choice(
    "context",
    "Tell the classes by",
    "auto",
    dict(
        zip(
            CONTEXT_CHOICES, ("Let Fewhue choose", "Color with context", "Color alone"), strict=True
        )
    ),
    help="Context is the texture and the surroundings of a pixel. Fewhue tries both ways, and "
    "keeps the one that does better on left-out marks.",
)


@dataclass(frozen=True)
class Taught:
    """`marks` are those of the palette's entries. `learned` is None until there are two."""

    images: list[Listed]
    marks: tuple[int, ...]
    learned: Learned | None = None

    @property
    def tints(self) -> np.ndarray:
        return np.array([_tint(mark) for mark in self.marks], np.uint8)


def learn_painting(history: History, adjustment: str, context: str, scale: Scale | None) -> Taught:
    """Learn from the strokes on every listed image. Only an image with new ones is read again."""
    _leave_example(history)
    _start_from_loaded(history)
    painting = history.document.painting
    images = listed_images(painting.images)
    sources = [image.source for image in images if image.source]
    strokes = {source: painting.on(source.digest) for source in sources}
    for source, (own, mask) in strokes.items():
        strokes[source] = own, mask if mask and mask.read else None
    left = {mark for source in sources for mark in source.run(marks_left, *strokes[source]).value()}
    marks = tuple(mark for mark in painting.marks if mark in left)
    if len(marks) < 2:
        return Taught(images, marks)

    def read(index: int, scale: Scale | None) -> Example:
        source, first = replace(sources[index], scale=scale), sources[0].picture().projection
        if index and first and (first.names or first.calibration):
            source = source.through(first)  # Its bands may come in another order, or other units.
        return source.run(example_of, marks, *strokes[sources[index]]).value()

    name, selections = f"{history.key}_learned", [source.selection for source in sources]
    asked = tuple(strokes.values()), marks, adjustment, context, scale, selections
    if st.session_state.get(name, [None])[0] != asked:
        with busy("Learning the classes"):
            examples = []
            for example in on_one_scale(range(len(sources)), read, scale):
                if isinstance(example, Exception):
                    raise example
                examples.append(example)
            st.session_state[name] = asked, learn(examples, adjustment=adjustment, context=context)
    learned: Learned = st.session_state[name][1]
    palette = painting.applied_to(learned.palette, marks)
    return Taught(images, marks, replace(learned, palette=palette))


def show_brush(history: History, source: SessionImage, taught: Taught) -> None:
    warm_up_painting_in_background()
    painting = history.document.painting
    notes = dict.fromkeys(taught.marks, "")
    if taught.learned:
        sign = "≤ " * taught.learned.is_upper_bound
        for mark, dice in zip(taught.marks, taught.learned.accuracy, strict=True):
            notes[mark] = "too few marks" if dice is None else f"Dice {sign}{int(100 * dice)}%"
    data = {
        "classes": [
            {"mark": entry.mark, "name": entry.name, "accuracy": notes.get(entry.mark, "no marks")}
            for entry in painting.classes
        ],
        "strokes": [list(vars(stroke).values()) for stroke in painting.strokes_on(source.digest)],
        "tints": [to_hex(_tint(mark)) for mark in range(MAX_CLASSES + 1)],
        "mostClasses": MAX_CLASSES,
    }
    mount(
        "brush",
        encode(data | receipt(history, "brush")),
        key=f"{history.key}_brush",
        on_sent_change=lambda: None,
    )


def describe_learning(taught: Taught, adjustment: str, context: str) -> None:
    """`adjustment` and `context` are what the user asked for."""
    if gone := [literal(image.title) for image in taught.images if not image.source]:
        st.warning(
            f"The server no longer has {', '.join(gone)}. The strokes there are kept, and count "
            "again after a new upload.",
            icon=":material/upload:",
        )
    if _loaded_classes():
        st.info(
            "Your loaded classes are in use under **Automatic**. Their file has no marks, so here "
            "classes are learned from what you paint. To go on with earlier marks, upload their "
            "project.",
            icon=":material/info:",
        )
    if (learned := taught.learned) is None:
        st.caption("Paint examples of at least two classes. The background is a class too.")
        return
    for warning in learned.warnings:
        st.warning(escaped(warning), icon=":material/warning:")
    parts = "each image" if learned.left_out == "images" else "a part of the marks"
    kind = CONTEXT.options["yes" if learned.palette.has_context else "no"].lower()
    context = context if adjustment in ("auto", "none") else "no"  # Any other rules context out.
    lines = [f"Classes go by **{kind}** ({_FEWHUES if context == 'auto' else _YOURS})."]
    if not learned.palette.has_context:
        who = _FEWHUES if learned.trials else "choosing needs two marked images"
        lines.append(
            f"Adjustment: **{ADJUSTMENT.options[learned.palette.adjustment].lower()}** "
            f"({who if adjustment == 'auto' else _YOURS})."
        )
    lines.append(f"Dice is the accuracy, with {parts} left out in turn.")
    if learned.is_upper_bound:
        lines.append("It is an **upper bound**: strokes avoid the edges, where most errors are.")
    st.caption(" ".join(lines))
    errors = [
        f"{swatch.name} {error:.0f}%"
        for swatch, error in zip(learned.palette.swatches, learned.area_errors, strict=True)
        if error is not None
    ]
    if errors:
        bound = ", at least" * learned.is_upper_bound
        st.caption(escaped(f"Error of area on left-out marks{bound}: {', '.join(errors)}."))


def describe_trials(taught: Taught) -> None:
    if learned := taught.learned:
        lines = [f"{ADJUSTMENT.options[name]} {dice:.1%}." for name, dice in learned.trials.items()]
        st.caption(
            escaped(f"Mean Dice on left-out images: {' '.join(lines)} " * bool(lines))
            + f"The marks suggest a speck size of {counted(learned.palette.despeckle, 'pixel')}."
        )


def show_marked_images(history: History, source: SessionImage, taught: Taught) -> None:
    painting = history.document.painting
    show_mask_upload(history, source, tuple(to_hex(_tint(m)) for m in range(MAX_CLASSES + 1)))
    if any(mask.read is None for mask in painting.masks):
        st.warning("The server no longer has a mask. Upload it, or the project, again.")
    if painting.strokes[:1] == _example().strokes[:1] and source.digest != _example().images[0]:
        st.caption("The example's strokes, which you added to, teach these classes too.")
    if not taught.images:
        return
    if not taught.learned:  # There is no Export yet.
        history.palette = None
        show_save_project(history)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption("Marked:", width="content")
        for image in taught.images:
            st.button(
                escaped(image.title),
                key=f"marked_{image.option}",
                on_click=open_image,
                args=(image.option,),
                disabled=image.source is not None and image.source.digest == source.digest,
            )
    with st.container(horizontal=True, gap="small"):
        st.button(
            "Clear this image",
            type="tertiary",
            icon=":material/ink_eraser:",
            on_click=history.paint,
            args=("clear", source.digest),
            disabled=source.digest not in history.document.painting.images,
        )
        st.button(
            "Start over",
            type="tertiary",
            icon=":material/restart_alt:",
            on_click=history.set_painting,
            args=(Painting(),),
        )


def _example() -> Painting:
    digest = SessionImage.sample(PAINTED_SAMPLE).digest
    classes = (PaintedClass(mark, name) for mark, name in enumerate(SAMPLE_STROKES, 1))
    strokes = (
        Stroke(digest, mark, stroke[0], stroke[1:])
        for mark, own in enumerate(SAMPLE_STROKES.values(), 1)
        for stroke in own
    )
    return Painting(tuple(classes), tuple(strokes))


def _leave_example(history: History) -> None:
    """The example ends with its image, unless the user has added marks to it."""
    painting, example = history.document.painting, _example()
    is_untouched = painting.strokes == example.strokes and not painting.masks
    if is_untouched and open_source().digest not in example.images:
        history.take(replace(history.document, painting=Painting()), is_step=False)


def _loaded_classes() -> Palette | None:
    document = History.saved("segmentation", "segment", open_source().digest).document
    return document.base.palette if document.base and document.is_loaded else None


def _start_from_loaded(history: History) -> None:
    """A new painting takes the names and colors of loaded classes."""
    is_new = history.document.painting == Painting() and not history.undone
    if is_new and (palette := _loaded_classes()):
        swatches = enumerate(palette.swatches[:MAX_CLASSES], 1)
        classes = tuple(PaintedClass(mark, own.name, own.color) for mark, own in swatches)
        history.take(replace(history.document, painting=Painting(classes)), is_step=False)


def offer_example(key: str) -> None:
    """Only while nothing is painted, since the example would take its place."""

    def open_example() -> None:
        History.saved(key, "segment", ALL_IMAGES).set_painting(_example())
        unsaved.note_saved(_example().images)
        st.session_state[MODE.key] = "painted"
        open_image(PAINTED_SAMPLE)

    if not History.saved(key, "segment", ALL_IMAGES).document.painting.images:
        st.button(
            "See painted classes on stained tissue",
            type="tertiary",
            icon=":material/brush:",
            on_click=open_example,
        )


def _tint(mark: int) -> tuple[int, int, int]:
    return as_color(class_tints(max(mark, 1))[-1])
