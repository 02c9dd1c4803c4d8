"""File formats to an 8-bit Pillow image and its tags.

tifffile reads every TIFF, and Pillow the rest. Pillow would cut deep color to 8 bits, so libpng,
libheif and libavif read that. They are slow to import, so only a file that needs one imports it.
"""

# ruff: noqa: PLC0415

import io
import logging
import math
import re
import struct
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import BinaryIO

import numpy as np
from PIL import ExifTags, Image, JpegImagePlugin

from lib.model.arguments import Scale
from lib.model.notes import Note
from lib.model.picture import ImageError
from lib.reading import openers
from lib.reading.bands import WHOLE, Selection, empty_bands, render_selected, without_empty_bands
from lib.reading.boxes import primary_properties
from lib.reading.color_codes import HDR_CURVES, adobe_rgb_profile, coded_profile, gamma_profile
from lib.reading.failures import decoding
from lib.reading.profiles import in_mode
from lib.reading.raster import CAMERA_RAW, FIRST_FRAME, Decoded, Raster, Tags, interleaved, render
from lib.reading.readers import whole_reader
from lib.reading.resolution import stated_dpi
from lib.reading.stamps import stamp_of, unchanged

UPRIGHT = Note("upright", "Turned upright, as its orientation tag asks.")
TIFF_SIGNATURES = b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"
_RAW_SIGNATURES = b"IIRO", b"IIRS", b"MMOR", b"IIU\0", b"FUJIFILM", b"II*\0\x10\0\0\0CR"
_PNG_BIT_DEPTH_OFFSET = 24
_SIGNATURE_BYTES = 64

# These decoders log warnings to stderr. What matters of them also reaches us as an exception.
for _decoder in "imagecodecs", "tifffile":
    logging.getLogger(_decoder).addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Format:
    """A format that Pillow opens. One with another decoder overrides `count` and `decode`."""

    name: str
    extensions: str
    signature: bytes  # A regular expression for the file's first bytes.
    open: Callable[[BinaryIO, int], Image.Image]
    # Adds what Pillow leaves out or gets wrong. Samples of over 8 bits come as a raster.
    amend: Callable[[BinaryIO, Image.Image, Tags], tuple[Raster | None, Tags]] | None = None
    takes_scale: bool = True  # A format for photos neither takes a series' scale nor sets one.

    def count(self, stream: BinaryIO, limit: int, any_level: bool) -> int:
        image = self.open(stream, limit)
        return image.width * image.height

    def decode(
        self, stream: BinaryIO, limit: int, scale: Scale | None, asked: Selection
    ) -> Decoded:
        if (asked.plane or 1) > 1:
            raise ImageError(f"There is no plane {asked.plane}: only a TIFF is read as a stack.")
        image, raster, tags = self._load(stream, limit)
        if raster is None and (asked.bands or asked.projection):
            raster = _gray_or_rgb(image)
        if raster is None:
            return Decoded(image, tags)
        if self.takes_scale:
            return render_selected(raster, tags, scale, asked)
        return replace(render_selected(raster, tags, None, asked), scale=None)

    def raster(self, stream: BinaryIO, limit: int) -> tuple[Raster, Tags]:
        """The samples, with no scale or profile applied."""
        image, raster, tags = self._load(stream, limit)
        if raster is None and image.mode == "CMYK":
            raster = Raster(np.asarray(image), "cmyk", 8)
        return raster or _gray_or_rgb(image), tags

    def _load(self, stream: BinaryIO, limit: int) -> tuple[Image.Image, Raster | None, Tags]:
        image = self.open(stream, limit)
        with decoding():
            is_animated = getattr(image, "is_animated", False)
        if image.format == "GIF":
            image = _with_clear_canvas(image)
        tags = _load_with_tags(image, [FIRST_FRAME] if is_animated else [])
        raster, tags = self.amend(stream, image, tags) if self.amend else (None, tags)
        return image, raster, tags


def _gray_or_rgb(image: Image.Image) -> Raster:
    mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
    pixels = np.asarray(in_mode(image, mode + "A" * image.has_transparency_data))
    return interleaved(pixels, 8, "display")


class _Tiff(Format):
    def count(self, stream: BinaryIO, limit: int, any_level: bool) -> int:
        return math.prod(whole_reader(stream, limit, None, any_level).shape)

    def decode(
        self, stream: BinaryIO, limit: int, scale: Scale | None, asked: Selection
    ) -> Decoded:
        image = whole_reader(stream, limit, asked.plane, any_level=True)
        whole, tags = image.read((slice(0, image.shape[0]), slice(0, image.shape[1])))
        asked, tags = without_empty_bands(whole, tags, asked, empty_bands(whole))
        return render_selected(whole, tags, scale, asked)


