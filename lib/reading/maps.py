"""A map, read by rasterio.

GDAL would open a mask or an overview with any driver, and a VRT can name any file or address. So it
is asked for neither. Each page is opened by its offset, as a TIFF with nothing beside it.
"""

import os
import threading
import warnings
from contextlib import suppress
from dataclasses import replace
from typing import Any, BinaryIO

import numpy as np
import rasterio
from rasterio.errors import NotGeoreferencedWarning
from rasterio.io import DatasetReader, MemoryFile
from tifffile import COMPRESSION, PHOTOMETRIC, TiffFile, TiffPage

from lib.model.georeference import Georeference
from lib.model.notes import Note
from lib.model.picture import ImageError, Window
from lib.reading.failures import decoding
from lib.reading.geotiff import path_of, sidecars
from lib.reading.ground import ground_size
from lib.reading.limits import check_size
from lib.reading.pyramid import fitting_level, level_tags
from lib.reading.raster import FIRST_FRAME, Raster, Tags
from lib.reading.readers import Reader
from lib.reading.resolution import dots_per_inch
from lib.reading.tiff_pieces import piece_shape
from lib.reading.tiff_samples import check_page, samples_meaning

_ALONE = {"GDAL_DISABLE_READDIR_ON_OPEN": "EMPTY_DIR", "GDAL_ERROR_ON_LIBJPEG_WARNING": True}
_CONVERTED = PHOTOMETRIC.SEPARATED, PHOTOMETRIC.CIELAB, PHOTOMETRIC.ICCLAB, PHOTOMETRIC.YCBCR
_opening = threading.Lock()  # The filters of warnings are shared by all threads.


