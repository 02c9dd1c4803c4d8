"""The borders between labels, as walks along the sides of pixels.

A border runs from one junction of three or more regions to the next, or is a loop. Each is walked
once, so the two regions that share it get the same curve. Points are complex numbers, x + iy.
"""

from dataclasses import dataclass

import numpy as np

from lib.model.picture import ImageError
from lib.model.result import Result
from lib.runtime.compiled import kernel

CLEAR, OUTSIDE = -1, -2  # The labels of a transparent or unclassified pixel, and of the margin.
MAX_SIDES = 2_000_000

# The directions east, south, west and north, and the pixel to the left of a step from a corner.
_STEP_X, _STEP_Y = (1, 0, -1, 0), (0, 1, 0, -1)
_LEFT_X, _LEFT_Y = (1, 1, 0, 0), (0, 1, 1, 0)


@dataclass(frozen=True, eq=False)
class Borders:
    """Border b has the corners `starts[b]` up to `starts[b + 1]`, with both of its ends.

    Attributes
    ----------
    labels : (H + 2, W + 2) int16, with a margin of OUTSIDE
    corners : (N,) complex corners of pixels
    starts : (B + 1,) int
    is_loop : (B,) bool, True where a border meets no junction
    """

    labels: np.ndarray
    corners: np.ndarray
    starts: np.ndarray
    is_loop: np.ndarray

    @property
    def steps(self) -> np.ndarray:
        """The corners that a step leaves, which is all but the last of each border."""
        return np.delete(np.arange(len(self.corners)), self.starts[1:] - 1)

    def clear(self, mask: np.ndarray | None) -> None:
        """Make the regions outside an (H, W) mask transparent. Their borders stay."""
        if mask is not None:
            self.labels[1:-1, 1:-1][~mask] = CLEAR

    def beside(self, steps: np.ndarray, depth: int = 0) -> tuple[np.ndarray, np.ndarray]:
        """Rows and columns in `labels`, each (2, n), left and right of the steps from corners."""
        step = self.corners[steps + 1] - self.corners[steps]
        centers = self.corners[steps] + step * (0.5 + np.array([[-1j], [1j]]) * (depth + 0.5))
        height, width = self.labels.shape
        rows, columns = (centers.imag + 1).astype(int), (centers.real + 1).astype(int)
        return rows.clip(0, height - 1), columns.clip(0, width - 1)


def labels_of(result: Result) -> np.ndarray:
    """(H, W) int16, with CLEAR where a pixel does not count."""
    labels = result.labels.astype(np.int16)
    if result.mask is not None:
        labels[~result.mask] = CLEAR
    return labels


def find_borders(labels: np.ndarray) -> Borders:
    labels, sides = _framed(labels)
    if sides > MAX_SIDES:
        raise ImageError(_too_many(sides))
    return Borders(labels, *_walk(labels, sides))


def why_no_outlines(result: Result) -> str:
    """What `find_borders` would refuse it with, or "" if it can be traced."""
    if 4 * result.labels.size <= MAX_SIDES:
        return ""
    sides = count_sides(result)
    return _too_many(sides) if sides > MAX_SIDES else ""


def count_sides(result: Result) -> int:
    """The length of all the borders that `trace` follows, in pixels."""
    return _framed(labels_of(result.with_paper or result))[1]


def _framed(labels: np.ndarray) -> tuple[np.ndarray, int]:
    """The labels with their margin, and the number of sides between different ones."""
    labels = np.pad(labels, 1, constant_values=OUTSIDE)
    sides = np.count_nonzero(labels[1:] != labels[:-1])
    return labels, int(sides + np.count_nonzero(labels[:, 1:] != labels[:, :-1]))


def _too_many(sides: int) -> str:
    return (
        f"This image has {sides:,} pixels of edges, and vectors can have {MAX_SIDES:,}. "
        "Use fewer colors, no dithering, speck removal or a smaller image."
    )


@kernel
def _has_side(labels: np.ndarray, x: int, y: int, way: int) -> bool:
    right = (way + 1) & 3
    left_label = labels[y + _LEFT_Y[way], x + _LEFT_X[way]]
    return left_label != labels[y + _LEFT_Y[right], x + _LEFT_X[right]]


@kernel
def _is_junction(labels: np.ndarray, x: int, y: int) -> bool:
    """The picture's own corners count, so that a border along its frame is one straight line."""
    a, b, c, d = labels[y, x], labels[y, x + 1], labels[y + 1, x], labels[y + 1, x + 1]
    if x in (0, labels.shape[1] - 2) and y in (0, labels.shape[0] - 2):
        return True
    return (a != b) + (a != c) + (b != d) + (c != d) > 2 and not (a == d and b == c)


@kernel
def _next_way(labels: np.ndarray, x: int, y: int, way: int) -> int:
    """Where two labels cross like a checkerboard, the rarer one is a thin line and stays whole."""
    left, right = (way + 3) & 3, (way + 1) & 3
    if not _has_side(labels, x, y, left):
        return right if _has_side(labels, x, y, right) else way
    if not _has_side(labels, x, y, right):
        return left
    low, high = min(labels[y, x], labels[y, x + 1]), max(labels[y, x], labels[y, x + 1])
    lead = 0
    for row in range(y - 1, y + 3):
        for column in range(x - 1, x + 3):
            lead += int(labels[row, column] == low) - int(labels[row, column] == high)
    rarer = high if lead > 0 else low
    return right if labels[y + _LEFT_Y[left], x + _LEFT_X[left]] == rarer else left


@kernel
def _walk(labels: np.ndarray, sides: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    height, width = labels.shape[0] - 1, labels.shape[1] - 1
    walked = np.zeros((height, width), np.uint8)  # A bit for each way out of a corner
    corners, starts = np.empty(2 * sides, np.complex128), np.zeros(sides + 1, np.int64)
    is_loop, count, used = np.zeros(sides, np.bool_), 0, 0
    for loops in range(2):  # What the walks from junctions leave is loops.
        for row in range(height):
            for column in range(width):
                for first in range(4):
                    if not _has_side(labels, column, row, first):
                        continue
                    if walked[row, column] >> first & 1:
                        continue
                    if not loops and not _is_junction(labels, column, row):
                        continue
                    x, y, way = column, row, first
                    corners[used] = complex(x, y)
                    used += 1
                    while not walked[y, x] >> way & 1:
                        walked[y, x] |= 1 << way
                        x, y = x + _STEP_X[way], y + _STEP_Y[way]
                        walked[y, x] |= 1 << (way ^ 2)
                        corners[used] = complex(x, y)
                        used += 1
                        if _is_junction(labels, x, y):
                            break
                        way = _next_way(labels, x, y, way)
                    is_loop[count] = loops
                    count += 1
                    starts[count] = used
    return corners[:used], starts[: count + 1], is_loop[:count]
