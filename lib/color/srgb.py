"""sRGB's transfer curve and the steps that CIELAB and Munsell space share.

Arrays here have their three channels first, which keeps NumPy's loops contiguous.
"""

import numpy as np

# Linear sRGB to CIE XYZ under D65 (IEC 61966-2-1).
RGB_TO_XYZ = np.array(
    [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]
)
_TOE = 6 / 29  # CIELAB's cube root is a straight line below this.


def _decode(rgb: np.ndarray) -> np.ndarray:
    unit = rgb / 255
    return np.where(unit > 0.04045, ((np.maximum(unit, 0) + 0.055) / 1.055) ** 2.4, unit / 12.92)


_LINEAR_BYTES = _decode(np.arange(256.0)).astype(np.float32)


def to_linear(rgb: np.ndarray) -> np.ndarray:
    """0-255 to linear light in 0-1. Bytes give float32, and floats keep their type."""
    return _LINEAR_BYTES.take(rgb) if rgb.dtype == np.uint8 else _decode(rgb)


def from_linear(linear: np.ndarray) -> np.ndarray:
    """Linear light to unrounded 0-255, clipped to the gamut."""
    unit = np.clip(linear, 0, 1)
    return 255 * np.where(unit > 0.0031308, 1.055 * unit ** (1 / 2.4) - 0.055, 12.92 * unit)


def to_bytes(rgb: np.ndarray) -> np.ndarray:
    return np.rint(np.clip(rgb, 0, 255)).astype(np.uint8)


def to_hex(color: np.ndarray | tuple[int, int, int]) -> str:
    return "#{:02x}{:02x}{:02x}".format(*color)


def mix(matrix: np.ndarray, channels: np.ndarray) -> np.ndarray:
    """`matrix @ channels` without BLAS, whose rounding depends on its threads."""
    first, second, third = channels
    return np.stack([a * first + b * second + c * third for a, b, c in matrix.tolist()])


def cube_root(ratio: np.ndarray) -> np.ndarray:
    """CIELAB's f(t)."""
    return np.where(ratio > _TOE**3, np.cbrt(ratio), ratio * (841 / 108) + 4 / 29)


def cube(root: np.ndarray) -> np.ndarray:
    """The inverse of `cube_root`."""
    return np.where(root > _TOE, root**3, (root - 4 / 29) * (108 / 841))


def luminance(colors: np.ndarray) -> np.ndarray:
    """Relative luminance, 0-1, of (K, 3) colors."""
    return mix(RGB_TO_XYZ, to_linear(colors.T.astype(np.float64)))[1]
