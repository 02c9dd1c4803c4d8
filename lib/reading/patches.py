"""The frames of a GIF or an animated PNG, drawn as a browser draws them.

Pillow decodes each patch as a still. Its own drawing differs from a browser's: it paints a cleared
area in the background color, and blends translucent patches wrongly.
"""

import io
import struct
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

from PIL import GifImagePlugin, Image, PngImagePlugin

from lib.reading.failures import damaged, decoding
from lib.reading.openers import png_chunks
from lib.reading.profiles import in_mode

Disposal = Literal["keep", "clear", "restore"]

_GIF_DISPOSALS: dict[int, Disposal] = {2: "clear", 3: "restore", 4: "restore"}
_PNG_DISPOSALS: dict[int, Disposal] = {1: "clear", 2: "restore"}


@dataclass(frozen=True, slots=True)
class Patch:
    """The part of the canvas that a frame draws. `disposal` is what becomes of it afterward."""

    box: tuple[int, int, int, int]
    seconds: float
    disposal: Disposal
    blends: bool
    open: Callable[[], Image.Image]


def drawn(patches: list[Patch], size: tuple[int, int]) -> Iterator[Image.Image]:
    """The one RGBA canvas, after each patch."""
    canvas = Image.new("RGBA", size)
    for patch in patches:
        before = canvas.copy() if patch.disposal == "restore" else canvas
        with decoding():
            image = patch.open()
            image.load()
        if patch.blends and image.has_transparency_data:
            canvas.alpha_composite(in_mode(image, "RGBA"), patch.box[:2])
        else:
            canvas.paste(in_mode(image, "RGBA"), patch.box[:2])
        yield canvas
        canvas = before
        if patch.disposal == "clear":
            canvas.paste((0, 0, 0, 0), patch.box)


def gif_patches(content: bytes) -> tuple[list[Patch], int]:
    """The patches, and how often they play."""

    def after_table(at: int, flags: int) -> int:
        return at + (6 << (flags & 7) if flags & 128 else 0)

    def after_blocks(at: int) -> int:
        while content[at]:
            at += content[at] + 1
        return at + 1

    def still(control: bytes, start: int, stop: int) -> Image.Image:
        size, image = content[start + 5 : start + 9], content[start + 5 : stop]
        clear = b"!\xf9\4" + bytes([control[0] & 1, 0, 0, control[3], 0])
        parts = b"GIF89a", size, content[10:first], clear, b",\0\0\0\0", image, b";"
        return GifImagePlugin.GifImageFile(io.BytesIO(b"".join(parts)))

    patches, plays, control = [], 1, bytes(4)
    at = first = after_table(13, content[10])
    try:
        while content[at : at + 1] not in (b";", b""):
            if content[at] == ord("!"):
                if content[at + 1] == 0xF9:
                    control = content[at + 3 : at + 7]
                elif content[at + 3 : at + 16] in (b"NETSCAPE2.0\3\1", b"ANIMEXTS1.0\3\1"):
                    repeats = int.from_bytes(content[at + 16 : at + 18], "little")
                    plays = repeats and repeats + 1
                at = after_blocks(at + 2)
            elif content[at] == ord(","):
                left, top, width, height, flags = struct.unpack_from("<4HB", content, at + 1)
                stop = after_blocks(after_table(at + 10, flags) + 1)
                box = left, top, left + width, top + height
                seconds = int.from_bytes(control[1:3], "little") / 100
                disposal = _GIF_DISPOSALS.get(control[0] >> 2 & 7, "keep")
                patches.append(
                    Patch(box, seconds, disposal, True, partial(still, control, at, stop))
                )
                at, control = stop, bytes(4)
            else:
                at += 1
    except (IndexError, struct.error) as error:
        if patches:  # Otherwise it is a still, which its own reader may get through.
            raise damaged(f"frame {len(patches) + 1} is cut off") from error
    return patches, plays


def png_patches(content: bytes) -> tuple[list[Patch], int]:
    """The patches, and how often they play. An image before the first is for other viewers."""

    def still(control: bytes, parts: list[memoryview]) -> Image.Image:
        file = [content[:8]]
        header = b"IHDR" + control[4:12] + content[24:29]
        for chunk in header, *tables, b"".join([b"IDAT", *parts]), b"IEND":
            file += (len(chunk) - 4).to_bytes(4), chunk, zlib.crc32(chunk).to_bytes(4)
        return PngImagePlugin.PngImageFile(io.BytesIO(b"".join(file)))

    patches, tables, stated, plays = [], [], 0, 0
    parts: list[memoryview] = []
    for kind, start, length in png_chunks(io.BytesIO(content)):
        body = memoryview(content)[start + 8 : start + 8 + length]
        if kind in (b"PLTE", b"tRNS"):
            tables.append(kind + body)
        elif kind in (b"IDAT", b"fdAT"):
            parts.append(body[4:] if kind == b"fdAT" else body)
        elif kind == b"acTL":
            with decoding():
                stated, plays = struct.unpack(">2I", body)
        elif kind == b"fcTL":
            with decoding():
                width, height, left, top, ticks, rate, after, blends = struct.unpack(
                    ">4x4I2H2B", body
                )
            box, parts = (left, top, left + width, top + height), []
            opener, disposal = partial(still, bytes(body), parts), _PNG_DISPOSALS.get(after, "keep")
            patches.append(Patch(box, ticks / (rate or 100), disposal, bool(blends), opener))
    if len(patches) < stated:
        raise damaged(f"it has {len(patches)} of its {stated} frames")
    return patches[:stated], plays
