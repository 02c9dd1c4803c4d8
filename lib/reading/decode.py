"""File formats to an 8-bit Pillow image and its tags.

tifffile reads every TIFF, `direct` the ordinary PNGs and JPEGs, and Pillow the rest. Pillow would
cut deep color to 8 bits, so libpng, libheif and libavif read that. They are slow to import, so only
a file that needs one imports it.
"""

# ruff: noqa: PLC0415

import logging
import os
import struct
from dataclasses import replace
from functools import cache
from typing import BinaryIO

import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError

from lib.model.arguments import Scale
from lib.model.picture import ImageError
from lib.reading.bands import WHOLE, Selection, empty_bands, render_selected, without_empty_bands
from lib.reading.boxes import check_complete, primary_properties
from lib.reading.color_codes import HDR_CURVES, adobe_rgb_profile, coded_profile
from lib.reading.direct import read_directly
from lib.reading.limits import check_size
from lib.reading.raster import CAMERA_RAW, FIRST_FRAME, Decoded, Raster, Tags, interleaved, render
from lib.reading.resolution import stated_dpi

FORMAT_NAMES = "PNG, JPEG, WebP, AVIF, HEIC, TIFF, BMP or GIF"
EXTENSIONS = {"png", "apng", "jpg", "jpeg", "jpe", "jfif", "webp", "avif", "heic", "heif"}
EXTENSIONS |= {"tif", "tiff", "svs", "btf", "bmp", "gif"}
# Naming the formats keeps Pillow from handing an EPS file to Ghostscript.
_PILLOW_FORMATS = "PNG", "JPEG", "WEBP", "AVIF", "BMP", "GIF"
TIFF_SIGNATURES = b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"
_SIGNATURES = b"\x89PNG", b"\xff\xd8\xff", b"GIF8"
_RAW_SIGNATURES = b"IIRO", b"IIRS", b"MMOR", b"IIU\0", b"FUJIFILM", b"II*\0\x10\0\0\0CR"
_PNG_BIT_DEPTH_OFFSET = 24

# These decoders log warnings to stderr. What matters of them also reaches us as an exception.
for _decoder in "imagecodecs", "tifffile":
    logging.getLogger(_decoder).addHandler(logging.NullHandler())


def read_size(stream: BinaryIO, limit: int, any_level: bool = False) -> int:
    if _signature(stream).startswith(TIFF_SIGNATURES):
        from lib.reading.pyramid import fitting_level
        from lib.reading.tiff import main_page

        page = fitting_level(main_page(stream, limit, any_level), limit)
        return page.imagewidth * page.imagelength
    image = _open(stream, limit)
    return image.width * image.height


def decode(stream: BinaryIO, limit: int, scale: Scale | None, asked: Selection = WHOLE) -> Decoded:
    if _signature(stream).startswith(TIFF_SIGNATURES):
        from lib.reading.tiff import read_tiff

        whole, tags = read_tiff(stream, limit, plane=asked.plane)
        asked, tags = without_empty_bands(whole, tags, asked, empty_bands(whole))
        return render_selected(whole, tags, scale, asked)
    if (asked.plane or 1) > 1:
        raise ImageError(f"There is no plane {asked.plane}: only a TIFF is read as a stack.")
    image = _open(stream, limit)
    # The extra pictures in a phone's JPEG (MPO) are previews and gain maps, not frames.
    notes = [FIRST_FRAME] if image.format != "MPO" and getattr(image, "is_animated", False) else []
    if image.format == "GIF":
        image = _with_clear_canvas(image)
    pixels = read_directly(stream, image)
    tags = _load_with_tags(image, notes, load=pixels is None)
    read = {"PNG": _read_png, "HEIF": _read_heif, "AVIF": _read_avif}.get(image.format or "")
    raster, tags = read(stream, image, tags) if read else (None, tags)
    if raster is None and (asked.bands or asked.projection):
        if pixels is None:
            mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
            pixels = np.asarray(image.convert(mode + "A" * image.has_transparency_data))
        raster = interleaved(pixels, 8, "display")
    if raster is None:
        return Decoded(image, tags, pixels=pixels)
    if image.format == "PNG":
        return render_selected(raster, tags, scale, asked)
    # HEIC and AVIF hold photos at any depth. They neither take a series' scale nor set one.
    return replace(render_selected(raster, tags, None, asked), scale=None)


def decode_pillow(image: Image.Image, scale: Scale | None) -> Decoded:
    """The same for an image that the caller opened or made with Pillow."""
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


def _signature(stream: BinaryIO) -> bytes:
    stream.seek(0)
    start = stream.read(16)
    if not start:
        raise ImageError("The file is empty.")
    if start.startswith(_RAW_SIGNATURES) or start[4:12] == b"ftypcrx ":
        raise ImageError(CAMERA_RAW)
    return start