class MapImage(Reader):
    """One plane, numbered from 1, of the full level or of the largest within a pixel `limit`."""

    def __init__(self, stream: BinaryIO, plane: int | None, limit: int | None) -> None:
        path = path_of(stream)
        stream.seek(0)
        self._memory = None if path else MemoryFile(stream.read())
        self._name = name = self._memory.name if self._memory is not None else str(path)
        with decoding():
            stream.seek(0)
            pages = [page.aspage() for page in TiffFile(stream, _multifile=False).pages]
            full, planes, notes = _plane(pages, plane)
            page = full if limit is None or planes > 1 else fitting_level(full, limit)
            check_size(page.imagewidth, page.imagelength, limit or 2**60)
            check_page(page)
            with rasterio.Env(), _open(name) as dataset:
                tags, no_data = _stated_tags(dataset, full, notes), dataset.nodata
            self.shape, self.piece = (page.imagelength, page.imagewidth), piece_shape(page)
            tags = level_tags(tags, (full.imagelength, full.imagewidth), self.shape)
            self.tags = replace(tags, planes=planes)
            self.samples, self.sample_bytes = page.samplesperpixel, np.dtype(page.dtype).itemsize
            self._page, self._mask = _page_name(name, page), _mask(name, pages, page, full)
            if path and not self._mask and (beside := sidecars(path, ".msk")):
                self._mask = os.fspath(beside[0]), full.imagelength, full.imagewidth
            self.has_gaps = self._mask is not None or no_data is not None
            self._meaning = samples_meaning(page, self.tags.notes, self._samples, no_data, True)

    def read(self, window: Window) -> tuple[Raster, Tags]:
        raster = self._meaning(self._samples(window))
        if self._mask:
            raster = raster.without(self._masked(window, *self._mask))
        return raster, replace(self.tags, notes=list(self.tags.notes))

    def _samples(self, window: Window) -> np.ndarray:
        return _read(self._page, window)

    def _masked(self, window: Window, name: str, *shape: int) -> np.ndarray:
        """A level that has no mask of its own takes rows and columns from the full image's."""
        if shape == self.shape:
            return np.asarray(~_read(name, window).any(axis=2))
        rows, columns = (
            ((np.arange(part.start, part.stop) + 0.5) * full / own).astype(int)
            for part, full, own in zip(window, shape, self.shape, strict=True)
        )
        missing = []
        for near in np.split(rows, np.flatnonzero(np.diff(rows // 256)) + 1):
            strip = _read(name, (slice(near[0], near[-1] + 1), slice(0, shape[1])))
            missing.append(~strip[near - near[0]][:, columns].any(axis=2))
        return np.vstack(missing)


def _open(name: str, **options: Any) -> DatasetReader:
    with _opening, warnings.catch_warnings(action="ignore", category=NotGeoreferencedWarning):
        dataset = rasterio.open(name, driver="GTiff", **options)
    if dataset.tags(ns="OVERVIEWS"):
        dataset.close()
        raise ImageError("The map names another file for its overviews. Save it without them.")
    return dataset


def _read(name: str, window: Window) -> np.ndarray:
    """(H, W, C) samples. A dataset serves one thread, and closing it frees GDAL's cache."""
    with decoding(), rasterio.Env(**_ALONE), _open(name, GEOREF_SOURCES="NONE") as dataset:
        (top, bottom), (left, right) = spans = tuple((part.start, part.stop) for part in window)
        if bottom > dataset.height or right > dataset.width:
            raise ImageError("The map's mask is smaller than the map.")
        samples = np.empty((bottom - top, right - left, dataset.count), dataset.dtypes[0])
        try:
            dataset.read(window=spans, out=np.moveaxis(samples, 2, 0))
        except rasterio.RasterioIOError as error:  # Its cause names the tile.
            raise error.__cause__ or error from None
    return samples


def _page_name(name: str, page: TiffPage) -> str:
    """GDAL would turn some color models into RGB, without their profile."""
    is_raw = page.photometric in _CONVERTED and page.compression != COMPRESSION.JPEG
    return f"{'GTIFF_RAW:' * is_raw}GTIFF_DIR:off:{page.offset}:{name}"


def _plane(pages: list[TiffPage], plane: int | None) -> tuple[TiffPage, int, list[Note]]:
    """Its page, and how many planes there are."""
    images = [page for page in pages if not (page.is_reduced or page.is_mask)] or pages[:1]
    planes = [page for page in images if page.shape == images[0].shape]
    if plane is None:
        return planes[0], len(planes), [FIRST_FRAME] * (len(images) > 1)
    if plane > len(planes):
        raise ImageError(f"There is no plane {plane}: the image has {len(planes)}.")
    note = Note("plane", f"This is plane {plane} of {len(planes)}.")
    return planes[plane - 1], len(planes), [note] * (len(planes) > 1)


def _mask(name: str, pages: list[TiffPage], *levels: TiffPage) -> tuple[str, int, int] | None:
    """The name and shape of the mask of the first of these that has one."""
    for level in levels:
        shape = level.imagelength, level.imagewidth
        for page in pages:
            if page.is_mask and page.shape == shape:
                return _page_name(name, page), *shape
    return None


def _stated_tags(dataset: DatasetReader, page: TiffPage, notes: list[Note]) -> Tags:
    value, position, size = page.tags.valueof, _position(dataset), None
    if position:
        with suppress(ValueError):  # The pixels may be sound although their size is nonsense.
            size, why = ground_size(position)
            notes = [*notes, *why]
    dpi = dots_per_inch(*page.resolution, value("ResolutionUnit"))
    calibration = tuple(zip(dataset.scales, dataset.offsets, strict=True))
    if not (np.isfinite(calibration).all() and all(dataset.scales)):
        raise ImageError("The map declares a scale of 0, or a scale or offset that is no number.")
    is_plain = dataset.dtypes[0] == "uint8" and set(calibration) == {(1, 0)}
    return Tags(
        page.iccprofile,
        int(value("Orientation", 1)),
        dpi,
        notes,
        size,
        position,
        band_names=tuple(name or "" for name in dataset.descriptions),
        calibration=() if is_plain or page.photometric == PHOTOMETRIC.PALETTE else calibration,
    )


def _position(dataset: DatasetReader) -> Georeference | None:
    (points, system), transform = dataset.gcps, dataset.transform
    if not (transform.is_identity or transform.is_degenerate) and np.isfinite(transform).all():
        return Georeference(dataset.shape, dataset.crs.wkt if dataset.crs else "", transform[:6])
    places = tuple((point.row, point.col, point.x, point.y, point.z) for point in points)
    return Georeference(dataset.shape, system.wkt if system else "", (), places) if places else None
