"""A TIFF's main image: which pages hold it, and reading any window of it."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from itertools import islice, takewhile
from typing import Any, BinaryIO

import numpy as np
import tifffile
from tifffile import PHOTOMETRIC, TiffFrame, TiffPage

from lib.model.notes import Note
from lib.model.picture import ImageError, Window
from lib.reading.failures import decoding
from lib.reading.limits import check_size
from lib.reading.pixel_size import stated_pixel_size
from lib.reading.pyramid import fitting_level, level_tags, series_of
from lib.reading.raster import CAMERA_RAW, FIRST_FRAME, Raster, Tags
from lib.reading.readers import Reader
from lib.reading.resolution import dots_per_inch
from lib.reading.stacks import (
    OmeImage,
    Place,
    channel_names,
    count_planes,
    find_image,
    ome_images,
    place_in,
)
from lib.reading.tiff_pieces import left_out, piece_shape, read_samples
from lib.reading.tiff_samples import bits_in, channels_meaning, check_page, page_meaning

_MOST_ARRAY_BANDS = 32  # No stack has planes so narrow.


class TiffImage(Reader):
    """One plane, numbered from 1, of the full level or of the largest within a pixel `limit`.

    Attributes
    ----------
    place : which image of the file the plane is in, and its Z and T
    """

    def __init__(self, first: TiffPage, plane: int | None = None, limit: int | None = None) -> None:
        with decoding():  # tifffile parses the header bit by bit, as its attributes are read.
            images = ome_images(first.parent)
            image, index = find_image(images, plane or 1) if images else (None, (plane or 1) - 1)
            full = image.series.keyframe if image else _full_page(first)
            page = full if limit is None else fitting_level(full, limit)
            check_size(page.imagewidth, page.imagelength, limit or 2**60)
            check_page(page)
            shapes = ((one.imagelength, one.imagewidth) for one in (full, page))
            self._page, self.tags = page, level_tags(_stated_tags(full, image), *shapes)
            self.place = Place()
            self.shape, self.piece = (page.imagelength, page.imagewidth), piece_shape(page)
            self.samples, self._mask = page.samplesperpixel, _mask_page(page)
            self._dtype = np.dtype(np.uint8 if page.dtype == bool else page.dtype)
            self.sample_bytes = self._dtype.itemsize
            self.has_gaps = self._mask is not None
            self._is_sparse = False
            self._parts: list[tuple[TiffPage | TiffFrame, int]] = []  # Pages, and slices of them.
            if (plane or 1) == 1 and (shape := _array_shape(page)):
                self.shape = self.piece = shape[:2]
                self.samples, self._meaning = shape[2], lambda s: Raster(s, "bands", bits_in(page))
                return
            planes, has_more = self._find_plane(index, image is not None)
            if len(images) > 1 and image:
                planes = sum(count_planes(one.series) for one in images)
                self.place = replace(self.place, image=image.name)
            self._note_plane(plane, planes, has_more, len(images))
            names = channel_names(full, image, self.samples, index)
            self.tags = replace(self.tags, planes=planes, band_names=names)
            self._is_sparse = all(0 in frame.databytecounts for frame, _ in self._parts)
            self.has_gaps |= self._is_sparse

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
            raster = raster.without(read_samples(self._mask, window)[..., 0] == 0)
        if self._is_sparse:  # Where one channel has a tile, the others were scanned and are dark.
            gaps = (left_out(frame, window, depth) for frame, depth in self._parts)
            raster = raster.without(reduce(np.logical_and, gaps))
        return raster, replace(self.tags, notes=list(self.tags.notes))

    def _note_plane(self, plane: int | None, planes: int, has_more: bool, images: int) -> None:
        if plane is None and images > 1:
            text = f"The file has {images} images, with {planes} planes in all; this is the first"
            self.tags.notes.append(Note(FIRST_FRAME.code, f"{text}: {self.place}."))
        elif plane is None and has_more:
            self.tags.notes.append(FIRST_FRAME)
        elif planes > 1:
            where = f": {self.place}" if images > 1 else ""
            self.tags.notes.append(Note("plane", f"This is plane {plane} of {planes}{where}."))

    def _find_plane(self, index: int, is_ome: bool) -> tuple[int, bool]:
        """Settle which pages to read. It gives the number of planes, and whether more follows."""
        page, plane, notes = self._page, index + 1, self.tags.notes
        others = (
            other
            for other in (each.aspage() for each in page.parent.pages if each.offset != page.offset)
            if not (other.is_reduced or other.is_mask)
        )
        if page.is_reduced:  # Its own full image is no other frame.
            next(others, None)
        table, second = _channel_table(page, is_ome), None
        if table is not None:
            planes = len(table)
        elif not (page.parent.is_svs or page.is_qpi) and (second := next(others, None)):
            planes = len(page.parent.pages) if second.shape == page.shape else 1
        else:
            planes = page.imagedepth
        if index >= planes:
            raise ImageError(f"There is no plane {plane}: the image has {planes}.")
        has_more = planes > 1 or second is not None
        if (table is not None or page.is_imagej) and (series := series_of(page)):
            self.place = place_in(series, index) if count_planes(series) == planes else Place()
        if table is not None and (parts := _channels(page, table[index].tolist())):
            self._parts, self.samples = parts, len(parts) * page.samplesperpixel
            is_plain = len(parts) == 1 and (is_ome or page.samplesperpixel > 1)
            self._meaning = (
                page_meaning(page, notes) if is_plain else channels_meaning(page, len(parts))
            )
            return planes, has_more
        if table is not None:
            if index:
                raise ImageError(f"Plane {plane} is not all in this file.")
            text = "Some of its channels are not in this file, so only one is read."
            notes.append(Note("missing-channels", text))
        if second and index:
            chosen = second if index == 1 else next(islice(others, index - 2, None), None)
            if chosen is None or chosen.shape != page.shape:
                raise ImageError(f"There is no plane {plane}: the last pages are other images.")
            check_page(page := chosen)
            index = 0
        self._parts, self._meaning = [(page, index)], page_meaning(page, notes)
        return planes, has_more


def first_page(stream: BinaryIO) -> TiffPage:
    stream.seek(0)
    file = tifffile.TiffFile(stream, _multifile=False)  # An OME-TIFF may name other files.
    if not file.pages:
        raise ImageError("The image is truncated or damaged (the TIFF has no page).")
    return file.pages.first


def _full_page(first: TiffPage) -> TiffPage:
    """The first page that is no thumbnail, undecoded."""
    file = first.parent
    family = [first, *(page.aspage() for page in first.pages or ())]
    sensor = PHOTOMETRIC.CFA, PHOTOMETRIC.LINEAR_RAW
    if first.is_dng or any(page.photometric in sensor for page in family):
        raise ImageError(CAMERA_RAW)
    page = first
    if first.is_reduced:
        family += [other.aspage() for other in file.pages]
        page = next((other for other in family if not (other.is_reduced or other.is_mask)), first)
    return page


def _stated_tags(page: TiffPage, image: OmeImage | None) -> Tags:
    def ratio(pair: Any) -> float | None:
        return pair[0] / pair[1] if isinstance(pair, tuple) and pair[1] else None

    value = page.tags.valueof
    across, down = (ratio(value(name)) for name in ("XResolution", "YResolution"))
    dpi = dots_per_inch(across, down, value("ResolutionUnit"))
    size = stated_pixel_size(page, image)
    return Tags(page.iccprofile, int(value("Orientation", 1)), dpi, [], size)


def _array_shape(page: TiffPage) -> tuple[int, int, int] | None:
    """tifffile and scikit-image save an array of (H, W, bands) as H pages of W × bands."""
    is_narrow = page.imagewidth <= min(_MOST_ARRAY_BANDS, page.imagelength - 1)
    if not (is_narrow and page.is_shaped and page.samplesperpixel == 1):
        return None
    series = page.parent.series[0]
    if series.axes != "QYX" or series.shape[0] <= page.imagewidth or page.dtype == bool:
        return None
    return series.shape[0], series.shape[1], series.shape[2]


def _channel_table(page: TiffPage, is_ome: bool) -> np.ndarray | None:
    """Microscopes give each channel a page. Their places in the series, by (plane, channel)."""
    # Without a description there are no channels, and finding the series would read every page.
    may_have_channels = page.parent.pages.first.description and page.samplesperpixel == 1
    if not (is_ome or may_have_channels) or (series := series_of(page)) is None:
        return None
    axes = "".join(axis for axis in series.axes if axis not in "YXS")
    stack = series.shape[: len(axes)]
    axis = axes.find("C") if page.samplesperpixel == 1 else -1
    if axis < 0 and not (series.is_truncated or is_ome):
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
        check_page(frame.aspage())
    return [(frame, 0) for frame in frames] if len(frames) == len(places) else []


def _mask_page(page: TiffPage) -> TiffPage | None:
    """A page of its own may mark missing data, even after the overviews of a plain image."""
    others: Iterator[TiffPage] = (one.aspage() for one in islice(page.parent.pages, 1, None))
    if not page.is_reduced:  # An overview's mask may be anywhere.
        others = takewhile(lambda one: one.is_reduced or one.is_mask, others)
    shape = page.imagelength, page.imagewidth
    return next((one for one in others if one.is_mask and one.shape == shape), None)
