"""The fewest inks that explain the evidence: a greedy cover, the most reliable evidence first."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lib.artwork.evidence import CREST, FLAT, NARROW_FLAT, Evidence, Terrain
from lib.artwork.lettering import lettering
from lib.artwork.mixture import EXPLAINED, misfits
from lib.artwork.scene import from_ycc, per_pixel, to_ycc
from lib.clustering.points import weighted_median
from lib.color.srgb import to_bytes

MAX_INKS = 32
_MOST_MARKS = 30_000
_CANDIDATES = 24
_FLAT_GAP, _MARK_GAP = 24, 52  # In RGB: how near to another ink a small one in a JPEG may be.

# Chroma that is smeared onto white is clipped, so even a window's mean has lost some of it.
_WINDOW_LOSS = 0.7  # Of a crest's loss
_FLAT_PIXELS, _CREST_PIXELS = 6, 8  # The least evidence for an ink
_CREST_SHARE, _WINDOW_SHARE = 0.003, 0.07  # and more where there are more chances of a stray.


@dataclass(frozen=True, eq=False)
class _Round:
    """Evidence of one kind.

    A new ink must explain `need` pixels; one that misses by less than `clear_miss` counts in part.
    """

    evidence: Evidence
    colors: np.ndarray
    weights: np.ndarray
    noise: float
    need: float
    echo_gap: float
    clear_miss: float = 6


def find_inks(rgb: np.ndarray, terrain: Terrain) -> np.ndarray | None:
    """(K, 3) uint8 RGB, or None if it would take none or more than `MAX_INKS`."""
    inks: list[np.ndarray] = []
    for round_ in _rounds(rgb.reshape(-1, 3), terrain, inks):
        for ink in _cover(round_, inks):
            inks.append(ink)
            if len(inks) > MAX_INKS:
                return None
    return np.unique(inks, axis=0) if inks else None


def _rounds(pixels: np.ndarray, terrain: Terrain, inks: list[np.ndarray]) -> Iterator[_Round]:
    def at(places: np.ndarray, weights: np.ndarray, need: float, gap: float) -> _Round:
        noise = terrain.noise
        return _Round(terrain.evidence(places), pixels[places], weights, noise, need, gap * noise)

    def marks(kind: int, least: float, share: float) -> _Round:
        places = np.flatnonzero(terrain.kinds == kind)
        step = len(places) // _MOST_MARKS + 1
        return at(
            places[::step],
            np.full(len(places[::step]), step),
            least + share * len(places),
            _MARK_GAP,
        )

    yield at(*_distinct_flats(pixels, terrain), _FLAT_PIXELS, _FLAT_GAP)
    yield marks(NARROW_FLAT, _FLAT_PIXELS, 0)
    if inks:
        windows = lettering(terrain, to_ycc(np.array(inks)))
        colors = to_bytes(from_ycc(windows.colors[:, 0]))
        noise, need = _WINDOW_LOSS * terrain.noise, 2 + _WINDOW_SHARE * len(colors)
        yield _Round(windows, colors, np.ones(len(colors)), noise, need, _MARK_GAP, clear_miss=3)
    yield marks(CREST, _CREST_PIXELS, _CREST_SHARE)


def _distinct_flats(pixels: np.ndarray, terrain: Terrain) -> tuple[np.ndarray, np.ndarray]:
    """One place for each pair of color and tolerance on flat ground, and how often it occurs."""
    keys = per_pixel(terrain.flat_tolerances.sum(axis=2) // 4, terrain.kinds.shape).astype(
        np.uint32
    )
    keys = keys.reshape(-1)
    for channel in pixels.T:
        keys = keys << 8 | channel
    places = np.flatnonzero(terrain.kinds == FLAT)
    keys = keys[places]
    runs = np.flatnonzero(np.diff(keys, prepend=~keys[:1]))  # Far fewer to sort than pixels.
    _, first, groups = np.unique(keys[runs], return_index=True, return_inverse=True)
    return places[runs[first]], np.bincount(groups, np.diff(runs, append=len(keys)))


def _cover(round_: _Round, known: list[np.ndarray]) -> Iterator[np.ndarray]:
    """New inks, for as long as each explains enough of what is left. The caller adds to `known`."""
    left = np.arange(len(round_.weights))
    misfit = np.full(len(left), np.inf)
    newest = list(known)
    while True:
        for ink in newest:
            misfit = np.minimum(
                misfit, misfits(round_.evidence[left], to_ycc(ink[None])[0], round_.noise)
            )
            left, misfit = left[misfit > EXPLAINED], misfit[misfit > EXPLAINED]
        urgency = round_.weights[left] * np.minimum((misfit - EXPLAINED) / round_.clear_miss, 1)
        if urgency.sum() < round_.need:
            return
        members = _best_group(round_.evidence[left], urgency, round_.noise)
        support = urgency[members].sum()
        if support < round_.need:
            return
        ink = _ink_of(round_, left[members])
        # An echo is what JPEG does here and there to an ink that is already found.
        gap = np.linalg.norm(np.reshape(known, (-1, 3)) - ink.astype(float), axis=1).min(
            initial=np.inf
        )
        is_faint = support < 2.5 * round_.need and np.median(misfit[members]) < 1.5 + round_.noise
        is_echo = is_faint or (support < 40 * round_.need and gap < round_.echo_gap)
        newest = [] if is_echo else [ink]
        yield from newest
        left, misfit = left[~members], misfit[~members]


def _best_group(evidence: Evidence, urgency: np.ndarray, noise: float) -> np.ndarray:
    """Try some of the evidence's own colors as the ink, and return what the best one explains."""
    is_flat = evidence.kinds[0] == FLAT
    odds = np.cumsum(urgency / evidence.tolerances.prod(axis=1) if is_flat else urgency)
    picks = np.searchsorted(odds, (np.arange(_CANDIDATES) + 0.5) / _CANDIDATES * odds[-1])
    fits = np.array([misfits(evidence, ink, noise) for ink in evidence.colors[np.unique(picks), 0]])
    return fits[(np.maximum(EXPLAINED - fits, 0) * urgency).sum(axis=1).argmax()] <= 1


def _ink_of(round_: _Round, members: np.ndarray) -> np.ndarray:
    evidence = round_.evidence[members]
    trust = round_.weights[members] / evidence.tolerances.prod(axis=1)
    if evidence.kinds[0] == CREST:  # The strongest crests are the least thinned.
        ground = np.median(evidence.colors[:, 1:].reshape(-1, 3), axis=0)
        strengths = np.linalg.norm(evidence.colors[:, 0] - ground, axis=1)
        trust *= strengths >= np.quantile(strengths, 0.6)
    return weighted_median(round_.colors[members].T, trust).astype(np.uint8)
