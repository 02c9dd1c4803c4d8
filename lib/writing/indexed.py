"""Labels and an alpha as indices into at most 256 RGBA entries.

A pixel's color and alpha are one number here, a pair: `(255 - alpha) * 256 + label`. Opaque pairs
come first, and equal their labels.
"""

from typing import NamedTuple

import numpy as np

from lib.color.translucent import TRANSLUCENT
from lib.model.palette import MAX_COLORS
from lib.runtime.threads import spans

_PIXELS_PER_STRIP = 2**18
_PAIRS_PER_RUN = 2**12
_CLEAR = 255 * MAX_COLORS  # The first pair with an alpha of 0.
_SOFT_ENTRIES = 64  # Beside a palette whose size is no limit for the file.
# A count also allows these few entries, since the palette was fitted without the alpha.
_SPARE_ENTRIES = 4
_ACCENT_GAP = 30.0  # In visual units. A color with no other this near is missed, however rare.
_ACCENT_PIXELS = 2**40  # What it weighs.
_ROUNDS = 8


class Indexed(NamedTuple):
    indices: np.ndarray  # (H, W) uint8.
    entries: np.ndarray  # (N, 4) uint8.


def exact_entries(labels: np.ndarray, palette: np.ndarray, alpha: np.ndarray) -> Indexed | None:
    """An entry for each pair in the image, or None if there are too many."""
    used = np.flatnonzero(_count_pairs(labels, alpha))
    return _indexed(labels, palette, alpha, used, used) if len(used) <= MAX_COLORS else None


def fitted_entries(
    labels: np.ndarray, palette: np.ndarray, alpha: np.ndarray, asked: int | None = None
) -> Indexed:
    """The same, except that pairs which look alike share an entry if there are many.

    With soft pixels, the number of colors that was `asked` for limits the entries. Every entry has
    a color of the palette. Clear pixels stay clear, and opaque ones opaque.
    """
    counts = _count_pairs(labels, alpha)
    used = np.flatnonzero(counts)
    shown = used.copy()
    is_opaque, is_clear = used < MAX_COLORS, used >= _CLEAR
    is_soft = ~is_opaque & ~is_clear
    opaque, soft = used[is_opaque], used[is_soft]
    shown[is_clear] = used[-1]
    most = min(asked + _SPARE_ENTRIES, MAX_COLORS) if asked and len(soft) else MAX_COLORS
    room = most - int(is_clear.any())
    most_soft = room if asked else _SOFT_ENTRIES + len(palette) - len(opaque)
    if len(soft) > min(most_soft, room - len(opaque)):
        # Soft and opaque pixels share the entries in the way that leaves the least error.
        points = _looks(soft, palette)
        splits = _splits(points, counts[soft], min(most_soft, room - (len(opaque) > 0)))
        merges = _merges(_looks(opaque, palette), counts[opaque])
        options = [
            (error + merges[dropped][0], size, dropped)
            for size, (error, _) in enumerate(splits, int(len(soft) > 0))
            for dropped in [max(len(opaque) + size - room, 0)]
        ]
        _, size, dropped = min(options)
        shown[is_opaque] = opaque[merges[dropped][1]]
        if size:
            fixed = np.unique(shown[~is_soft])
            shown[is_soft] = _refined(points, counts[soft], splits[size - 1][1], fixed, palette)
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
    clearness, colors = np.divmod(pairs, MAX_COLORS)
    return TRANSLUCENT.from_rgb(np.column_stack([palette[colors], 255 - clearness]))


def _refined(
    points: np.ndarray,
    counts: np.ndarray,
    groups: np.ndarray,
    fixed: np.ndarray,
    palette: np.ndarray,
) -> np.ndarray:
    """For each soft point, the pair that stands for it: k-means from `groups`, beside `fixed`."""
    size = int(groups.max()) + 1
    for _ in range(_ROUNDS):
        weights = np.bincount(groups, counts, size)[:size]
        sums = np.column_stack([np.bincount(groups, counts * x, size)[:size] for x in points.T])
        centers = sums[weights > 0] / weights[weights > 0, None]
        # A center keeps its opacity, and takes the palette's color that looks most like it there.
        levels = np.rint(TRANSLUCENT.to_rgb(centers)[:, 3]).astype(np.intp)
        choices = (255 - levels[:, None]) * MAX_COLORS + np.arange(len(palette))
        gaps = _looks(choices.ravel(), palette).reshape(*choices.shape, 4) - centers[:, None]
        moved = choices[np.arange(len(choices)), np.square(gaps).sum(axis=2).argmin(axis=1)]
        entries, size, before = np.append(moved, fixed), len(moved), groups
        groups = _nearest(points, _looks(entries, palette))
        if np.array_equal(groups, before) or groups.min() >= size:
            break
    return entries[groups]


def _splits(points: np.ndarray, counts: np.ndarray, most: int) -> list[tuple[float, np.ndarray]]:
    """The error and each point's group, for 1 to `most` groups. The worst is halved each time."""

    def measured(members: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        weights = counts[members, None]
        offsets = points[members] - (weights * points[members]).sum(axis=0) / weights.sum()
        spreads, axes = np.linalg.eigh(np.einsum("ij,ik->jk", weights * offsets, offsets))
        is_above = (offsets * axes[:, -1]).sum(axis=1) > 0
        return spreads.sum() if 0 < is_above.sum() < len(members) else 0, members, is_above

    groups = np.zeros(len(points), np.uint8)
    if not len(points):
        return [(0, groups)]
    parts = [measured(np.arange(len(points)))]
    steps = [(parts[0][0], groups.copy())]
    while len(parts) < most and steps[-1][0]:
        worst = int(np.argmax([part[0] for part in parts]))
        _, members, is_above = parts[worst]
        groups[members[is_above]] = len(parts)
        parts[worst] = measured(members[~is_above])
        parts.append(measured(members[is_above]))
        steps.append((sum(part[0] for part in parts), groups.copy()))
    return steps


def _nearest(points: np.ndarray, centers: np.ndarray) -> np.ndarray:
    halves = (centers**2).sum(axis=1) / 2
    runs = spans(len(points), _PAIRS_PER_RUN)
    return np.concatenate([(points[run] @ centers.T - halves).argmax(axis=1) for run in runs])


def _merges(points: np.ndarray, counts: np.ndarray) -> list[tuple[float, np.ndarray]]:
    """The error and each point's stand-in, as the points that are missed least go one by one."""
    squares = np.square(points[:, None] - points).sum(axis=2)
    everyone = np.arange(len(points))
    steps = [(0.0, everyone)]
    for _ in everyone[1:]:
        error, owners = steps[-1]
        others = squares.copy()
        others[everyone, owners] = np.inf
        gaps = others.min(axis=1)
        weights = np.where(gaps > _ACCENT_GAP**2, _ACCENT_PIXELS, counts)
        rises = np.bincount(owners, weights * (gaps - squares[everyone, owners]))
        kept = np.unique(owners)
        leaving = kept[rises[kept].argmin()]
        squares[:, leaving] = np.inf
        steps.append((error + rises[leaving], squares.argmin(axis=1)))
    return steps
