"""A TIFF's main image, as samples and what they mean."""

import math
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import replace
from itertools import islice, takewhile
from typing import Any, BinaryIO

import numpy as np
import tifffile
from PIL import Image
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC, TiffPage

from lib.model.picture import ImageError
from lib.reading.depth import Origin
from lib.reading.geotiff import stated_georeference
from lib.reading.limits import check_size, too_large
from lib.reading.pixel_size import stated_pixel_size
from lib.reading.pyramid import fitting_level, level_tags, series_of
from lib.reading.raster import CAMERA_RAW, FIRST_FRAME, Model, Raster, Tags
from lib.reading.resolution import dots_per_inch
from lib.reading.tiff_codecs import holds_ycbcr, keep_lerc_masks

# The model that a photometric interpretation is read as, and its samples to a pixel.
_MODELS: dict[int, tuple[Model, int]] = {
    PHOTOMETRIC.MINISWHITE: ("inverted", 1),
    PHOTOMETRIC.MINISBLACK: ("gray", 1),
    PHOTOMETRIC.PALETTE: ("rgb", 1),
    PHOTOMETRIC.RGB: ("rgb", 3),
    PHOTOMETRIC.YCBCR: ("rgb", 3),
    PHOTOMETRIC.SEPARATED: ("cmyk", 4),
    PHOTOMETRIC.CIELAB: ("lab", 3),
    PHOTOMETRIC.ICCLAB: ("lab", 3),
}
_JPEG = COMPRESSION.JPEG, COMPRESSION.OJPEG, COMPRESSION.ALT_JPEG, COMPRESSION.JPEG_LOSSY
_ALPHAS = EXTRASAMPLE.ASSOCALPHA, EXTRASAMPLE.UNASSALPHA
_PHOTOSHOP_RESOURCES = 34377
_PHOTO_TAGS = 301, 318, 319, _PHOTOSHOP_RESOURCES  # TransferFunction, WhitePoint, the primaries
_INSTRUMENT_TAGS = 33628, 34412, 42112, 42113  # MetaMorph's, Zeiss LSM's, and GDAL's two
_MOST_ARRAY_BANDS = 32  # No stack has planes so narrow.
_SPOT = 2  # Photoshop's kind of channel. The others are saved selections.
# While a slide is read by blocks: what gives a page's (H, W, C) samples within the block.
block_reader: ContextVar[Callable[[Any], np.ndarray] | None] = ContextVar("block", default=None)


def main_page(stream: BinaryIO, limit: int, any_level: bool = False) -> TiffPage:
    """The `full_page`, which must fit, or else `any_level` of it."""
    page = full_page(stream)
    _check(fitting_level(page, limit) if any_level else page, limit)
    return page


def full_page(stream: BinaryIO) -> TiffPage:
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


def read_tiff(stream: BinaryIO, limit: int, plane: int | None = None) -> tuple[Raster, Tags]:
    return read_main_page(main_page(stream, limit, any_level=True), limit, plane)


def read_main_page(page: TiffPage, limit: int, plane: int | None = None) -> tuple[Raster, Tags]:
    value = page.tags.valueof
    across, down = (_ratio(value(name)) for name in ("XResolution", "YResolution"))
    dpi = dots_per_inch(across, down, value("ResolutionUnit"))
    tags = Tags(page.iccprofile, int(value("Orientation", 1)), dpi, [], stated_pixel_size(page))
    tags = replace(tags, georeference=stated_georeference(page))
    level = fitting_level(page, limit)
    tags, page = level_tags(tags, page, level), level
    _check_kind(page)
    try:
        raster, planes = _read_plane(page, limit, plane, tags.notes)
    except NotImplementedError as error:
        raise _unread("subsampled YCbCr" if page.is_subsampled else str(error)) from error
    except RuntimeError as error:
        if page.compression == COMPRESSION.OJPEG:  # tifffile reads only some of its dialects.
            raise _unread("old-style JPEG compression") from error
        raise
    tags = replace(tags, planes=planes)
    return _with_mask(raster, page), tags


def _check(page: TiffPage, limit: int) -> None:
    check_size(page.imagewidth, page.imagelength, limit)
    if page.size > 5 * limit:  # CMYK with an alpha has five samples.
        raise too_large(limit, "it has too many channels or slices, and ")
    if page.parent.filehandle.size < max(np.add(page.dataoffsets, page.databytecounts)):
        raise ImageError("The image is truncated (the TIFF ends before its pixels do).")