def read_size(stream: BinaryIO, limit: int, any_level: bool = False) -> int:
    return format_of(stream).count(stream, limit, any_level)


def decode(stream: BinaryIO, limit: int, scale: Scale | None, asked: Selection = WHOLE) -> Decoded:
    file = stream.fileno() if isinstance(stream, io.BufferedReader) else None
    with nullcontext() if file is None else unchanged(file, stamp_of(file)):
        return format_of(stream).decode(stream, limit, scale, asked)


def decode_stored(stream: BinaryIO, limit: int) -> Image.Image:
    image = format_of(stream).open(stream, limit)
    with decoding():
        image.load()
    return image


def decode_pillow(image: Image.Image, scale: Scale | None) -> Decoded:
    """As `decode`, for an image that the caller opened or made with Pillow."""
    tags = _load_with_tags(image, [])
    if image.mode == "F" or image.mode.startswith("I"):
        samples = np.asarray(image)
        clear = image.info.get("transparency")
        alpha = None if clear is None else (samples != clear) * np.uint16(2**16 - 1)
        bits = 8 * samples.itemsize if clear is None else 16
        return render(Raster(samples[..., None], "gray", bits, alpha), tags, scale)
    if image.mode == "LAB":
        return render(
            Raster(np.dstack([np.asarray(band) for band in image.split()]), "lab", 8), tags, scale
        )
    # Pillow converts premultiplied gray to nothing but LA.
    return Decoded(image.convert("LA") if image.mode == "La" else image, tags)


def cropped(image: Image.Image, box: tuple[int, int, int, int]) -> Image.Image:
    """As `image.crop`, which is held to the host program's limit of pixels."""
    left, top, right, bottom = box
    part = Image.new(image.mode, (right - left, bottom - top), None)
    part.paste(image, (-left, -top))
    part.info = image.info
    if image.mode in ("P", "PA"):
        part.putpalette(image.getpalette("RGBA") or [], "RGBA")
    return part


def format_of(stream: BinaryIO) -> Format:
    stream.seek(0)
    start = stream.read(_SIGNATURE_BYTES)
    if not start:
        raise ImageError("The file is empty.")
    if start.startswith(_RAW_SIGNATURES) or start[4:12] == b"ftypcrx ":
        raise ImageError(CAMERA_RAW)
    for entry in FORMATS:
        if re.match(entry.signature, start, re.DOTALL):
            return entry
    raise ImageError(f"The file is not an image. Fewhue reads {FORMAT_NAMES}.")


def _load_with_tags(image: Image.Image, notes: list[Note]) -> Tags:
    """Decode the pixels, and give the tags that are still to apply."""
    exif = _exif(image)
    orientation = exif.get(ExifTags.Base.Orientation)
    orientation = orientation if isinstance(orientation, int) else 1
    profile, dpi = image.info.get("icc_profile"), stated_dpi(image, exif)
    if not profile and (codes := image.info.get("nclx_profile")):
        profile = coded_profile(codes["color_primaries"], codes["transfer_characteristics"])
    if not profile and image.mode == "RGB" and _is_marked_adobe_rgb(exif):
        profile = adobe_rgb_profile()
    if not profile and "gamma" in image.info and "srgb" not in image.info:
        profile = gamma_profile(image.info["gamma"], image.info.get("chromaticity"))
    if image.format == "TIFF" and orientation > 1:  # Pillow turns a TIFF as it loads it.
        notes.append(UPRIGHT)
        dpi, orientation = dpi[::-1] if dpi and orientation > 4 else dpi, 1
    elif dpi and (image.info.get("original_orientation") or 1) > 4:  # So does libheif.
        dpi = dpi[::-1]
    with decoding():
        image.load()
    return Tags(profile, orientation, dpi, notes)


def _exif(image: Image.Image) -> Image.Exif:
    with decoding():
        if (
            image.format == "PNG"
        ):  # Its EXIF may follow the pixels, whose damage must not be hidden.
            image.load()
        try:
            exif = image.getexif()
            dict(exif)  # Pillow parses a tag when it is first asked for.
        except (SyntaxError, ValueError, TypeError, struct.error):  # The pixels may still be sound.
            return Image.Exif()
    return exif


def _is_marked_adobe_rgb(exif: Image.Exif) -> bool:
    """A camera embeds no profile: it calls the space uncalibrated and the file R03 (DCF 2.0)."""
    try:
        is_srgb = exif.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.ColorSpace) == 1
        index = exif.get_ifd(ExifTags.IFD.Interop).get(ExifTags.Interop.InteropIndex)
    except (KeyError, SyntaxError, ValueError, TypeError, OSError, struct.error):
        return False
    return index == "R03" and not is_srgb


