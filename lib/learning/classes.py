"""Learning classes from marks, in the way that does best on marks that were left out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from lib.clustering.points import Points
from lib.clustering.split import split_centers
from lib.color.spaces import RGB
from lib.color.srgb import to_bytes
from lib.learning.examples import Blocks, Example, by_class, joined, on_one_projection
from lib.learning.prototypes import fit_prototypes, tempered
from lib.learning.surroundings import BORDER
from lib.learning.training import Lesson
from lib.learning.validation import (
    LEAST_CONTEXT_GAIN,
    LEAST_GAIN,
    area_errors_of,
    best_adjustment,
    column_means,
    confusions_by_color,
    confusions_with_context,
    dice_of,
    prefers_context,
)
from lib.mapping.adjustment import Adjustment, farthest_move, find_curves, refit_centers, spread_of
from lib.mapping.analysis import Analysis
from lib.mapping.magnification import check_pixel_size
from lib.mapping.mapper import Mapper, despeckled
from lib.mapping.reach import Reach
from lib.model.arguments import check_option
from lib.model.notes import Note
from lib.model.palette import ADJUSTMENTS, Palette, Swatch
from lib.model.picture import ImageError, Picture
from lib.runtime.progress import report

ADJUSTMENT_CHOICES = "auto", *ADJUSTMENTS
CONTEXT_CHOICES = "auto", "yes", "no"
_GAMUT_COLORS = 8
_SPECK_SIZES = 0, 4, 16, 64, 256
_LEAST_DICE = 0.5  # Under this, a class's pixels are more often wrong than right.
_LEAST_UPPER_BOUND = 0.6  # A Dice that flatters needs room to fall.


@dataclass(frozen=True)
class Learned:
    """The classes, and how far to trust them.

    Attributes
    ----------
    accuracy : each class's Dice on left-out marks, from 0 to 1; None if it has too few to tell
    left_out : "images", or "blocks" of marks when some class is marked in only one image
    trials : the mean Dice on left-out images of each adjustment that was tried
    area_errors : each class's mean error of area on left-out marks, in percent, without its sign
    confused_with : for each class, the one with which it trades most left-out pixels
    is_upper_bound : whether the marks avoid the classes' edges, where most errors are, as strokes
        do, or a network was tested beside marks that taught it. Expect other images to score under
        `accuracy`, and their areas to be off by more than `area_errors`.
    """

    palette: Palette
    accuracy: tuple[float | None, ...]
    left_out: str
    trials: dict[str, float]
    area_errors: tuple[float | None, ...]
    confused_with: tuple[int, ...]
    is_upper_bound: bool = False

    @property
    def warnings(self) -> tuple[Note, ...]:
        """One for each class that cannot be told from another, by the palette's present names."""
        names = [s.name or f"class {k}" for k, s in enumerate(self.palette.swatches, 1)]
        least = _LEAST_UPPER_BOUND if self.is_upper_bound else _LEAST_DICE
        return tuple(
            Note(
                "classes-alike",
                f"“{name}” cannot be told apart from “{names[other]}”: its Dice on left-out marks "
                f"is {dice:.2f}. Do not trust its areas. Check the marks, or add more.",
            )
            for name, dice, other in zip(names, self.accuracy, self.confused_with, strict=True)
            if dice is not None and dice < least
        )


def learn(
    examples: Iterable[tuple[Picture, ArrayLike] | Example],
    names: Sequence[str] | None = None,
    adjustment: str = "auto",
    despeckle: int | None = None,
    context: str = "auto",
) -> Learned:
    """From (picture, marks) pairs, taken one at a time, or from `Example`s made of them earlier.

    Marks are (H, W): 0 is unmarked, and mark k becomes entry k - 1. Every class needs a mark.
    A `despeckle` of None is chosen from the marks. With a `context` of "auto", texture is used if
    it does better on left-out marks. It has its own adjustment, so naming another rules it out.
    """
    check_option("adjustment", adjustment, ADJUSTMENT_CHOICES)
    check_option("context", context, CONTEXT_CHOICES)
    if adjustment not in ("auto", "none"):
        if context == "yes":
            raise ValueError(
                f"Classes with context adjust for light themselves, and cannot use {adjustment}. "
                "Leave the adjustment on auto."
            )
        context = "no"
    elif context == "yes":
        adjustment = "none"
    reduced = (each if isinstance(each, Example) else Example.of(*each) for each in examples)
    kept = on_one_projection(example for example in reduced if example.blocks)
    names = _class_names(kept, names)
    count = len(names)

    report("Learning classes")
    tried = ADJUSTMENTS if adjustment == "auto" else (adjustment,)
    tests = {
        name: confusions_by_color(kept, count, name, "images") for name in tried if len(kept) > 1
    }
    scores = {name: dice_of(confusions) for name, confusions in tests.items()}
    scores = {name: folds for name, folds in scores.items() if not np.isnan(folds).all()}
    trials = {name: float(np.nanmean(folds)) for name, folds in scores.items()}
    if adjustment == "auto":
        adjustment = best_adjustment(scores)
    if scores and not np.isnan(column_means(scores[adjustment])).any():
        left_out, confusions = "images", tests[adjustment]
    else:
        left_out, confusions = "blocks", confusions_by_color(kept, count, adjustment, "blocks")

    lesson = Lesson.of([e.surroundings for e in kept if e.surroundings], count)
    # Where color leaves no room for a gain, texture is not tried.
    room = 1 - np.nan_to_num(column_means(column_means(dice_of(confusions))[:, None])[0])
    uses_context = context == "yes"
    if uses_context or (context == "auto" and room > LEAST_CONTEXT_GAIN):
        report("Learning texture")
        rival = confusions_with_context(lesson, len(confusions), left_out)
        uses_context |= prefers_context(dice_of(rival), dice_of(confusions), left_out)
    if uses_context:
        palette = _with_network(_fit_palette(kept, names, "none"), lesson, kept[0].patch)
        try:
            for example in kept:
                check_pixel_size(palette, example.patch)
            confusions = rival
        except ImageError:  # The taught images differ in magnification, which color can bear.
            if context == "yes":
                raise
            uses_context = False
    if not uses_context:
        palette = _fit_palette(kept, names, adjustment)
        palette = palette.set_background(_background(kept, palette))
    size = _speck_size(kept, palette) if despeckle is None else despeckle
    palette = replace(palette, despeckle=size)
    accuracy, errors = (
        tuple(
            None if np.isnan(value) else float(value) for value in column_means(score(confusions))
        )
        for score in (dice_of, area_errors_of)
    )
    traded = confusions.sum(axis=0) + confusions.sum(axis=0).T
    np.fill_diagonal(traded, -1)
    others, is_seen = traded.argmax(1).tolist(), uses_context and left_out == "blocks"
    is_upper_bound = is_seen or not all(example.is_complete for example in kept)
    return Learned(palette, accuracy, left_out, trials, errors, tuple(others), is_upper_bound)


