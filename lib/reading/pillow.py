"""An opened Pillow image's pixels and tags, and mending what Pillow leaves out or gets wrong.

Pillow would cut deep color to 8 bits, so libpng, libheif and libavif read that. They are slow to
import, so only a file that needs one imports it.
"""

# ruff: noqa: PLC0415

import struct
from dataclasses import replace
from typing import BinaryIO

import numpy as np
from PIL import ExifTags, Image

from lib.model.arguments import Scale
from lib.model.notes import Note
from lib.reading import openers
from lib.reading.boxes import primary_properties
from lib.reading.color_codes import HDR_CURVES, adobe_rgb_profile, coded_profile, gamma_profile
from lib.reading.failures import decoding
from lib.reading.profiles import in_mode
from lib.reading.raster import Decoded, Raster, Tags, interleaved, render
from lib.reading.resolution import stated_dpi

UPRIGHT = Note("upright", "Turned upright, as its orientation tag asks.")
_PNG_BIT_DEPTH_OFFSET = 24


def decode_pillow(image: Image.Image, scale: Scale | None) -> Decoded:
    """For an image that the caller opened or made with Pillow."""
    tags = load_with_tags(image, [])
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


def load_with_tags(image: Image.Image, notes: list[Note]) -> Tags:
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
        # A PNG's EXIF may follow the pixels, whose damage must not be hidden.
        if image.format == "PNG":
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


def with_clear_canvas(image: Image.Image) -> Image.Image:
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


def amend_png(stream: BinaryIO, image: Image.Image, tags: Tags) -> tuple[Raster | None, Tags]:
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


def amend_heif(stream: BinaryIO, image: Image.Image, tags: Tags) -> tuple[Raster | None, Tags]:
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


def amend_avif(stream: BinaryIO, image: Image.Image, tags: Tags) -> tuple[Raster | None, Tags]:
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
