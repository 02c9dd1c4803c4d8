"""The automatic count for photos: about the fewest colors that keep 99% of pixels in tolerance.

The other 1% is often the subject, so colors are then added for the details that were lost.
"""

from dataclasses import dataclass

import numpy as np

from lib.clustering.counts import ColorCounts
from lib.clustering.nearest import COLORS_PER_TASK
from lib.clustering.settle import Settled, settle
from lib.color.munsell import DIFFERENT_NBS, SIMILAR_NBS
from lib.color.spaces import MUNSELL, Space
from lib.color.srgb import to_bytes
from lib.model.palette import MAX_COLORS
from lib.model.record import FitRecord
from lib.model.settings import Settings
from lib.quantization.details import missed_colors
from lib.quantization.methods import Quantizer
from lib.quantization.training import TrainingSet
from lib.runtime.progress import report
from lib.runtime.threads import parallel_map, spans

COVERED_SHARE = 0.99  # At 95%, a cat lost its green eyes.
_FIRST_COUNT = 48
_USUAL_SLOPE = -0.42  # Of log error against log count; it is -1/3 if colors fill a volume.
_AIM = 0.965  # Of the tolerance: a little under it, so that the second try usually passes.
_CLOSE_ENOUGH = 0.92
_ERROR_BINS = 4096  # Up to four times the tolerance.


@dataclass(frozen=True, eq=False)
class Trial:
    """A fitted palette, and the NBS error that 99% of the pixels stay within."""

    record: FitRecord
    settled: Settled
    error: float


def fit_count(
    training: TrainingSet, method: Quantizer, count: int, settings: Settings
) -> tuple[FitRecord, Settled]:
    """A palette of exactly `count` colors, or the image's own if it has no more."""
    if len(training.counts) <= count:
        record = FitRecord(training.counts.colors.T.astype(np.float64))
    else:
        record = method.fit(training, count, settings)
    return record, settle(training.counts, method.space, record.centers, rounded=True)


def search_count(training: TrainingSet, method: Quantizer, settings: Settings) -> Trial:
    """Error falls as a power of the count, so a secant search in logarithms needs few fits."""
    most, tolerance = min(MAX_COLORS, len(training.counts)), settings.tolerance
    trials: dict[int, Trial] = {}
    failing, passing = 0, most + 1
    count = min(_FIRST_COUNT, most)
    while passing - failing > 1:
        report(f"Trying {count} colors")
        record, settled = fit_count(training, method, count, settings)
        error = _covering_error(training.counts, settled, tolerance)
        trials[count] = Trial(record, settled, error)
        if error > tolerance:
            failing = count
        else:
            passing = count
            if error >= _CLOSE_ENOUGH * tolerance:
                break
        guess = _next_count({k: trial.error for k, trial in trials.items()}, _AIM * tolerance)
        if guess is None or (len(trials) > 3 and failing and passing <= most):
            guess = (failing + passing) // 2  # The error moves in jumps here, so bisect.
        if guess > _CLOSE_ENOUGH * most and passing > most:
            guess = most
        count = min(max(guess, failing + 1), passing - 1)
    return trials[min(passing, most)]


def keep_details(
    training: TrainingSet, space: Space, settled: Settled, tolerance: float
) -> Settled:
    """Add colors until no window's mean is a different color by Ma's limit, or there are 256.

    A new fit at a higher count would spend most of its colors elsewhere, and take far longer.
    """
    picture, counts = training.details(), training.counts
    limit = DIFFERENT_NBS * max(tolerance / SIMILAR_NBS, 1)
    while picture is not None and (room := min(MAX_COLORS, len(counts)) - len(settled.centers)):
        report("Looking for lost details")
        missed = missed_colors(picture, counts, settled.labels, to_bytes(settled.centers), limit)
        if not len(missed):
            break
        settled = settle(counts, space, np.vstack([settled.centers, missed[:room]]), rounded=True)
    return settled


def _next_count(errors: dict[int, float], target: float) -> int | None:
    *earlier, (count, error) = errors.items()
    if error == 0:
        return None
    slope = _USUAL_SLOPE
    if earlier and earlier[0][1] > 0:
        measured = np.log(error / earlier[0][1]) / np.log(count / earlier[0][0])
        slope = np.clip(measured, -1, -0.3)
    return int(np.ceil(count * (target / error) ** (1 / slope)))


def _covering_error(counts: ColorCounts, settled: Settled, tolerance: float) -> float:
    """Over every pixel, rounded up to a thousandth of the tolerance."""
    palette = MUNSELL.forward(to_bytes(settled.centers).T)
    width = 4 * tolerance / _ERROR_BINS

    def tally(run: slice) -> np.ndarray:
        gaps = MUNSELL.forward(counts.colors[:, run]) - palette.take(settled.labels[run], axis=1)
        bins = np.ceil(np.sqrt(np.square(gaps).sum(axis=0)) / width).astype(np.intp)
        return np.bincount(np.minimum(bins, _ERROR_BINS), counts.weights[run], _ERROR_BINS + 1)

    pixels = np.sum(parallel_map(tally, spans(len(counts), COLORS_PER_TASK)), axis=0)
    return width * int(np.searchsorted(np.cumsum(pixels), COVERED_SHARE * counts.total, "right"))
