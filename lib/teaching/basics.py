"""The numbers behind the first three lessons: pixels as points, k-means by hand, and distance."""

from functools import cache
from itertools import combinations

import numpy as np

from lib.api import quantize
from lib.color.munsell import munsell_to_rgb, nbs_distance, rgb_to_munsell
from lib.color.srgb import to_hex
from lib.model.picture import Picture
from lib.model.result import Result

PALETTE_SIZES = 64, 16, 8, 4, 2
HUE_STEP, VALUE_STEP = 2.5, 0.5  # Between the wheel's chips. Chroma goes in steps of 1.
PAIRS = {"Two greens": ("#22d822", "#64d822"), "Two dark colors": ("#222222", "#642222")}
_HAND_PIXELS = 4000  # A browser clusters and draws this many within a frame.
_HIGHEST_CHROMA = 40  # Beyond any sRGB color.
_CHIP_ERROR = 0.3  # NBS. Rounding to whole levels costs about this; more means clipping.


def reductions(small: Picture) -> list[Result]:
    """The picture in ever fewer colors."""
    return [quantize(small, size, "kmeans", kind="photo") for size in PALETTE_SIZES]


def plane(small: Picture) -> tuple[np.ndarray, tuple[int, int]]:
    """A sample of the pixels, and the two channels in which they spread over the largest area."""
    colors = small.flat()[0][small.sample(_HAND_PIXELS)]
    spread = np.cov(colors.T, bias=True)
    return colors, max(
        combinations(range(3), 2), key=lambda pair: np.linalg.det(spread[np.ix_(pair, pair)])
    )


def printed_hvc(rgb: np.ndarray | tuple[int, int, int]) -> np.ndarray:
    """Hue, value and chroma as the lesson prints them, and puts them into the NBS formula.

    They are Ma's approximation, which defines the distance, and not `munsell_notation`.
    """
    return rgb_to_munsell(rgb).round(2) + 0  # Adding 0 turns -0 to 0.


@cache
def wheel_chips() -> list[list[list[str]]]:
    """Hex colors by value, hue and chroma. Each spoke ends where the screen's colors do."""
    value, hue, chroma = np.meshgrid(
        np.arange(0, 10 + VALUE_STEP, VALUE_STEP),
        np.arange(0, 100, HUE_STEP),
        np.arange(_HIGHEST_CHROMA),
        indexing="ij",
    )
    hvc = np.stack([hue, value, chroma], axis=-1)
    rgb = munsell_to_rgb(hvc)
    lengths = (nbs_distance(hvc, rgb_to_munsell(rgb)) <= _CHIP_ERROR).argmin(axis=-1)
    return [
        [[to_hex(chip) for chip in spoke[:length]] for spoke, length in zip(*page, strict=True)]
        for page in zip(rgb, lengths, strict=True)
    ]
