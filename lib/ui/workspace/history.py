"""A page's work on one image, as a list of documents for Undo. The browser tab keeps it."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass, field, replace
from itertools import takewhile
from typing import Any

import streamlit as st

from lib.learning.strokes import Mask, PaintedClass, Painting, Stroke
from lib.model.palette import Palette, PaletteError
from lib.model.picture import ImageError
from lib.model.polygons import Polygon
from lib.model.settings import Edit, Settings
from lib.ui import tab, unsaved
from lib.ui.widgets.uploads import held_mask
from lib.ui.workspace import regions

ALL_IMAGES = "painted"  # In place of a digest. Painted classes belong to no one image.
_MOST_STEPS = 100
_MOST_IMAGES = 8


@dataclass(frozen=True)
class Document:
    """All that the user has asked for.

    Attributes
    ----------
    values : the controls' values, by their keys
    base : what the `edits` start from: a fit, or the user's own palette. Edits name colors by
        their place, so it stays fixed. None leaves the palette to the controls.
    is_loaded : whether the palette came from a file or was pasted
    painting : the classes and strokes that the palette is learned from, in place of a `base`
    region_change : the name of the last change to any image's regions of interest
    """

    values: dict[str, Any] = field(default_factory=dict)
    base: Settings | None = None
    edits: tuple[Edit, ...] = ()
    is_loaded: bool = False
    painting: Painting = field(default_factory=Painting)
    region_change: str = ""


@dataclass
class History:
    """`settings`, `palette` and its classes' `marks` are those on the page, and are not saved.

    `done` has the number of each component's last action. It is saved with that action's step, so
    a page run that is cut short neither loses the action nor leaves it to be done twice.
    """

    key: str
    task: str
    image: str
    steps: list[Document]
    undone: list[Document] = field(default_factory=list)  # In the order that Redo takes them.
    settings: Settings | None = None
    palette: Palette | None = None
    revision: int = 0
    selected: int = 0
    isolated: int | None = None
    complaint: str = ""
    marks: Sequence[int] = ()
    done: dict[str, int] = field(default_factory=dict)

    @classmethod
    def of(cls, key: str, task: str, image: str) -> "History":
        """The work on the image with this digest."""
        name = f"{key}_history"
        history = st.session_state.get(name)
        if history is None or history.image != image:
            history = st.session_state[name] = cls(key, task, image, [Document()])
        # The tab's copy is the true one: it may arrive after the session has started.
        return history._restored()

    @classmethod
    def saved(cls, key: str, task: str, image: str) -> "History":
        """The same, without making it the page's own."""
        return cls(key, task, image, [Document()])._restored()

    def _restored(self) -> "History":
        with suppress(ValueError, TypeError, KeyError, AttributeError):
            saved = tab.load(f"{self.key}.work", {})[self.image]
            documents, at = _unpacked(saved), max(saved["at"], 1)
            self.steps, self.undone = documents[:at] or self.steps, documents[at:]
            self.done = dict(saved["done"])
        return self

    @property
    def document(self) -> Document:
        return self.steps[-1]

    @property
    def is_painted(self) -> bool:
        return self.image == ALL_IMAGES

    def note(self, values: dict[str, Any]) -> None:
        """Take in the controls' values. A change in any of them is a step."""
        before = self.document.values
        if values != before:
            is_change = any(before[key] != values[key] for key in before.keys() & values.keys())
            self._save(replace(self.document, values=values), is_step=is_change)

    def push(self, palette: Palette | None, *, is_loaded: bool = False) -> None:
        """Use this palette, or with None the one that the controls ask for."""
        # The limit's control holds the limit, and can take it away.
        given = palette and replace(palette, max_distance=None)
        base = Settings(self.task, palette=given) if given else None
        self.palette, self.isolated = palette, None
        self._save(Document(self.document.values, base, (), is_loaded))

    def set_values(self, values: dict[str, Any]) -> None:
        """Move controls as a part of the last step."""
        st.session_state.update(values)
        self._save(replace(self.document, values=self.document.values | values), is_step=False)

    def apply(self, edit: Edit) -> None:
        """An edit that the palette refuses leaves a complaint, and no step."""
        if self.settings is None:
            return
        if self.is_painted:
            count = {"merge": 2, "set_background": edit.arguments != (None,)}.get(edit.action, 1)
            marks = [mark for at in edit.arguments[:count] for mark in self.marks[at : at + 1]]
            if len(marks) == count:
                self.paint(edit.action, *marks, *edit.arguments[count:])
            return
        if self.palette and edit.action != "refit":
            try:
                self.palette = getattr(self.palette, edit.action)(*edit.arguments)
            except PaletteError as error:
                self.complaint = str(error)
                return
        document = self.document
        base = document.base or self.settings.for_fit()
        self._save(replace(document, base=base, edits=(*document.edits, edit)))

    def edit(self, shown: Palette, change: Callable[[Palette], Palette]) -> None:
        """Any other change. Two can arrive in one run, and the second starts from the first."""
        try:
            self.push(change(self.palette or shown), is_loaded=self.document.is_loaded)
        except PaletteError as error:
            self.complaint = str(error)

    def paint(self, action: str, *arguments: Any) -> None:
        """Call the `Painting` method of this name."""
        try:
            self.set_painting(getattr(self.document.painting, action)(*arguments))
        except PaletteError as error:
            self.complaint = str(error)

    def set_painting(self, painting: Painting) -> None:
        self.isolated = None
        self._save(replace(self.document, painting=painting))

    def set_regions(self, image: str, polygons: Sequence[Polygon]) -> None:
        self._save(replace(self.document, region_change=regions.change(image, polygons)))

    def take(self, document: Document, is_step: bool = True) -> None:
        """Go on from a document that was made elsewhere."""
        self.palette = self.isolated = None
        self._save(document, is_step and self.document != Document())

    def keep(self) -> None:
        """Save `done` after an action that made no step."""
        self._save(self.document, is_step=False)

    def undo(self) -> None:
        if len(self.steps) > 1:
            self._replay_regions(*self.steps[-2:], backward=True)
            self.undone.insert(0, self.steps.pop())
            self._show_step()

    def redo(self) -> None:
        if self.undone:
            self._replay_regions(self.document, self.undone[0], backward=False)
            self.steps.append(self.undone.pop(0))
            self._show_step()

    def _replay_regions(self, before: Document, after: Document, *, backward: bool) -> None:
        if after.region_change != before.region_change:
            try:
                regions.replay(after.region_change, backward=backward)
            except ImageError as error:  # Other images have taken the room for their corners.
                self.complaint = str(error)

    def _show_step(self) -> None:
        self.palette = self.isolated = None
        self.set_values(self.document.values)

    def _save(self, document: Document, is_step: bool = True) -> None:
        self.steps = [*(self.steps[-_MOST_STEPS:] if is_step else self.steps[:-1]), document]
        self.undone = [] if is_step else self.undone
        self.revision += 1
        saved = tab.load(f"{self.key}.work", {})
        saved.pop(self.image, None)
        place = {"at": len(self.steps), "done": self.done}
        saved[self.image] = _packed(self.steps + self.undone) | place
        for image in [image for image in saved if image != ALL_IMAGES][:-_MOST_IMAGES]:
            # An image that was left long ago loses its Undo, but never an edited palette.
            old = saved.pop(image)
            if old["steps"][old["at"] - 1][2] or any(old["bases"]):
                saved = {image: _last_step(old)} | saved
        tab.save(f"{self.key}.work", saved)
        if self.is_painted:
            painting = document.painting
            work = {image: (painting.classes, painting.on(image)) for image in painting.images}
            unsaved.note_work(ALL_IMAGES, dict(work))
        else:
            is_edited = document.edits or (document.base and not document.is_loaded)
            edited = (
                document.base and document.base.to_json(),
                json.dumps(list(map(astuple, document.edits))),
            )
            unsaved.note_work(
                f"{self.key} {self.image[:16]}", {self.image: edited} if is_edited else {}
            )


