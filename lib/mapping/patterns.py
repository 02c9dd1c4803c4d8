"""Where each dither puts its dots: by spreading errors, or by a tile of thresholds."""

from functools import cache
from typing import NamedTuple

import numpy as np

from lib.runtime.compiled import frozen

_NOISE_SIDE = 64
_NOISE_BLUR = 1.5  # In pixels, as Ulichney has it.


class Spread(NamedTuple):
    """The share of a pixel's error that each neighbor gets. They add up to one."""

    ahead: float
    two_ahead: float
    below_behind: float
    below: float
    below_ahead: float
    two_below: float


def floyd_steinberg() -> Spread:
    return Spread(7 / 16, 0, 3 / 16, 5 / 16, 1 / 16, 0)


def atkinson() -> Spread:
    """Atkinson gave each an eighth. In linear light, that turns all grays under 99 black."""
    return Spread(*[1 / 6] * 6)


def bayer(side: int = 16) -> np.ndarray:
    """A square tile that holds the order in which its pixels are turned on."""
    if side == 1:
        return np.zeros((1, 1), int)
    quarter = 4 * bayer(side // 2)
    return np.block([[quarter, quarter + 2], [quarter + 3, quarter + 1]])


@cache
def blue_noise() -> np.ndarray:
    """A tile like `bayer`'s with no visible order, by Ulichney's void-and-cluster method."""
    side, size = _NOISE_SIDE, _NOISE_SIDE**2
    gaps = np.minimum(np.arange(side), side - np.arange(side))
    # Whole numbers add exactly, so every machine makes the same tile.
    bell = np.rint(2**20 * np.exp(-(gaps**2) / (2 * _NOISE_BLUR**2))).astype(np.int64)
    bells = np.tile(np.outer(bell, bell), (2, 2))
    bells[::side, ::side] = 2**50  # So any dot is more crowded than any empty pixel.
    crowding, ranks = np.zeros((side, side), np.int64), np.empty(size, int)

    def change(place: int | np.integer, sign: int) -> int:
        y, x = divmod(int(place), side)
        crowding[:] += sign * bells[side - y : 2 * side - y, side - x : 2 * side - x]
        return int(place)

    first = size // 10
    for place in np.random.RandomState(0).permutation(size)[:first]:  # Its stream never changes.
        change(place, 1)
    while change(crowding.argmax(), -1) != change(crowding.argmin(), 1):
        pass
    even = crowding.copy()
    for rank in reversed(range(first)):
        ranks[change(crowding.argmax(), -1)] = rank
    crowding[:] = even
    for rank in range(first, size):
        ranks[change(crowding.argmin(), 1)] = rank
    return frozen(ranks.reshape(side, side))
