"""The objects of each class, in a source of any size.

Its labels are gone over three times: to find the regions and each class's typical area, to cut the
regions, and to measure the objects. No region is held as pixels, only as points of the grid that
it is cut on.
"""

import math
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from lib.mapping.strips import Strip
from lib.measuring.cutting import cut_grid, grid_step, may_be_cut
from lib.measuring.pieces import Pieces, Regions, find_regions, in_pieces
from lib.measuring.shapes import add_rows, empty_sums
from lib.model.arguments import check_whole
from lib.model.labels import Labeling
from lib.model.palette import MAX_COLORS
from lib.model.picture import Picture
from lib.model.result import Result
from lib.runtime.progress import report

Strips = Callable[[bool], Iterable[Strip]]  # The same at each call; with True, with their pictures.

MAX_LEAST_SIZE = 10**9
_SPECK_SHARE = 0.1  # Of the typical area.
# A region under this share is most likely a fragment, such as the darkest part of a pale nucleus.
# One on the image's border may be the end of a whole object, and need only be more than a speck.
_FRAGMENT_SHARE = 0.25
_LEAST_SHAPE = 20  # Fewer pixels show no shape, and so are no sign of a smaller kind of object.


@dataclass(frozen=True)
class ObjectOptions:
    """What counts as an object.

    Attributes
    ----------
    cut : whether touching objects are cut apart
    min_size : the fewest pixels of an object. None is a quarter of its class's typical area, or
        a tenth on the image's border.
    exclude_border : whether objects that touch the image's border are left out
    """

    cut: bool = True
    min_size: int | None = None
    exclude_border: bool = False

    def __post_init__(self) -> None:
        if self.min_size is not None:
            check_whole("The least size", self.min_size, 0, MAX_LEAST_SIZE)

    def least_pixels(self, radii: np.ndarray, touches_border: np.ndarray) -> np.ndarray:
        """For each region or part, from its class's typical radius."""
        usual = np.where(touches_border, _SPECK_SHARE, _FRAGMENT_SHARE) * np.pi * radii**2
        return np.maximum(usual if self.min_size is None else self.min_size, 1)


def typical_radius(areas: np.ndarray) -> float:
    """That of a disk with the median area of a class's regions, specks aside.

    A speck is far smaller than the region that holds the class's middle pixel, in order of size.
    The largest tenth of the regions count for no more than the next, since they may be clumps.
    """
    if not len(areas):
        return 0.0
    areas = np.sort(areas)
    if (count := np.count_nonzero(areas >= _LEAST_SHAPE)) >= 3:
        areas = np.minimum(areas, areas[-1 - math.ceil(count / 10)])
    covered = np.cumsum(areas)
    middle = areas[np.searchsorted(covered, covered[-1] / 2)]
    return float(np.sqrt(np.median(areas[areas >= _SPECK_SHARE * middle]) / np.pi))


