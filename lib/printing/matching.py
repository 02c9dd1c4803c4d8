"""Inks matched to those that a shop stocks."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lib.color.adobe import to_lab
from lib.model.palette import Palette, PaletteError, PaletteLike, Swatch
from lib.model.swatch_book import SwatchBook


class Matched(NamedTuple):
    """`differences` has the CIEDE2000 of each swatch from its match, and None for the paper."""

    palette: Palette
    differences: list[float | None]


def match_inks(palette: PaletteLike, book: SwatchBook) -> Matched:
    """Give each ink the color, name and Lab value of the nearest in a shop's swatch file.

    Parameters
    ----------
    palette : Palette, or a list of colors
        Its paper stays as it is, and each ink keeps its pixels.
    book : SwatchBook
        From `load_swatches`.

    Returns
    -------
    palette : Palette
        For `apply_palette`.
    differences : list
        In CIEDE2000, and None for the paper.

    Examples
    --------
    >>> from lib import load_swatches
    >>> inks, differences = match_inks(["#14305c"], load_swatches(b"#14305c Navy\\n#c00 Red"))
    >>> inks.swatches[0].name, differences
    ('Navy', [0.0])
    """
    if not isinstance(book, SwatchBook):
        raise PaletteError("Expected the shop's swatches, as load_swatches reads them.")
    palette, stock = Palette.of(palette), lab_values(book.swatches)
    found: list[float | None] = [None] * len(palette)
    for index, ink in enumerate(lab_values(palette.swatches)):
        if index != palette.paper:
            apart = differences(ink, stock)
            found[index] = float(apart.min())
            palette = palette.set_ink(index, book.swatches[apart.argmin()])
    return Matched(palette, found)


def lab_values(swatches: Sequence[Swatch]) -> np.ndarray:
    """(N, 3). A spot color's own value may lie outside sRGB, so it comes first."""
    shown = to_lab(np.array([swatch.color for swatch in swatches]))
    return np.array([swatch.lab or lab for swatch, lab in zip(swatches, shown, strict=True)])


def differences(lab: np.ndarray, other: np.ndarray) -> np.ndarray:
    """CIEDE2000 between (..., 3) Lab colors, which are broadcast."""
    from skimage.color import deltaE_ciede2000  # noqa: PLC0415 (It is slow to import.)

    return deltaE_ciede2000(*np.broadcast_arrays(lab, other))
