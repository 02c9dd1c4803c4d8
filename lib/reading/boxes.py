"""The boxes of a HEIC or AVIF file, for what the decoders do not report."""

import os
import struct
from collections.abc import Iterator
from typing import BinaryIO

from lib.model.picture import ImageError


def check_complete(stream: BinaryIO) -> None:
    """libheif paints the missing tiles of a truncated file green, and reports nothing."""
    size = stream.seek(0, os.SEEK_END)
    if any(kind == b"mdat" and end > size for kind, _, end in _boxes(stream, 0, size)):
        raise ImageError("The image is truncated (the file ends before its pixels do).")


def primary_properties(stream: BinaryIO) -> list[tuple[bytes, bytes]]:
    """The kind and content of the main image's properties. A gain map has others."""

    def children(start: int, end: int) -> dict[bytes, tuple[int, int]]:
        return {kind: (first, min(last, end)) for kind, first, last in _boxes(stream, start, end)}

    def read(start: int, end: int) -> bytes:
        stream.seek(start)
        return stream.read(end - start)

    def number(size: int) -> int:
        return int.from_bytes(stream.read(size))

    try:
        start, end = children(0, stream.seek(0, os.SEEK_END))[b"meta"]
        meta = children(start + 4, end)
        primary = int.from_bytes(read(*meta[b"pitm"])[4:])
        group = children(*meta[b"iprp"])
        properties, (start, end) = list(_boxes(stream, *group[b"ipco"])), group[b"ipma"]
    except KeyError:  # An animation need not have a still image.
        return []
    stream.seek(start)
    version, flags, _ = number(1), number(3), number(4)
    width = 2 if flags & 1 else 1
    while stream.tell() < end and (item := number(4 if version else 2)):
        # The top bit of an index says whether the property is essential.
        indices = [number(width) % 2 ** (8 * width - 1) for _ in range(number(1))]
        if item == primary:
            chosen = [properties[index - 1] for index in indices if 0 < index <= len(properties)]
            return [
                (kind, read(first, min(last, group[b"ipco"][1]))) for kind, first, last in chosen
            ]
    return []


def _boxes(stream: BinaryIO, start: int, end: int) -> Iterator[tuple[bytes, int, int]]:
    """Each box's kind, and where its content starts and ends."""
    while start + 8 <= end:
        stream.seek(start)
        size, kind, long_size = struct.unpack(">I4sQ", stream.read(16).ljust(16, b"\0"))
        header, size = (16, long_size) if size == 1 else (8, size)
        size = size if size >= header else end - start
        yield kind, start + header, start + size
        start += size
