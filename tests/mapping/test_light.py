from dataclasses import replace

import numpy as np
import pytest
from skimage.color import rgb2xyz

from lib import Palette, apply_palette
from lib.mapping import light
from lib.model.dithers import DITHERS
from tests.support.helpers import color_set, photo

pytestmark = pytest.mark.parametrize("dither", [name for name in DITHERS if name != "none"])

E_PAPER = ["000", "fff", "0f0", "00f", "f00", "ff0", "ff8000"]


def chart():
    rgb = np.full((150, 150, 3), 252, np.uint8)
    rgb[10:74, 10:74], rgb[80:144, 80:144] = (230, 200, 200), (90, 140, 200)
    rgb[100:120, 10:60] = 252, 2, 2
    return rgb


def test_a_gray_ramp_is_made_of_black_and_white(dither):
    ramp = np.tile(np.arange(256, dtype=np.uint8)[None, :, None], (64, 1, 3))
    assert set(np.unique(apply_palette(ramp, E_PAPER, dither=dither).labels)) == {0, 1}


@pytest.mark.parametrize("color", [(128, 128, 128), (40, 40, 40), (60, 110, 40), (200, 150, 130)])
def test_the_dots_give_off_the_colors_light(color, dither):
    rgb = np.full((128, 128, 3), color, np.uint8)
    dots = rgb2xyz(apply_palette(rgb, E_PAPER, dither=dither).to_rgb())
    assert dots.mean(axis=(0, 1)) == pytest.approx(rgb2xyz(rgb)[0, 0], abs=0.005)


def test_only_fills_near_an_entry_stay_solid(dither):
    result = apply_palette(chart(), E_PAPER, dither=dither)
    assert (result.labels[:10] == 1).all() and (result.labels[100:120, 10:60] == 4).all()
    for sector in np.s_[10:74, 10:74], np.s_[80:144, 80:144]:
        dots = rgb2xyz(result.to_rgb()[sector]).mean(axis=(0, 1))
        assert dots == pytest.approx(rgb2xyz(chart()[sector])[0, 0], abs=0.02)


def test_artwork_is_traced_when_it_is_asked_for(dither):
    inks = replace(Palette.of(E_PAPER), kind="artwork")
    assert len(color_set(apply_palette(chart(), inks, dither=dither).to_rgb()[84:140, 84:140])) == 1


def test_less_strength_comes_nearer_to_no_dithering(dither):
    plain = apply_palette(photo(), E_PAPER).labels
    results = (apply_palette(photo(), E_PAPER, dither=dither, strength=s) for s in (0.01, 0.5, 1))
    little, half, full = (np.mean(result.labels != plain) for result in results)
    assert little < 0.1 < half < full


def test_strips_leave_no_seams(dither, monkeypatch):
    whole = apply_palette(photo(), E_PAPER, dither=dither).labels
    monkeypatch.setattr(light, "_PIXELS_PER_STRIP", 1300)
    assert np.array_equal(apply_palette(photo(), E_PAPER, dither=dither).labels, whole)


def test_hidden_colors_change_nothing(dither):
    rgba = np.dstack([photo(), np.tri(256, dtype=np.uint8) * 255])
    other = np.where(rgba[..., 3:], rgba, [9, 200, 9, 0]).astype(np.uint8)
    assert np.array_equal(*(apply_palette(i, E_PAPER, dither=dither).labels for i in (rgba, other)))


@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (9, 1)])
def test_one_color_and_tiny_pictures(shape, dither):
    rgb = photo()[: shape[0], : shape[1]]
    assert color_set(apply_palette(rgb, ["f00", "f00"], dither=dither).to_rgb()) == {(255, 0, 0)}
