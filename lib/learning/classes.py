"""Learning classes from marks, and checking them on marks that were left out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from lib.clustering.nearest import assign
from lib.clustering.points import Points
from lib.clustering.split import split_centers
from lib.color.spaces import RGB
from lib.color.srgb import to_bytes
from lib.learning.examples import BLOCKS, Blocks, Example, on_one_projection
from lib.learning.prototypes import fit_prototypes, tempered
from lib.mapping.adjustment import Adjustment, refit_centers, spread_of
from lib.mapping.analysis import Analysis
from lib.mapping.mapper import Mapper, despeckled
from lib.model.arguments import check_option
from lib.model.palette import ADJUSTMENTS, Palette, Swatch
from lib.model.picture import Picture
from lib.runtime.progress import report

ADJUSTMENT_CHOICES = "auto", *ADJUSTMENTS
_GAMUT_COLORS = 8
_MOST_FOLDS = 8  # More images than this are left out in groups.
_SPECK_SIZES = 0, 4, 16, 64, 256
_LEAST_GAIN = 0.002  # In mean Dice. For less, an adjustment or a speck size is not worth having.
# White balance and refitting assume much of the next image, and fail badly where that is wrong. So
# they must gain by more than chance would give them on a few images.
_STANDARD_ERRORS = {"levels": 0, "white-balance": 2, "refit": 2}


@dataclass(frozen=True)
class Learned:
    """The classes, and how far to trust them.

    Attributes
    ----------
    accuracy : each class's Dice on left-out marks, from 0 to 1; None if it has too few to tell
    left_out : "images", or "blocks" of marks when some class is marked in only one image
    trials : the mean Dice on left-out images of each adjustment that was tried
    """

    palette: Palette
    accuracy: tuple[float | None, ...]
    left_out: str
    trials: dict[str, float]

    @property
    def adjustment(self) -> str:
        return self.palette.adjustment


def learn(
    examples: Iterable[tuple[Picture, ArrayLike] | Example],
    names: Sequence[str] | None = None,
    adjustment: str = "auto",
    despeckle: int | None = None,
) -> Learned:
    """From (picture, marks) pairs, taken one at a time, or from `Example`s made of them earlier.

    Marks are (H, W): 0 is unmarked, and mark k becomes entry k - 1. Every class needs a mark.
    A `despeckle` of None is chosen from the marks.
    """
    check_option("adjustment", adjustment, ADJUSTMENT_CHOICES)
    reduced = (each if isinstance(each, Example) else Example.of(*each) for each in examples)
    kept = on_one_projection(example for example in reduced if example.blocks)
    names = _class_names(kept, names)
    count = len(names)

    report("Learning classes")
    tried = ADJUSTMENTS if adjustment == "auto" else (adjustment,)
    scores = {name: _left_out_dice(kept, count, name, "images") for name in tried if len(kept) > 1}
    scores = {name: folds for name, folds in scores.items() if not np.isnan(folds).all()}
    trials = {name: float(np.nanmean(folds)) for name, folds in scores.items()}
    if adjustment == "auto":
        adjustment = _best_adjustment(scores)
    left_out, dice = "images", _mean(scores[adjustment]) if scores else None
    if dice is None or np.isnan(dice).any():
        left_out, dice = "blocks", _mean(_left_out_dice(kept, count, adjustment, "blocks"))

    palette = _fit_palette(kept, names, adjustment)
    size = _speck_size(kept, palette) if despeckle is None else despeckle
    accuracy = tuple(None if np.isnan(value) else float(value) for value in dice)
    return Learned(replace(palette, despeckle=size), accuracy, left_out, trials)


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


def _by_class(parts: Iterable[tuple[int, Points]], count: int) -> list[Points]:
    classes: list[list[Points]] = [[] for _ in range(count)]
    for index, points in parts:
        classes[index].append(points)
    return [_joined(own) for own in classes]


def _joined(parts: Sequence[Points]) -> Points:
    return Points(
        np.hstack([np.empty((3, 0), np.float32), *(part.coordinates for part in parts)]),
        np.hstack([np.empty(0), *(part.weights for part in parts)]),
    )


def _fit_palette(examples: list[Example], names: list[str], adjustment: str) -> Palette:
    def classes(marks: Iterable[Blocks]) -> list[Points]:
        parts = (part for blocks in marks for part in blocks.items())
        return _by_class(((index, points) for (index, _), points in parts), len(names))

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
    whole = _joined([example.colors for example in examples])
    gamut = to_bytes(split_centers(whole, _GAMUT_COLORS))
    spread = round(spread_of(whole, RGB.from_rgb(gamut)), 2)
    return Palette(
        swatches,
        RGB.name,
        "photo",
        examples[0].scale,
        adjustment=adjustment,
        spread=spread,
        gamut=tuple(gamut),
        projection=examples[0].projection,
    )


def _left_out_dice(
    examples: list[Example], count: int, adjustment: str, left_out: str
) -> np.ndarray:
    """Dice by (fold, class); NaN where the fold does not both teach and test the class."""
    folds = min(len(examples), _MOST_FOLDS) if left_out == "images" else BLOCKS

    def in_folds(marks: Iterable[Blocks]) -> list[tuple[int, Example, int, Points]]:
        return [
            (number % folds if left_out == "images" else block, examples[number], index, points)
            for number, blocks in enumerate(marks)
            for (index, block), points in blocks.items()
        ]

    adjusted = [example.adjusted(adjustment) for example in examples]
    parts, weighted = in_folds(adjusted), in_folds(map(tempered, adjusted))
    scores = np.full((folds, count), np.nan)
    for fold in range(folds):
        taught = _by_class(((index, p) for own, _, index, p in weighted if own != fold), count)
        if sum(len(points) > 0 for points in taught) < 2:
            continue
        centers, owners = fit_prototypes(taught)
        confusion, refitted = np.zeros((count, count)), {}
        for own, example, index, points in parts:
            if own == fold and len(taught[index]):
                if adjustment == "refit" and example not in refitted:
                    refitted[example] = refit_centers(example.colors, centers, owners)
                pixels = assign(points, refitted.get(example, centers)).weights
                confusion[index] += np.bincount(owners, pixels, count)
        scores[fold] = _dice(confusion)
    return scores


def _best_adjustment(scores: dict[str, np.ndarray]) -> str:
    """Each in turn takes the place of the best so far, if it clearly gains over the folds."""
    best = "none"
    for name, errors in _STANDARD_ERRORS.items() if scores else ():
        gains = _mean((scores[name] - scores[best]).T)
        gains = gains[~np.isnan(gains)]
        if gains.mean() > _LEAST_GAIN + errors * gains.std() / np.sqrt(max(len(gains) - 1, 1)):
            best = name
    return best


def _mean(scores: np.ndarray) -> np.ndarray:
    """Down each column, without its NaNs. It is NaN if there is nothing else."""
    tests = np.count_nonzero(~np.isnan(scores), axis=0)
    return np.nansum(scores, axis=0) / np.where(tests, tests, np.nan)


def _dice(confusion: np.ndarray) -> np.ndarray:
    """From pixels by (marked class, given class). NaN for a class with no marks."""
    marked, given = confusion.sum(axis=1), confusion.sum(axis=0)
    return 2 * confusion.diagonal() / np.where(marked, marked + given, np.nan)


def _speck_size(examples: list[Example], palette: Palette) -> int:
    """The smallest size that mends about as many marked pixels as any does."""
    count, (centers, owners) = len(palette), palette.centers()
    scores = np.zeros(len(_SPECK_SIZES))
    for example in examples:
        ready = replace(palette, adjustment="none")
        if palette.adjustment == "refit":
            ready = ready.with_centers(refit_centers(example.colors, centers.astype(float), owners))
        adjustment = Adjustment(ready, example.curves[palette.adjustment])
        labeling = Mapper(palette, adjustment).label(Analysis(example.patch))
        is_marked = example.marks > 0
        marked = example.marks[is_marked].astype(np.intp) - 1
        for place, size in enumerate(_SPECK_SIZES):
            given = despeckled(labeling, size).labels[is_marked]
            confusion = np.bincount(marked * count + given, minlength=count**2)
            scores[place] += np.nanmean(_dice(confusion.reshape(count, count))) / len(examples)
    return _SPECK_SIZES[int(np.argmax(scores >= scores.max() - _LEAST_GAIN))]
