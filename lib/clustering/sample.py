"""The pixels that a large picture's classes are fitted on.

The picture, in reading order, is cut into equal runs, and each run gives one pixel. A hash of the
run's number says which, so stripes cannot hide from the sample. Only position and the whole
picture's shape decide, so the samples of its tiles add up to the sample of the whole.
"""

import numpy as np

from lib.clustering.counts import ColorCounts, count_colors
from lib.model.picture import Picture
from lib.runtime.compiled import kernel

_SAMPLE_PIXELS = 2**17
_LEAST_STEP = 8  # A denser sample would save little.
_FARTHEST_SQUARE = 3 * 255**2
_LEAST_WITNESSES = 3  # A class that should have this many pixels in a sample has some in 95%.


def sample_step(shape: tuple[int, int]) -> int:
    """One pixel in this many is sampled; 1 for a picture that is too small to gain by it."""
    step = shape[0] * shape[1] // _SAMPLE_PIXELS
    return step if step >= _LEAST_STEP else 1


def count_sample(
    tile: Picture, shape: tuple[int, int], corner: tuple[int, int] = (0, 0)
) -> ColorCounts:
    """Count the sampled pixels of a tile whose top left is at `corner` in a picture of `shape`."""
    first = corner[0] * shape[1] + corner[1]
    rgb, alpha = _pick(*tile.flat(), tile.shape[1], first, shape[1], sample_step(shape))
    if not len(rgb):  # One transparent pixel gives empty counts.
        return count_colors(Picture(np.zeros((1, 1, 3), np.uint8), np.zeros((1, 1), np.uint8)))
    return count_colors(Picture(rgb[None], None if tile.alpha is None else alpha[None]))


def is_enough(sample: ColorCounts, mean_square: float, clusters: int) -> bool:
    """Whether a class that is worth a center would show in a sample fitted with this error.

    To be worth one, it must save about a cluster's share of the error. On a flat ground that is so
    little that a few pixels can do it, and only a count of every pixel finds those.
    """
    return sample.total * mean_square / clusters >= _LEAST_WITNESSES * _FARTHEST_SQUARE


@kernel
def _pick(
    pixels: np.ndarray, alpha: np.ndarray, width: int, first: int, whole_width: int, step: int
) -> tuple[np.ndarray, np.ndarray]:
    if width == whole_width:  # Whole rows follow each other, so they are read as one.
        width = len(pixels)
    height = len(pixels) // width
    places, count = np.empty(height * (width // step + 2), np.int64), 0
    for y in range(height):
        start = first + y * whole_width
        for run in range(start // step, (start + width - 1) // step + 1):
            # The mixing steps of SplitMix64 (Steele, Lea and Flood, 2014).
            bits = np.uint64(run + 1) * np.uint64(0x9E3779B97F4A7C15)
            bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
            bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
            x = run * step + (np.int64(bits >> np.uint64(32)) * step >> 32) - start
            places[count] = y * width + x
            count += 1 if 0 <= x < width else 0
    colors, opacities = np.empty((count, 3), np.uint8), np.empty(count, np.uint8)
    for i in range(count):
        for channel in range(3):
            colors[i, channel] = pixels[places[i], channel]
        opacities[i] = alpha[places[i]] if len(alpha) else 255
    return colors, opacities
