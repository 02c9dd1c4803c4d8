"""Opening a file with Pillow, which reads its header and no pixels.

Pillow's limits are globals that belong to the host program, and are lower than ours. So a plugin's
class is made directly, without `Image.open`, and is not shown the parts that it would refuse.
"""

import io
import struct
import zlib
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO

from PIL import BmpImagePlugin, GifImagePlugin, Image, PngImagePlugin, TiffImagePlugin

from lib.model.picture import ImageError
from lib.reading.boxes import check_complete
from lib.reading.failures import damaged, decoding
from lib.reading.limits import METADATA_MEGABYTES, check_size, too_large

_PNG_METADATA = b"iCCP", b"tEXt", b"zTXt", b"iTXt"
_ORIENTATION_TEXTS = b"exif", b"Raw profile type exif", b"XML:com.adobe.xmp"
_GIF_DISPOSAL_BITS = 0b11100


def open_with(
    plugin: Callable[[BinaryIO], Image.Image], stream: BinaryIO, limit: int
) -> Image.Image:
    stream.seek(0)
    with decoding():
        try:
            image = plugin(stream)
        except SyntaxError as error:
            raise damaged("unreadable header") from error
        except Image.DecompressionBombError as error:  # Only WebP's plugin has a check of its own.
            most = 2 * (Image.MAX_IMAGE_PIXELS or 0)
            cause = f"The image is too large: Pillow opens a WebP of {most / 1e6:.0f} MP at most."
            raise (too_large(limit) if limit <= most else ImageError(cause)) from error
    check_size(image.width, image.height, limit)
    return image


def open_png(stream: BinaryIO, limit: int) -> Image.Image:
    """Pillow stops at 1 MB of text or profile, which Photoshop's XMP often exceeds."""
    room = METADATA_MEGABYTES * 2**20
    info: dict[str | tuple[int, int], Any] = {}
    rest, copied = io.BytesIO(), 0
    for kind, start, length in png_chunks(stream):
        if kind not in _PNG_METADATA:
            continue
        content = stream.read(length)
        if zlib.crc32(kind + content).to_bytes(4) != stream.read(4):
            continue  # Pillow decides whether this damage matters.
        key, value = _key_and_value(kind, content, room + 1)
        if (room := room - len(value)) < 0:
            raise ImageError(
                f"The PNG has over {METADATA_MEGABYTES} MB of metadata. Save it without metadata."
            )
        if kind == b"iCCP":
            info["icc_profile"] = value
        elif key in _ORIENTATION_TEXTS:
            info[key.decode()] = value if key == b"exif" else value.decode("latin-1")
        stream.seek(copied)
        rest.write(stream.read(start - copied))
        copied = start + length + 12
    if copied:
        stream.seek(copied)
        rest.write(stream.read())
    image = open_with(PngImagePlugin.PngImageFile, rest if copied else stream, limit)
    image.info = info | image.info
    return image


def png_chunks(stream: BinaryIO) -> Iterator[tuple[bytes, int, int]]:
    """Each whole chunk's kind, start and length of content, with the stream at that content."""
    start, size = 8, stream.seek(0, io.SEEK_END)
    while start + 12 <= size:
        stream.seek(start)
        length, kind = struct.unpack(">I4s", stream.read(8))
        if kind == b"IEND" or not kind.isalpha() or start + length + 12 > size:
            return
        yield kind, start, length
        start += length + 12


def _key_and_value(kind: bytes, content: bytes, most_bytes: int) -> tuple[bytes, bytes]:
    key, _, value = content.partition(b"\0")
    if kind == b"tEXt":
        return key, value
    if kind == b"iTXt":  # A flag, a method, a language and a translated key come first.
        is_compressed, value = any(value[:1]), value[2:].split(b"\0", 2)[-1]
    else:
        is_compressed, value = True, value[1:]
    try:
        return key, zlib.decompressobj().decompress(value, most_bytes) if is_compressed else value
    except zlib.error:
        return key, b""


def open_gif(stream: BinaryIO, limit: int) -> Image.Image:
    """Pillow allocates a frame's disposal as it opens the file, so the first frame's is removed."""
    stream.seek(0)
    content = bytearray(stream.read())
    try:
        at = 13 + (6 << (content[10] & 7) if content[10] & 128 else 0)  # After the color table
        while content[at] not in b",;":
            if content[at] == ord("!"):  # An extension: its label, then blocks that state a length
                if content[at + 1] == 0xF9:
                    content[at + 3] &= ~_GIF_DISPOSAL_BITS
                at += 2
                while content[at]:
                    at += content[at] + 1
            at += 1
        left, top, width, height = struct.unpack_from("<4H", content, at + 1)
    except (IndexError, struct.error) as error:
        raise damaged("unreadable header") from error
    # A frame may overhang the canvas, which then grows.
    size = tuple(map(max, struct.unpack_from("<2H", content, 6), (left + width, top + height)))
    check_size(size[0], size[1], limit)
    struct.pack_into("<2H", content, 6, *map(min, size, (65535, 65535)))
    return open_with(GifImagePlugin.GifImageFile, io.BytesIO(content), limit)


def open_bmp(stream: BinaryIO, limit: int) -> Image.Image:
    def plugin(stream: BinaryIO) -> Image.Image:
        try:
            return BmpImagePlugin.BmpImageFile(stream)
        except OSError as error:
            if stream.read(1):  # The header is whole.
                raise ImageError(f"Fewhue does not read this kind of BMP ({error}).") from error
            raise

    return open_with(plugin, stream, limit)


def open_avif(stream: BinaryIO, limit: int) -> Image.Image:
    from PIL.AvifImagePlugin import AvifImageFile  # noqa: PLC0415 (It is slow to import.)

    image = open_with(AvifImageFile, stream, limit)
    check_complete(stream)
    return image


def open_heif(stream: BinaryIO, limit: int) -> Image.Image:
    from pillow_heif import HeifImageFile  # noqa: PLC0415 (It is slow to import.)

    image = open_with(HeifImageFile, stream, limit)
    check_complete(stream)
    return image


def open_webp(stream: BinaryIO, limit: int) -> Image.Image:
    from PIL.WebPImagePlugin import WebPImageFile  # noqa: PLC0415 (It is slow to import.)

    return open_with(WebPImageFile, stream, limit)


def open_tiff(stream: BinaryIO, limit: int) -> Image.Image:
    """Pillow checks its own limit only where it allocates the pixels, so that is done for it."""
    image: Any = open_with(TiffImagePlugin.TiffImageFile, stream, limit)
    stored_size = (
        image.tag_v2[TiffImagePlugin.IMAGEWIDTH],
        image.tag_v2[TiffImagePlugin.IMAGELENGTH],
    )
    image.im = Image.new(image.mode, stored_size).im
    return image  # type: ignore[no-any-return]
