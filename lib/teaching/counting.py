"""The lesson on how many colors: the counts that a tolerance can choose from."""

from dataclasses import dataclass

import numpy as np

from lib.clustering.counts import count_colors
from lib.color.srgb import to_bytes
from lib.measuring.errors import nbs_errors
from lib.model.picture import Picture
from lib.model.settings import Settings
from lib.quantization.methods import METHODS
from lib.quantization.photo_rule import COVERED_SHARE, fit_count
from lib.quantization.training import TrainingSet

COUNTS = 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 128, 256


@dataclass(frozen=True, eq=False)
class Reduced:
    """A picture in few colors. 99% of its pixels stay within `error` NBS, rounded up to a tenth."""

    palette: np.ndarray
    labels: np.ndarray
    error: float


def reductions(small: Picture) -> list[Reduced]:
    """A small copy by k-means, at each of `COUNTS` that it has the colors for."""
    counts = count_colors(small)
    training = TrainingSet.of(small, counts)

    def reduce(count: int) -> Reduced:
        settled = fit_count(training, METHODS["kmeans"], count, Settings())[1]
        palette = to_bytes(settled.centers)
        errors = nbs_errors(counts.colors.T, settled.labels, palette)
        pixels = np.bincount(np.ceil(10 * errors).astype(np.intp), counts.weights)
        tenths = int(np.searchsorted(np.cumsum(pixels), COVERED_SHARE * counts.total))
        return Reduced(palette, counts.paint(small, settled.labels), tenths / 10)

    return [reduce(count) for count in sorted({min(count, len(counts)) for count in COUNTS})]


def fewest_within(tried: list[Reduced], tolerance: float) -> int | None:
    """The index of the first that meets the tolerance, or None if none does."""
    return next((index for index, one in enumerate(tried) if one.error <= tolerance), None)
