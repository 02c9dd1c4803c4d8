"""The GIF format: its blocks, its clock and its LZW codes."""

import struct
from collections.abc import Iterable, Iterator
from typing import BinaryIO, TypeVar

import numpy as np

from lib.model.picture import ImageError, Window
from lib.runtime.compiled import frozen, kernel

Shown = TypeVar("Shown")

# Codes are numbered as for 256 entries until they are packed, whatever the palette's length.
RESET, FIRST_STRING, TABLE_SIZE = 256, 258, 4096
TRAILER = b";"
EMPTY_IMAGE = b",\0\0\0\0\1\0\1\0\0\2\2\x44\1\0"  # One pixel of label 0.
LEAST_DELAY = 2  # In hundredths of a second. Browsers show a shorter frame for a tenth.
_MOST = 2**16 - 1  # Of a side, a delay or a loop count.
_BLOCK = 255


def write_labeled_gif(
    frames: Iterable[tuple[np.ndarray, float]], entries: np.ndarray, stream: BinaryIO, plays: int
) -> None:
    """Write (H, W) uint8 labels, each with its seconds, exactly. `plays` 0 means for ever.

    `entries` is (K, 3) RGB or (K, 4) RGBA, of which one at most may be clear.
    """
    clear = next((label for label, entry in enumerate(entries) if 0 in entry[3:]), None)
    before = None
    for labels, delay in with_delays(frames):
        if before is None:
            stream.write(header(labels.shape, entries, plays))
        is_whole = before is None or clear is not None
        box = bounding_box(np.ones(labels.shape, bool) if is_whole else labels != before)
        stream.write(control(delay, clear, erases=clear is not None))
        stream.write(image(box, exact_codes(labels[box]), entries, is_local=False))
        before = labels
    stream.write(TRAILER)


def with_delays(frames: Iterable[tuple[Shown, float]]) -> Iterator[tuple[Shown, int]]:
    """Seconds as hundredths that add up to the true length.

    Above 50 frames a second, a frame that is over before it can be shown is left out.
    """
    waiting: list[tuple[Shown, int]] = []
    elapsed, given = 0.0, 0
    for shown, seconds in frames:
        elapsed += seconds
        delay = round(100 * elapsed) - given
        if delay >= LEAST_DELAY or not waiting:
            yield from _in_parts(waiting)
            waiting = [(shown, max(delay, LEAST_DELAY))]
            given += waiting[0][1]
    rest = max(round(100 * elapsed) - given, 0)
    yield from _in_parts([(shown, delay + rest) for shown, delay in waiting])


def _in_parts(frames: list[tuple[Shown, int]]) -> Iterator[tuple[Shown, int]]:
    for shown, delay in frames:
        parts = -(-delay // _MOST)
        yield from ((shown, (delay + part) // parts) for part in range(parts))


def bounding_box(mask: np.ndarray) -> Window:
    """Around what is True. A GIF's frame cannot be empty, so the least is the first pixel."""
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    if not len(rows):
        return slice(0, 1), slice(0, 1)
    return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)


def header(shape: tuple[int, ...], entries: np.ndarray, plays: int) -> bytes:
    if max(shape) > _MOST:
        raise ImageError(f"A GIF cannot be more than {_MOST:,} pixels wide or high.")
    screen = struct.pack("<HHBBB", shape[1], shape[0], 0xF0 | _depth(entries) - 1, 0, 0)
    # The file counts the repeats after the first play.
    loop = b"!\xff\x0bNETSCAPE2.0" + struct.pack("<BBHB", 3, 1, min(max(plays - 1, 0), _MOST), 0)
    return b"GIF89a" + screen + _table(entries) + (b"" if plays == 1 else loop)


def control(delay: int, clear: int | None, erases: bool) -> bytes:
    """What precedes an image. If it `erases`, its box turns clear when its time is over."""
    flags = (2 if erases else 1) << 2 | (clear is not None)
    return b"!\xf9" + struct.pack("<BBHBB", 4, flags, delay, clear or 0, 0)


def image(box: Window, codes: np.ndarray, entries: np.ndarray, is_local: bool) -> bytes:
    """One image. Unless they are local, `entries` are those of the header."""
    (rows, columns), depth = box, _depth(entries)
    place = columns.start, rows.start, columns.stop - columns.start, rows.stop - rows.start
    start = b"," + struct.pack("<4HB", *place, 0x80 | depth - 1 if is_local else 0)
    data = _pack(codes, max(depth, 2)).tobytes()
    blocks = (data[at : at + _BLOCK] for at in range(0, len(data), _BLOCK))
    body = b"".join(bytes([len(block)]) + block for block in blocks)
    return start + (_table(entries) if is_local else b"") + bytes([max(depth, 2)]) + body + b"\0"


def exact_codes(labels: np.ndarray) -> np.ndarray:
    return _longest_strings(frozen(labels).reshape(-1))


def without_unused(codes: np.ndarray, entries: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The same image with only the entries that it uses, and entry 0."""
    is_used = np.bincount(codes, minlength=RESET)[: len(entries)] > 0
    is_used[0] = True
    renamed = np.arange(TABLE_SIZE, dtype=np.uint16)
    renamed[: len(entries)] = np.cumsum(is_used) - 1
    return renamed[codes], entries[is_used]


def _depth(entries: np.ndarray) -> int:
    return max((len(entries) - 1).bit_length(), 1)


def _table(entries: np.ndarray) -> bytes:
    return entries[:, :3].astype(np.uint8).tobytes().ljust(3 << _depth(entries), b"\0")


@kernel
def _longest_strings(labels: np.ndarray) -> np.ndarray:
    codes = np.empty(len(labels) + len(labels) // 1024 + 1, np.uint16)
    longer = np.zeros((TABLE_SIZE, 256), np.uint16)
    count, size, string = 0, FIRST_STRING, np.int64(labels[0])
    for label in labels[1:]:
        if longer[string, label]:
            string = np.int64(longer[string, label])
            continue
        codes[count], longer[string, label] = string, size
        count, size, string = count + 1, size + 1, np.int64(label)
        if size == TABLE_SIZE:
            codes[count], longer[:] = RESET, 0
            count, size = count + 1, FIRST_STRING
    codes[count] = string
    return codes[: count + 1]


@kernel
def _pack(codes: np.ndarray, depth: int) -> np.ndarray:
    """The codes between a reset and the end code, each as wide as the decoder's table needs."""
    data, reset = np.empty(2 * len(codes) + 8, np.uint8), 1 << depth
    length = pending = bits = 0
    width, size = depth + 1, reset + 1
    for at in range(-1, len(codes) + 1):
        code = RESET if at < 0 else RESET + 1 if at == len(codes) else int(codes[at])
        pending |= (code if code < RESET else code - RESET + reset) << bits
        bits, size = bits + width, size + 1
        while bits >= 8:
            data[length] = pending & 255
            length, pending, bits = length + 1, pending >> 8, bits - 8
        if code == RESET:
            width, size = depth + 1, reset + 1
        elif size == 1 << width and size < TABLE_SIZE:
            width += 1
    data[length] = pending
    return data[: length + (bits > 0)]
