"""How far a result is from its picture. Only the solid pixels take part."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from lib.clustering.counts import ColorCounts
from lib.color.munsell import DIFFERENT_NBS, SIMILAR_NBS, rgb_to_nbs
from lib.mapping.analysis import Analysis
from lib.model.picture import Picture
from lib.model.result import Result
from lib.runtime.progress import report
from lib.runtime.threads import parallel_map, spans

_PIXELS_PER_TASK = 2**15
_BINS_PER_NBS = 100
_BINS = 64 * _BINS_PER_NBS


@dataclass(frozen=True, eq=False)
class Errors:
    """Errors over every pixel.

    Attributes
    ----------
    squared : Ma eq. 17, the mean squared RGB distance, summed over the three channels
    nbs : the mean NBS distance
    pixels_by_nbs : how many pixels have each NBS error, in hundredths
    """

    squared: float
    nbs: float
    pixels_by_nbs: np.ndarray

    @property
    def psnr(self) -> float:
        return float(10 * np.log10(3 * 255**2 / self.squared)) if self.squared else np.inf

    @property
    def nbs_shares(self) -> list[float]:
        """The shares of pixels under 3 NBS, from 3 to 6, and over 6."""
        edges = [int(limit * _BINS_PER_NBS) for limit in (SIMILAR_NBS, DIFFERENT_NBS)]
        return [
            part.sum() / self.pixels_by_nbs.sum() for part in np.split(self.pixels_by_nbs, edges)
        ]


def nbs_errors(original: np.ndarray, labels: np.ndarray, palette: np.ndarray) -> np.ndarray:
    """The NBS distance from each of (..., 3) colors to its palette entry."""
    gaps = rgb_to_nbs(np.moveaxis(original, -1, 0)) - rgb_to_nbs(palette.T).take(labels, axis=1)
    return np.sqrt(np.square(gaps).sum(axis=0))


def measure_errors(picture: Picture, result: Result) -> Errors:
    pixels, alpha = picture.flat()
    all_labels = result.labels.reshape(-1)

    def tally(run: slice) -> np.ndarray:
        colors, labels = pixels[run], all_labels[run]
        if len(alpha):
            solid = alpha[run] >= picture.least_alpha
            colors, labels = colors[solid], labels[solid]
        return _tally(colors, labels, result.palette, np.ones(len(labels)))

    return _summed(tally, len(pixels))


def measure_counted_errors(analysis: Analysis, result: Result) -> Errors:
    """`measure_errors`, by color if all the pixels of each color prove to have one label."""
    picture, counts = analysis.picture, analysis.counts
    if picture.alpha is None:
        (height, width), labels = picture.shape, np.zeros(len(counts), np.uint8)
        strips = spans(height, max(8 * _PIXELS_PER_TASK // width, 1))
        for rows in strips:
            labels.put(counts.places(picture.crop(np.s_[rows, :])), result.labels[rows])
        if all(
            np.array_equal(counts.paint(picture.crop(np.s_[rows, :]), labels), result.labels[rows])
            for rows in strips
        ):
            return measure_color_errors(counts, labels, result.palette)
    return measure_errors(picture, result)


def measure_color_errors(counts: ColorCounts, labels: np.ndarray, palette: np.ndarray) -> Errors:
    """The same errors, sooner, from `solid_counts` of which each color has one label."""
    return _summed(
        lambda run: _tally(counts.colors[:, run].T, labels[run], palette, counts.weights[run]),
        len(counts),
    )


def solid_counts(analysis: Analysis) -> ColorCounts:
    """The picture's counts, with a weight of 1 for each solid pixel and of 0 for the others."""
    picture, counts = analysis.picture, analysis.counts
    if picture.alpha is None:
        return counts
    (height, width), pixels = picture.shape, np.zeros(len(counts))
    for rows in spans(height, max(8 * _PIXELS_PER_TASK // width, 1)):
        places = counts.places(picture.crop(np.s_[rows, :]))
        np.add.at(pixels, places[picture.alpha[rows] >= picture.least_alpha], 1.0)
    return replace(counts, weights=pixels)


def _tally(
    colors: np.ndarray, labels: np.ndarray, palette: np.ndarray, pixels: np.ndarray
) -> np.ndarray:
    """The pixels in each bin of NBS, and then the sums of the squared and the NBS errors."""
    gaps = colors.astype(np.int32) - palette.take(labels, axis=0)
    nbs = nbs_errors(colors, labels, palette)
    bins = np.bincount(np.minimum(nbs * _BINS_PER_NBS, _BINS).astype(np.intp), pixels, _BINS + 1)
    squares = np.einsum("ij,ij->i", gaps, gaps)
    return np.append(bins, [(squares * pixels).sum(), (nbs * pixels).sum()])


def _summed(tally: Callable[[slice], np.ndarray], length: int) -> Errors:
    runs = spans(length, _PIXELS_PER_TASK)
    totals = np.zeros(_BINS + 3)
    for batch in spans(len(runs), 32):
        report("Measuring the errors")
        totals += np.sum(parallel_map(tally, runs[batch]), axis=0)
    count = totals[:-2].sum()
    return Errors(totals[-2] / count, totals[-1] / count, totals[:-2])
