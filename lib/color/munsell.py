"""Miyahara and Yoshida's approximation of Munsell space, as Ma (2011) uses it.

The printed equations have errors. docs/reference/methods.md lists the corrections.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from lib.color.srgb import cube, cube_root, from_linear, mix, to_bytes, to_linear

SIMILAR_NBS = 3.0  # Colors nearer than this look alike (Gong and Proietti 1998, cited by Ma).
DIFFERENT_NBS = 6.0  # Colors farther apart than this look clearly different.

# Ma eq. 1 for sRGB: adapted to illuminant C, with white at (1, 1, 1).
RGB_TO_XYZ_C = np.array(
    [
        [0.426408, 0.374887, 0.198705],
        [0.214534, 0.709037, 0.076429],
        [0.017838, 0.106571, 0.875591],
    ]
)
_XYZ_C_TO_RGB = np.linalg.inv(RGB_TO_XYZ_C)
_NBS_SCALE = 1.2
_VALUE_WEIGHT = 4
_GRAY_CHROMA = 1e-9  # Below this, the hue is rounding noise.
_INVERSE_ROUNDS = 16  # Eq. 3 is inverted by iteration. Twelve rounds recover every 8-bit color.
_COLORS_PER_BLOCK = 2**13  # About 2 MB of temporary arrays.


def rgb_to_munsell(rgb: ArrayLike) -> np.ndarray:
    """Convert sRGB to Munsell hue, value and chroma (Ma eq. 1-4).

    Parameters
    ----------
    rgb : (..., 3) array_like
        Red, green and blue, from 0 to 255.

    Returns
    -------
    (..., 3) ndarray of float64
        Hue in 0-100 (5 is 5R, 25 is 5Y; 0 for a gray), value in 0-10, and chroma.

    Examples
    --------
    >>> rgb_to_munsell([255, 255, 255]).round(1).tolist()
    [0.0, 10.0, 0.0]
    """
    colors = _colors(rgb)
    return _fill(np.empty(colors.shape), _rgb_to_munsell, colors)


def munsell_to_rgb(hvc: ArrayLike) -> np.ndarray:
    """Convert Munsell hue, value and chroma to sRGB: the inverse of `rgb_to_munsell`.

    Parameters
    ----------
    hvc : (..., 3) array_like
        Hue in 0-100, value in 0-10, and chroma.

    Returns
    -------
    (..., 3) ndarray of uint8
        Colors outside sRGB are clipped.

    Examples
    --------
    >>> munsell_to_rgb(rgb_to_munsell([200, 120, 40])).tolist()
    [200, 120, 40]
    """
    colors = _colors(hvc)
    return _fill(np.empty(colors.shape, np.uint8), _munsell_to_rgb, colors)


def nbs_distance(hvc_a: ArrayLike, hvc_b: ArrayLike) -> np.ndarray:
    """The NBS distance between Munsell colors (Ma eq. 5).

    Parameters
    ----------
    hvc_a, hvc_b : (..., 3) array_like
        Hue, value and chroma. The two are broadcast against each other.

    Returns
    -------
    (...) ndarray of float64
        Colors less than 3 apart look alike, and those more than 6 apart clearly differ.

    Examples
    --------
    >>> black, white = rgb_to_munsell([[0, 0, 0], [255, 255, 255]])
    >>> print(nbs_distance(black, white).round(1))
    48.0
    """
    first, second = _colors(hvc_a), _colors(hvc_b)
    distances = np.empty(np.broadcast_shapes(first.shape, second.shape)[:-1])
    _fill(distances[..., None], _nbs_distance, first, second)
    return distances[()]  # A plain number for a single pair.


def rgb_to_nbs(rgb: np.ndarray) -> np.ndarray:
    """(3, ...) RGB to the points 1.2 (S, -T, 4V), whose plain distance is the NBS distance."""
    x, value, z = 11.6 * cube_root(mix(RGB_TO_XYZ_C, to_linear(rgb))) - 1.6
    p, q = x - value, 0.4 * (z - value)  # Ma eq. 2
    p_gain, q_gain = _gains(p, q)
    return _NBS_SCALE * np.stack([p_gain * p, -q_gain * q, _VALUE_WEIGHT * value])


def nbs_to_rgb(points: np.ndarray) -> np.ndarray:
    """The inverse of `rgb_to_nbs`, unrounded."""
    s, minus_t, height = points / _NBS_SCALE
    p, q = s, -minus_t
    for _ in range(_INVERSE_ROUNDS):
        p_gain, q_gain = _gains(p, q)
        p, q = s / p_gain, -minus_t / q_gain
    value = height / _VALUE_WEIGHT
    roots = (np.stack([value + p, value, value + q / 0.4]) + 1.6) / 11.6
    return from_linear(mix(_XYZ_C_TO_RGB, cube(roots)))


def _gains(p: np.ndarray, q: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Ma eq. 3's factors, with θ = atan2(Q, P)."""
    radius = np.sqrt(p * p + q * q) + 1e-30
    return 8.880 + 0.966 * p / radius, 8.025 + 2.558 * q / radius


def _rgb_to_munsell(rgb: np.ndarray) -> np.ndarray:
    x, y, height = rgb_to_nbs(rgb) / _NBS_SCALE
    chroma = np.hypot(x, y)
    gray = chroma < _GRAY_CHROMA
    hue = np.where(gray, 0, np.arctan2(y, x) * 50 / np.pi % 100)
    return np.stack([hue, height / _VALUE_WEIGHT, np.where(gray, 0, chroma)])


def _munsell_to_rgb(hvc: np.ndarray) -> np.ndarray:
    return to_bytes(nbs_to_rgb(_munsell_to_nbs(hvc)))


def _nbs_distance(hvc_a: np.ndarray, hvc_b: np.ndarray) -> np.ndarray:
    pairs = zip(_munsell_to_nbs(hvc_a), _munsell_to_nbs(hvc_b), strict=True)
    return np.sqrt(sum((a - b) ** 2 for a, b in pairs))[None]


def _munsell_to_nbs(hvc: np.ndarray) -> np.ndarray:
    hue, value, chroma = hvc
    angle = hue * np.pi / 50
    return _NBS_SCALE * np.stack(
        [chroma * np.cos(angle), chroma * np.sin(angle), _VALUE_WEIGHT * value]
    )


def _colors(colors: ArrayLike) -> np.ndarray:
    array = np.asarray(colors)
    if array.shape[-1:] != (3,):
        raise ValueError(f"Expected colors of shape (..., 3), not {array.shape}.")
    return array


def _fill(
    output: np.ndarray, formula: Callable[..., np.ndarray], *inputs: np.ndarray
) -> np.ndarray:
    """Write `formula` of the inputs into `output` a block at a time, so temporaries stay small.

    The arrays have their channels last. The formula takes and gives them first, and takes float64.
    """
    shape = output.shape[:-1]
    if math.prod(shape) <= _COLORS_PER_BLOCK:
        channels = [np.moveaxis(np.asarray(array, np.float64), -1, 0) for array in inputs]
        output[...] = np.moveaxis(formula(*channels), 0, -1)
        return output
    axis = shape.index(max(shape)) - output.ndim  # Counted from the end, as broadcasting does.

    def halves(array: np.ndarray) -> list[np.ndarray]:
        is_broadcast = array.ndim < -axis or array.shape[axis] == 1
        return [array, array] if is_broadcast else np.array_split(array, 2, axis)

    for half, *parts in zip(*map(halves, (output, *inputs)), strict=True):
        _fill(half, formula, *parts)
    return output
