"""A space in which plain distance follows CIEDE2000, so that k-means can minimize it.

It is CIELAB with CIEDE2000's weights integrated along each axis.
"""

import numpy as np

from lib.color.srgb import RGB_TO_XYZ, cube, cube_root, from_linear, mix, to_linear

_RGB_TO_RATIOS = RGB_TO_XYZ / RGB_TO_XYZ.sum(axis=1, keepdims=True)
_RATIOS_TO_RGB = np.linalg.inv(_RGB_TO_RATIOS)
_CHROMA_WEIGHT = 0.045  # CIEDE2000's S_C is 1 + 0.045 C.
_LIGHTNESS_WEIGHT = 0.015  # Its S_L is close to 1 + 0.015 |L - 50|.
_RED_GREEN_GAIN = 1.25  # It stretches a* by 1.5 near gray and by 1 far from it.


def rgb_to_perceptual(rgb: np.ndarray) -> np.ndarray:
    """(3, ...) RGB in 0-255 to two color axes and lightness, in about CIEDE2000 units."""
    x, y, z = cube_root(mix(_RGB_TO_RATIOS, to_linear(rgb)))
    a, b, lightness = 500 * _RED_GREEN_GAIN * (x - y), 200 * (y - z), 116 * y - 16 - 50
    chroma = np.sqrt(a * a + b * b) + 1e-12
    shrink = _compress(chroma, _CHROMA_WEIGHT) / chroma
    height = np.copysign(_compress(np.abs(lightness), _LIGHTNESS_WEIGHT), lightness)
    return np.stack([a * shrink, b * shrink, height])


def perceptual_to_rgb(points: np.ndarray) -> np.ndarray:
    """The inverse of `rgb_to_perceptual`, unrounded."""
    a, b, height = points
    radius = np.sqrt(a * a + b * b) + 1e-12
    grow = _expand(radius, _CHROMA_WEIGHT) / radius
    y = (np.copysign(_expand(np.abs(height), _LIGHTNESS_WEIGHT), height) + 50 + 16) / 116
    roots = np.stack([y + a * grow / (500 * _RED_GREEN_GAIN), y, y - b * grow / 200])
    return from_linear(mix(_RATIOS_TO_RGB, cube(roots)))


def _compress(length: np.ndarray, weight: float) -> np.ndarray:
    return np.log1p(weight * length) / weight


def _expand(length: np.ndarray, weight: float) -> np.ndarray:
    return np.expm1(weight * length) / weight
