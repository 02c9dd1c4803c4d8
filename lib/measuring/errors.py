"""How far a result is from its picture. Only the solid pixels take part."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lib.clustering.counts import ColorCounts
from lib.color.munsell import DIFFERENT_NBS, SIMILAR_NBS, rgb_to_nbs
from lib.mapping.analysis import Analysis
from lib.model.picture import Picture
from lib.model.result import Result
from lib.runtime.compiled import frozen, kernel
from lib.runtime.progress import report
from lib.runtime.threads import parallel_map, spans

SAMPLE_PIXELS = 50_000
SAMPLE_TILES = 24
TILE_SIDE = 64
SAMPLE_NOTE = (
    f"CIEDE2000 is taken on a sample of up to {SAMPLE_PIXELS:,} pixels, and SSIM on up to "
    f"{SAMPLE_TILES} tiles of {TILE_SIDE}×{TILE_SIDE}. The other errors cover every pixel."
)
_SSIM_WINDOW = 7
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
    """The same errors, sooner, for an opaque picture of which each color has one label."""
    return _summed(
        lambda run: _tally(counts.colors[:, run].T, labels[run], palette, counts.weights[run]),
        len(counts),
    )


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


def sampled_ciede2000(picture: Picture, result: Result) -> float:
    from skimage.color import deltaE_ciede2000, rgb2lab  # noqa: PLC0415  (slow to import)

    chosen = picture.sample(SAMPLE_PIXELS)
    before, after = picture.flat()[0][chosen], result.palette[result.labels.reshape(-1)[chosen]]
    return float(deltaE_ciede2000(rgb2lab(before), rgb2lab(after)).mean())


def sampled_ssim(picture: Picture, result: Result) -> float:
    """NaN for an image smaller than SSIM's window."""
    height, width = picture.shape
    if min(height, width) < _SSIM_WINDOW:
        return np.nan
    tiles = [np.s_[:, :]]
    if picture.size > SAMPLE_TILES * TILE_SIDE**2:
        middles = np.column_stack(np.divmod(picture.sample(SAMPLE_TILES), width))
        corners = np.maximum(np.minimum(middles + TILE_SIDE // 2, picture.shape) - TILE_SIDE, 0)
        tiles = [np.s_[y : y + TILE_SIDE, x : x + TILE_SIDE] for y, x in corners]
    scores = []
    rim = _SSIM_WINDOW // 2
    for tile in tiles:
        before, after = picture.rgb[tile], result.palette[result.labels[tile]]
        shown = (
            np.ones(before.shape[:2], bool)
            if picture.alpha is None
            else picture.alpha[tile] >= picture.least_alpha
        )
        before, after = (frozen(image * shown[..., None]) for image in (before, after))
        scores.append(_local_ssim(before, after, _SSIM_WINDOW)[shown[rim:-rim, rim:-rim]])
    values = np.concatenate(scores)
    return float(values.mean()) if len(values) else np.nan


@kernel
def _local_ssim(before: np.ndarray, after: np.ndarray, side: int) -> np.ndarray:
    """SSIM in each whole square window, as a mean of the channels.

    The constants, the even weights and the sample variance are scikit-image's defaults.
    """
    height, width, _ = before.shape
    scores = np.zeros((height - side + 1, width - side + 1))
    columns = np.empty((width, 5), np.int64)  # Sums of a, b, a², b² and ab down the window.
    n, c1, c2 = side * side, (0.01 * 255) ** 2, (0.03 * 255) ** 2
    for channel in range(3):
        columns[:] = 0
        for y in range(height):
            for row, sign in ((y, 1), (y - side, -1)):
                for x in range(width if row >= 0 else 0):
                    a, b = np.int64(before[row, x, channel]), np.int64(after[row, x, channel])
                    for i, term in enumerate((a, b, a * a, b * b, a * b)):
                        columns[x, i] += sign * term
            for x in range(width - side + 1 if y >= side - 1 else 0):
                sum_a = sum_b = squares = products = 0
                for column in range(x, x + side):
                    sum_a += columns[column, 0]
                    sum_b += columns[column, 1]
                    squares += columns[column, 2] + columns[column, 3]
                    products += columns[column, 4]
                cross, own = sum_a * sum_b, sum_a * sum_a + sum_b * sum_b
                light = (2 * cross / n**2 + c1) / (own / n**2 + c1)
                covariance = (n * products - cross) / (n * (n - 1))
                variances = (n * squares - own) / (n * (n - 1))
                scores[y - side + 1, x] += light * (2 * covariance + c2) / (variances + c2) / 3
    return scores