def _check_kind(page: TiffPage) -> None:
    if page.photometric not in _MODELS:
        raise _unread(f"color model {getattr(page.photometric, 'name', page.photometric)}")
    if page.compression not in tifffile.TIFF.DECOMPRESSORS:
        raise _unread(f"compression {getattr(page.compression, 'name', page.compression)}")
    if page.dtype is None or page.dtype.kind not in "buif":
        raise _unread(f"{page.dtype or f'{page.bitspersample}-bit'} samples")
    if _MODELS[page.photometric][0] == "lab" and page.bitspersample not in (8, 16):
        raise _unread(f"{page.bitspersample}-bit CIELAB")
    if page.photometric == PHOTOMETRIC.SEPARATED and (
        page.tags.valueof("InkSet", 1) != 1 or page.samplesperpixel < 4
    ):
        raise _unread("spot inks in place of CMYK")


def _unread(kind: str) -> ImageError:
    return ImageError(
        f"Fewhue does not read this kind of TIFF ({kind}). Save it as gray or RGB, with LZW."
    )


def _ratio(pair: Any) -> float | None:
    return pair[0] / pair[1] if isinstance(pair, tuple) and pair[1] else None


def _samples(page: TiffPage | tifffile.TiffFrame, depth: int = 0) -> np.ndarray:
    """(H, W, C), however the file lays them out."""
    if read := block_reader.get():
        return read(page)
    planes = page.asarray(squeeze=False, maxworkers=1)[:, depth]  # planes, rows, columns, samples
    samples = planes[0] if len(planes) == 1 else np.moveaxis(planes[..., 0], 0, -1)
    return samples.view(np.uint8) if samples.dtype == bool else samples


def _bits(page: TiffPage) -> int:
    # tifffile widens samples of unequal sizes, such as RGB 565, to bytes.
    return page.bitspersample if isinstance(page.bitspersample, int) else 8


def _read_plane(
    page: TiffPage, limit: int, plane: int | None, notes: list[str]
) -> tuple[Raster, int]:
    """One plane of a stack, numbered from 1, and how many there are."""
    file, index = page.parent, (plane or 1) - 1
    if not index and (bands := _array_of_bands(page, limit)):
        return bands, 1
    others = (
        other
        for other in (each.aspage() for each in file.pages if each.offset != page.offset)
        if not (other.is_reduced or other.is_mask)
    )
    if page.is_reduced:  # Its own full image is no other frame.
        next(others, None)
    table, second = _channel_table(page), None
    if table is not None:
        planes = len(table)
    elif not file.is_svs and (second := next(others, None)):
        planes = len(file.pages) if second.shape == page.shape else 1
    else:
        planes = page.imagedepth
    if index >= planes:
        raise ImageError(f"There is no plane {plane}: the image has {planes}.")
    if plane is None and (planes > 1 or second):
        notes.append(FIRST_FRAME)
    elif planes > 1:
        notes.append(f"This is plane {plane} of {planes}.")
    if table is not None and (raster := _read_channels(page, table[index].tolist(), limit)):
        return raster, planes
    if table is not None:
        if index:
            raise ImageError(f"Plane {plane} is not all in this file.")
        notes.append("Some of its channels are not in this file, so only one is read.")
    if not (second and index):
        return _read_page(page, notes, index), planes
    chosen = second if index == 1 else next(islice(others, index - 2, None), None)
    if chosen is None:
        raise ImageError(f"There is no plane {plane}: the last pages are previews or masks.")
    _check(chosen, limit)
    _check_kind(chosen)
    return _read_page(chosen, notes), planes


def _array_of_bands(page: TiffPage, limit: int) -> Raster | None:
    """tifffile and scikit-image save an array of (H, W, bands) as H pages of W × bands."""
    is_narrow = page.imagewidth <= min(_MOST_ARRAY_BANDS, page.imagelength - 1)
    if not (is_narrow and page.is_shaped and page.samplesperpixel == 1):
        return None
    series = page.parent.series[0]
    if series.axes != "QYX" or series.shape[0] <= page.imagewidth or page.dtype == bool:
        return None
    check_size(series.shape[1], series.shape[0], limit)
    if series.size > 5 * limit:
        raise too_large(limit, "it has too many channels or slices, and ")
    return Raster(series.asarray(), "bands", _bits(page))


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