def _with_clear_canvas(image: Image.Image) -> Image.Image:
    """A cropped GIF may keep its old canvas. Browsers leave it clear, and Pillow paints it."""
    frame = image.tile[0].extents  # type: ignore[attr-defined]
    if frame == (0, 0, *image.size):
        return image
    with decoding():
        image.load()
    canvas = Image.new("RGBA", image.size)
    canvas.paste(in_mode(cropped(image, frame), "RGBA"), frame)
    return canvas


def _release(image: Image.Image, stream: BinaryIO) -> bytes:
    """Free Pillow's 8-bit copy before the second decoding, and give the file for it."""
    image.im = Image.new("1", (1, 1)).im
    stream.seek(0)
    return stream.read()


def _read_png(stream: BinaryIO, image: Image.Image, tags: Tags) -> tuple[Raster | None, Tags]:
    # cICP outranks a profile, but beside HDR codes the profile is there for readers like this.
    has_profile = image.info.get("icc_profile")
    if (codes := _png_color_codes(stream)) and not (has_profile and codes[1] in HDR_CURVES):
        tags = replace(tags, profile=coded_profile(codes[0], codes[1], bool(codes[3])))
    stream.seek(_PNG_BIT_DEPTH_OFFSET)
    bits, color_type = stream.read(2)
    if bits == 16:
        import imagecodecs

        content = _release(image, stream)
        with decoding():
            samples = imagecodecs.png_decode(content)
        return interleaved(samples, 16, "display" if color_type & 2 else "instrument"), tags
    if image.mode == "L" and "transparency" in image.info:
        image.info["transparency"] *= 255 // (2**bits - 1)  # Pillow scales only the pixels.
    return None, tags


def _png_color_codes(stream: BinaryIO) -> bytes | None:
    for kind, _, length in openers.png_chunks(stream):
        if kind == b"IDAT":
            break
        if (kind, length) == (b"cICP", 4):
            return stream.read(4)
    return None


def _read_heif(stream: BinaryIO, image: Image.Image, tags: Tags) -> tuple[Raster | None, Tags]:
    bits = image.info.get("bit_depth", 8)
    if bits <= 8:
        return None, tags
    import pillow_heif

    content = _release(image, stream)
    with decoding():
        file = pillow_heif.open_heif(content, convert_hdr_to_8bit=False, hdr_to_16bit=False)
        samples = np.array(file)
    raster = interleaved(samples, bits, "display")
    return replace(raster, premultiplied=file.premultiplied_alpha), tags


def _read_avif(stream: BinaryIO, image: Image.Image, tags: Tags) -> tuple[Raster | None, Tags]:
    bits = 8
    for kind, content in primary_properties(stream):
        if kind == b"pixi" and len(content) > 5:
            bits = content[5]
        elif kind == b"colr" and content.startswith(b"nclx") and not tags.profile:
            codes = int.from_bytes(content[4:6]), int.from_bytes(content[6:8])
            tags = replace(tags, profile=coded_profile(*codes))
    if bits <= 8:
        return None, tags
    import imagecodecs

    content = _release(image, stream)
    with decoding():
        samples = imagecodecs.avif_decode(content, index=0)
    return interleaved(samples, bits, "display"), tags


_open_jpeg = partial(openers.open_with, JpegImagePlugin.JpegImageFile)
# "mif1" and "msf1" are brands of the container. An AVIF then lists its own among the later ones.
_AVIF = rb"....ftyp(m[is]f1(....)+)?avi[fs]"
_HEIC = rb"....ftyp(he[iv][cxms]|m[is]f1)"
_TIFF = b"|".join(map(re.escape, TIFF_SIGNATURES))
FORMATS = (
    Format("PNG", "png apng", rb"\x89PNG", openers.open_png, _read_png),
    Format("JPEG", "jpg jpeg jpe jfif", rb"\xff\xd8\xff", _open_jpeg),
    Format("WebP", "webp", rb"RIFF....WEBP", openers.open_webp),
    Format("AVIF", "avif", _AVIF, openers.open_avif, _read_avif, takes_scale=False),
    Format("HEIC", "heic heif", _HEIC, openers.open_heif, _read_heif, takes_scale=False),
    _Tiff("TIFF", "tif tiff svs btf qptiff ndpi scn bif", _TIFF, openers.open_tiff),
    Format("BMP", "bmp", rb"BM", openers.open_bmp),
    Format("GIF", "gif", rb"GIF8", openers.open_gif),
)
FORMAT_NAMES = f"{', '.join(entry.name for entry in FORMATS[:-1])} or {FORMATS[-1].name}"
EXTENSIONS = {extension for entry in FORMATS for extension in entry.extensions.split()}
