"""Traced borders, and the closed shapes that they make."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lib.outlines.borders import OUTSIDE
from lib.runtime.progress import report

# Pixels. An ink reaches this far under the next: enough to close a seam, and too little to come
# out on the other side of a line that is one pixel wide.
_UNDERLAP = 0.7


class Path(NamedTuple):
    """A closed path, in pixels from the top left. Each segment starts where the last one ends.

    Attributes
    ----------
    segments : (N, 4, 2) float: x and y of each cubic Bézier's start, two controls and end
    is_line : (N,) bool, True where the segment is straight and its controls can be left out
    """

    segments: np.ndarray
    is_line: np.ndarray


Shape = list[Path]  # Holes run the other way round, so the nonzero rule fills it.


class Curves(NamedTuple):
    """Border b is the segments `starts[b]` up to `starts[b + 1]`, of (S, 4) complex `controls`."""

    controls: np.ndarray
    is_line: np.ndarray
    starts: np.ndarray


def lines(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """(n, 4) controls of straight segments."""
    return np.stack([start, (2 * start + end) / 3, (start + 2 * end) / 3, end], axis=1)


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.abs(vectors), 1e-12)


@dataclass(frozen=True, eq=False)
class Outlines:
    """A result as curves.

    Attributes
    ----------
    width, height : in pixels
    order : the palette's entries in the order of painting, the largest first
    curves : every border, once
    is_loop : (B,) True where a border meets no junction
    sides : (B, 2) the entries left and right of each border; negative where there is none
    patches : (B, 2) the numbers of the connected areas there
    """

    width: int
    height: int
    order: tuple[int, ...]
    curves: Curves
    is_loop: np.ndarray
    sides: np.ndarray
    patches: np.ndarray

    def region(self, *entries: int) -> Shape:
        """The exact area of a palette entry, or of several as one. Regions abut."""
        inside = np.isin(self.sides, entries)
        return self._shape(inside, np.zeros(len(inside), bool))

    def stacked(self) -> Iterator[tuple[int, Shape]]:
        """Entries and their shapes, to be painted in this order.

        Shapes that only abut show a hairline when anti-aliased. So each one here fills the holes
        that later ones cover whole, and reaches a little way under its other later neighbors.
        """
        ranks = np.full(len(self.order) + 2, -1)  # Negative sides index the two spare places.
        ranks[list(self.order)] = range(len(self.order))
        ranks = ranks[self.sides]
        later = ranks.max(axis=1)
        for rank, entry in enumerate(self.order):
            report(f"Stacking ink {rank + 1}")
            inside = (ranks == rank) | self._is_covered(ranks, rank)
            if not rank and (ranks >= 0)[self.sides != OUTSIDE].all():
                inside = ranks >= 0  # With nothing transparent, the first is a ground for all.
            yield entry, self._shape(inside, later > rank)

    def _is_covered(self, ranks: np.ndarray, rank: int) -> np.ndarray:
        """(B, 2) bool: the sides in a hole of this layer that holds nothing but later layers."""
        from scipy.sparse import coo_array, csgraph  # noqa: PLC0415 (It is slow to import.)

        links, count = (
            self.patches[(ranks[:, 0] != rank) & (ranks[:, 1] != rank)],
            self.patches.max() + 1,
        )
        graph = coo_array((np.ones(len(links), bool), tuple(links.T)), shape=(count, count))
        holes = csgraph.connected_components(graph, directed=False)[1][self.patches]
        is_open = np.zeros(count, bool)
        is_open[holes[ranks < rank]] = True
        return ~is_open[holes]

    def _shape(self, inside: np.ndarray, is_spread: np.ndarray) -> Shape:
        """Link the borders that have the inside on one side, turned so that it is on the left."""
        chosen = np.flatnonzero(inside[:, 0] != inside[:, 1])
        if not len(chosen):
            return []
        curves = _taken(self.curves, chosen, inside[chosen, 1])
        heads = curves.controls[curves.starts[:-1], 0].tolist()
        tails = curves.controls[curves.starts[1:] - 1, 3].tolist()
        rings = list(_rings(heads, tails))
        linked = np.concatenate(rings)
        curves = _spread(curves, is_spread[chosen], ~self.is_loop[chosen])
        controls, is_line, starts = _taken(curves, linked, np.zeros(len(linked), bool))
        cuts = starts[np.cumsum([0, *map(len, rings)])].tolist()
        points = np.stack([controls.real, controls.imag], axis=-1)
        return [Path(points[run], is_line[run]) for run in map(slice, cuts, cuts[1:])]


def _taken(curves: Curves, borders: np.ndarray, is_reversed: np.ndarray) -> Curves:
    counts = np.diff(curves.starts)[borders]
    starts, owners = np.r_[0, counts.cumsum()], np.repeat(np.arange(len(borders)), counts)
    along, back = np.arange(starts[-1]) - starts[owners], is_reversed[owners]
    at = curves.starts[borders][owners] + np.where(back, counts[owners] - 1 - along, along)
    controls = curves.controls[at]
    return Curves(np.where(back[:, None], controls[:, ::-1], controls), curves.is_line[at], starts)


def _rings(heads: list[complex], tails: list[complex]) -> Iterator[list[int]]:
    """As many borders leave a junction as reach it, so a walk can only end where it began."""
    leaving = defaultdict(list)
    for border, head in enumerate(heads):
        leaving[head].append(border)
    for start, waiting in leaving.items():
        while waiting:
            ring = [waiting.pop()]
            while tails[ring[-1]] != start:
                ring.append(leaving[tails[ring[-1]]].pop())
            yield ring


def _spread(curves: Curves, is_spread: np.ndarray, is_open: np.ndarray) -> Curves:
    """Move some borders to their right. Short lines tie an open one back to its junctions."""
    controls, is_line, starts = curves
    first, last = starts[:-1], starts[1:] - 1
    leaving, arriving = unit(controls[:, 1] - controls[:, 0]), unit(controls[:, 3] - controls[:, 2])
    before, after = np.roll(arriving, 1), np.roll(leaving, -1)
    before[first], after[last] = arriving[last], leaving[first]

    def miter(one: np.ndarray, other: np.ndarray) -> np.ndarray:
        return 1j * (one + other) / np.maximum(1 + (one * other.conj()).real, 0.5)

    head, tail = miter(before, leaving), miter(arriving, after)
    # The ties slant inward, to stay under a neighbor that narrows toward the junction.
    slant = np.minimum(np.abs(controls[:, 3] - controls[:, 0]) / (3 * _UNDERLAP), 1.5)
    head[first[is_open]] = (leaving * (1j + slant))[first[is_open]]
    tail[last[is_open]] = (arriving * (1j - slant))[last[is_open]]
    reach = _UNDERLAP * np.repeat(is_spread, np.diff(starts))
    middle = unit(controls[:, 2] - controls[:, 1])
    moves = np.stack([head, miter(leaving, middle), miter(middle, arriving), tail], axis=1)
    moves[is_line] = lines(head, tail)[is_line]
    moved = controls + reach[:, None] * moves
    is_tied = is_spread & is_open
    first, last = first[is_tied], last[is_tied]
    ties = lines(
        np.r_[moved[last, 3], controls[first, 0]], np.r_[controls[last, 3], moved[first, 0]]
    )
    at = np.r_[last + 1, first]
    starts = starts + 2 * np.r_[0, is_tied.cumsum()]
    return Curves(np.insert(moved, at, ties, axis=0), np.insert(is_line, at, True), starts)
