"""The light on the paper: a smooth surface that multiplies every ink alike."""

from dataclasses import dataclass

import numpy as np
from numpy.polynomial.polynomial import polyvander, polyvander2d

from lib.artwork.patches import GRID, Patches
from lib.model.picture import Window

_DEGREE = 2  # Down and across, which allows for a slope, a bow and dark corners.
_NEAR = (0, 1), (1, 0), (1, 1), (1, -1), (0, 2), (2, 0)
_FAR = (0, 5), (5, 0), (0, 11), (11, 0), (0, GRID - 1), (GRID - 1, 0)
# Pairs that differ by this many levels count half. Each round trusts the last one's light more.
_NEAR_SCALES, _FAR_SCALES = (4, 2), (1.5, 1)
_STIFFNESS = 30  # Keeps the surface level where no patch says otherwise.
_WELL_LIT = 0.9  # The inks are given as they look at this quantile of the light.


@dataclass(frozen=True, eq=False)
class Illumination:
    """The light's logarithm, as a polynomial in a place down and across, each from -1 to 1."""

    coefficients: np.ndarray

    @classmethod
    def of(cls, patches: Patches) -> "Illumination":
        """Fit the ratios between patches of one ink, by iteratively reweighted least squares.

        Light changes little between neighbors, so there a small difference means the same ink.
        Once the light is roughly known, the same holds for patches that are far apart.
        """
        terms, colors = _terms(patches), patches.colors + 1
        brightness = colors.mean(axis=1)
        coefficients = np.zeros(terms.shape[1])
        for steps, scales in (_NEAR, _NEAR_SCALES), (_NEAR + _FAR, _FAR_SCALES):
            first, second = patches.pairs(steps)
            design = terms[first] - terms[second]
            ratios = np.log(brightness[first] / brightness[second])
            for scale in scales:
                evened = colors / np.exp(terms @ coefficients)[:, None]
                misfit = np.square(evened[first] - evened[second]).mean(axis=1) / scale**2
                weighted = design.T * (brightness[first] / (1 + misfit)) ** 2
                normal = weighted @ design + _STIFFNESS**2 * np.eye(len(coefficients))
                coefficients = np.linalg.solve(normal, weighted @ ratios)
        coefficients[0] -= np.sort(terms @ coefficients)[int(_WELL_LIT * len(terms))]
        return cls(coefficients.reshape(_DEGREE + 1, -1))

    def on_patches(self, patches: Patches) -> np.ndarray:
        """(N,) the light on each patch, where 1 is well lit."""
        return np.exp(_terms(patches) @ self.coefficients.ravel())

    def on_window(self, shape: tuple[int, int], window: Window) -> np.ndarray:
        """The light on each pixel in a `window` of a picture of this `shape`, as float32."""
        down, across = (
            polyvander(np.linspace(-1, 1, length)[part], _DEGREE)
            for length, part in zip(shape, window, strict=True)
        )
        factors = (down @ self.coefficients).astype(np.float32), across.T.astype(np.float32)
        return np.exp(np.einsum("ik,kj->ij", *factors))


def _terms(patches: Patches) -> np.ndarray:
    down, across = patches.cells.T * 2 / (GRID - 1) - 1
    return polyvander2d(down, across, [_DEGREE, _DEGREE])
