"""Correcting the inks, by how well the picture can be redrawn from them."""

import numpy as np

from lib.artwork.evidence import FLAT, PixelClasses
from lib.artwork.imaging import fit_inks
from lib.artwork.lines import border_lines
from lib.artwork.ycc import FAINT, PURE_SLACK
from lib.clustering.counts import count_colors
from lib.model.picture import Picture

_EXACT_PIXELS = 30  # In a clean picture, this many flat pixels of one color settle an ink.
_UNRIPPLED = 0.9  # So does this share of the pixels within `FAINT` of it, in any picture.
_RINGING = 0.15  # A resized picture has this many pixels of faint ripple for each at an edge.
# Black cannot overshoot, and hairlines only make it look paler, so a fit would not improve it.
_NEARLY_BLACK = 20


def refined(rgb: np.ndarray, classes: PixelClasses, inks: np.ndarray) -> np.ndarray:
    """The (K, 3) uint8 inks that explain the picture best, starting from `inks`."""
    exact = _exact(rgb, classes, inks)
    if len(exact) == len(inks) or not (classes.noise or _rings(classes)):
        return inks

    exact = np.vstack([exact, _unrippled(rgb, inks)])
    is_exact = (inks[:, None] == exact).all(axis=2).any(axis=1)
    is_held = is_exact | _is_white(inks) | (inks.max(axis=1) <= _NEARLY_BLACK)
    return np.unique(fit_inks(rgb, classes, inks, free=~is_held), axis=0)


def _rings(classes: PixelClasses) -> bool:
    """Whether a clean picture was resized. Only then does a faint ripple follow its edges."""
    ranges = classes.image.local_range[..., 0]
    faint = np.count_nonzero((ranges > 0) & (ranges <= FAINT))
    return bool(faint > _RINGING * np.count_nonzero(ranges > FAINT))


def _exact(rgb: np.ndarray, classes: PixelClasses, inks: np.ndarray) -> np.ndarray:
    """The inks that a clean picture shows as they are."""
    if classes.noise:
        return inks[:0]
    places = [256**2, 256, 1]
    flats = rgb[(classes.kinds == FLAT) | border_lines(rgb, classes.image.opaque)] @ places
    return inks[[np.count_nonzero(flats == code) >= _EXACT_PIXELS for code in inks @ places]]


def _unrippled(rgb: np.ndarray, inks: np.ndarray) -> np.ndarray:
    """The inks with next to no pixels a little off them. Fine drawing can pass for noise."""
    counts = count_colors(Picture(rgb))
    gaps = (np.abs(counts.colors - ink[:, None].astype(np.int16)).max(axis=0) for ink in inks)
    on, near = np.array(
        [(counts.weights[gap == 0].sum(), counts.weights[gap <= FAINT].sum()) for gap in gaps]
    ).T
    return inks[(on >= _EXACT_PIXELS) & (on >= _UNRIPPLED * near)]


def _is_white(inks: np.ndarray) -> np.ndarray:
    return inks.min(axis=1) >= 255 - PURE_SLACK
