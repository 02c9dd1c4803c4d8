"""Parts that are packed apart make one stream, as zlib reads it."""

import zlib

import numpy as np
import png
import pytest

from lib.writing.deflate import deflate, deflate_parts
from lib.writing.png import smallest_png


def parts_of(kind, generator):
    for size in generator.integers(1, 40, 30) if kind == "short" else (400_000, 1, 70_001):
        if kind == "noise":
            yield generator.integers(256, size=size, dtype=np.uint8)
        elif kind == "runs":
            lengths = generator.geometric(0.01, size // 100 + 1)
            yield generator.integers(256, size=len(lengths), dtype=np.uint8).repeat(lengths)
        else:  # Rare bytes get the longest codes, and copies come from every distance.
            yield generator.geometric(0.4, size).astype(np.uint8)


@pytest.mark.parametrize("level", [1, 6, 10])
@pytest.mark.parametrize("kind", ["noise", "short", "runs", "skewed"])
def test_stored_fixed_and_dynamic_blocks_are_joined(kind, level):
    parts = list(parts_of(kind, np.random.default_rng(level)))
    joined, reader = deflate_parts(parts, level), zlib.decompressobj()
    assert reader.decompress(joined) == np.concatenate(parts).tobytes()
    assert reader.eof and not reader.unused_data
    assert len(joined) <= sum(len(deflate(part, level)) for part in parts)


def test_a_png_of_several_parts_comes_back():
    generator = np.random.default_rng(0)
    indices = generator.integers(200, size=(2100, 2100), dtype=np.uint8)
    content = smallest_png(
        indices, generator.integers(256, size=(200, 3), dtype=np.uint8), None, 256
    )
    assert np.array_equal(list(png.Reader(bytes=content).read()[2]), indices)
