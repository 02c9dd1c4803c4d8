"""The table of formats, and a file of any of them to an 8-bit Pillow image and its tags.

TIFFs go to `readers`, and the rest to Pillow.
"""

import io
import logging
import math
import re
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import BinaryIO

import numpy as np
from PIL import Image, JpegImagePlugin

from lib.model.arguments import Scale
from lib.model.picture import ImageError, whole_window
from lib.reading import openers, pillow
from lib.reading.bands import WHOLE, Selection, empty_bands, render_selected, without_empty_bands
from lib.reading.failures import decoding
from lib.reading.profiles import in_mode
from lib.reading.raster import CAMERA_RAW, FIRST_FRAME, Decoded, Raster, Tags, interleaved
from lib.reading.readers import whole_reader
from lib.reading.stamps import stamp_of, unchanged

TIFF_SIGNATURES = b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"
_RAW_SIGNATURES = b"IIRO", b"IIRS", b"MMOR", b"IIU\0", b"FUJIFILM", b"II*\0\x10\0\0\0CR"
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
            image = pillow.with_clear_canvas(image)
        tags = pillow.load_with_tags(image, [FIRST_FRAME] if is_animated else [])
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
        whole, tags = image.read(whole_window(image.shape))
        asked, tags = without_empty_bands(whole, tags, asked, empty_bands(whole))
        return render_selected(whole, tags, scale, asked)


def decode(stream: BinaryIO, limit: int, scale: Scale | None, asked: Selection = WHOLE) -> Decoded:
    file = stream.fileno() if isinstance(stream, io.BufferedReader) else None
    with nullcontext() if file is None else unchanged(file, stamp_of(file)):
        return format_of(stream).decode(stream, limit, scale, asked)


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


_open_jpeg = partial(openers.open_with, JpegImagePlugin.JpegImageFile)
# "mif1" and "msf1" are brands of the container. An AVIF then lists its own among the later ones.
_AVIF = rb"....ftyp(m[is]f1(....)+)?avi[fs]"
_HEIC = rb"....ftyp(he[iv][cxms]|m[is]f1)"
_TIFF = b"|".join(map(re.escape, TIFF_SIGNATURES))
FORMATS = (
    Format("PNG", "png apng", rb"\x89PNG", openers.open_png, pillow.amend_png),
    Format("JPEG", "jpg jpeg jpe jfif", rb"\xff\xd8\xff", _open_jpeg),
    Format("WebP", "webp", rb"RIFF....WEBP", openers.open_webp),
    Format("AVIF", "avif", _AVIF, openers.open_avif, pillow.amend_avif, takes_scale=False),
    Format("HEIC", "heic heif", _HEIC, openers.open_heif, pillow.amend_heif, takes_scale=False),
    _Tiff("TIFF", "tif tiff svs btf qptiff ndpi scn bif", _TIFF, openers.open_tiff),
    Format("BMP", "bmp", rb"BM", openers.open_bmp),
    Format("GIF", "gif", rb"GIF8", openers.open_gif),
)
FORMAT_NAMES = f"{', '.join(entry.name for entry in FORMATS[:-1])} or {FORMATS[-1].name}"
EXTENSIONS = {extension for entry in FORMATS for extension in entry.extensions.split()}
