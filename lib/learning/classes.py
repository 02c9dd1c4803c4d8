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
from lib.learning.surroundings import BORDER
from lib.learning.training import Lesson
from lib.mapping.adjustment import Adjustment, farthest_move, find_curves, refit_centers, spread_of
from lib.mapping.analysis import Analysis
from lib.mapping.magnification import check_pixel_size
from lib.mapping.mapper import Mapper, despeckled
from lib.mapping.reach import Reach
from lib.model.arguments import check_option
from lib.model.network import DEPTH
from lib.model.notes import Note
from lib.model.palette import ADJUSTMENTS, Palette, Swatch
from lib.model.picture import ImageError, Picture
from lib.runtime.progress import report

ADJUSTMENT_CHOICES = "auto", *ADJUSTMENTS
CONTEXT_CHOICES = "auto", "yes", "no"
_GAMUT_COLORS = 8
_MOST_FOLDS = 8  # More images than this are left out in groups.
_SPECK_SIZES = 0, 4, 16, 64, 256
_LEAST_DICE = 0.5  # Under this, a class's pixels are more often wrong than right.
_LEAST_GAIN = 0.002  # In mean Dice. For less, an adjustment or a speck size is not worth having.
# An adjustment assumes much of the next image, and fails badly where that is wrong. So
# it must gain by more than chance would give them on a few images.
_STANDARD_ERRORS = 2
_LOCAL_DEPTH = 3
_GOOD_DICE = 0.9
_NEIGHBORS_GAIN = 0.05
_LEAST_CONTEXT_GAIN = 0.01  # For less, color alone is kept: it is faster, and fits any pixel size.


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
    def adjustment(self) -> str:
        return self.palette.adjustment

    @property
    def uses_context(self) -> bool:
        return self.palette.has_context

    @property
    def warnings(self) -> tuple[Note, ...]:
        """One for each class that cannot be told from another, by the palette's present names."""
        names = [s.name or f"class {k}" for k, s in enumerate(self.palette.swatches, 1)]
        return tuple(
            Note(
                "classes-alike",
                f"“{name}” cannot be told apart from “{names[other]}”: its Dice on left-out marks "
                f"is {dice:.2f}. Do not trust its areas. Check the marks, or add more.",
            )
            for name, dice, other in zip(names, self.accuracy, self.confused_with, strict=True)
            if dice is not None and dice < _LEAST_DICE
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
    tests = {name: _left_out(kept, count, name, "images") for name in tried if len(kept) > 1}
    scores = {name: _dice(confusions) for name, confusions in tests.items()}
    scores = {name: folds for name, folds in scores.items() if not np.isnan(folds).all()}
    trials = {name: float(np.nanmean(folds)) for name, folds in scores.items()}
    if adjustment == "auto":
        adjustment = _best_adjustment(scores)
    if scores and not np.isnan(_mean(scores[adjustment])).any():
        left_out, confusions = "images", tests[adjustment]
    else:
        left_out, confusions = "blocks", _left_out(kept, count, adjustment, "blocks")

    lesson = Lesson.of([e.surroundings for e in kept if e.surroundings], count)
    # Where color leaves no room for a gain, texture is not tried.
    room = 1 - np.nan_to_num(_mean(_mean(_dice(confusions))[:, None])[0])
    uses_context = context == "yes"
    if uses_context or (context == "auto" and room > _LEAST_CONTEXT_GAIN):
        report("Learning texture")
        rival = _left_out_with_context(lesson, len(confusions), left_out)
        uses_context |= _prefers_context(_dice(rival), _dice(confusions), left_out)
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
        tuple(None if np.isnan(value) else float(value) for value in _mean(score(confusions)))
        for score in (_dice, _area_error)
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


def _left_out(examples: list[Example], count: int, adjustment: str, left_out: str) -> np.ndarray:
    """Pixels by (fold, marked class, given class). A fold tests only classes that it teaches."""
    folds = min(len(examples), _MOST_FOLDS) if left_out == "images" else BLOCKS

    def in_folds(marks: Iterable[Blocks]) -> list[tuple[int, Example, int, Points]]:
        return [
            (number % folds if left_out == "images" else block, examples[number], index, points)
            for number, blocks in enumerate(marks)
            for (index, block), points in blocks.items()
        ]

    adjusted = [example.adjusted(adjustment) for example in examples]
    parts, weighted = in_folds(adjusted), in_folds(map(tempered, adjusted))
    confusions = np.zeros((folds, count, count))
    for fold in range(folds):
        taught = _by_class(((index, p) for own, _, index, p in weighted if own != fold), count)
        if sum(len(points) > 0 for points in taught) < 2:
            continue
        centers, owners = fit_prototypes(taught)
        confusion, refitted = confusions[fold], {}
        for own, example, index, points in parts:
            if own == fold and len(taught[index]):
                if adjustment == "refit" and example not in refitted:
                    refitted[example] = refit_centers(example.colors, centers, owners)
                pixels = assign(points, refitted.get(example, centers)).weights
                confusion[index] += np.bincount(owners, pixels, count)
    return confusions


def _left_out_with_context(lesson: Lesson, folds: int, left_out: str) -> np.ndarray:
    """As `_left_out`, on the same folds."""
    # Within an image, the coarse levels tell where a pixel is, and so which stroke it belongs to.
    depth = DEPTH if left_out == "images" else _LOCAL_DEPTH
    own = lesson.images % folds if left_out == "images" else lesson.blocks
    confusions, is_marked = np.zeros((folds, lesson.count, lesson.count)), lesson.classes != BORDER
    for fold in range(folds):
        taught = np.unique(lesson.classes[is_marked & (own != fold)])
        is_tested = (own == fold) & np.isin(lesson.classes, taught)
        if len(taught) > 1 and is_tested.any():
            given = lesson.label(lesson.train(own != fold, depth), is_tested)
            places = lesson.classes[is_tested], given
            np.add.at(confusions[fold], places, lesson.weights[is_tested])
    return confusions


def _with_network(palette: Palette, lesson: Lesson, first: Picture) -> Palette:
    network = lesson.train(lesson.classes != BORDER)
    border = lesson.label(network, lesson.classes == BORDER)
    background = int(np.bincount(border).argmax()) if len(border) else None
    return palette.with_network(network, first.pixel_size, first.downsample).set_background(
        background
    )


def _prefers_context(context: np.ndarray, color: np.ndarray, left_out: str) -> bool:
    """From each one's Dice by (fold, class). A clear gain decides.

    A network suffers more than centers do from the image that a fold takes away, so it wins a draw
    unless color is good already. On blocks it has seen the left-out marks' neighbors, so it must
    gain more.
    """
    if left_out == "blocks":
        return _gains(context, color, _NEIGHBORS_GAIN)
    if _gains(context, color, _LEAST_CONTEXT_GAIN):
        return True
    is_open = np.nanmean(color) < _GOOD_DICE
    return bool(is_open and not _gains(color, context, _LEAST_CONTEXT_GAIN))


def _gains(new: np.ndarray, old: np.ndarray, least: float) -> bool:
    """Whether the Dice by (fold, class) clearly rises, by more than `least`."""
    gains = _mean((new - old).T)
    gains = gains[~np.isnan(gains)]
    if not len(gains):
        return False
    # Only losses count as error. One odd image that gains much is what an adjustment is for.
    error = np.sqrt(np.square(gains.clip(max=0)).mean() / max(len(gains) - 1, 1))
    return bool(gains.mean() > least + _STANDARD_ERRORS * error)


def _best_adjustment(scores: dict[str, np.ndarray]) -> str:
    """Each in turn takes the place of the best so far, if it clearly gains over the folds."""
    best = "none"
    for name in ("levels", "white-balance", "refit") if scores else ():
        if _gains(scores[name], scores[best], _LEAST_GAIN):
            best = name
    return best


def _mean(scores: np.ndarray) -> np.ndarray:
    """Down each column, without its NaNs. It is NaN if there is nothing else."""
    tests = np.count_nonzero(~np.isnan(scores), axis=0)
    return np.nansum(scores, axis=0) / np.where(tests, tests, np.nan)


def _dice(confusion: np.ndarray) -> np.ndarray:
    """From pixels by (marked class, given class). NaN for a class with no marks."""
    marked, given = confusion.sum(axis=-1), confusion.sum(axis=-2)
    return 2 * confusion.diagonal(0, -2, -1) / np.where(marked, marked + given, np.nan)


def _area_error(confusion: np.ndarray) -> np.ndarray:
    marked, given = confusion.sum(axis=-1), confusion.sum(axis=-2)
    return 100 * np.abs(given - marked) / np.where(marked, marked, np.nan)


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
            scores[place] += np.nanmean(_dice(confusion.reshape(count, count))) / len(examples)
    return _SPECK_SIZES[int(np.argmax(scores >= scores.max() - _LEAST_GAIN))]