def _open(stream: BinaryIO, limit: int) -> Image.Image:
    start = _signature(stream)
    formats: tuple[str, ...] = _PILLOW_FORMATS
    if start[4:8] == b"ftyp" and start[8:12] not in (b"avif", b"avis"):
        _register_heif()
        formats += ("HEIF",)
    try:
        image = Image.open(stream, formats=formats)
    except UnidentifiedImageError as error:
        if start.startswith(_SIGNATURES) or start[8:12] in (b"WEBP", b"avif", b"heic"):
            raise ImageError("The image is truncated or damaged (unreadable header).") from error
        raise ImageError(f"The file is not an image. Fewhue reads {FORMAT_NAMES}.") from error
    check_size(image.width, image.height, limit)
    if image.format in ("HEIF", "AVIF"):
        check_complete(stream)
    return image


@cache
def _register_heif() -> None:
    import pillow_heif

    pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)


def _load_with_tags(image: Image.Image, notes: list[str], load: bool = True) -> Tags:
    """Decode the pixels if `load`, and give the tags that are still to apply."""
    exif = _exif(image, load)
    orientation = exif.get(ExifTags.Base.Orientation)
    orientation = orientation if isinstance(orientation, int) else 1
    profile, dpi = image.info.get("icc_profile"), stated_dpi(image, exif)
    if not profile and (codes := image.info.get("nclx_profile")):
        profile = coded_profile(codes["color_primaries"], codes["transfer_characteristics"])
    if not profile and image.mode == "RGB" and _is_marked_adobe_rgb(exif):
        profile = adobe_rgb_profile()
    if image.format == "TIFF" and orientation > 1:  # Pillow turns a TIFF as it loads it.
        notes.append("Turned upright, as its orientation tag asks.")
        dpi, orientation = dpi[::-1] if dpi and orientation > 4 else dpi, 1
    elif dpi and (image.info.get("original_orientation") or 1) > 4:  # So does libheif.
        dpi = dpi[::-1]
    if load:
        image.load()
    return Tags(profile, orientation, dpi, notes)


def _exif(image: Image.Image, load: bool) -> Image.Exif:
    # A PNG's EXIF may follow the pixels, whose damage must not be hidden.
    if load and image.format == "PNG":
        image.load()
    try:
        return image.getexif() if load else Image.Image.getexif(image)  # A PNG's own would load.
    except (SyntaxError, ValueError, TypeError, struct.error):  # The pixels may still be sound.
        return Image.Exif()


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
    canvas = Image.new("RGBA", image.size)
    canvas.paste(image.crop(frame).convert("RGBA"), frame)
    return canvas


def _release(image: Image.Image, stream: BinaryIO) -> bytes:
    """Free Pillow's 8-bit copy before the second decoding, and give the file for it."""
    image.im = Image.new("1", (1, 1)).im
    stream.seek(0)
    return stream.read()


def _read_png(stream: BinaryIO, image: Image.Image, tags: Tags) -> tuple[Raster | None, Tags]:
    # cICP outranks a profile, but beside HDR codes the profile is there for readers like this.
    if (codes := _png_color_codes(stream)) and not (tags.profile and codes[1] in HDR_CURVES):
        tags = replace(tags, profile=coded_profile(codes[0], codes[1], bool(codes[3])))
    stream.seek(_PNG_BIT_DEPTH_OFFSET)
    bits, color_type = stream.read(2)
    if bits == 16:
        import imagecodecs

        samples = imagecodecs.png_decode(_release(image, stream))
        return interleaved(samples, 16, "display" if color_type & 2 else "instrument"), tags
    if image.mode == "L" and "transparency" in image.info:
        image.info["transparency"] *= 255 // (2**bits - 1)  # Pillow scales only the pixels.
    return None, tags


def _png_color_codes(stream: BinaryIO) -> bytes | None:
    stream.seek(8)
    while (header := stream.read(8))[4:] not in (b"IDAT", b""):
        if header == b"\0\0\0\4cICP":
            return stream.read(4)
        stream.seek(int.from_bytes(header[:4]) + 4, os.SEEK_CUR)
    return None


def _read_heif(stream: BinaryIO, image: Image.Image, tags: Tags) -> tuple[Raster | None, Tags]:
    bits = image.info.get("bit_depth", 8)
    if bits <= 8:
        return None, tags
    import pillow_heif

    file = pillow_heif.open_heif(
        _release(image, stream), convert_hdr_to_8bit=False, hdr_to_16bit=False
    )
    raster = interleaved(np.array(file), bits, "display")
    return replace(raster, premultiplied=file.premultiplied_alpha), tags


def _read_avif(stream: BinaryIO, image: Image.Image, tags: Tags) -> tuple[Raster | None, Tags]:
    bits = 8
    for kind, content in primary_properties(stream):
        if kind == b"pixi":
            bits = content[5]
        elif kind == b"colr" and content.startswith(b"nclx") and not tags.profile:
            tags = replace(tags, profile=coded_profile(*struct.unpack(">HH", content[4:8])))
    if bits <= 8:
        return None, tags
    import imagecodecs

    samples = imagecodecs.avif_decode(_release(image, stream), index=0)
    return interleaved(samples, bits, "display"), tags
