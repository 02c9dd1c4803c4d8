"""Animated PNG and WebP files that hold their frames exactly, each as the box that changed."""

import io
import struct
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from PIL import Image

from lib.model.animation import MAX_FPS, Clip
from lib.model.notes import Note
from lib.model.picture import Picture
from lib.reading.openers import png_chunks
from lib.writing.gif import LEAST_DELAY, bounding_box, with_delays
from lib.writing.png import chunk, indexed_png
from lib.writing.save import check_sides, png_bytes

# Each canvas is (H, W) uint32, as `packed` gives it, and comes with its seconds.
Canvases = Iterable[tuple[np.ndarray, float]]

# Browsers show a frame of a hundredth of a second or less for a tenth.
_LEAST_SECONDS = {"gif": LEAST_DELAY / 100, "png": 0.011, "webp": 0.011}
ANIMATED_FORMATS = tuple(_LEAST_SECONDS)
_FULL_BYTE_ENTRIES = 17
_MOST = 2**16 - 1


class _Change(NamedTuple):
    left: int
    top: int
    width: int
    height: int
    seconds: float
    blends: bool
    still: bytes


def playable(clip: Clip, format: str) -> Clip:
    """The clip as the format can show it. A note tells of frames that are too short for that."""
    clip.check_size()
    check_sides(clip.shape, format)
    if round(min(clip.delays), 6) >= _LEAST_SECONDS[format]:
        return clip
    delays: dict[int, float] = {}
    for number, hundredths in with_delays(enumerate(clip.delays)):
        delays[number] = delays.get(number, 0) + hundredths / 100
    text = (
        f"{clip.count - len(delays)} of {clip.count} frames are left out, to keep within the "
        f"{MAX_FPS} a second that browsers show. The length is the same."
    )
    notes = clip.notes + (Note("fewer-frames", text),) * (len(delays) < clip.count)
    return replace(clip.only(list(delays)), delays=tuple(delays.values()), notes=notes)


def packed(picture: Picture) -> np.ndarray:
    """(H, W) uint32 of RGBA, with 0 for every clear pixel."""
    rgba = np.empty((*picture.shape, 4), np.uint8)
    for channel in range(3):  # NumPy copies three bytes at a time far more slowly.
        rgba[..., channel] = picture.rgb[..., channel]
    rgba[..., 3] = 255 if picture.alpha is None else picture.alpha
    codes = rgba.view(np.uint32)[..., 0]
    if picture.alpha is not None:
        codes *= picture.alpha > 0
    return codes


def unpacked(codes: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(codes)[..., None].view(np.uint8)


def animated_png(canvases: Canvases, colors: np.ndarray | None, plays: int) -> bytes:
    """`colors` are all those of the canvases, packed and rising, if they are 256 or fewer."""

    def encode(codes: np.ndarray) -> bytes:
        if colors is None:
            return png_bytes(Image.fromarray(unpacked(codes)))
        # FFmpeg misplaces a box whose labels have under 8 bits, so the palette is never short.
        entries = unpacked(np.pad(colors, (0, max(_FULL_BYTE_ENTRIES - len(colors), 0)), "edge"))
        return indexed_png(np.searchsorted(colors, codes).astype(np.uint8), entries)

    head, body, count, sequence = b"", io.BytesIO(), 0, 0
    for change in _changes(canvases, encode, can_blend=colors is None or colors[0] == 0):
        rate = int(_MOST / max(change.seconds, 1)) or 1
        delay = Fraction(min(change.seconds, _MOST)).limit_denominator(rate).as_integer_ratio()
        box = change.width, change.height, change.left, change.top
        body.write(chunk(b"fcTL", struct.pack(">5I2HxB", sequence, *box, *delay, change.blends)))
        sequence += 1
        for kind, start, length in png_chunks(stream := io.BytesIO(change.still)):
            if kind == b"IDAT" and count:
                body.write(chunk(b"fdAT", sequence.to_bytes(4) + stream.read(length)))
                sequence += 1
            elif kind == b"IDAT":
                head = head or change.still[:start]
                body.write(chunk(kind, stream.read(length)))
        count += 1
    control = chunk(b"acTL", struct.pack(">2I", count, plays))
    return b"".join([head, control, body.getbuffer(), chunk(b"IEND", b"")])


def animated_webp(canvases: Canvases, _colors: np.ndarray | None, plays: int) -> bytes:
    def encode(codes: np.ndarray) -> bytes:
        stream = io.BytesIO()
        Image.fromarray(unpacked(codes)).save(stream, "WEBP", lossless=True, exact=True)
        return stream.getvalue()[12:]  # A plain file has one chunk after its header.

    def riff(kind: bytes, content: bytes) -> bytes:
        return kind + len(content).to_bytes(4, "little") + content

    def triples(*numbers: int) -> bytes:
        return b"".join(min(number, 2**24 - 1).to_bytes(3, "little") for number in numbers)

    body, elapsed = io.BytesIO(), 0.0
    for change in _changes(canvases, encode, can_blend=True):
        size = triples(change.width - 1, change.height - 1)
        if not body.tell():
            body.write(b"WEBP" + riff(b"VP8X", b"\x12\0\0\0" + size))  # Animated, with an alpha.
            body.write(riff(b"ANIM", struct.pack("<4xH", min(plays, _MOST))))
        delay = round(1000 * (elapsed + change.seconds)) - round(1000 * elapsed)
        place, flags = triples(change.left // 2, change.top // 2), b"\0" if change.blends else b"\2"
        body.write(riff(b"ANMF", place + size + triples(delay) + flags + change.still))
        elapsed += change.seconds
    return riff(b"RIFF", body.getvalue())


def _changes(
    canvases: Canvases, encode: Callable[[np.ndarray], bytes], can_blend: bool
) -> Iterator[_Change]:
    """Each box replaces the canvas, or is laid over it with clear pixels if that is smaller."""
    before = None
    for canvas, seconds in canvases:
        changed = np.ones(canvas.shape, bool) if before is None else canvas != before
        # A WebP's box begins at even places.
        rows, columns = (slice(int(s.start) & ~1, int(s.stop)) for s in bounding_box(changed))
        codes, changed = canvas[rows, columns], changed[rows, columns]
        stills = {False: encode(codes)}
        if can_blend and not changed.all() and (unpacked(codes[changed])[:, 3] == 255).all():
            stills[True] = encode(codes * changed)
        blends, still = min(stills.items(), key=lambda item: len(item[1]))
        height, width = codes.shape
        yield _Change(columns.start, rows.start, width, height, seconds, blends, still)
        before = canvas


EXACT_WRITERS = {"png": animated_png, "webp": animated_webp}
