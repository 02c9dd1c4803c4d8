"""The color models of Adobe's swatch files, as sRGB."""

from collections.abc import Sequence

import numpy as np

from lib.color.srgb import cube, cube_root, from_linear, mix, to_bytes, to_linear

CMYK_NOTE = "CMYK colors were converted by formula, so they are approximate."
# Adobe's Lab is relative to D50. This is XYZ over that white to linear sRGB, adapted by Bradford.
_D50_TO_RGB = np.array(
    [
        [3.1338561, -1.6168667, -0.4906146],
        [-0.9787684, 1.9161415, 0.0334540],
        [0.0719453, -0.2289914, 1.4052427],
    ]
) * [0.96422, 1, 0.82521]


def from_lab(lab: Sequence[float]) -> np.ndarray:
    """Levels from 0 to 255. A color outside sRGB is clipped."""
    y = (lab[0] + 16) / 116
    xyz = cube(np.array([y + lab[1] / 500, y, y - lab[2] / 200]))
    return to_bytes(from_linear(mix(_D50_TO_RGB, xyz)))


def to_lab(colors: np.ndarray) -> np.ndarray:
    """(N, 3) Lab, relative to D50, of (N, 3) levels from 0 to 255."""
    x, y, z = cube_root(mix(np.linalg.inv(_D50_TO_RGB), to_linear(colors.T.astype(np.float64))))
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=1)


def from_cmyk(inks: np.ndarray) -> np.ndarray:
    """Levels from 0 to 255, for coverages from 0 to 1."""
    return to_bytes(255 * (1 - inks[:3]) * (1 - inks[3]))
