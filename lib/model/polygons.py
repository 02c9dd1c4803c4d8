"""Named areas of an image, in pixels from the first pixel's top left corner."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from lib.model.picture import Window

Ring = tuple[tuple[float, float], ...]  # Each corner's x and y. The last is joined to the first.

FARTHEST = 1e12  # Pixels. Up to here, a float keeps a thousandth of one.


@dataclass(frozen=True)
class Polygon:
    """The union of its `parts`, each of which is an outer ring and then its holes.

    A pixel is inside if its center is. A center on an edge belongs to the area on its right or
    below it, so neighbors share no pixel and leave none out.

    Examples
    --------
    >>> Polygon.of([(1, 0), (3, 0), (3, 1), (1, 1)], "leaf").mask(np.s_[0:2, 0:4]).astype(int)
    array([[0, 1, 1, 0],
           [0, 0, 0, 0]])
    """

    name: str
    parts: tuple[tuple[Ring, ...], ...]

    @classmethod
    def of(cls, points: ArrayLike, name: str = "") -> "Polygon":
        """From the x and y of the corners of one ring."""
        corners = np.asarray(points, float)
        if corners.shape[1:] != (2,) or len(corners) < 3 or not (abs(corners) < FARTHEST).all():
            raise ValueError("A polygon needs three or more corners, each with an x and a y.")
        return cls(name, ((ring_of(corners),),))

    def window(self, shape: tuple[int, int]) -> Window:
        """The part of an image that holds all of its pixels. It is empty if it lies outside."""
        (left, top), (right, bottom) = np.clip(self._bounds, 0, shape[::-1]).tolist()
        return slice(top, bottom), slice(left, right)

    def mask(self, window: Window) -> np.ndarray:
        """(H, W) bool: which pixels of a window are inside."""
        rows, columns = (np.arange(p.start or 0, p.stop, p.step or 1) + 0.5 for p in window)
        mask = np.zeros((len(rows), len(columns)), bool)
        left, right = np.searchsorted(columns, self._bounds[:, 0])
        if left == right:
            return mask
        part, x0, y0, x1, y1 = self._edges
        first, last = np.asarray(np.searchsorted(rows, [y0, y1]))
        counts = last - first
        edge = np.repeat(np.arange(len(counts)), counts)
        row = np.arange(len(edge)) - (np.cumsum(counts) - last)[edge]
        x = x0[edge] + (rows[row] - y0[edge]) * (x1 - x0)[edge] / (y1 - y0)[edge]
        # Along a row, a part's edges lead in and out by turns.
        order = np.lexsort((x, row, part[edge]))
        runs = np.searchsorted(columns, x[order]).reshape(-1, 2).tolist()
        for line, (start, stop) in zip(row[order[::2]].tolist(), runs, strict=True):
            mask[line, start:stop] = True
        return mask

    @cached_property
    def _edges(self) -> np.ndarray:
        """(5, N): each edge's part, and the x and y of its upper and its lower end."""
        edges = [
            (index, *start, *end) if start[1] < end[1] else (index, *end, *start)
            for index, rings in enumerate(self.parts)
            for ring in rings
            for start, end in zip(ring, ring[1:] + ring[:1], strict=True)
        ]
        return np.array(edges, float).reshape(-1, 5).T

    @cached_property
    def _bounds(self) -> np.ndarray:
        """The first column and row that may be inside, and those after the last."""
        corners = self._edges[1:].T.reshape(-1, 2)
        ends = np.array([corners.min(0), corners.max(0)]) if len(corners) else np.zeros((2, 2))
        bounds: np.ndarray = np.ceil(ends - 0.5).astype(np.int64)
        return bounds


def ring_of(corners: np.ndarray) -> Ring:
    return tuple(map(tuple, corners.tolist()))
