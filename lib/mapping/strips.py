"""The form in which a source's labels flow: strips of whole rows, from the top down."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lib.mapping.specks import settle_rows
from lib.model.labels import Labeling
from lib.model.picture import ImageError, Picture

# A speck may be a thread that hangs straight down, so as many rows as its size are held.
_MOST_HELD_PIXELS = 2**26


@dataclass(frozen=True)
class Strip:
    """Rows in the image's full width. Strips may differ in height."""

    labeling: Labeling
    picture: Picture | None = None  # Only where it was asked for.


def side_by_side(blocks: Sequence[Strip]) -> Strip:
    if len(blocks) == 1:
        return blocks[0]
    parts = [block.labeling for block in blocks]

    def joined(arrays: list[np.ndarray | None], fill: np.generic) -> np.ndarray | None:
        if all(array is None for array in arrays):
            return None
        pairs = zip(arrays, parts, strict=True)
        return np.hstack([np.full(p.labels.shape, fill) if a is None else a for a, p in pairs])

    labeling = Labeling(
        np.hstack([part.labels for part in parts]),
        joined([part.solid for part in parts], np.True_),
        joined([part.classified for part in parts], np.True_),
    )
    if not (pictures := [block.picture for block in blocks if block.picture]):
        return Strip(labeling)
    alpha = joined([picture.alpha for picture in pictures], np.uint8(255))
    return Strip(labeling, Picture(np.hstack([picture.rgb for picture in pictures]), alpha))


def check_speck_size(size: int, shape: tuple[int, int]) -> int:
    height, width = shape
    if size > 1 and min(size, height) * width > _MOST_HELD_PIXELS:
        raise ImageError(
            f"A speck size of {size:,} cannot be done by tiles. In an image {width:,} pixels "
            f"wide, the largest is {_MOST_HELD_PIXELS // width:,}."
        )
    return size


def despeckled_strips(strips: Iterable[Strip], size: int, width: int) -> Iterator[Strip]:
    """The same strips without their specks, as the whole image would be."""
    if size < 2:
        yield from strips
        return
    held = _HeldRows(size, width)
    for strip in strips:
        held.waiting.append(strip)
        # Waiting for half as many rows again keeps low strips from copying the held each time.
        if (rows := held.rows) >= size + size // 2:
            yield from held.settle(rows - size)
    yield from held.settle(held.rows)


class _HeldRows:
    """The last row that was passed on, and the rows of the strips that are waiting."""

    def __init__(self, size: int, width: int) -> None:
        self.size = size
        self.waiting: deque[Strip] = deque()
        # The row above the image is transparent, and so takes no part.
        self.classes, self.states = np.zeros((2, 1, width), np.uint8)
        self.solid = np.zeros((1, width), bool)
        self.entered = 0  # The waiting strips whose rows are in the arrays.

    @property
    def rows(self) -> int:
        return sum(len(strip.labeling.labels) for strip in self.waiting)

    def settle(self, rows: int) -> Iterator[Strip]:
        """Pass on the strips that lie within the first `rows` that are waiting."""
        if not self.waiting or len(self.waiting[0].labeling.labels) > rows:
            return
        self._enter([strip.labeling for strip in self.waiting][self.entered :])
        settle_rows(self.classes, self.solid, self.states, 1 + rows, self.size)
        top = 0
        while self.waiting and (end := top + len(self.waiting[0].labeling.labels)) <= rows:
            strip, classes = self.waiting.popleft(), self.classes[1 + top : 1 + end]
            yield replace(strip, labeling=strip.labeling.with_classes(classes.copy()))
            top = end
        self.classes, self.states, self.solid = (
            array[top:] for array in (self.classes, self.states, self.solid)
        )
        self.entered = len(self.waiting)

    def _enter(self, new: list[Labeling]) -> None:
        shapes = [each.labels.shape for each in new]
        self.classes = np.concatenate([self.classes, *map(Labeling.as_classes, new)])
        self.states = np.concatenate([self.states, *(np.zeros(s, np.uint8) for s in shapes)])
        self.solid = np.concatenate([self.solid, *map(_solid, new)])


def _solid(labeling: Labeling) -> np.ndarray:
    solid = labeling.solid
    return np.broadcast_to(True, labeling.labels.shape) if solid is None else solid
