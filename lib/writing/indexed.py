"""Labels and an alpha as indices into at most 256 RGBA entries.

A pixel's color and alpha are one number here, a pair: `(255 - alpha) * 256 + label`. Opaque pairs
come first, and equal their labels.
"""

from typing import NamedTuple

import numpy as np

from lib.model.palette import MAX_COLORS
from lib.runtime.threads import spans

_PIXELS_PER_STRIP = 2**18
_PAIRS_PER_RUN = 2**12
_CLEAR = 255 * MAX_COLORS  # The first pair with an alpha of 0.
# Soft pixels get `_SOFT` entries, less two for every three opaque colors. Where fewer are free,
# they still get one for every `_PIXELS_PER_ENTRY`, within `_RESERVED`. Each doubling costs a bit a
# pixel, so they get more only while the picture would change by over `_VISIBLE`.
_SOFT = 90
_RESERVED = 24, 56
_PIXELS_PER_ENTRY = 100
_VISIBLE = 3.0  # In RMS levels of 255.
_TOLERANCE = 0.35  # The same. Rounding errs by about as much.
_ROUNDS = 3


class Indexed(NamedTuple):
    indices: np.ndarray  # (H, W) uint8.
    entries: np.ndarray  # (N, 4) uint8.


def exact_entries(labels: np.ndarray, palette: np.ndarray, alpha: np.ndarray) -> Indexed | None:
    """An entry for each pair in the image, or None if there are too many."""
    used = np.flatnonzero(_count_pairs(labels, alpha))
    return _indexed(labels, palette, alpha, used, used) if len(used) <= MAX_COLORS else None


