"""All that is kept of one measured image. It can be pickled, and holds no array of pixels."""

import math
from dataclasses import dataclass, field
from typing import Any

from lib.measuring.areas import Row, one_table, with_pixel_size
from lib.measuring.object_table import LENGTHS, with_extras, with_object_sizes
from lib.measuring.uneven import MeanPixels
from lib.model.arguments import Scale
from lib.model.notes import Note
from lib.model.palette import DEFAULT_UNIT
from lib.model.pixel_size import PixelSize

_SQUARE_TOLERANCE = 0.01


@dataclass(frozen=True)
class Measurement:
    """What `measure_image` returns.

    Attributes
    ----------
    rows : a row for each class, in pixels. With regions of interest, each has such rows in turn.
    objects : a row for each object, in pixels, if they were asked for
    overlay : a PNG of the image with its classes drawn on, if it was asked for
    notes, scale : the picture's
    pixel_size : the file's own, or else the palette's
    mean_pixels : in its place, on a map whose pixels differ in size
    object_extras : each object's further cells, such as its `roi`, if there are any
    outlines : of the objects, as the GeoJSON writer takes them, if they were asked for
    """

    rows: list[Row]
    objects: list[Row] = field(default_factory=list)
    overlay: bytes | None = None
    notes: tuple[Note, ...] = ()
    scale: Scale | None = None
    pixel_size: PixelSize | None = None
    mean_pixels: MeanPixels | None = None
    object_extras: list[Row] = field(default_factory=list)
    outlines: Any = None

    def areas(self, pixel_size: float | None = None, unit: str | None = None) -> list[Row]:
        """The image's rows in the table of areas. `one_table` joins those of several images."""
        rows = with_pixel_size(self.rows, self._size(pixel_size, unit))
        if self.mean_pixels and pixel_size is None:
            pairs = zip(self.rows, self.mean_pixels.classes, strict=True)
            rows = [with_pixel_size([row], _square(area, unit))[0] for row, area in pairs]
        return one_table([row | {"notes": " ".join(self.notes)} for row in rows])

    def sized_objects(self, pixel_size: float | None = None, unit: str | None = None) -> list[Row]:
        """The image's rows in the table of objects."""
        return with_extras(self._with_sizes(pixel_size, unit), self.object_extras)

    def _with_sizes(self, pixel_size: float | None, unit: str | None) -> list[Row]:
        lengths = dict.fromkeys(LENGTHS)
        if self.mean_pixels and pixel_size is None:
            sizes = (_square(area, unit) for area in self.mean_pixels.objects)
            return [
                row | {"area": row["pixels"] * size.area} | lengths | {"unit": size.unit}
                for row, size in zip(self.objects, sizes, strict=True)
            ]
        if (size := self._size(pixel_size, unit)) is None:
            return [row | {"area": None} | lengths | {"unit": None} for row in self.objects]
        rows = with_object_sizes(self.objects, math.sqrt(size.area), size.unit)
        if math.isclose(size.width, size.height, rel_tol=_SQUARE_TOLERANCE):
            return rows
        return [row | lengths for row in rows]  # They would depend on their direction.

    def _size(self, side: float | None, unit: str | None) -> PixelSize | None:
        """A given side wins. A unit alone converts the size that is known."""
        if side is not None:
            return PixelSize(side, side, DEFAULT_UNIT if unit is None else unit)
        return self.pixel_size.to(unit) if self.pixel_size and unit else self.pixel_size


def _square(square_meters: float, unit: str | None) -> PixelSize:
    side = math.sqrt(square_meters)
    return PixelSize(side, side, "m").to(unit or "m")
