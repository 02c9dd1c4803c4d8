"""A PNG's gAMA and cHRM."""

import io
import struct

import numpy as np
import pytest
from PIL import Image, PngImagePlugin

from lib.reading.load import load_image, load_stored
from lib.reading.profiles import srgb_profile

SRGB = 31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000
ADOBE = 31270, 32900, 64000, 33000, 21000, 71000, 15000, 6000


def png(color, gamma, chromaticity=None, chunk=None, **options):
    info, stream = PngImagePlugin.PngInfo(), io.BytesIO()
    info.add(b"gAMA", struct.pack(">I", gamma))
    if chromaticity:
        info.add(b"cHRM", struct.pack(">8I", *chromaticity))
    if chunk:
        info.add(*chunk)
    image = Image.new("L" if isinstance(color, int) else "RGB", (4, 4), color)
    image.save(stream, "PNG", pnginfo=info, **options)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("content", "shown"),
    [
        (png(64, 100000), 137),
        (png((64, 64, 64), 100000, SRGB), 137),
        (png((100, 150, 50), 45455, ADOBE), (66, 151, 34)),
    ],
)
def test_colors_are_those_that_a_browser_shows(content, shown):
    assert np.abs(load_image(content).rgb[0, 0].astype(int) - shown).max() <= 1


@pytest.mark.parametrize(
    "options",
    [
        {"gamma": 45455},
        {"gamma": 45000, "chromaticity": SRGB},
        {"gamma": 45455, "chromaticity": (0,) * 8},
        {"gamma": 0},
        {"gamma": 100000, "chunk": (b"sRGB", b"\0")},
        {"gamma": 100000, "chunk": (b"cICP", bytes([1, 13, 0, 1]))},
        {"gamma": 100000, "icc_profile": srgb_profile()},
    ],
)
def test_srgb_changes_no_pixel(options):
    assert load_image(png((9, 64, 200), **options)).rgb[0, 0].tolist() == [9, 64, 200]


def test_stored_values_ignore_the_gamma():
    assert load_stored(png(64, 100000)).getpixel((0, 0)) == 64