def _last_step(packed: dict[str, Any]) -> dict[str, Any]:
    if len(packed["steps"]) == 1:
        return packed
    return _packed([_unpacked(packed)[packed["at"] - 1]]) | {"at": 1, "done": packed["done"]}


def _packed(steps: Sequence[Document]) -> dict[str, Any]:
    """As JSON. Steps share their bases, each of which may hold a large palette."""
    bases = list(dict.fromkeys(step.base for step in steps))
    return {
        "bases": [base and json.loads(base.to_json()) for base in bases],
        "steps": [
            [
                step.values,
                bases.index(step.base),
                [[edit.action, *edit.arguments] for edit in step.edits],
                step.is_loaded,
                step.region_change,
            ]
            for step in steps
        ],
        "paintings": list(_packed_paintings([step.painting for step in steps])),
    }


def _unpacked(packed: dict[str, Any]) -> list[Document]:
    bases = [base and Settings.from_json(json.dumps(base)) for base in packed["bases"]]
    steps = zip(packed["steps"], _unpacked_paintings(packed["paintings"]), strict=True)
    return [
        Document(
            dict(values),
            bases[base],
            tuple(Edit(edit[0], tuple(edit[1:])) for edit in edits),
            is_loaded,
            painting,
            region_change,
        )
        for (values, base, edits, is_loaded, region_change), painting in steps
    ]


def _packed_paintings(paintings: Sequence[Painting]) -> Iterator[list[Any]]:
    """Each has its classes, how many strokes it shares with the one before, and its other ones.

    Its masks follow if they changed.
    """
    before: tuple[Stroke, ...] = ()
    masks: tuple[Mask, ...] = ()
    for painting in paintings:
        pairs = zip(before, painting.strokes, strict=False)
        shared = len(list(takewhile(lambda pair: pair[0] is pair[1], pairs)))
        others = [list(vars(stroke).values()) for stroke in painting.strokes[shared:]]
        changed = [[[m.image, m.digest, m.marks] for m in painting.masks]] * (
            painting.masks != masks
        )
        yield [list(map(astuple, painting.classes)), shared, others, *changed]
        before, masks = painting.strokes, painting.masks


def _unpacked_paintings(packed: list[list[Any]]) -> Iterator[Painting]:
    strokes: tuple[Stroke, ...] = ()
    masks: tuple[Mask, ...] = ()
    for classes, shared, others, *changed in packed:
        masks = tuple(held_mask(Mask(*fields)) for fields in changed[0]) if changed else masks
        strokes = (*strokes[:shared], *(Stroke(*fields) for fields in others))
        yield Painting(tuple(PaintedClass(*fields) for fields in classes), strokes, masks)
