"""Choosing the library that reads a TIFF, behind one interface."""

import math
from abc import ABC, abstractmethod
from typing import BinaryIO

from lib.model.picture import Window
from lib.reading.geotiff import is_map
from lib.reading.limits import check_size, too_large
from lib.reading.raster import Raster, Tags

_SAMPLES_PER_PIXEL = 5  # CMYK with an alpha. More samples than this count as further pixels.


class Reader(ABC):
    """One plane of one level of a file, of which any window can be read.

    Attributes
    ----------
    piece : the height and width of the least that can be decoded
    samples, sample_bytes : how many a pixel has, and the size of each
    has_gaps : whether the file has a way to say that a pixel holds no data
    """

    shape: tuple[int, int]
    tags: Tags
    piece: tuple[int, int]
    samples: int
    sample_bytes: int
    has_gaps: bool

    @abstractmethod
    def read(self, window: Window) -> tuple[Raster, Tags]: ...

    @property
    def pixel_bytes(self) -> int:
        """Of a decoded pixel, which takes at least the three that it is shown in."""
        return max(self.samples * self.sample_bytes, 3)

    @property
    def size(self) -> int:
        return math.prod(self.shape) * self.pixel_bytes

    def fits(self, limit: int) -> bool:
        return math.prod(self.shape) * max(self.samples / _SAMPLES_PER_PIXEL, 1) <= limit


def open_reader(stream: BinaryIO, plane: int | None = None, limit: int | None = None) -> Reader:
    """Of the full level, or of the largest within a pixel `limit`."""
    if is_map(stream):
        from lib.reading.maps import MapImage  # noqa: PLC0415 (rasterio is slow to import.)

        return MapImage(stream, plane, limit)
    from lib.reading.scanners import open_tiff  # noqa: PLC0415 (So is tifffile.)

    return open_tiff(stream, plane, limit)


def whole_reader(stream: BinaryIO, limit: int, plane: int | None, any_level: bool) -> Reader:
    """One that may be read whole."""
    reader = open_reader(stream, plane, limit if any_level else None)
    check_size(*reader.shape[::-1], limit)
    if not reader.fits(limit):
        raise too_large(limit, "it has too many channels or slices, and ")
    return reader
