"""The lesson on memberships: a flat cut through Munsell space that holds three centers."""

from dataclasses import dataclass

import numpy as np

from lib.api import quantize
from lib.clustering.counts import count_colors
from lib.clustering.fuzzy import kernel_width
from lib.color.spaces import MUNSELL
from lib.color.srgb import to_bytes
from lib.model.picture import Picture
from lib.quantization.training import TrainingSet

CENTERS = 3  # A plane holds three points, so every distance in the figure is a true one.
_SIDE = 120
_MARGIN = 1.35
_LEAST_NBS = 8.0
_PALE = 70  # The opacity of a color that no screen can show.


@dataclass(frozen=True, eq=False)
class CrossSection:
    """A square of the plane, which reaches `reach` NBS each way from its middle.

    Attributes
    ----------
    colors : (K, 3) RGB, the centers of Ma's method
    places : (K, 2), where they lie in the plane, in NBS
    picture : the square's colors
    sigma : the kernel's width for this image (Ma eq. 14)
    """

    colors: np.ndarray
    places: np.ndarray
    reach: float
    picture: Picture
    sigma: float


def cut_through_centers(small: Picture) -> CrossSection:
    record = quantize(small, CENTERS, "kernel-fuzzy", kind="photo").record
    points = MUNSELL.from_rgb(record.centers)
    middle = np.average(points[:2], axis=0, weights=(2, 3)[: len(points)])  # Where shares differ.
    axes = np.linalg.svd(points - middle)[2][:2]
    places = (points - middle) @ axes.T
    reach = max(_MARGIN * float(np.abs(places).max()), _LEAST_NBS)

    across = (np.arange(_SIDE) + 0.5) * 2 * reach / _SIDE - reach
    wanted = middle + np.stack(np.meshgrid(across, across), axis=-1).reshape(-1, 2) @ axes
    colors = to_bytes(MUNSELL.to_rgb(wanted))
    is_shown = np.linalg.norm(MUNSELL.from_rgb(colors) - wanted, axis=1) < 1
    alpha = np.where(is_shown, 255, _PALE).astype(np.uint8).reshape(_SIDE, _SIDE)
    picture = Picture(colors.reshape(_SIDE, _SIDE, 3), alpha)
    return CrossSection(to_bytes(record.centers), places, reach, picture, _width(small))


def _width(small: Picture) -> float:
    return kernel_width(TrainingSet.of(small, count_colors(small)).points(MUNSELL, small.size))
