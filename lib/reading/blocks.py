"""A source of pixels, of any size, and doing a step on each of its blocks."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import product
from typing import Protocol, TypeVar

from lib.model.arguments import Scale
from lib.model.picture import Picture, Window
from lib.runtime.progress import report
from lib.runtime.scheduling import schedule_blocks

Value = TypeVar("Value")


class Source(Protocol):
    """A `Picture` is a source of one block, and a `Slide` one of many."""

    @property
    def shape(self) -> tuple[int, int]: ...

    @property
    def scale(self) -> Scale | None: ...

    @property
    def stated(self) -> Picture:
        """The whole image's notes, scale and tags. Its pixels may be only the first."""

    @property
    def grid(self) -> tuple[list[slice], list[slice]]:
        """The rows and the columns of its blocks."""

    @property
    def least_alpha(self) -> int: ...

    def read(self, window: Window) -> Picture:
        """The pixels that the whole picture has there."""


@dataclass(frozen=True, eq=False)
class Block:
    """A `window` of a source, with a `halo` of pixels around it as far as the image reaches.

    The halo is widened above and to the left, so that it starts on a multiple of `alignment`.

    Examples
    --------
    >>> import numpy as np
    >>> block = Block(Picture(np.zeros((9, 9, 3), np.uint8)), np.s_[0:4, 4:8], halo=2)
    >>> block.picture.shape, block.picture.rgb[block.core].shape
    ((6, 7), (4, 4, 3))
    """

    source: Source
    window: Window
    halo: int = 0
    alignment: int = field(default=1, kw_only=True)

    @property
    def corner(self) -> tuple[int, int]:
        return self.window[0].start, self.window[1].start

    @property
    def outer(self) -> Window:
        rows, columns = (
            slice(
                max(part.start - self.halo, 0) // self.alignment * self.alignment,
                min(part.stop + self.halo, length),
            )
            for part, length in zip(self.window, self.source.shape, strict=True)
        )
        return rows, columns

    @property
    def core(self) -> Window:
        """Where the window lies in `picture`."""
        rows, columns = (
            slice(part.start - outer.start, part.stop - outer.start)
            for part, outer in zip(self.window, self.outer, strict=True)
        )
        return rows, columns

    @cached_property
    def picture(self) -> Picture:
        return self.source.read(self.outer)


def map_blocks(
    source: Source, step: Callable[[Block], Value], activity: str, halo: int = 0, alignment: int = 1
) -> Iterator[Value]:
    """What `step` gives for each block, in reading order. It must be picklable."""
    windows, task = product(*source.grid), partial(_on_block, source, step, halo, alignment)
    if isinstance(source, Picture):
        report(activity)
        yield task(next(windows))
        return
    total = len(source.grid[0]) * len(source.grid[1])
    report(f"{activity}: 0 of {total} tiles")
    for done, value in enumerate(schedule_blocks(task, windows), 1):
        report(f"{activity}: {done} of {total} tiles")
        yield value


def _on_block(
    source: Source, step: Callable[[Block], Value], halo: int, alignment: int, window: Window
) -> Value:
    return step(Block(source, window, halo, alignment=alignment))