@dataclass(frozen=True)
class _Cut:
    """A region's parts on its grid. They are compressed, since a slide has very many."""

    packed: bytes
    columns: int
    step: int
    count: int

    def at(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        parts = np.frombuffer(zlib.decompress(self.packed), np.int32).reshape(-1, self.columns)
        return parts[np.ix_(rows // self.step, columns // self.step)]


@dataclass(frozen=True, eq=False)
class ObjectMap:
    """The objects of all classes, as an image.

    Attributes
    ----------
    serials : (H, W), the objects counted on from class to class, and 0 elsewhere
    numbers : for each serial, the object's number within its class
    """

    serials: np.ndarray
    numbers: np.ndarray


class Objects:
    """They are in the order of their classes, and then in the reading order of their first pixels.

    Attributes
    ----------
    classes, numbers : each one's class from 0, and its number within the class from 1
    sums, touches_border : each one's sums for `shape_columns`, and whether it is on the border
    specks : the class of each region that was left out for its size
    centers, speck_centers : (N, 2), the pixel at each object's centroid and amid each speck's box
    """

    def __init__(
        self, strips: Strips, options: ObjectOptions, background: int | None = None
    ) -> None:
        self._strips, self._regions = strips, (regions := find_regions(strips(False)))
        radii = np.zeros(MAX_COLORS)
        for index in np.unique(regions.classes):
            radii[index] = typical_radius(regions.areas[regions.classes == index])
        least = options.least_pixels(radii[regions.classes], regions.touches_border)
        is_kept = regions.areas >= least
        self.specks, boxes = regions.classes[~is_kept], regions.boxes[~is_kept]
        is_kept &= regions.classes != (-1 if background is None else background)
        sides = (regions.boxes[:, 2:] - regions.boxes[:, :2]).astype(np.int64)
        may_cut = is_kept & may_be_cut(regions.areas, sides.prod(axis=1)) & options.cut
        self._cuts = _cut(strips(False), regions, may_cut, radii) if may_cut.any() else {}
        self._counts = is_kept.astype(np.int32)  # Of each region's parts.
        self._counts[list(self._cuts)] = [cut.count for cut in self._cuts.values()]

        sums, touches = self._measure()
        classes = np.repeat(regions.classes, self._counts)
        is_object = sums[:, 0] >= options.least_pixels(radii[classes], touches)
        is_object &= ~(touches & options.exclude_border)
        order = np.lexsort((sums[:, 2], sums[:, 1], classes))
        self._kept = kept = order[is_object[order]]
        self.classes, self.sums, self.touches_border = classes[kept], sums[kept], touches[kept]
        self.numbers = np.arange(1, len(kept) + 1) - np.searchsorted(self.classes, self.classes)
        centroids = self.sums[:, 1:3] + self.sums[:, 5:7] / self.sums[:, :1] + 0.5
        self.centers = centroids.astype(np.int32)
        self.speck_centers = (boxes[:, :2] + boxes[:, 2:]) // 2

    @classmethod
    def of(cls, result: Result, options: ObjectOptions) -> "Objects":
        return cls(
            lambda _: [Strip(result.labeling, result.picture)], options, result.model.background
        )

    def serial_rows(self) -> Iterator[tuple[int, np.ndarray]]:
        """Runs of rows from the top down, each with its first row, as in an `ObjectMap`."""
        by_part = np.zeros(self._counts.sum() + 1, np.int32)
        by_part[self._kept + 1] = np.arange(1, len(self._kept) + 1)
        for pieces, parts in self._parts(False):
            yield pieces.top, by_part[parts]

    def map(self, shape: tuple[int, int]) -> ObjectMap:
        serials = np.empty(shape, np.int32)
        for top, rows in self.serial_rows():
            serials[top : top + len(rows)] = rows
        return ObjectMap(serials, np.insert(self.numbers, 0, 0).astype(np.int32))

    def _parts(self, pictures: bool) -> Iterator[tuple[Pieces, np.ndarray]]:
        """Runs of rows, in which the parts of all regions are numbered from 1."""
        regions, counts = self._regions, self._counts
        firsts = ((np.cumsum(counts) - counts + 1) * (counts > 0)).astype(np.int32)
        for pieces in in_pieces(self._strips(pictures)):
            owners = regions.owners_in(pieces)
            numbers = pieces.paint(firsts[owners])
            for region in np.unique(owners[counts[owners] > 1]).tolist():
                top, left, bottom, right = regions.boxes[region].tolist()
                start = max(top, pieces.top)
                box = numbers[start - pieces.top : bottom - pieces.top, left:right]
                rows, columns = np.arange(len(box)) + start - top, np.arange(right - left)
                parts = self._cuts[region].at(rows, columns)
                np.add(box, parts - 1, out=box, where=box == firsts[region])
            yield pieces, numbers

    def _measure(self) -> tuple[np.ndarray, np.ndarray]:
        """The sums of each part, and which of them touch the image's border."""
        sums = empty_sums(int(self._counts.sum()))
        touches, above = np.zeros(len(sums) + 1, bool), None
        for pieces, numbers in self._parts(True):
            assert pieces.rgb is not None
            if above is None:
                above = np.zeros_like(numbers[0])
                touches[numbers[0]] = True
            touches[numbers[:, [0, -1]]] = True
            add_rows(sums, numbers, pieces.rgb, above, pieces.top)
            above = numbers[-1]
        touches[above] = True
        return sums, touches[1:]


def number_objects(area: np.ndarray, options: ObjectOptions) -> np.ndarray:
    """(H, W) int32: the objects of a mask, numbered from 1."""
    blank = Picture(np.broadcast_to(np.uint8(0), (*area.shape, 3)))
    strip = Strip(Labeling(area.view(np.uint8), area), blank)
    return Objects(lambda _: [strip], options).map(area.shape).serials


def _cut(
    strips: Iterable[Strip], regions: Regions, may_cut: np.ndarray, radii: np.ndarray
) -> dict[int, _Cut]:
    """Gather each region's grid as the rows go by, and cut it at its last row."""
    grids: dict[int, list[np.ndarray]] = {}
    cuts = {}
    for pieces in in_pieces(strips):
        owners = regions.owners_in(pieces)
        found = pieces.paint((owners + 1).astype(np.int32))
        for region in np.unique(owners[may_cut[owners]]).tolist():
            top, left, bottom, right = regions.boxes[region].tolist()
            radius, start = float(radii[regions.classes[region]]), top - pieces.top
            step = grid_step(radius, (bottom - top) * (right - left))
            rows = slice(start if start >= 0 else start % step, bottom - pieces.top, step)
            grids.setdefault(region, []).append(found[rows, left:right:step] == region + 1)
            if bottom <= pieces.top + len(found):
                report("Cutting objects apart")
                if (parts := cut_grid(np.concatenate(grids.pop(region)), radius, step)) is not None:
                    packed = zlib.compress(parts.astype(np.int32).tobytes(), 1)
                    cuts[region] = _Cut(packed, parts.shape[1], step, int(parts.max()))
    return cuts