def fitted_entries(labels: np.ndarray, palette: np.ndarray, alpha: np.ndarray) -> Indexed:
    """The same, except that similar pairs share an entry if there are many.

    Every entry has a color of the palette. Clear pixels stay clear, opaque ones opaque, and soft
    ones soft.
    """
    counts = _count_pairs(labels, alpha)
    used = np.flatnonzero(counts)
    shown = used.copy()
    is_opaque, is_clear = used < MAX_COLORS, used >= _CLEAR
    is_soft = ~is_opaque & ~is_clear
    opaque, soft = used[is_opaque], used[is_soft]
    shown[is_clear] = used[-1]
    free = MAX_COLORS - int(is_clear.any()) - len(opaque)
    reserved = int(np.clip(counts[soft].sum() // _PIXELS_PER_ENTRY, *_RESERVED))
    # By their bare counts, a wide shadow would take the entries that keep the edges clean.
    weights = counts[soft] ** 0.75
    first = _SOFT - len(opaque) * 2 // 3
    for most in sorted({min(wanted, free) for wanted in (first, first * 4 // 3, MAX_COLORS)}):
        shown[is_soft] = _fit_soft(soft, weights, palette, max(most, reserved))
        errors = ((_looks(soft, palette) - _looks(shown[is_soft], palette)) ** 2).sum(axis=1)
        if errors @ counts[soft] <= _VISIBLE**2 * counts[:_CLEAR].sum():
            break
    if len(opaque) > (room := MAX_COLORS - len(np.unique(shown[~is_opaque]))):
        shown[is_opaque] = _thin_out(opaque, counts[opaque], palette, room)
    # On a small logo, the whole palette and its opacities would be up to a fifth of the file.
    return _indexed(labels, palette, alpha, used, shown, compact=len(soft) > 0)


def _strips(labels: np.ndarray) -> list[slice]:
    return spans(len(labels), max(_PIXELS_PER_STRIP // labels.shape[1], 1))


def _pairs(labels: np.ndarray, alpha: np.ndarray) -> np.ndarray:
    pairs: np.ndarray = ~alpha * np.uint16(MAX_COLORS) + labels
    return pairs


def _count_pairs(labels: np.ndarray, alpha: np.ndarray) -> np.ndarray:
    counts = np.zeros(256 * MAX_COLORS, np.intp)
    for rows in _strips(labels):
        counts += np.bincount(_pairs(labels[rows], alpha[rows]).ravel(), minlength=len(counts))
    return counts


def _indexed(
    labels: np.ndarray,
    palette: np.ndarray,
    alpha: np.ndarray,
    used: np.ndarray,
    shown: np.ndarray,
    compact: bool = False,
) -> Indexed:
    """The image with each `used` pair drawn as its `shown` one.

    `compact` lists no unused color, and goes from clear to opaque. A PNG then stores no alpha for
    the last, and a clear margin is one run of zeros, with the byte that begins each row.
    """
    is_entry = np.zeros(256 * MAX_COLORS, bool)
    is_entry[shown] = True
    if not compact and np.count_nonzero(is_entry[MAX_COLORS:]) + len(palette) <= MAX_COLORS:
        is_entry[: len(palette)] = True  # The palette then comes first, whole and in order.
    pairs = np.flatnonzero(is_entry)
    if compact:
        pairs = pairs[::-1]
    places = np.zeros(len(is_entry), np.uint8)
    places[pairs] = np.arange(len(pairs))
    places[used] = places[shown]
    indices = np.empty(labels.shape, np.uint8)
    for rows in _strips(labels):
        indices[rows] = places.take(_pairs(labels[rows], alpha[rows]))
    clearness, colors = np.divmod(pairs, MAX_COLORS)
    return Indexed(indices, np.column_stack([palette[colors], 255 - clearness]).astype(np.uint8))


def _looks(pairs: np.ndarray, palette: np.ndarray) -> np.ndarray:
    """(N, 4) points whose distances are the RMS difference in levels, over black and over white."""
    clearness, colors = np.divmod(pairs, MAX_COLORS)
    opaque = np.column_stack([(palette[colors] - 127.5) / np.sqrt(3), np.full(len(pairs), 127.5)])
    return opaque * (1 - clearness[:, None] / 255)


def _fit_soft(pairs: np.ndarray, counts: np.ndarray, palette: np.ndarray, most: int) -> np.ndarray:
    """For each soft pair, one of at most `most` that stands for it: k-means on how they look."""
    if len(pairs) <= most:
        return pairs
    points = _looks(pairs, palette)
    groups = _split(points, counts, most)
    # A color at every opacity is a ray from the origin, so a center moves to the nearest ray.
    rays = _looks(np.arange(len(palette)), palette)
    lengths = (rays**2).sum(axis=1)
    for _ in range(_ROUNDS):
        weights = np.bincount(groups, counts)
        sums = np.column_stack([np.bincount(groups, counts * axis) for axis in points.T])
        along = np.einsum("ik,jk->ij", sums[weights > 0] / weights[weights > 0, None], rays)
        colors = (along**2 / lengths).argmax(axis=1)
        levels = np.rint(255 * along[np.arange(len(along)), colors] / lengths[colors])
        entries = (255 - levels.clip(1, 254).astype(np.intp)) * MAX_COLORS + colors
        groups = _nearest(points, _looks(entries, palette))
    return entries[groups]


def _split(points: np.ndarray, counts: np.ndarray, most: int) -> np.ndarray:
    """Halve the group with the most error, until all are within the tolerance or `most` exist."""

    def measured(members: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        weights = counts[members, None]
        offsets = points[members] - (weights * points[members]).sum(axis=0) / weights.sum()
        errors = (weights * offsets**2).sum(axis=0)
        is_close = errors.sum() <= _TOLERANCE**2 * weights.sum()
        return 0 if is_close else errors.sum(), members, offsets[:, errors.argmax()] > 0

    parts = [measured(np.arange(len(points)))]
    while len(parts) < most:
        parts.sort(key=lambda part: part[0])
        error, members, is_above = parts[-1]
        if not error:
            break
        parts[-1:] = measured(members[is_above]), measured(members[~is_above])
    groups = np.empty(len(points), np.intp)
    for group, (_, members, _) in enumerate(parts):
        groups[members] = group
    return groups


def _nearest(points: np.ndarray, centers: np.ndarray) -> np.ndarray:
    halves = (centers**2).sum(axis=1) / 2
    runs = spans(len(points), _PAIRS_PER_RUN)
    return np.concatenate([(points[run] @ centers.T - halves).argmax(axis=1) for run in runs])


def _thin_out(labels: np.ndarray, counts: np.ndarray, palette: np.ndarray, most: int) -> np.ndarray:
    """For each opaque label, one of `most`. Those that are missed least join their nearest."""
    colors = palette[labels].astype(float)
    distances = ((colors[:, None] - colors) ** 2).sum(axis=2)
    np.fill_diagonal(distances, np.inf)
    weights, owners = counts.astype(float), np.arange(len(labels))
    for _ in range(len(labels) - most):
        leaving = (weights * distances.min(axis=1)).argmin()
        heir = distances[leaving].argmin()
        weights[heir] += weights[leaving]
        owners[owners == leaving] = heir
        distances[leaving] = distances[:, leaving] = np.inf
    return labels[owners]
