"""A zlib stream whose parts are packed on all cores.

libdeflate packs best, but it always ends its stream. So each part's last block is found and marked
as not the last, after which the parts can follow each other. RFC 1951 has the format.
"""

import zlib
from collections.abc import Sequence

import numpy as np

from lib.runtime.compiled import kernel
from lib.runtime.threads import parallel_map

_HEADER_BYTES, _CHECKSUM_BYTES = 2, 4
_STORED, _FIXED = 0, 1
_END_OF_BLOCK, _LONGEST_COPY = 256, 285
_CODE_LENGTH_ORDER = 16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15
_FIXED_LENGTHS = np.repeat([8, 9, 7, 8, 5], [144, 112, 24, 8, 32])
_FIXED_LITERALS = 288
_LONGEST_CODE = 15


def deflate(data: np.ndarray, level: int) -> bytes:
    """Contiguous uint8 as a zlib stream, at one of libdeflate's levels."""
    import imagecodecs  # noqa: PLC0415 (Only a command that writes a PNG needs it.)

    return bytes(imagecodecs.deflate_encode(data.ravel().data, level=level))  # type: ignore[arg-type]


def deflate_parts(parts: Sequence[np.ndarray], level: int) -> bytes:
    """As `deflate` of the parts one after the other. No copy reaches into an earlier part."""

    def pack(index: int) -> bytes:
        stream = deflate(parts[index], level)
        blocks = stream[_HEADER_BYTES:-_CHECKSUM_BYTES]
        header = b"" if index else stream[:_HEADER_BYTES]
        return header + (blocks if index == len(parts) - 1 else _left_open(blocks))

    checksum = zlib.adler32(b"")
    for part in parts:
        checksum = zlib.adler32(part.ravel().data, checksum)
    return b"".join([*parallel_map(pack, range(len(parts))), checksum.to_bytes(_CHECKSUM_BYTES)])


def _left_open(blocks: bytes) -> bytes:
    """With no last block. An empty stored one follows, since that ends on a whole byte."""
    data = np.frombuffer(bytearray(blocks + bytes(3)), np.uint8)
    start, stop = _last_block(data)
    data[start // 8] ^= 1 << start % 8
    return data[: (stop + 3 + 7) // 8].tobytes() + b"\0\0\xff\xff"


@kernel
def _last_block(data: np.ndarray) -> tuple[int, int]:
    """The bits at which it starts and stops. `data` has three spare bytes at its end."""
    at = 0
    while True:
        start, kind = at, _bits(data, at) >> 1 & 3
        at += 3
        if kind == _STORED:
            at = (at + 7) // 8 * 8
            at += 32 + 8 * (_bits(data, at) & 0xFFFF)
        elif kind == _FIXED:
            at = _skip_symbols(data, at, _FIXED_LENGTHS.copy(), _FIXED_LITERALS)
        else:
            at, lengths, literals = _read_lengths(data, at)
            at = _skip_symbols(data, at, lengths, literals)
        if _bits(data, start) & 1:
            return start, at


@kernel
def _bits(data: np.ndarray, at: int) -> int:
    """At least the next 17, with the first as the lowest."""
    i = at >> 3
    return (int(data[i]) | int(data[i + 1]) << 8 | int(data[i + 2]) << 16) >> (at & 7)


@kernel
def _read_lengths(data: np.ndarray, at: int) -> tuple[int, np.ndarray, int]:
    """Where a block's header ends, its codes' lengths, and how many are not for distances."""
    counts = _bits(data, at)
    literals, distances = 257 + (counts & 31), 1 + (counts >> 5 & 31)
    own, at = np.zeros(len(_CODE_LENGTH_ORDER), np.int64), at + 14
    for i in range(4 + (counts >> 10 & 15)):
        own[_CODE_LENGTH_ORDER[i]], at = _bits(data, at) & 7, at + 3
    symbols, lengths, filled = _symbols(own), np.zeros(literals + distances, np.int64), 0
    while filled < len(lengths):
        symbol = symbols[_bits(data, at) % len(symbols)]
        at += own[symbol]
        if symbol < 16:
            length, extra, least = int(symbol), 0, 1
        elif symbol == 16:
            length, extra, least = lengths[filled - 1], 2, 3
        else:
            length, extra, least = (0, 3, 3) if symbol == 17 else (0, 7, 11)
        for _ in range(least + _bits(data, at) % (1 << extra)):
            lengths[filled], filled = length, filled + 1
        at += extra
    return at, lengths, literals


@kernel
def _skip_symbols(data: np.ndarray, at: int, lengths: np.ndarray, literals: int) -> int:
    """Where a block ends, from the start of its first symbol."""
    symbols, distances = _symbols(lengths[:literals]), _symbols(lengths[literals:])
    while True:
        symbol = symbols[_bits(data, at) % 2**_LONGEST_CODE]
        at += lengths[symbol]
        if symbol == _END_OF_BLOCK:
            return at
        if symbol > _END_OF_BLOCK:
            at += 0 if symbol == _LONGEST_COPY else max((symbol - 261) // 4, 0)
            distance = distances[_bits(data, at) % 2**_LONGEST_CODE]
            at += lengths[literals + distance] + max(distance // 2 - 1, 0)


@kernel
def _symbols(lengths: np.ndarray) -> np.ndarray:
    """For any next 15 bits, the symbol whose canonical Huffman code they begin with."""
    symbols, code = np.zeros(2**_LONGEST_CODE, np.int16), 0
    for length in range(1, _LONGEST_CODE + 1):
        code *= 2
        for symbol in range(len(lengths)):
            if lengths[symbol] == length:
                mirrored = 0
                for bit in range(length):
                    mirrored = mirrored << 1 | code >> bit & 1
                for bits in range(mirrored, len(symbols), 1 << length):
                    symbols[bits] = symbol
                code += 1
    return symbols
