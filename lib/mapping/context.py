"""Scoring each pixel's classes with a `Network`.

The first layer is linear, so it is applied to each level of the pyramid at that level's size, and
only its sums are enlarged. The features never exist at full size.

A window whose origin is a multiple of `ALIGNMENT` has the whole image's scores, except within
`HALO` pixels of where it was cut.
"""

from dataclasses import dataclass

import numpy as np

from lib.clustering.counts import ColorCounts
from lib.mapping.features import ALIGNMENT, COLOR_FEATURES, HALO, opponents, pyramid
from lib.model.network import LEVEL_SIZES, Network
from lib.model.picture import Picture
from lib.runtime.compiled import frozen, kernel

__all__ = ["ALIGNMENT", "HALO", "Light", "best", "light_limits", "light_needs", "scores"]

_STRETCHED_SPAN = 200
_LEAST_SPAN = 20.0
_MARGIN = 1 / 3  # How far an image's light may lie outside the taught ones', as a share of a span.

F = np.float32


@dataclass(frozen=True)
class Light:
    """The stretch of a whole image: `origin` is taken from its colors, and the rest amplified."""

    gain: float
    origin: tuple[float, float, float]

    @classmethod
    def of(cls, counts: ColorCounts, network: Network) -> "Light":
        """Limited to about what the taught images needed, so that an empty field stays empty."""
        return cls.within(light_needs(counts), np.array(network.light_limits))

    @classmethod
    def within(cls, needs: np.ndarray, limits: np.ndarray) -> "Light":
        """An image of low contrast may lack a class, so its range widens toward the taught."""
        low, high = needs[:2].tolist()
        red, yellow = needs.clip(*limits)[2:4].tolist()
        span = max(high - low, float(limits[0, -1]))
        low = min(max(float(limits[:, :2].mean()) - span / 2, high - span), low)
        return cls(_STRETCHED_SPAN / span, (low, red, yellow))

    def stretch(self, features: np.ndarray) -> np.ndarray:
        """(N, FEATURES) as the stretched image would give them."""
        return (features - np.array(self.origin, F) @ COLOR_FEATURES) * F(self.gain)


def light_needs(counts: ColorCounts) -> np.ndarray:
    """The luma's percentiles 1 and 99, the opponent colors' medians, and the luma's span."""
    planes = opponents(frozen(counts.colors.T[None]))
    luma, red, yellow = _tally(planes, frozen(counts.weights)).cumsum(axis=1)
    asked = (luma, 0.01), (luma, 0.99), (red, 0.5), (yellow, 0.5)
    found = [np.searchsorted(below, share * below[-1]) / 4 - 255 for below, share in asked]
    return np.array([*found, max(found[1] - found[0], _LEAST_SPAN)])


def light_limits(needs: np.ndarray) -> np.ndarray:
    """`Network.light_limits`, from a row of `light_needs` for each taught image."""
    margins = _MARGIN * needs[:, -1:]
    return np.array([(needs - margins).min(axis=0), (needs + margins).max(axis=0)])


def scores(picture: Picture, network: Network, light: Light) -> np.ndarray:
    """(K, H, W) float32, whose softmax is each class's probability."""
    levels, stretched = pyramid(picture), np.array(network.stretched)
    # Every feature scales with the light, so the stretch is folded into the weights.
    first = np.array(network.first) * np.where(stretched, light.gain, 1)[:, None]
    bias = network.first_bias - stretched * (first * (light.origin @ COLOR_FEATURES)).sum(axis=1)
    weights = [part.astype(F, "C") for part in np.hsplit(first, np.cumsum(LEVEL_SIZES)[:-1])]
    sums = np.empty((len(bias), *((side + 1) // 2 for side in levels[-1].shape[1:])), F)
    sums[:] = bias[:, None, None]
    while len(levels) > 1:
        sums = _sums(levels.pop(), weights.pop(), sums)
    second, last = np.array(network.second, F), np.array(network.second_bias, F)
    return _outputs(levels[0], weights[0], sums, second, last)


def best(picture: Picture, network: Network, light: Light) -> np.ndarray:
    """(H, W) uint8, the output with the highest score, from 0. The first wins a tie."""
    return _highest(scores(picture, network, light))


@kernel
def _tally(planes: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The weight at each value of three (1, N) planes. All are whole quarters from -255 to 255."""
    table = np.zeros((3, 2041))
    for i in range(len(weights)):
        for k in range(3):
            table[k, int(4 * planes[k, 0, i]) + 1020] += weights[i]
    return table


@kernel
def _sum_rows(
    level: np.ndarray, weights: np.ndarray, coarser: np.ndarray, y: int, out: np.ndarray
) -> None:
    """Each unit's sum along a row: the coarser levels', enlarged, and this level's terms.

    `out` has a row for each unit, and a spare column for an odd width.
    """
    width, half = level.shape[2], coarser.shape[2]
    above, below = y // 2, min((y + 1) // 2, coarser.shape[1] - 1)
    line = np.empty(half + 1, F)
    for unit in range(len(weights)):
        for x in range(half):
            line[x] = (coarser[unit, above, x] + coarser[unit, below, x]) * F(0.5)
        line[half] = line[half - 1]
        for x in range(half):
            out[unit, 2 * x], out[unit, 2 * x + 1] = line[x], (line[x] + line[x + 1]) * F(0.5)
    for k in range(0, len(level), 3):
        p, q, r = level[k, y], level[k + 1, y], level[k + 2, y]
        for unit in range(len(weights)):
            u, v, w = weights[unit, k], weights[unit, k + 1], weights[unit, k + 2]
            if u != 0 or v != 0 or w != 0:  # Most units do not see the coarsest levels.
                for x in range(width):
                    out[unit, x] += u * p[x] + v * q[x] + w * r[x]


@kernel
def _sums(level: np.ndarray, weights: np.ndarray, coarser: np.ndarray) -> np.ndarray:
    _, height, width = level.shape
    out, rows = np.empty((len(weights), height, width), F), np.empty((len(weights), width + 1), F)
    for y in range(height):
        _sum_rows(level, weights, coarser, y, rows)
        for unit in range(len(weights)):
            for x in range(width):
                out[unit, y, x] = rows[unit, x]
    return out


@kernel
def _outputs(
    level: np.ndarray,
    weights: np.ndarray,
    coarser: np.ndarray,
    second: np.ndarray,
    bias: np.ndarray,
) -> np.ndarray:
    """The finest level's sums are rectified and mixed at once, a row at a time."""
    _, height, width = level.shape
    out, rows = np.empty((len(bias), height, width), F), np.empty((len(weights), width + 1), F)
    for y in range(height):
        _sum_rows(level, weights, coarser, y, rows)
        for k in range(len(bias)):
            row, start = out[k, y], bias[k]
            for x in range(width):
                row[x] = start
            for unit in range(len(weights)):
                weight = second[unit, k]
                if weight != 0:
                    for x in range(width):
                        row[x] += weight * max(rows[unit, x], F(0))
    return out


@kernel
def _highest(values: np.ndarray) -> np.ndarray:
    count, height, width = values.shape
    out, top = np.zeros((height, width), np.uint8), np.empty(width, F)
    for y in range(height):
        labels = out[y]
        top[:] = -1e30
        for k in range(count):
            row = values[k, y]
            for x in range(width):
                labels[x] = k if row[x] > top[x] else labels[x]
                top[x] = max(top[x], row[x])
    return out
