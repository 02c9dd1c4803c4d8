"""Small files and pictures that several tests make."""

import io
import struct
import zlib

import numpy as np
import tifffile

from tests.support.helpers import encoded, noise

TRUTH = np.arange(60)[:, None].repeat(40, axis=1) // 20
WHITE, NAVY, GOLD = (255, 255, 255), (16, 42, 92), (250, 200, 40)


def tiff(samples, **options):
    stream = io.BytesIO()
    tifffile.imwrite(stream, samples, **options)
    return stream.getvalue()


def claimed_png(width, height):
    data = bytearray(encoded(noise(1, 1)))
    data[16:24] = struct.pack(">II", width, height)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    return bytes(data)


def scene(seed=0, count=7):
    """The classes differ in the last band alone, under brightness that all the others share."""
    rng = np.random.default_rng(seed)
    bands = rng.normal(3000, 300, (60, 40, 1)) + rng.normal(0, 60, (60, 40, count))
    bands[..., -1] = 30000 + 50 * TRUTH + rng.normal(0, 3, TRUTH.shape)
    bands[..., 1] = 77
    return bands.astype(np.uint16)


def bands_tiff(samples, **options):
    stream = io.BytesIO()
    tifffile.imwrite(
        stream, samples, **(options or {"photometric": "minisblack", "planarconfig": "contig"})
    )
    return stream.getvalue()


def logo():
    """100 × 60 pixels of ink: navy with a white window, beside gold."""
    pixels = np.full((80, 140, 3), WHITE, np.uint8)
    pixels[10:70, 10:70], pixels[10:70, 70:110], pixels[30:50, 20:40] = NAVY, GOLD, WHITE
    return pixels
