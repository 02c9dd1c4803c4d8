"""Finding connected regions, by runs of one label. Corners connect.

Each tile is counted alone, and keeps only its border. Tiles are then joined at their borders.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lib.runtime.compiled import frozen, kernel

OUTSIDE = 256  # The label of solid pixels outside the mask.
_TRANSPARENT = OUTSIDE + 1


@dataclass(frozen=True, eq=False)
class TileRegions:
    """The regions of one tile. Its border is its top, bottom, left and right pixels, in turn.

    Attributes
    ----------
    shape : the tile's height and width
    counts : the regions of each label, then those outside the mask and the transparent ones
    kinds : for each border pixel, its index into `counts`
    firsts : for each border pixel, the first border pixel of its region
    """

    shape: tuple[int, int]
    counts: np.ndarray
    kinds: np.ndarray
    firsts: np.ndarray


def count_tile(
    labels: np.ndarray, mask: np.ndarray | None, solid: np.ndarray | None
) -> TileRegions:
    """Count a tile's regions as if it stood alone. It takes up to 10 bytes a pixel meanwhile."""
    return TileRegions(labels.shape, *_runs(labels, mask, solid, 2)[:3])


def number_pieces(
    labels: np.ndarray, mask: np.ndarray | None, top: int
) -> tuple[np.ndarray, np.ndarray]:
    """A tile's regions within the mask, numbered from 1, and each one's label, area and box."""
    *_, runs, kinds, parents = _runs(labels, mask, None, max(len(labels), 2))
    runs = runs[: len(labels)]
    return runs.view(np.int32), _number(runs, kinds, parents, top)


def join_seams(kinds: np.ndarray, seams: Sequence[np.ndarray]) -> np.ndarray:
    """The first piece of each piece's region. A seam is (2, N), the pieces on its two sides."""
    kinds, parents = kinds.astype(np.uint16), np.arange(len(kinds))
    for ours, theirs in map(np.ascontiguousarray, seams):
        _join(ours, theirs, kinds, parents, np.zeros(_TRANSPARENT + 1, np.int64))
    return _firsts(parents, np.arange(len(kinds)))


def _runs(
    labels: np.ndarray, mask: np.ndarray | None, solid: np.ndarray | None, rows_kept: int
) -> tuple[np.ndarray, ...]:
    masks = [frozen(np.ones((0, 0), bool) if m is None else m) for m in (mask, solid)]
    return _count(frozen(labels), masks[0], masks[1], rows_kept)


class RegionJoiner:
    """Joins rows of tiles from the top down, and keeps only the last line of pixels."""

    def __init__(self) -> None:
        self._counts = np.zeros(_TRANSPARENT + 1, np.int64)
        self._kinds, self._firsts = np.empty(0, np.uint16), np.empty(0, np.int64)

    @property
    def counts(self) -> np.ndarray:
        return self._counts[:_TRANSPARENT]

    def add(self, row: Sequence[TileRegions]) -> None:
        counts, above = self._counts, np.arange(len(self._kinds))
        counts += np.sum([tile.counts for tile in row], axis=0)
        places = np.cumsum([len(above), *(len(tile.kinds) for tile in row[:-1])])
        starts = dict(zip(row, places, strict=True))
        kinds = np.concatenate([self._kinds, *(tile.kinds for tile in row)])
        parents = np.concatenate([self._firsts, *(tile.firsts + starts[tile] for tile in row)])

        def side(tile: TileRegions, index: int) -> np.ndarray:
            height, width = tile.shape
            ends = 0, width, 2 * width, 2 * width + height, 2 * (width + height)
            return starts[tile] + np.arange(ends[index], ends[index + 1])

        for left, right in pairwise(row):
            _join(side(left, 3), side(right, 2), kinds, parents, counts)
        # Whole lines, so that tiles also meet at their corners.
        tops, bottoms = (np.concatenate([side(tile, index) for tile in row]) for index in (0, 1))
        _join(above, tops, kinds, parents, counts)
        self._kinds, self._firsts = kinds[bottoms], _firsts(parents, bottoms)


@kernel
def _root(parents: np.ndarray, node: int) -> int:
    while parents[node] != node:
        parents[node] = parents[parents[node]]
        node = parents[node]
    return node


@kernel
def _firsts(parents: np.ndarray, line: np.ndarray) -> np.ndarray:
    """For each pixel of the line, the place in the line of its region's first pixel."""
    names, firsts = np.full(len(parents), -1, np.int64), np.empty(len(line), np.int64)
    for i in range(len(line)):
        root = _root(parents, line[i])
        if names[root] < 0:
            names[root] = i
        firsts[i] = names[root]
    return firsts


