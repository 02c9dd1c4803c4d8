"""Scanners' slides, which OpenSlide reads. Aperio's stay with tifffile, which is faster on them."""

# ruff: noqa: PLC0415 (Only a scanner's slide needs OpenSlide.)

import math
import shutil
import tempfile
import weakref
from contextlib import ExitStack, suppress
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from tifffile import TiffPage

from lib.model.picture import ImageError, Window
from lib.model.pixel_size import PixelSize
from lib.reading.failures import decoding
from lib.reading.geotiff import path_of
from lib.reading.limits import check_size
from lib.reading.pixel_size import stated_pixel_size
from lib.reading.pyramid import level_tags
from lib.reading.raster import Raster, Tags
from lib.reading.readers import Reader
from lib.reading.tiff import TiffImage, first_page

_STEP = 2048  # OpenSlide's copies of a region are kept small.
_TILE = 256  # For a slide that does not state its own.


def open_tiff(stream: BinaryIO, plane: int | None = None, limit: int | None = None) -> Reader:
    """Of the full level, or of the largest within a pixel `limit`."""
    with decoding():
        first = first_page(stream)
        is_scan = first.is_ndpi or first.is_scn or first.is_philips or _is_roche_or_trestle(first)
    return Scan(stream, first, plane, limit) if is_scan else TiffImage(first, plane, limit)


def _is_roche_or_trestle(page: TiffPage) -> bool:
    xmp = page.tags.valueof("XMP", b"")
    is_ventana = b"<iScan" in (xmp.encode() if isinstance(xmp, str) else bytes(xmp))
    return (is_ventana or page.software.startswith("MedScan")) and page.parent.pages.is_multipage


class Scan(Reader):
    """The scanned part of the glass, without its label and its overview."""

    samples, sample_bytes, has_gaps = 3, 1, True

    def __init__(
        self, stream: BinaryIO, first: TiffPage, plane: int | None, limit: int | None
    ) -> None:
        if (plane or 1) > 1:
            raise ImageError(f"There is no plane {plane}: a scanner's slide is read as one.")
        self._held = ExitStack()
        weakref.finalize(self, self._held.close)
        self._path = _on_disk(stream, self._held)
        self._slide = slide = self._open()
        stated, steps = slide.properties, slide.level_downsamples
        self._corner = [int(stated.get(f"openslide.bounds-{axis}", 0)) for axis in "yx"]
        height = int(stated.get("openslide.bounds-height", slide.dimensions[1]))
        width = int(stated.get("openslide.bounds-width", slide.dimensions[0]))
        shapes = [(max(round(height / step), 1), max(round(width / step), 1)) for step in steps]
        fitting = (at for at, shape in enumerate(shapes) if math.prod(shape) <= (limit or math.inf))
        self._level = next(fitting, 0)
        self.shape, self._step = shapes[self._level], steps[self._level]
        check_size(*self.shape[::-1], limit or 2**60)
        tile = f"openslide.level[{self._level}].tile-"
        side = first.tilewidth or _TILE  # Of a Leica slide, OpenSlide states no tile.
        self.piece = int(stated.get(tile + "height", side)), int(stated.get(tile + "width", side))
        with decoding():
            profile = slide.color_profile and slide.color_profile.tobytes()
        tags = Tags(profile, pixel_size=stated_pixel_size(first) or _pixel_size(stated))
        self.tags = level_tags(tags, shapes[0], self.shape)

    def read(self, window: Window) -> tuple[Raster, Tags]:
        from openslide import OpenSlideError

        shape = [part.stop - part.start for part in window]
        rgb, missing = np.empty((*shape, 3), np.uint8), np.empty(shape, bool)
        top, left = (part.start for part in window)
        for y, x in product(range(0, shape[0], _STEP), range(0, shape[1], _STEP)):
            part = np.s_[y : y + _STEP, x : x + _STEP]
            try:
                rgba = self._region(top + y, left + x, missing[part].shape)
            except OpenSlideError as error:
                raise self._damage(top + y, left + x, error) from error
            rgb[part], missing[part] = rgba[..., :3], rgba[..., 3] < 128
        raster = Raster(rgb, "rgb", 8).without(missing)
        return raster, replace(self.tags, notes=list(self.tags.notes))

    def _open(self) -> Any:
        from openslide import OpenSlide, OpenSlideError

        try:
            return self._held.enter_context(OpenSlide(self._path))
        except OpenSlideError as error:
            raise ImageError(
                f"The slide is damaged, or of a kind that Fewhue does not read ({error}). "
                "Export it as OME-TIFF."
            ) from error

    def _region(self, y: int, x: int, shape: tuple[int, ...]) -> np.ndarray:
        top, left = self._corner
        corner = left + round(x * self._step), top + round(y * self._step)
        return np.asarray(self._slide.read_region(corner, self._level, shape[::-1]))

    def _damage(self, top: int, left: int, error: Exception) -> ImageError:
        """OpenSlide names no tile, so the region is read again a tile at a time."""
        from openslide import OpenSlideError

        self._slide, (height, width) = self._open(), self.piece  # A handle fails for good.
        for y, x in product(
            range(top - top % height, min(top + _STEP, self.shape[0]), height),
            range(left - left % width, min(left + _STEP, self.shape[1]), width),
        ):
            try:
                # Its middle, since a read at an edge decodes the neighbors too.
                middle = (
                    min(y + height // 2, self.shape[0] - 1),
                    min(x + width // 2, self.shape[1] - 1),
                )
                self._region(*middle, (1, 1))
            except OpenSlideError:
                self._slide, top, left = self._open(), y, x
                break
        return ImageError(f"The tile at x = {left} and y = {top} is damaged ({error}).")


def _on_disk(stream: BinaryIO, held: ExitStack) -> Path:
    """OpenSlide reads only from a path, so an upload is copied to one."""
    if path := path_of(stream):
        return path
    try:
        path = Path(held.enter_context(tempfile.TemporaryDirectory())) / "slide"
        stream.seek(0)
        with path.open("wb") as copy:
            shutil.copyfileobj(stream, copy)
    except OSError as error:
        raise ImageError(f"The slide cannot be copied for reading: {error.strerror}.") from error
    return path


def _pixel_size(stated: Any) -> PixelSize | None:
    with suppress(KeyError, ValueError):
        return PixelSize(float(stated["openslide.mpp-x"]), float(stated["openslide.mpp-y"]), "µm")
    return None
