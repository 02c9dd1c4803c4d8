"""Adding up the pixels and the regions of each label, over a source of any size."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from lib.mapping.labeler import Labeler
from lib.measuring.regions import RegionJoiner, TileRegions, count_tile
from lib.model.labels import Labeling
from lib.model.palette import MAX_COLORS
from lib.model.picture import Picture
from lib.runtime.threads import parallel_map, spans

_TILE_PIXELS, _TILE_WIDTH = 2**19, 2**13


@dataclass(frozen=True, eq=False)
class _Tile:
    counts: np.ndarray
    visible: int
    regions: TileRegions


class Totals:
    """The `counts` of each label's pixels, the `visible` ones, and each label's `regions`."""

    def __init__(self) -> None:
        self.counts, self.visible = np.zeros(MAX_COLORS, np.int64), 0
        self._joiner = RegionJoiner()

    @classmethod
    def of(cls, labeler: Labeler) -> "Totals":
        totals = cls()
        if labeler.speck_size > 1 or isinstance(labeler.source, Picture):
            for strip in labeler.strips():
                totals.add(strip.labeling)
        else:  # A block's labels are final, so a worker need not send them.
            for row in labeler.rows(_count):
                totals._add_row(row)
        return totals

    @property
    def regions(self) -> np.ndarray:
        return self._joiner.counts

    def add(self, labeling: Labeling) -> None:
        """The image's next rows."""
        height, width = labeling.labels.shape
        columns = spans(width, min(max(_TILE_WIDTH, _TILE_PIXELS // height), width))
        rows = spans(height, _TILE_PIXELS // columns[0].stop)
        tiles = parallel_map(lambda w: _count(labeling.crop(w)), list(product(rows, columns)))
        for row in spans(len(tiles), len(columns)):
            self._add_row(tiles[row])

    def _add_row(self, row: Sequence[_Tile]) -> None:
        for tile in row:
            self.counts += tile.counts
            self.visible += tile.visible
        self._joiner.add([tile.regions for tile in row])


def _count(labeling: Labeling, _: Picture | None = None) -> _Tile:
    regions = count_tile(labeling.labels, labeling.mask, labeling.solid)
    return _Tile(labeling.counts, labeling.visible, regions)
