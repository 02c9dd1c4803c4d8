"""PNG files from arrays. libdeflate packs them in a third of the time that Pillow takes."""

import io
import struct
import zlib

import numpy as np
from PIL import Image

from lib.runtime.threads import spans
from lib.writing.deflate import deflate, deflate_parts

Dpi = tuple[float, float] | None

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_GRAY, _INDEXED = 0, 3
_METERS_PER_INCH = 0.0254
_SMALL_BYTES = 2**22
_TINY_BYTES = 2**19
_CHUNK_BYTES = 2**30
_PART_BYTES = 2**20


def quick_png(image: Image.Image) -> bytes:
    """For a preview. After PNG's filters, looking for runs alone is quicker than zlib's search."""
    if image.mode in ("RGB", "RGBA"):  # Pillow would try every filter, in twice the time.
        import imagecodecs  # noqa: PLC0415

        paeth = imagecodecs.PNG.FILTER.PAETH
        return bytes(
            imagecodecs.png_encode(np.asarray(image), level=1, strategy=zlib.Z_RLE, filter=paeth)
        )
    stream = io.BytesIO()
    image.save(stream, "PNG", compress_level=1, compress_type=zlib.Z_RLE)
    return stream.getvalue()


def indexed_png(indices: np.ndarray, entries: np.ndarray, dpi: Dpi = None) -> bytes:
    """(H, W) uint8 indices into up to 256 RGB or RGBA entries, in as few bits as hold them."""
    bits, tables = _palette_tables(entries)
    lines = _scanlines(indices, bits)
    is_small = lines.size <= _SMALL_BYTES
    packed = deflate(lines, 7 if is_small else 6)
    if is_small and len(packed) < lines.size / 8:
        # Flat artwork shrinks by up to a fifth more under a deeper search. Photos do not.
        # The deepest takes 0.3 µs a byte, which is spent only on soft edges in small pictures.
        level = 12 if (entries[:, 3:] < 255).any() and lines.size <= _TINY_BYTES else 9
        packed = min(packed, deflate(lines, level), key=len)
    return _file(indices.shape, bits, _INDEXED, tables, packed, dpi)


def smallest_png(
    indices: np.ndarray, entries: np.ndarray, dpi: Dpi = None, strip_rows: int = 1
) -> bytes:
    """As `indexed_png`, with a search for the cheapest copies that takes several times as long.

    A large picture is packed in parts, each of whole strips of `strip_rows`.
    """
    bits, tables = _palette_tables(entries)
    lines = _scanlines(indices, bits)
    if lines.size <= _SMALL_BYTES:
        packed = deflate(lines, 12)
    else:
        rows = strip_rows * max(_PART_BYTES // (strip_rows * lines.shape[1]), 1)
        packed = deflate_parts([lines[part] for part in spans(len(lines), rows)], 10)
    return _file(indices.shape, bits, _INDEXED, tables, packed, dpi)


def gray_png(levels: np.ndarray, dpi: Dpi = None) -> bytes:
    """An (H, W) array of bool, uint8 or uint16, as gray of 1, 8 or 16 bits."""
    bits = 1 if levels.dtype == bool else 8 * levels.itemsize
    return _file(levels.shape, bits, _GRAY, b"", deflate(_scanlines(levels, bits), 6), dpi)


def _palette_tables(entries: np.ndarray) -> tuple[int, bytes]:
    """The bits of an index, and the chunks that list the entries."""
    bits = next(bits for bits in (1, 2, 4, 8) if len(entries) <= 2**bits)
    tables = chunk(b"PLTE", entries[:, :3].tobytes())
    if opacities := entries[:, 3:].tobytes().rstrip(b"\xff"):
        tables += chunk(b"tRNS", opacities)
    return bits, tables


def _scanlines(values: np.ndarray, bits: int) -> np.ndarray:
    """Each row's bytes after a 0, for no filter: differences between labels mean nothing."""
    if bits == 1:
        rows = np.packbits(values, axis=1)
    elif bits < 8:
        per_byte = 8 // bits
        rows = values[:, ::per_byte] * np.uint8(2 ** (8 - bits))
        for place in range(1, per_byte):
            part = values[:, place::per_byte]
            rows[:, : part.shape[1]] |= part * np.uint8(2 ** (8 - bits * (place + 1)))
    else:
        rows = np.ascontiguousarray(values, f">u{bits // 8}").view(np.uint8)
    lines = np.zeros((len(rows), rows.shape[1] + 1), np.uint8)
    lines[:, 1:] = rows
    return lines


def _file(
    shape: tuple[int, ...], bits: int, color_type: int, tables: bytes, packed: bytes, dpi: Dpi
) -> bytes:
    header = struct.pack(">IIBBxxx", shape[1], shape[0], bits, color_type)
    parts = [_SIGNATURE, chunk(b"IHDR", header), tables]
    if dpi:
        per_meter = [int(dots / _METERS_PER_INCH + 0.5) for dots in dpi]
        parts.append(chunk(b"pHYs", struct.pack(">IIB", *per_meter, 1)))
    for start in range(0, len(packed), _CHUNK_BYTES):
        parts.append(chunk(b"IDAT", packed[start : start + _CHUNK_BYTES]))
    return b"".join([*parts, chunk(b"IEND", b"")])


def chunk(kind: bytes, content: bytes) -> bytes:
    checksum = zlib.crc32(content, zlib.crc32(kind))
    return b"".join([len(content).to_bytes(4), kind, content, checksum.to_bytes(4)])