def _read_channels(page: TiffPage, places: list[int], limit: int) -> Raster | None:
    """None if some are in another file."""
    file, series = page.parent, series_of(page)
    assert series is not None
    if page.size * len(places) > 5 * limit:
        raise too_large(limit, "it has too many channels or slices, and ")
    channels = []
    for index in places:
        if series.is_truncated:  # ImageJ describes only the first page of a large stack.
            file.filehandle.seek(page.dataoffsets[0] + index * page.nbytes)
            values = file.filehandle.read_array(file.byteorder + series.dtype.char, page.size)
            channels.append(values.reshape(*page.shape, 1))
        elif (channel := series[index]) is not None:
            _check(channel.aspage(), limit)
            channels.append(_samples(channel))
        else:
            return None
    model = "bands" if len(places) > 1 else _MODELS[page.photometric][0]
    raster = Raster(np.concatenate(channels, axis=2), model, _bits(page))
    return raster if len(places) > 1 else _decode_colors(raster, page)


def _read_page(page: TiffPage, notes: list[str], depth: int = 0) -> Raster:
    model, count = _MODELS[page.photometric]
    no_data = _no_data_value(page)
    if no_data is not None:
        page.nodata = no_data  # It fills the tiles that a sparse file leaves out.
    if page.compression in _JPEG and page.planarconfig != 1 and page.photometric == PHOTOMETRIC.RGB:
        page.photometric = PHOTOMETRIC.MINISBLACK  # Or tifffile asks each plane's JPEG for RGB.
    keep_lerc_masks(page)
    samples = _samples(page, depth)
    total = samples.shape[2]
    extras: tuple[int, ...] = page.extrasamples
    if not extras and (model, count, total) == ("rgb", 3, 4):
        extras = (EXTRASAMPLE.UNASSALPHA,)  # Old programs write RGBA without saying so.
    kinds = dict(enumerate(extras, total - len(extras)))
    alpha = next((index for index, kind in kinds.items() if kind in _ALPHAS and index), None)
    used = [index for index in range(total) if index != alpha]

    if len(used) > count and _has_spot_channel(page):
        raise ImageError(
            "The TIFF has a spot channel, whose ink Fewhue cannot read. Merge the spot channels "
            "into the image, or delete them, and save a copy."
        )
    if len(used) < count or (len(used) > count and _are_bands(page, len(used))):
        model, count = "bands" if len(used) > 1 else "gray", len(used)
    if len(used) > count:
        first = "the first is" if count == 1 else f"the first {count} are"
        notes.append(f"The file has {len(used)} bands or channels; only {first} read.")
    colors = samples[..., :count] if used[count - 1] < count else samples[..., used[:count]]
    raster = Raster(
        colors,
        model,
        _bits(page),
        alpha=None if alpha is None else _opacity(samples[..., alpha], _bits(page)),
        premultiplied=alpha is not None and kinds[alpha] == EXTRASAMPLE.ASSOCALPHA,
        origin=_origin(page, model),
    )
    return _decode_colors(_with_no_data(raster, no_data), page)


