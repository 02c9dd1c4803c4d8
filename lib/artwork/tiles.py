"""Working on a large picture a tile at a time, so that memory stays small."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from lib.artwork.page import Page
from lib.artwork.scan import Scan
from lib.artwork.ycc import BLOCK
from lib.model.picture import Picture
from lib.reading.blocks import Block
from lib.runtime.threads import spans

_SIDE = 64 * BLOCK
_HALO = 6 * BLOCK  # Farther than any step of the classifying or labeling looks.
_BLANK_RANGE = 7  # Levels. What is left of a scan's grain spans this much over a tile.


@dataclass(frozen=True, eq=False)
class Tile(Block):
    scan: Scan | Page | None = None

    def read(self) -> Picture:
        """The window and its halo, restored if the picture is a scan."""
        whole = self.source.stated
        return self.scan.restored(whole, self.outer) if self.scan else whole.crop(self.outer)

    def is_blank(self, part: Picture) -> bool:
        """Most of a page is one color, and such a `part` needs no more work than one pixel does."""
        if self.scan and part.alpha is None:
            return all(np.ptp(part.rgb[..., c]) <= _BLANK_RANGE for c in range(3))
        planes = [part.rgb] if part.alpha is None else [part.rgb, part.alpha]
        return all((p[0] == p[0, 0]).all() and np.array_equal(p[1:], p[:-1]) for p in planes)


def tiles_of(picture: Picture, scan: Scan | Page | None = None) -> list[Tile]:
    windows = product(spans(picture.shape[0], _SIDE), spans(picture.shape[1], _SIDE))
    return [Tile(picture, window, _HALO, scan) for window in windows]