def _class_names(examples: list[Example], names: Sequence[str] | None) -> list[str]:
    marked = {index for example in examples for index, _ in example.blocks}
    if len(marked) < 2:
        raise ValueError(
            "Mark at least two classes. 0 means unmarked, so the background needs a mark too."
        )
    count = max(marked) + 1
    if isinstance(names, str):
        raise ValueError("names must be a list, with a name for each class.")
    names = [""] * count if names is None else list(names)
    if len(names) < count:
        raise ValueError(f"There are {len(names)} names, but the marks go up to {count}.")
    for index, name in enumerate(names):
        if index not in marked:
            called = f" ({name})" if name else ""
            raise ValueError(f"Class {index + 1}{called} has no marks. Every class needs some.")
    return names


def _fit_palette(examples: list[Example], names: list[str], adjustment: str) -> Palette:
    def classes(marks: Iterable[Blocks]) -> list[Points]:
        parts = (part for blocks in marks for part in blocks.items())
        return by_class(((index, points) for (index, _), points in parts), len(names))

    taught = classes(tempered(example.adjusted(adjustment)) for example in examples)
    centers, owners = fit_prototypes(taught)
    swatches = tuple(
        Swatch(
            tuple(to_bytes(np.average(points.coordinates, axis=1, weights=points.weights))),
            names[index],
            tuple(centers[owners == index]),
            locked=True,
        )
        for index, points in enumerate(classes(example.blocks for example in examples))
    )
    whole = joined([example.colors for example in examples])
    gamut = to_bytes(split_centers(whole, _GAMUT_COLORS))
    spread = round(spread_of(whole, RGB.from_rgb(gamut)), 2)
    needs = [
        e.tones.needs(farthest_move(centers, refit_centers(e.colors, centers, owners)))
        for e in examples
    ]
    return Palette(
        swatches,
        RGB.name,
        "photo",
        examples[0].scale,
        adjustment=adjustment,
        spread=spread,
        gamut=tuple(gamut),
        projection=examples[0].projection,
        reach=Reach.saved(needs),
    )


def _with_network(palette: Palette, lesson: Lesson, first: Picture) -> Palette:
    network = lesson.train(lesson.classes != BORDER)
    border = lesson.label(network, lesson.classes == BORDER)
    background = int(np.bincount(border).argmax()) if len(border) else None
    return palette.with_network(network, first.pixel_size, first.downsample).set_background(
        background
    )


def _adjustment_for(example: Example, palette: Palette) -> Adjustment:
    ready = replace(palette, adjustment="none")
    if palette.adjustment == "refit":
        centers, owners = palette.centers()
        ready = ready.with_centers(refit_centers(example.colors, centers.astype(float), owners))
    return Adjustment(ready, find_curves(palette.adjustment, example.tones))


def _background(examples: list[Example], palette: Palette) -> int | None:
    """The class that is given most of the images' border. Strokes seldom reach that far."""
    shares = np.zeros(len(palette))
    for example in examples:
        if len(example.border):
            mapper = Mapper(palette, _adjustment_for(example, palette))
            labels = mapper.label(Analysis(Picture(example.border[None]))).labels[0]
            shares += np.bincount(labels, minlength=len(palette)) / len(labels)
    return int(shares.argmax()) if shares.any() else None


def _speck_size(examples: list[Example], palette: Palette) -> int:
    """The smallest size that mends about as many marked pixels as any does."""
    count, scores = len(palette), np.zeros(len(_SPECK_SIZES))
    for example in examples:
        labeling = Mapper(palette, _adjustment_for(example, palette)).label(Analysis(example.patch))
        is_marked = example.marks > 0
        marked = example.marks[is_marked].astype(np.intp) - 1
        for place, size in enumerate(_SPECK_SIZES):
            given = despeckled(labeling, size).labels[is_marked]
            confusion = np.bincount(marked * count + given, minlength=count**2)
            scores[place] += np.nanmean(dice_of(confusion.reshape(count, count))) / len(examples)
    return _SPECK_SIZES[int(np.argmax(scores >= scores.max() - LEAST_GAIN))]