def _opacity(alpha: np.ndarray, bits: int) -> np.ndarray:
    """On the range that `Raster` expects. GDAL and libvips keep 255 as opaque in any type."""
    if alpha.dtype == np.uint8:
        return alpha
    highest = np.fmax.reduce(alpha, axis=None)
    if alpha.dtype.kind == "f":
        return alpha / 255 if highest >= 2 else alpha
    if highest != 255 and alpha.dtype.kind == "u":
        return alpha
    opaque = 255 if highest == 255 else 2 ** (bits - 1) - 1
    levels: np.ndarray = alpha.clip(0).astype(f"u{alpha.itemsize}") * ((2**bits - 1) // opaque)
    return levels


def _decode_colors(raster: Raster, page: TiffPage) -> Raster:
    """Undo the encodings that only TIFF has."""
    samples = raster.samples
    if page.photometric == PHOTOMETRIC.PALETTE and page.colormap is not None:
        # The map has 16 bits, which programs fill by 256 or by 257, or not at all.
        table = (page.colormap.T >> (8 if page.colormap.max() > 255 else 0)).astype(np.uint8)
        alpha = raster.alpha
        if alpha is not None:
            alpha = np.rint(alpha * np.float32(255 / raster.opaque)).astype(np.uint8)
        return Raster(table[samples[..., 0]], "rgb", 8, alpha, missing=raster.gaps())
    if page.photometric == PHOTOMETRIC.CIELAB:
        samples = samples.view(f"u{samples.itemsize}")
        samples[..., 1:] ^= 1 << (raster.bits - 1)
        if raster.bits == 16:  # TIFF's unit of a* and b* is 256, and ICC's 257.
            samples[..., 1:] += np.minimum(samples[..., 1:] >> 8, ~samples[..., 1:])
        return replace(raster, samples=samples)
    is_rgb_already = page.compression in _JPEG and page.planarconfig == 1 and not page.extrasamples
    if (page.photometric == PHOTOMETRIC.YCBCR and not is_rgb_already) or holds_ycbcr(page):
        if samples.dtype != np.uint8:
            raise _unread(f"{raster.bits}-bit YCbCr")
        return replace(raster, samples=np.array(Image.fromarray(samples, "YCbCr").convert("RGB")))
    return raster


def _are_bands(page: TiffPage, count: int) -> bool:
    """Whether further samples are measurements. Beside RGB, editors save selections in them."""
    if page.photometric == PHOTOMETRIC.RGB:
        return (page.is_geotiff or count > 4) and _PHOTOSHOP_RESOURCES not in page.tags
    return page.photometric in (PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.MINISWHITE)


def _has_spot_channel(page: TiffPage) -> bool:
    """Whether a further channel is ink. Beside CMYK it is, unless Photoshop says otherwise."""
    resources = page.tags.valueof(_PHOTOSHOP_RESOURCES, b"")
    # The two versions of DisplayInfo: the signature, the bytes to skip, and the size of a channel.
    for signature, skip, size in (b"8BIM\x04\x35\0\0", 4, 13), (b"8BIM\x03\xef\0\0", 0, 14):
        if rest := bytes(resources).partition(signature)[2]:
            channels = rest[4 + skip : 4 + int.from_bytes(rest[:4])]
            return _SPOT in channels[12::size]
    return page.photometric == PHOTOMETRIC.SEPARATED


def _no_data_value(page: TiffPage) -> float | None:
    """GDAL's no-data value, if the samples can hold it."""
    assert page.dtype is not None
    try:
        value = float(page.tags.valueof("GDAL_NODATA", "").replace(",", "."))
    except ValueError:
        return None
    if page.dtype.kind == "f":
        largest = float(np.finfo(page.dtype).max)
        # The type's extreme is the usual choice, and is often written with too few digits.
        if math.isclose(abs(value), largest, rel_tol=1e-5):
            return math.copysign(largest, value)
        return None if largest < abs(value) < math.inf else value
    bounds = np.iinfo(np.uint8 if page.dtype == bool else page.dtype)
    return int(value) if value.is_integer() and bounds.min <= value <= bounds.max else None


def _with_no_data(raster: Raster, no_data: float | None) -> Raster:
    # Zero or a byte is also a true level of one band, as in deep shadow. -9999 never is.
    samples = raster.samples
    if no_data is None or not (no_data == 0 or samples.dtype == np.uint8):
        return replace(raster, no_data=no_data)
    missing = samples[..., 0] == no_data
    for band in range(1, samples.shape[2]):
        missing &= samples[..., band] == no_data
    return replace(raster, missing=missing if missing.any() else None)


def _origin(page: TiffPage, model: Model) -> Origin:
    """Programs that handle photos leave tags about lenses, colorimetry or editing."""
    if model == "bands" or any(code in page.tags for code in _INSTRUMENT_TAGS):
        return "instrument"
    first = page.parent.pages.first
    if first.is_geotiff or first.is_ome or first.is_imagej:
        return "instrument"
    exif = page.tags.valueof("ExifTag")
    if isinstance(exif, dict) and exif.keys() & {"FNumber", "FocalLength"}:
        return "photo"
    if model != "rgb":  # Editors and converters leave the same tags on a gray measurement.
        return "instrument"
    return "photo" if any(code in page.tags for code in _PHOTO_TAGS) else "unknown"


def _with_mask(raster: Raster, page: TiffPage) -> Raster:
    if (mask := mask_page(page)) is None:
        return raster
    missing = _samples(mask)[..., 0] == 0
    return replace(raster, missing=missing if raster.missing is None else missing | raster.missing)


def mask_page(page: TiffPage) -> TiffPage | None:
    """GDAL can also mark missing data in a page of its own, before or after the overviews."""
    others: Iterator[TiffPage] = (one.aspage() for one in islice(page.parent.pages, 1, None))
    if not page.is_reduced:  # An overview's mask may be anywhere.
        others = takewhile(lambda one: one.is_reduced or one.is_mask, others)
    shape = page.imagelength, page.imagewidth
    return next((one for one in others if one.is_mask and one.shape == shape), None)