@kernel
def _join(
    ours: np.ndarray, theirs: np.ndarray, kinds: np.ndarray, parents: np.ndarray, counts: np.ndarray
) -> None:
    """Join the regions along two lines of border pixels that lie side by side."""
    for i in range(len(ours)):
        for j in range(max(i - 1, 0), min(i + 2, len(theirs))):
            if kinds[ours[i]] == kinds[theirs[j]]:
                first, second = _root(parents, ours[i]), _root(parents, theirs[j])
                counts[kinds[ours[i]]] -= first != second
                parents[max(first, second)] = min(first, second)


@kernel
def _count(
    labels: np.ndarray, mask: np.ndarray, solid: np.ndarray, rows_kept: int
) -> tuple[np.ndarray, ...]:
    """Each run starts a region, and each join with a run of the row above ends one.

    It gives the fields of `TileRegions`, each kept pixel's run, and the runs' kinds and parents.
    """
    height, width = labels.shape
    counts = np.zeros(_TRANSPARENT + 1, np.int64)
    kinds, parents = np.empty(labels.size, np.uint16), np.empty(labels.size, np.uint32)  # Of runs.
    row, ends = np.empty(width, np.uint16), np.empty(width, np.uint32)
    runs = np.empty((rows_kept, width), np.uint32)
    border = np.empty(2 * (width + height), np.uint32)
    total = 0
    for y in range(height):
        here, above = y % rows_kept, (y + rows_kept - 1) % rows_kept
        for x in range(width):
            row[x] = labels[y, x]
        if len(mask):
            for x in range(width):
                row[x] = row[x] if mask[y, x] else OUTSIDE
            if len(solid):
                for x in range(width):
                    row[x] = row[x] if solid[y, x] else _TRANSPARENT
        found = 0
        for x in range(width - 1):  # Without a branch, which would be mispredicted at each run.
            runs[here, x], ends[np.uint32(found)] = total + found, x
            found += row[x] != row[np.uint32(x + 1)]
        runs[here, width - 1], ends[found] = total + found, width - 1

        before = np.uint32(0)  # The column to the left of the run, where there is one.
        for i in range(found + 1):
            kind, root, regions = row[ends[i]], np.uint32(total + i), 1
            kinds[root] = kind
            parents[root] = root
            if y:
                after = np.uint32(min(ends[i] + 1, width - 1))
                for run in range(runs[above, before], runs[above, after] + np.uint32(1)):
                    if kinds[run] == kind:
                        theirs = np.uint32(_root(parents, run))
                        regions -= theirs != root
                        parents[max(root, theirs)] = min(root, theirs)
                        root = min(root, theirs)
            counts[kind] += regions
            before = ends[i]
        border[2 * width + y], border[2 * width + height + y] = total, total + found
        total += found + 1
        if y == 0:
            for x in range(width):
                border[x] = runs[0, x]
    for x in range(width):
        border[width + x] = runs[(height - 1) % rows_kept, x]

    border_kinds, firsts = np.empty(len(border), np.uint16), np.empty(len(border), np.uint32)
    names = np.empty(total, np.uint32)
    for i in range(len(border) - 1, -1, -1):
        border[i] = _root(parents, border[i])
        names[border[i]] = i
    for i in range(len(border)):
        border_kinds[i], firsts[i] = kinds[border[i]], names[border[i]]
    return counts, border_kinds, firsts, runs, kinds[:total], parents[:total]


@kernel
def _number(runs: np.ndarray, kinds: np.ndarray, parents: np.ndarray, top: int) -> np.ndarray:
    """Turn each pixel's run into its region's number. A run's parent comes before it."""
    names, count = np.zeros(len(kinds), np.uint32), 0
    for run in range(len(kinds)):
        if kinds[run] < OUTSIDE:
            count += parents[run] == run
            names[run] = count if parents[run] == run else names[parents[run]]
    table = np.zeros((count, 6), np.int32)
    for y in range(runs.shape[0]):
        for x in range(runs.shape[1]):
            run = runs[y, x]
            runs[y, x], i = names[run], np.int64(names[run]) - 1
            if i < 0:
                continue
            if table[i, 1] == 0:
                table[i, 0], table[i, 2], table[i, 3] = kinds[run], top + y, x
            table[i, 1] += 1
            table[i, 3], table[i, 4] = min(table[i, 3], x), top + y + 1
            table[i, 5] = max(table[i, 5], x + 1)
    return table
