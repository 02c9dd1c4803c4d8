"""Correcting and adding inks, by how well the picture can be redrawn from them."""

import numpy as np

from lib.artwork.evidence import FLAT, PixelClasses
from lib.artwork.imaging import OUTLIER, RGB_TO_YCC, InkFit, fit_inks
from lib.artwork.inks import MAX_INKS
from lib.artwork.lines import border_lines
from lib.artwork.ycc import FAINT, PURE_SLACK
from lib.clustering.counts import count_colors
from lib.color.srgb import to_bytes
from lib.model.picture import Picture

_EXACT_PIXELS = 30  # In a clean picture, this many flat pixels of one color settle an ink.
_UNRIPPLED = 0.9  # So does this share of the pixels within `FAINT` of it, in any picture.
_RINGING = 0.15  # A resized picture has this many pixels of faint ripple for each at an edge.
# Black cannot overshoot, and hairlines only make it look paler, so a fit would not improve it.
_NEARLY_BLACK = 20
# Each trial labels and fits the picture again, so a large picture gets fewer.
_MOST_TRIALS, _TRIAL_PIXELS = 4, 1_200_000
_PROPOSERS = 100  # The worst cells, which each propose a color.

# Any further ink fits some noise. So an ink must lower the cost by a price, and a share of itself.
_PRICE, _COST_SHARE = 30, 0.04
_LEAST_GAP = 7  # Levels. JPEG's rounding moves whole blocks of one ink almost this far.
_CHROMA_SAY = 0.4  # It moves chroma farther than luma, so chroma counts this much in a gap.
_BLENDS = np.linspace(0.1, 0.8, 29)[:, None, None]  # A hairline's shares of its ink.


def refined(rgb: np.ndarray, classes: PixelClasses, inks: np.ndarray) -> np.ndarray:
    """The (K, 3) uint8 inks that explain the picture best, starting from `inks`."""
    exact = _exact(rgb, classes, inks)
    if len(exact) == len(inks) or not (classes.noise or _rings(classes)):
        return inks

    exact = np.vstack([exact, _unrippled(rgb, inks)])

    def fit(inks: np.ndarray) -> InkFit:
        is_exact = (inks[:, None] == exact).all(axis=2).any(axis=1)
        is_held = is_exact | _is_white(inks) | (inks.max(axis=1) <= _NEARLY_BLACK)
        return fit_inks(rgb, classes, inks, free=~is_held)

    best = fit(inks)
    trials = min(_MOST_TRIALS, _TRIAL_PIXELS // classes.kinds.size) if classes.noise else 0
    for _ in range(min(trials, MAX_INKS - len(inks))):
        if (ink := _proposal(best)) is None:
            break
        more = fit(np.vstack([best.inks, ink]))
        if not _earns_place(more, without=best):
            break
        best = more
    return np.unique(best.inks, axis=0)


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


def _gaps(colors: np.ndarray, inks: np.ndarray) -> np.ndarray:
    """The distance from each RGB color to the nearest of the `inks`."""
    steps = (colors[:, None] - inks.astype(float)) @ RGB_TO_YCC.T
    return np.linalg.norm(steps * (1, _CHROMA_SAY, _CHROMA_SAY), axis=2).min(axis=1)


def _earns_place(fit: InkFit, without: InkFit) -> bool:
    """Whether the last ink explains enough, and is not another ink or a hairline of one."""
    price = _PRICE + _COST_SHARE * without.cost
    others = fit.inks[:-1]
    overlaps = fit.coverage[:, -1] @ fit.coverage
    if overlaps[-1] < overlaps[:-1].sum():  # It is thin: its cells hold more of the other inks.
        ground = others[overlaps[:-1].argmax()]
        others = np.vstack([others, *(_BLENDS * others + (1 - _BLENDS) * ground)])
    gap = _gaps(fit.inks[-1:], others)[0]
    return bool(without.cost - fit.cost > price and gap >= _LEAST_GAP)


def _proposal(fit: InkFit) -> np.ndarray | None:
    """The color that would explain the most outlying cells, in place of their main ink."""
    cells = np.flatnonzero(fit.misfits > OUTLIER**2)
    owners = fit.coverage[cells].argmax(axis=1)
    shares, residuals = fit.coverage[cells, owners], fit.residuals[cells]
    shifts = residuals / shares[:, None]
    colors = np.clip(fit.inks[owners] + shifts, 0, 255)
    costs = np.log1p(fit.misfits[cells] / OUTLIER**2) * (_gaps(colors, fit.inks) >= _LEAST_GAP)
    picks = np.argsort(-costs)[:_PROPOSERS]
    # A cell votes for the shifts that take away over half of its squared residual.
    left = np.square(shifts - shifts[picks, None]).sum(axis=2) / np.square(shifts).sum(axis=1)
    votes = np.maximum(1 - 2 * left, 0) * (owners[picks, None] == owners) * costs
    support = votes.sum(axis=1)
    if OUTLIER**2 * support.max(initial=0) < _PRICE:
        return None
    return to_bytes(np.average(colors, axis=0, weights=votes[support.argmax()] * shares**2))
