"""Scoring each pixel's classes with a `Network`.

The first layer is linear, so it is applied to each level of the pyramid at that level's size, and
only its sums are enlarged. The features never exist at full size.

A window whose origin is a multiple of `ALIGNMENT` has the whole image's scores, except within
`HALO` pixels of where it was cut.
"""

from dataclasses import dataclass

import numpy as np

from lib.clustering.counts import ColorCounts
from lib.mapping.features import ALIGNMENT, COLOR_FEATURES, HALO, pyramid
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
    def of(cls, source: ColorCounts | Picture, network: Network) -> "Light":
        """Limited to about what the taught images needed, so that an empty field stays empty."""
        return cls.within(light_needs(source), np.array(network.light_limits))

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


def light_needs(source: ColorCounts | Picture) -> np.ndarray:
    """The luma's percentiles 1 and 99, the opponent colors' medians, and the luma's span.

    A picture gives the same as its counts, and saves counting them.
    """
    if isinstance(source, Picture):
        colors, alpha = source.flat()
        weights = alpha.astype(float)
    else:
        colors, weights = source.colors.T, source.weights
    luma, red, yellow = _tally(frozen(colors), frozen(weights)).cumsum(axis=1)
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
    height, width = ((side + 1) // 2 for side in levels[-1].shape[1:])
    sums = np.empty((height, len(bias), width + 1), F)
    sums[:] = bias[:, None]
    while len(levels) > 2:
        sums = _sums(levels.pop(), weights.pop(), sums)
    second, last = np.array(network.second, F), np.array(network.second_bias, F)
    return _outputs(tuple(levels), tuple(weights), sums, second, last)


def best(picture: Picture, network: Network, light: Light) -> np.ndarray:
    """(H, W) uint8, the output with the highest score, from 0. The first wins a tie."""
    return _highest(scores(picture, network, light))


@kernel
def _tally(colors: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The weight at each value of `opponents`, in quarters from -255 to 255.

    With no `weights`, each color is one pixel.
    """
    table = np.zeros((3, 2041))
    for i in range(len(colors)):
        r, g, b = np.int64(colors[i, 0]), np.int64(colors[i, 1]), np.int64(colors[i, 2])
        weight = weights[i] if len(weights) else 1.0
        table[0, 1020 + r + 2 * g + b] += weight
        table[1, 1020 + 4 * (r - g)] += weight
        table[2, 1020 + 2 * (r + g) - 4 * b] += weight
    return table


@kernel
def _sum_rows(
    level: np.ndarray,
    weights: np.ndarray,
    above: np.ndarray,
    below: np.ndarray,
    y: int,
    out: np.ndarray,
) -> None:
    """Each unit's sum along a row: the coarser levels', enlarged, and this level's terms.

    `above`, `below` and `out` have a row for each unit, whose last value is repeated once.
    """
    width = level.shape[2]
    for unit in range(len(weights)):
        upper, lower, row = above[unit], below[unit], out[unit]
        for x in range(len(upper) - 1):
            left, right = upper[x] + lower[x], upper[x + 1] + lower[x + 1]
            row[2 * x], row[2 * x + 1] = left * F(0.5), (left + right) * F(0.25)
        for k in range(0, len(level), 3):
            u, v, w = weights[unit, k], weights[unit, k + 1], weights[unit, k + 2]
            if u != 0 or v != 0 or w != 0:  # Most units do not see the coarsest levels.
                for x in range(width):
                    row[x] += u * level[k, y, x] + v * level[k + 1, y, x] + w * level[k + 2, y, x]
        row[width] = row[width - 1]


@kernel
def _sum_between(
    level: np.ndarray, weights: np.ndarray, coarser: np.ndarray, y: int, out: np.ndarray
) -> None:
    below = min((y + 1) // 2, len(coarser) - 1)
    _sum_rows(level, weights, coarser[y // 2], coarser[below], y, out)


@kernel
def _sums(level: np.ndarray, weights: np.ndarray, coarser: np.ndarray) -> np.ndarray:
    """(H, units, W + 1)"""
    _, height, width = level.shape
    out = np.empty((height, len(weights), width + 1), F)
    for y in range(height):
        _sum_between(level, weights, coarser, y, out[y])
    return out


@kernel
def _outputs(
    levels: tuple[np.ndarray, ...],
    weights: tuple[np.ndarray, ...],
    coarser: np.ndarray,
    second: np.ndarray,
    bias: np.ndarray,
) -> np.ndarray:
    """The two finest levels' sums are made, rectified and mixed a row at a time.

    Fresh memory for all of their rows would cost more than the arithmetic.
    """
    (fine, half), units = levels, len(second)
    _, height, width = fine.shape
    out, rows = np.empty((len(bias), height, width), F), np.empty((units, width + 1), F)
    pair, made = np.empty((2, units, half.shape[2] + 1), F), -1
    for y in range(height):
        below = min((y + 1) // 2, half.shape[1] - 1)
        if below > made:
            _sum_between(half, weights[1], coarser, below, pair[below % 2])
            made = below
        _sum_rows(fine, weights[0], pair[y // 2 % 2], pair[below % 2], y, rows)
        for k in range(len(bias)):
            row, start = out[k, y], bias[k]
            for x in range(width):
                row[x] = start
            for unit in range(units):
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
