"""What the samples of a TIFF's page mean: their color model, alpha, no-data and origin."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

import numpy as np
import tifffile
from PIL import Image
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC, TiffPage

from lib.model.notes import Note
from lib.model.picture import ImageError, Window
from lib.reading.alpha import AlphaSurvey, opacity, survey_alpha
from lib.reading.depth import Origin
from lib.reading.raster import Model, Raster
from lib.reading.tiff_codecs import holds_ycbcr, keep_lerc_masks
from lib.reading.tiff_pieces import piece_shape, read_samples, unread

Meaning = Callable[[np.ndarray], Raster]  # From the (H, W, C) samples of any window.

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
_INSTRUMENT_TAGS = 33628, 34412  # MetaMorph's and Zeiss LSM's
_FEW_DIGITS = 1e-5
_SPOT = 2  # Photoshop's kind of channel. The others are saved selections.


def check_page(page: TiffPage) -> None:
    """Refuse one that is cut short, or of a kind that is not read."""
    if page.parent.filehandle.size < max(np.add(page.dataoffsets, page.databytecounts)):
        raise ImageError("The image is truncated (the TIFF ends before its pixels do).")
    if page.photometric not in _MODELS:
        raise unread(f"color model {getattr(page.photometric, 'name', page.photometric)}")
    if page.compression not in tifffile.TIFF.DECOMPRESSORS:
        raise unread(f"compression {getattr(page.compression, 'name', page.compression)}")
    if page.dtype is None or page.dtype.kind not in "buif":
        raise unread(f"{page.dtype or f'{page.bitspersample}-bit'} samples")
    if _MODELS[page.photometric][0] == "lab" and page.bitspersample not in (8, 16):
        raise unread(f"{page.bitspersample}-bit CIELAB")
    if page.photometric == PHOTOMETRIC.SEPARATED and (
        page.tags.valueof("InkSet", 1) != 1 or page.samplesperpixel < 4
    ):
        raise unread("spot inks in place of CMYK")


def bits_in(page: TiffPage) -> int:
    # tifffile widens samples of unequal sizes, such as RGB 565, to bytes.
    return page.bitspersample if isinstance(page.bitspersample, int) else 8


def page_meaning(page: TiffPage, notes: list[Note]) -> Meaning:
    """It also readies the page for decoding."""
    meaning = samples_meaning(page, notes, partial(read_samples, page))
    if page.compression in _JPEG and page.planarconfig != 1 and page.photometric == PHOTOMETRIC.RGB:
        page.photometric = PHOTOMETRIC.MINISBLACK  # Or tifffile asks each plane's JPEG for RGB.
    keep_lerc_masks(page)
    return meaning


def samples_meaning(
    page: TiffPage,
    notes: list[Note],
    read: Callable[[Window], np.ndarray],
    no_data: float | None = None,
    is_map: bool = False,
) -> Meaning:
    """For the samples that `read` gives of the page."""
    model, count = _MODELS[page.photometric]
    total = page.samplesperpixel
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
    if len(used) < count or (len(used) > count and _are_bands(page, len(used), is_map)):
        model, count = "bands" if len(used) > 1 else "gray", len(used)
    if len(used) > count:
        first = "the first is" if count == 1 else f"the first {count} are"
        text = f"The file has {len(used)} bands or channels; only {first} read."
        notes.append(Note("further-bands", text))
    bits = bits_in(page)
    origin: Origin = "instrument" if is_map else _origin(page, model)
    is_rgb_already = page.compression in _JPEG and page.planarconfig == 1 and not page.extrasamples
    is_ycbcr = (page.photometric == PHOTOMETRIC.YCBCR and not is_rgb_already) or holds_ycbcr(page)

    is_measured = is_map or _is_instruments(page) or model == "bands"
    may_be_band = (is_measured or (model == "gray" and bits > 8)) and not is_ycbcr
    may_be_band &= page.photometric in (PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.RGB, PHOTOMETRIC.YCBCR)

    @cache
    def survey() -> AlphaSurvey:
        if bits <= 8 and not may_be_band:
            return AlphaSurvey(2**bits - 1, True)
        shape = page.imagelength, page.imagewidth
        return survey_alpha(lambda window: read(window)[..., alpha], shape, piece_shape(page), bits)

    def raster_of(samples: np.ndarray) -> Raster:
        if alpha is not None and may_be_band and not survey().is_mask:
            return _with_no_data(Raster(samples, "bands", bits), no_data)
        raster = Raster(
            samples[..., :count] if used[count - 1] < count else samples[..., used[:count]],
            model,
            bits,
            alpha=None if alpha is None else opacity(samples[..., alpha], survey().opaque, bits),
            premultiplied=alpha is not None and kinds[alpha] == EXTRASAMPLE.ASSOCALPHA,
            origin=origin,
            with_alpha=samples if alpha is not None and may_be_band else None,
        )
        return _decode_colors(_with_no_data(raster, no_data), page, is_ycbcr)

    return raster_of


def channels_meaning(page: TiffPage, count: int) -> Meaning:
    """For a microscope's channels, each of which is a page like this one."""
    if count > 1:
        return lambda samples: Raster(samples, "bands", bits_in(page))
    model = _MODELS[page.photometric][0]
    return lambda samples: _decode_colors(Raster(samples, model, bits_in(page)), page, False)


def _decode_colors(raster: Raster, page: TiffPage, is_ycbcr: bool) -> Raster:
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
    if is_ycbcr:
        if samples.dtype != np.uint8:
            raise unread(f"{raster.bits}-bit YCbCr")
        return replace(raster, samples=np.array(Image.fromarray(samples, "YCbCr").convert("RGB")))
    return raster


def _are_bands(page: TiffPage, count: int, is_map: bool) -> bool:
    """Whether further samples are measurements. Beside RGB, editors save selections in them."""
    if page.photometric == PHOTOMETRIC.RGB:
        return (is_map or count > 4) and _PHOTOSHOP_RESOURCES not in page.tags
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


def _with_no_data(raster: Raster, no_data: float | None) -> Raster:
    samples = raster.samples
    if no_data is not None and samples.dtype.kind == "f":
        # The type's extreme is the usual choice, and is often written with too few digits.
        extreme = float(np.finfo(samples.dtype).max) * (1 - _FEW_DIGITS)
        if extreme <= abs(no_data) < math.inf:
            samples[samples * math.copysign(1, no_data) >= extreme] = np.nan
            return raster
    # Zero or a byte is also a true level of one band, as in deep shadow. -9999 never is.
    if no_data is None or not (no_data == 0 or samples.dtype == np.uint8):
        return replace(raster, no_data=no_data)
    missing = samples[..., 0] == no_data
    for band in range(1, samples.shape[2]):
        missing &= samples[..., band] == no_data
    return raster.without(missing)


def _is_instruments(page: TiffPage) -> bool:
    first = page.parent.pages.first
    return first.is_ome or first.is_imagej or any(code in page.tags for code in _INSTRUMENT_TAGS)


def _origin(page: TiffPage, model: Model) -> Origin:
    """Programs that handle photos leave tags about lenses, colorimetry or editing."""
    if model == "bands" or _is_instruments(page):
        return "instrument"
    exif = page.tags.valueof("ExifTag")
    if isinstance(exif, dict) and exif.keys() & {"FNumber", "FocalLength"}:
        return "photo"
    if model != "rgb":  # Editors and converters leave the same tags on a gray measurement.
        return "instrument"
    return "photo" if any(code in page.tags for code in _PHOTO_TAGS) else "unknown"
