"""Cross-validation: testing classes on marks that were left out, and choosing by the outcome."""

from collections.abc import Iterable

import numpy as np

from lib.clustering.nearest import assign
from lib.clustering.points import Points
from lib.learning.examples import BLOCKS, Blocks, Example, by_class
from lib.learning.prototypes import fit_prototypes, tempered
from lib.learning.surroundings import BORDER
from lib.learning.training import Lesson
from lib.mapping.adjustment import refit_centers
from lib.model.network import DEPTH

_MOST_FOLDS = 8  # More images than this are left out in groups.
LEAST_GAIN = 0.002  # In mean Dice. For less, an adjustment or a speck size is not worth having.
# An adjustment assumes much of the next image, and fails badly where that is wrong. So
# it must gain by more than chance would give them on a few images.
_STANDARD_ERRORS = 2
_LOCAL_DEPTH = 3
_GOOD_DICE = 0.9
_NEIGHBORS_GAIN = 0.05
LEAST_CONTEXT_GAIN = 0.01  # For less, color alone is kept: it is faster, and fits any pixel size.


def confusions_by_color(
    examples: list[Example], count: int, adjustment: str, left_out: str
) -> np.ndarray:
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
        taught = by_class(((index, p) for own, _, index, p in weighted if own != fold), count)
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


def confusions_with_context(lesson: Lesson, folds: int, left_out: str) -> np.ndarray:
    """As `confusions_by_color`, on the same folds."""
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


def prefers_context(context: np.ndarray, color: np.ndarray, left_out: str) -> bool:
    """From each one's Dice by (fold, class). A clear gain decides.

    A network suffers more than centers do from the image that a fold takes away, so it wins a draw
    unless color is good already. On blocks it has seen the left-out marks' neighbors, so it must
    gain more.
    """
    if left_out == "blocks":
        return _gains(context, color, _NEIGHBORS_GAIN)
    if _gains(context, color, LEAST_CONTEXT_GAIN):
        return True
    is_open = np.nanmean(color) < _GOOD_DICE
    return bool(is_open and not _gains(color, context, LEAST_CONTEXT_GAIN))


def _gains(new: np.ndarray, old: np.ndarray, least: float) -> bool:
    """Whether the Dice by (fold, class) clearly rises, by more than `least`."""
    gains = column_means((new - old).T)
    gains = gains[~np.isnan(gains)]
    if not len(gains):
        return False
    # Only losses count as error. One odd image that gains much is what an adjustment is for.
    error = np.sqrt(np.square(gains.clip(max=0)).mean() / max(len(gains) - 1, 1))
    return bool(gains.mean() > least + _STANDARD_ERRORS * error)


def best_adjustment(scores: dict[str, np.ndarray]) -> str:
    """Each in turn takes the place of the best so far, if it clearly gains over the folds."""
    best = "none"
    for name in ("levels", "white-balance", "refit") if scores else ():
        if _gains(scores[name], scores[best], LEAST_GAIN):
            best = name
    return best


def column_means(scores: np.ndarray) -> np.ndarray:
    """Down each column, without its NaNs. It is NaN if there is nothing else."""
    tests = np.count_nonzero(~np.isnan(scores), axis=0)
    return np.nansum(scores, axis=0) / np.where(tests, tests, np.nan)


def dice_of(confusion: np.ndarray) -> np.ndarray:
    """From pixels by (marked class, given class). NaN for a class with no marks."""
    marked, given = confusion.sum(axis=-1), confusion.sum(axis=-2)
    return 2 * confusion.diagonal(0, -2, -1) / np.where(marked, marked + given, np.nan)


def area_errors_of(confusion: np.ndarray) -> np.ndarray:
    marked, given = confusion.sum(axis=-1), confusion.sum(axis=-2)
    return 100 * np.abs(given - marked) / np.where(marked, marked, np.nan)
