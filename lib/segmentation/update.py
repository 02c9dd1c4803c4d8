"""The half of a k-means step that the three methods share: from sums to centers (Dong eq. 3)."""

from collections.abc import Callable

import numpy as np

from lib.clustering.counts import ColorCounts
from lib.clustering.iteration import iterate
from lib.clustering.nearest import farthest_color
from lib.color.spaces import RGB
from lib.model.picture import Picture
from lib.model.record import Stage
from lib.runtime.compiled import kernel
from lib.runtime.threads import parallel_map, spans

EPSILON = 0.1  # Dong's stopping distance, in RGB levels.
_MAX_STEPS = 500
_PIXELS_PER_TASK = 2**16

# From (K, 3) centers to the (K, 4) sums of red, green, blue and pixels nearest to each.
Gather = Callable[[np.ndarray], np.ndarray]


def run_kmeans(
    name: str, gather: Gather, counts: ColorCounts, centers: np.ndarray, epsilon: float = EPSILON
) -> Stage:
    """Iterate until no center moves `epsilon`. `counts` are those of the pixels being gathered."""
    total_square = _total_square(counts.colors, counts.weights)

    def step(current: np.ndarray) -> tuple[np.ndarray, float]:
        sums = gather(current)
        totals, pixels = sums[:, :3], sums[:, 3:]
        # Dong eq. 2, expanded so that it needs only the sums.
        error = total_square + (pixels * current**2 - 2 * current * totals).sum()
        # Under fractional weights, rounding can put the mean of white just above 255.
        means = np.minimum(totals / np.maximum(pixels, 1e-30), 255)
        moved = np.where(pixels > 0, means, current)
        if len(counts) >= len(current):
            for empty in np.flatnonzero(pixels == 0):
                moved[empty] = farthest_color(counts, RGB, moved)
        return moved, max(error, 0) / counts.total

    return iterate(name, step, centers, epsilon, _MAX_STEPS)


def gather_pixels(
    picture: Picture, label: Callable[[np.ndarray], np.ndarray], count: int
) -> np.ndarray:
    """The sums of every pixel, in the `count` classes that `label` gives, weighted by opacity."""
    pixels, alpha = picture.flat()
    parts = parallel_map(
        lambda s: _add_up(pixels[s], alpha[s], label(pixels[s]), count),
        spans(len(pixels), _PIXELS_PER_TASK),
    )
    return np.sum(parts, axis=0) / (255 if len(alpha) else 1)


@kernel
def _add_up(pixels: np.ndarray, alpha: np.ndarray, labels: np.ndarray, count: int) -> np.ndarray:
    # Neighbors mostly share a class. Four sets of sums let their additions overlap, and two sums
    # share a word, which a task's pixels cannot overflow.
    packed = np.zeros((count, 4, 2), np.int64)
    levels = pixels.ravel()
    for i in range(len(labels)):
        label = np.uint32(labels[i])
        first = levels[3 * i] + (np.int64(levels[3 * i + 1]) << 32)
        second = levels[3 * i + 2] + (1 << 32)
        if len(alpha):
            first, second = first * alpha[i], second * alpha[i]
        packed[label, i & 3, 0] += first
        packed[label, i & 3, 1] += second
    sums = np.zeros((count, 4), np.int64)
    for j in range(count):
        for lane in range(4):
            for word in range(2):
                sums[j, 2 * word] += packed[j, lane, word] & 0xFFFFFFFF
                sums[j, 2 * word + 1] += packed[j, lane, word] >> 32
    return sums


@kernel
def _total_square(colors: np.ndarray, weights: np.ndarray) -> float:
    total = 0.0
    for i in range(len(weights)):
        red, green, blue = np.int64(colors[0, i]), np.int64(colors[1, i]), np.int64(colors[2, i])
        total += (red * red + green * green + blue * blue) * weights[i]
    return total
