"""What an error costs beside a bit, for every coder.

A pixel costs `weight × squared distance between points / bit_price(...) + bits`.
"""

import numpy as np

from lib.color.perceptual import rgb_to_visual
from lib.color.translucent import rgba_to_translucent, translucent_to_rgba
from lib.runtime.compiled import kernel
from lib.runtime.threads import spans

DEFAULT_QUALITY = 70
_QUALITY_PER_DOUBLING = 10
_PRICE, _PRICE_POWER, _LEAST_PRICE = 1.55, 0.7, 0.085
# Where lightness has the variance v, an error counts (_CALM / (_CALM + v)) ** _MASKING.
_CALM, _MASKING = 4.0, 0.3
MASKING_RADIUS, _SIGMA = 3, 1.5
# Errors are passed on and cancel over a few pixels, which hides those of hue better.
_GAINS = np.array([0.75, 0.85, 1, 1], np.float32)
# The shares of an error that pass to the next pixel, and to the five below. This keeps the mean
# color of a patch right, as dithering does, but a coder is free to pay where it is cheapest.
ALONG = np.float32(0.28)
DOWN = np.array([0.06, 0.12, 0.23, 0.12, 0.06], np.float32)
MOST_OWED = np.float32(40)
_CACHED_PIXELS = 2**16  # The steps of a conversion stay in the cache for so many.


def to_points(rgba: np.ndarray) -> np.ndarray:
    """(..., 4) uint8 colors as (4, ...) float32 points, whose distances are the errors."""
    colors = rgba.reshape(-1, 4)
    points = np.zeros((4, len(colors)), np.float32)
    for run in spans(len(colors), _CACHED_PIXELS):
        planes, part = np.ascontiguousarray(colors[run].T), points[:, run]
        part[:3] = rgb_to_visual(planes[:3])  # Opaque bytes are looked up, which is quicker.
        if len(soft := np.flatnonzero(planes[3] < 255)):
            part[:, soft] = rgba_to_translucent(planes.take(soft, axis=1).astype(np.float32))
        part *= _GAINS[:, None]
    return points.reshape(4, *rgba.shape[:-1])


def to_colors(points: np.ndarray) -> np.ndarray:
    """(N, 4) uint8 RGBA for (4, N) points."""
    return np.ascontiguousarray(np.rint(translucent_to_rgba(points / _GAINS[:, None])).T, np.uint8)


def masking_weights(points: np.ndarray) -> np.ndarray:
    """(H, W) float32 for (4, H, W) points: 1 where the picture is calm, and less in texture."""
    window = np.exp(-0.5 * (np.arange(-MASKING_RADIUS, MASKING_RADIUS + 1) / _SIGMA) ** 2)
    padded = np.pad(points[2], MASKING_RADIUS, "edge")
    variances = _variances(padded, (window / window.sum()).astype(np.float32))
    return (_CALM / (_CALM + variances)) ** _MASKING


def bit_price(quality: float, palette_error: float) -> float:
    """The weighted squared error that one bit is worth, at a quality from 0 to 100.

    `palette_error` is the mean weighted squared error of the nearest of 256 fitted colors. A
    picture that they serve badly hides more besides.
    """
    usual = max(_PRICE * palette_error**_PRICE_POWER, _LEAST_PRICE)
    return float(usual * 2 ** ((DEFAULT_QUALITY - quality) / _QUALITY_PER_DOUBLING))


@kernel
def _variances(padded: np.ndarray, window: np.ndarray) -> np.ndarray:
    taps = len(window)
    height, width = padded.shape[0] - taps + 1, padded.shape[1] - taps + 1
    variances = np.zeros((height, width), np.float32)
    for y in range(height):
        first, second = (
            np.zeros(width + taps - 1, np.float32),
            np.zeros(width + taps - 1, np.float32),
        )
        means, squares = np.zeros(width, np.float32), variances[y]
        for tap in range(taps):
            row, share = padded[y + tap], window[tap]
            for x in range(len(row)):
                first[x] += share * row[x]
                second[x] += share * row[x] * row[x]
        for tap in range(taps):
            firsts, seconds, share = first[tap:], second[tap:], window[tap]
            for x in range(width):
                means[x] += share * firsts[x]
                squares[x] += share * seconds[x]
        for x in range(width):
            squares[x] = max(squares[x] - means[x] * means[x], np.float32(0))
    return variances
