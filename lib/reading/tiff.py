"""A TIFF's main image: which pages hold it, and reading any window of it."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, takewhile
from typing import Any, BinaryIO

import numpy as np
import tifffile
from tifffile import PHOTOMETRIC, TiffFrame, TiffPage

from lib.model.notes import Note
from lib.model.picture import ImageError, Window
from lib.reading.failures import decoding
from lib.reading.geotiff import stated_georeference
from lib.reading.limits import check_size
from lib.reading.pixel_size import stated_pixel_size
from lib.reading.pyramid import fitting_level, level_tags, series_of
from lib.reading.raster import CAMERA_RAW, FIRST_FRAME, Raster, Tags
from lib.reading.readers import Reader
from lib.reading.resolution import dots_per_inch
from lib.reading.tiff_pieces import piece_shape, read_samples
from lib.reading.tiff_samples import bits_in, channels_meaning, check_kind, page_meaning

_MOST_ARRAY_BANDS = 32  # No stack has planes so narrow.


class TiffImage(Reader):
    """One plane, numbered from 1, of the full level or of the largest within a pixel `limit`."""

    def __init__(
        self, stream: BinaryIO, plane: int | None = None, limit: int | None = None
    ) -> None:
        with decoding():  # tifffile parses the header bit by bit, as its attributes are read.
            full = _full_page(stream)
            page = full if limit is None else fitting_level(full, limit)
            check_size(page.imagewidth, page.imagelength, limit or 2**60)
            _check(page)
            self._page, self.tags = page, level_tags(_stated_tags(full), full, page)
            self.shape, self.piece = (page.imagelength, page.imagewidth), piece_shape(page)
            self.samples, self._mask = page.samplesperpixel, _mask_page(page)
            self._dtype = np.dtype(np.uint8 if page.dtype == bool else page.dtype)
            self.sample_bytes = self._dtype.itemsize
            self.has_gaps = self._mask is not None or "GDAL_NODATA" in page.tags
            self._parts: list[tuple[TiffPage | TiffFrame, int]] = []  # Pages, and slices of them.
            if (plane or 1) == 1 and (shape := _array_shape(page)):
                self.shape = self.piece = shape[:2]
                self.samples, self._meaning = shape[2], lambda s: Raster(s, "bands", bits_in(page))
            else:
                self.tags = replace(self.tags, planes=self._find_plane(plane))

    def read(self, window: Window) -> tuple[Raster, Tags]:
        if len(self._parts) == 1:
            samples = read_samples(self._parts[0][0], window, self._parts[0][1])
        elif self._parts:
            shape = self.samples, *(part.stop - part.start for part in window)
            channels = np.empty(shape, self._dtype)
            for channel, (frame, depth) in zip(channels, self._parts, strict=True):
                channel[:] = read_samples(frame, window, depth)[..., 0]
            samples = np.moveaxis(channels, 0, -1)
        else:
            with decoding():
                samples = self._page.parent.series[0].asarray()[window]
        raster = self._meaning(samples)
        if self._mask is not None:
            missing = read_samples(self._mask, window)[..., 0] == 0
            known = raster.missing
            raster = replace(raster, missing=missing if known is None else missing | known)
        return raster, replace(self.tags, notes=list(self.tags.notes))

    def _find_plane(self, plane: int | None) -> int:
        """Settle which pages to read, and return how many planes there are."""
        page, index, notes = self._page, (plane or 1) - 1, self.tags.notes
        others = (
            other
            for other in (each.aspage() for each in page.parent.pages if each.offset != page.offset)
            if not (other.is_reduced or other.is_mask)
        )
        if page.is_reduced:  # Its own full image is no other frame.
            next(others, None)
        table, second = _channel_table(page), None
        if table is not None:
            planes = len(table)
        elif not page.parent.is_svs and (second := next(others, None)):
            planes = len(page.parent.pages) if second.shape == page.shape else 1
        else:
            planes = page.imagedepth
        if index >= planes:
            raise ImageError(f"There is no plane {plane}: the image has {planes}.")
        if plane is None and (planes > 1 or second):
            notes.append(FIRST_FRAME)
        elif planes > 1:
            notes.append(Note("plane", f"This is plane {plane} of {planes}."))
        if table is not None and (parts := _channels(page, table[index].tolist())):
            self._parts, self.samples = parts, len(parts)
            self._meaning = channels_meaning(page, len(parts))
            return planes
        if table is not None:
            if index:
                raise ImageError(f"Plane {plane} is not all in this file.")
            text = "Some of its channels are not in this file, so only one is read."
            notes.append(Note("missing-channels", text))
        if second and index:
            chosen = second if index == 1 else next(islice(others, index - 2, None), None)
            if chosen is None or chosen.shape != page.shape:
                raise ImageError(f"There is no plane {plane}: the last pages are other images.")
            _check(page := chosen)
            index = 0
        self._parts, self._meaning = [(page, index)], page_meaning(page, notes)
        return planes


def _full_page(stream: BinaryIO) -> TiffPage:
    """The first page that is no thumbnail, undecoded."""
    stream.seek(0)
    file = tifffile.TiffFile(stream, _multifile=False)  # An OME-TIFF may name other files.
    if not file.pages:
        raise ImageError("The image is truncated or damaged (the TIFF has no page).")
    first = file.pages.first
    family = [first, *(page.aspage() for page in first.pages or ())]
    sensor = PHOTOMETRIC.CFA, PHOTOMETRIC.LINEAR_RAW
    if first.is_dng or any(page.photometric in sensor for page in family):
        raise ImageError(CAMERA_RAW)
    page = first
    if first.is_reduced:
        family += [other.aspage() for other in file.pages]
        page = next((other for other in family if not (other.is_reduced or other.is_mask)), first)
    return page


def _stated_tags(page: TiffPage) -> Tags:
    def ratio(pair: Any) -> float | None:
        return pair[0] / pair[1] if isinstance(pair, tuple) and pair[1] else None

    value = page.tags.valueof
    across, down = (ratio(value(name)) for name in ("XResolution", "YResolution"))
    dpi = dots_per_inch(across, down, value("ResolutionUnit"))
    size, position = stated_pixel_size(page), stated_georeference(page)
    return Tags(page.iccprofile, int(value("Orientation", 1)), dpi, [], size, position)


def _check(page: TiffPage) -> None:
    if page.parent.filehandle.size < max(np.add(page.dataoffsets, page.databytecounts)):
        raise ImageError("The image is truncated (the TIFF ends before its pixels do).")
    check_kind(page)


def _array_shape(page: TiffPage) -> tuple[int, int, int] | None:
    """tifffile and scikit-image save an array of (H, W, bands) as H pages of W × bands."""
    is_narrow = page.imagewidth <= min(_MOST_ARRAY_BANDS, page.imagelength - 1)
    if not (is_narrow and page.is_shaped and page.samplesperpixel == 1):
        return None
    series = page.parent.series[0]
    if series.axes != "QYX" or series.shape[0] <= page.imagewidth or page.dtype == bool:
        return None
    return series.shape[0], series.shape[1], series.shape[2]


def _channel_table(page: TiffPage) -> np.ndarray | None:
    """Microscopes give each channel a page. Their places in the series, by (plane, channel)."""
    # Without a description there are no channels, and finding the series would read every page.
    may_have_channels = page.parent.pages.first.description and page.samplesperpixel == 1
    if not may_have_channels or (series := series_of(page)) is None:
        return None
    stack, axis = series.shape[:-2], series.axes[:-2].find("C")
    if axis < 0 and not series.is_truncated:
        return None
    if math.prod(stack) > page.parent.filehandle.size:
        raise ImageError("The image is truncated (the TIFF ends before its planes do).")
    places = np.arange(math.prod(stack)).reshape(stack)
    if axis < 0:
        return places.reshape(-1, 1)
    return np.moveaxis(places, axis, -1).reshape(-1, stack[axis])


def _channels(page: TiffPage, places: list[int]) -> list[tuple[TiffPage | TiffFrame, int]]:
    """Empty if some are in another file."""
    series = series_of(page)
    assert series is not None
    if series.is_truncated:  # ImageJ describes only the first page of a large stack.
        return [(page, index) for index in places]
    frames = [frame for index in places if (frame := series[index]) is not None]
    for frame in frames:
        _check(frame.aspage())
    return [(frame, 0) for frame in frames] if len(frames) == len(places) else []


def _mask_page(page: TiffPage) -> TiffPage | None:
    """GDAL can also mark missing data in a page of its own, before or after the overviews."""
    others: Iterator[TiffPage] = (one.aspage() for one in islice(page.parent.pages, 1, None))
    if not page.is_reduced:  # An overview's mask may be anywhere.
        others = takewhile(lambda one: one.is_reduced or one.is_mask, others)
    shape = page.imagelength, page.imagewidth
    return next((one for one in others if one.is_mask and one.shape == shape), None)
