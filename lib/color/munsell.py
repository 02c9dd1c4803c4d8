"""Miyahara and Yoshida's approximation of Munsell space, as Ma (2011) uses it.

The printed equations have errors. docs/methods.md lists the corrections.
"""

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
_INVERSE_ROUNDS = 16  # Twelve already return every 8-bit color.


def rgb_to_munsell(rgb: ArrayLike) -> np.ndarray:
    """Convert sRGB to Munsell hue, value and chroma (Ma eq. 1-4).

    Parameters
    ----------
    rgb : (..., 3) numbers in 0-255

    Returns
    -------
    (..., 3) float64
        Hue in 0-100 (5 is 5R, 25 is 5Y; 0 for a gray), value in 0-10, and chroma.
    """
    x, y, height = rgb_to_nbs(_channels(rgb)) / _NBS_SCALE
    chroma = np.hypot(x, y)
    gray = chroma < _GRAY_CHROMA
    hue = np.where(gray, 0, np.arctan2(y, x) * 50 / np.pi % 100)
    return np.stack([hue, height / _VALUE_WEIGHT, np.where(gray, 0, chroma)], axis=-1)


def munsell_to_rgb(hvc: ArrayLike) -> np.ndarray:
    """The inverse of `rgb_to_munsell`, as (..., 3) uint8. Colors outside sRGB are clipped."""
    return np.stack(list(to_bytes(nbs_to_rgb(_munsell_to_nbs(hvc)))), axis=-1)


def nbs_distance(hvc_a: ArrayLike, hvc_b: ArrayLike) -> np.ndarray:
    """The NBS distance between Munsell colors (Ma eq. 5). Black to white is 48."""
    pairs = zip(_munsell_to_nbs(hvc_a), _munsell_to_nbs(hvc_b), strict=True)
    return np.sqrt(sum((a - b) ** 2 for a, b in pairs))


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


def _munsell_to_nbs(hvc: ArrayLike) -> np.ndarray:
    hue, value, chroma = _channels(hvc)
    angle = hue * np.pi / 50
    return _NBS_SCALE * np.stack(
        [chroma * np.cos(angle), chroma * np.sin(angle), _VALUE_WEIGHT * value]
    )


def _channels(colors: ArrayLike) -> np.ndarray:
    array = np.asarray(colors, np.float64)
    if array.shape[-1:] != (3,):
        raise ValueError(f"Expected colors of shape (..., 3), not {array.shape}.")
    return np.moveaxis(array, -1, 0)
