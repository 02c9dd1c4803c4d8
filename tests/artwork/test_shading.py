"""The inks that a printer would count in a logo with gradients, fringes and shadows."""

import io

import numpy as np
import pytest
import resvg_py
from PIL import Image
from scipy.ndimage import gaussian_filter

from lib import quantize
from lib.writing.svg import svg_bytes

NAVY, RED = (20, 48, 92), (200, 16, 46)


def inks_of(pixels):
    return quantize(pixels, kind="artwork")


def page(channels=3):
    return np.full((160, 240, channels), 255 if channels == 3 else 0, np.uint8)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("is_lettered", [False, True])
def test_a_gradient_is_one_ink(seed, is_lettered):
    start = np.random.default_rng(seed).integers(60, 120, 3)
    pixels = page()
    pixels[20:80, 20:220] = np.linspace(start, start + np.array([70, 50, 0]), 200).round()
    if is_lettered:
        pixels[:, np.arange(240) % 25 < 4] = 255
    pixels[100:140, 20:220] = RED
    result = inks_of(pixels)
    assert len(result.palette) == 3
    assert len(np.unique(result.labels[20:80][pixels[20:80, :, 0] < 255])) == 1


def test_like_inks_that_meet_in_an_edge_stay_apart():
    pixels = page()
    pixels[20:140, 20:120], pixels[20:140, 120:220] = (200, 60, 60), (210, 66, 60)
    smooth = Image.fromarray(pixels).resize((221, 147), Image.Resampling.BOX)
    assert len(inks_of(np.asarray(smooth)).palette) == 3


@pytest.mark.parametrize("opacity", [0.35, 0.6, 0.7])
def test_a_drop_shadow_is_not_printed(opacity):
    pixels, shape = page(4), np.zeros((160, 240), bool)
    shape[30:110, 40:180] = True
    pixels[..., 3] = 255 * opacity * gaussian_filter(np.roll(shape, (14, 14), (0, 1)) * 1.0, 5)
    pixels[shape] = *RED, 255
    result = inks_of(pixels)
    assert result.palette.tolist() == [list(RED)]
    assert np.array_equal(result.labeling.solid, shape)


def test_a_translucent_shape_keeps_its_outline():
    pixels = page(4)
    pixels[20:140, 20:120, :3] = NAVY
    pixels[20:140, 20:120, 3] = np.linspace(230, 70, 100)
    pixels[20:140, 150:220] = *RED, 255
    assert np.array_equal(inks_of(pixels).labeling.solid, pixels[..., 3] > 0)
    svg = svg_bytes(inks_of(pixels)).decode()
    drawn = Image.open(io.BytesIO(bytes(resvg_py.svg_to_bytes(svg, width=pixels.shape[1]))))
    assert np.mean((np.asarray(drawn)[..., 3] > 127) != (pixels[..., 3] > 0)) < 0.002
