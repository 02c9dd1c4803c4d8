"""Structural similarity (Wang et al., 2004) over every pixel, a strip of rows at a time."""

import numpy as np

from lib.model.picture import Picture
from lib.runtime.compiled import frozen, kernel
from lib.runtime.progress import report
from lib.runtime.threads import parallel_map, spans

_SIDE = 7  # Of a window.
_PIXELS_PER_TASK = 2**18
_LEAST_ROWS = (
    16  # Neighboring strips share six rows, which a thinner strip would spend its time on.
)


def mean_ssim(picture: Picture, labels: np.ndarray, palette: np.ndarray) -> float:
    """The mean over the channels, and over every whole window whose middle pixel is solid.

    Other pixels count as black in both images. It is NaN where there is no such window.
    """
    height, width = picture.shape
    if min(height, width) < _SIDE:
        return np.nan
    least_alpha = picture.least_alpha

    def strip(tops: slice) -> tuple[float, int]:
        rows = slice(tops.start, tops.stop + _SIDE - 1)
        before = picture.rgb[rows]
        if picture.alpha is None:
            solid = np.ones(before.shape[:2], bool)
        else:
            solid = picture.alpha[rows] >= least_alpha
        return _sum_scores(*map(frozen, (before, labels[rows], palette, solid)))

    report("Measuring SSIM")
    strips = spans(height - _SIDE + 1, max(_PIXELS_PER_TASK // width, _LEAST_ROWS))
    total, windows = np.sum(parallel_map(strip, strips), axis=0)
    return float(total / (3 * windows)) if windows else np.nan


@kernel
def _sum_scores(
    before: np.ndarray, labels: np.ndarray, palette: np.ndarray, solid: np.ndarray
) -> tuple[float, int]:
    """The sum of the three channels' scores, and the number of windows."""
    height, width = labels.shape
    rim = _SIDE // 2
    # Each row of the window, and after them a new one. The channels stay interleaved.
    old, new = (
        np.zeros((_SIDE + 1, 3 * width), np.uint8),
        np.zeros((_SIDE + 1, 3 * width), np.uint8),
    )
    columns = np.zeros((4, 3 * width), np.int32)
    scores = np.empty(3 * (width - 2 * rim), np.float32)
    total, windows = 0.0, 0
    for y in range(height):
        entering, leaving = y % (_SIDE + 1), (y + 1) % (_SIDE + 1)
        _read_row(before[y], labels[y], palette, solid[y], old[entering], new[entering])
        _slide(old[entering], new[entering], old[leaving], new[leaving], columns)
        if y >= _SIDE - 1:
            _score_row(columns[0], columns[1], columns[2], columns[3], scores)
            middles = solid[y - rim, rim : width - rim]
            for x in range(len(middles)):
                total += middles[x] * (scores[3 * x] + scores[3 * x + 1] + scores[3 * x + 2])
                windows += middles[x]
    return total, windows


@kernel
def _read_row(
    pixels: np.ndarray,
    labels: np.ndarray,
    palette: np.ndarray,
    solid: np.ndarray,
    old: np.ndarray,
    new: np.ndarray,
) -> None:
    for x in range(len(labels)):
        label, is_solid = labels[x], solid[x]
        for channel in range(3):
            old[3 * x + channel] = pixels[x, channel] if is_solid else 0
            new[3 * x + channel] = palette[label, channel] if is_solid else 0


@kernel
def _slide(
    a_in: np.ndarray, b_in: np.ndarray, a_out: np.ndarray, b_out: np.ndarray, columns: np.ndarray
) -> None:
    """Move the sums of a, b, a² + b² and ab down a row. Short loops like these vectorize."""
    sum_a, sum_b, squares, products = columns[0], columns[1], columns[2], columns[3]
    for i in range(len(a_in)):
        sum_a[i] += np.int32(a_in[i]) - np.int32(a_out[i])
    for i in range(len(a_in)):
        sum_b[i] += np.int32(b_in[i]) - np.int32(b_out[i])
    for i in range(len(a_in)):
        a, b, c, d = np.int32(a_in[i]), np.int32(b_in[i]), np.int32(a_out[i]), np.int32(b_out[i])
        squares[i] += a * a + b * b - c * c - d * d
        products[i] += a * b - c * d


@kernel
def _across(sums: np.ndarray, i: int) -> np.int32:
    """The sum of one channel's seven columns."""
    total = np.int32(0)
    for column in range(_SIDE):
        total = np.int32(total + sums[np.uint64(i + 3 * column)])
    return total


@kernel
def _score_row(
    sum_a: np.ndarray,
    sum_b: np.ndarray,
    squares: np.ndarray,
    products: np.ndarray,
    scores: np.ndarray,
) -> None:
    """The constants, the even weights and the sample variance are scikit-image's defaults.

    Means and variances stay whole numbers, times n² and n(n - 1), so no digits cancel.
    """
    n = _SIDE * _SIDE
    c1, c2 = np.float32((0.01 * 255) ** 2 * n * n), np.float32((0.03 * 255) ** 2 * n * (n - 1))
    for i in range(len(scores)):
        a, b = _across(sum_a, i), _across(sum_b, i)
        cross, own = np.int32(2 * a * b), np.int32(a * a + b * b)
        covariance = np.float32(np.int32(2 * n * _across(products, i) - cross))
        variances = np.float32(np.int32(n * _across(squares, i) - own))
        above = (np.float32(cross) + c1) * (covariance + c2)
        scores[i] = above / ((np.float32(own) + c1) * (variances + c2))
