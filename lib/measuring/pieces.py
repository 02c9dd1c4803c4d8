"""An image's connected regions, found as pieces in runs of rows and joined across the seams."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from lib.mapping.strips import Strip
from lib.measuring.regions import OUTSIDE, join_seams, number_pieces
from lib.model.picture import ImageError
from lib.runtime.progress import report
from lib.runtime.threads import spans

_PIXELS_AT_ONCE = 2**21
_MOST_PIECES = 10**7  # Each takes some 80 bytes while they are joined.


@dataclass(frozen=True)
class Pieces:
    """Some rows, in which each connected piece of a class has a number from 1.

    `table` has each piece's class, area and box, and `before` counts the pieces above.
    """

    top: int
    numbers: np.ndarray
    table: np.ndarray
    before: int
    rgb: np.ndarray | None

    def paint(self, values: np.ndarray) -> np.ndarray:
        """Each pixel's piece's value, or 0 where it has no class."""
        return np.insert(values, 0, 0)[self.numbers]


@dataclass(frozen=True)
class Regions:
    """An image's regions.

    Attributes
    ----------
    classes, areas, boxes : each region's. A box is its top, left, bottom and right.
    touches_border : whether each region reaches the image's border
    owners : each piece's region
    """

    classes: np.ndarray
    areas: np.ndarray
    boxes: np.ndarray
    touches_border: np.ndarray
    owners: np.ndarray

    def owners_in(self, pieces: Pieces) -> np.ndarray:
        return self.owners[pieces.before : pieces.before + len(pieces.table)]


def in_pieces(strips: Iterable[Strip]) -> Iterator[Pieces]:
    """The same strips always give the same pieces."""
    top, before = 0, 0
    for strip in strips:
        height, width = strip.labeling.labels.shape
        for rows in spans(height, max(_PIXELS_AT_ONCE // width, 1)):
            report("Finding objects")
            part = strip.labeling.crop((rows, slice(None)))
            numbers, table = number_pieces(part.labels, part.mask, top)
            rgb = None if strip.picture is None else strip.picture.rgb[rows]
            yield Pieces(top, numbers, table, before, rgb)
            top, before = top + len(numbers), before + len(table)


def find_regions(strips: Iterable[Strip]) -> Regions:
    tables, seams, above = [], [], None
    for pieces in in_pieces(strips):
        if pieces.before + len(pieces.table) > _MOST_PIECES:
            raise ImageError(
                f"Objects cannot be found among over {_MOST_PIECES:,} regions, which are most "
                "likely noise. Remove specks."
            )
        tables.append(pieces.table)
        ends = pieces.numbers[[0, -1]].astype(np.int64)
        first, last = (ends + pieces.before) * (ends > 0)
        if above is not None:  # A column that repeats its neighbor joins nothing new.
            seam = np.stack([above, first])
            seams.append(seam[:, np.diff(seam, prepend=-1).any(axis=0)])
        above = last
    table = np.concatenate(tables)
    tables.clear()
    roots = join_seams(np.insert(table[:, 0], 0, OUTSIDE), seams)[1:]
    firsts, owners = np.unique(roots, return_inverse=True)
    joined = table[firsts - 1]
    for column, extreme in enumerate([np.minimum, np.minimum, np.maximum, np.maximum], 2):
        extreme.at(joined[:, column], owners, table[:, column])
    areas = np.bincount(owners, table[:, 1], len(joined)).astype(np.int64)
    whole = 0, 0, pieces.top + len(pieces.numbers), pieces.numbers.shape[1]
    boxes = joined[:, 2:]
    return Regions(joined[:, 0], areas, boxes, (boxes == whole).any(axis=1), owners)
