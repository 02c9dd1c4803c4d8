import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import uniform_filter
from skimage.color import rgb2lab, rgb2xyz

from lib import apply_palette, quantize
from lib.mapping.dither import is_given
from lib.model.dithers import DITHERS
from lib.model.palette_json import read, write
from lib.quantization.methods import METHODS
from tests.support.helpers import color_set, noise, photo

pytestmark = pytest.mark.parametrize("dither", [name for name in DITHERS if name != "none"])


def gradient(start=(20, 40, 90), end=(240, 200, 150)):
    return np.rint(np.linspace(start, end, 600)).astype(np.uint8)[None].repeat(96, axis=0)


def contouring(rgb, result):
    return np.abs(uniform_filter(result.to_rgb() - rgb.astype(float), (8, 8, 1)))[
        :, 100:-100
    ].mean()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("rgb", [gradient(), gradient((90, 90, 90), (130, 130, 130))])
def test_gradients_are_smoothed(rgb, method, dither):
    plain, dithered = quantize(rgb, 6, method), quantize(rgb, 6, method, dither=dither)
    assert np.array_equal(plain.palette, dithered.palette)
    assert contouring(rgb, dithered) < 0.45 * contouring(rgb, plain)


def test_strength_runs_from_none_to_full(dither):
    rgb = gradient()
    errors = [contouring(rgb, quantize(rgb, 6, dither=dither, strength=s)) for s in (0, 0.5, 1)]
    assert contouring(rgb, quantize(rgb, 6)) == errors[0] > errors[1] > errors[2]


@pytest.mark.parametrize("method", METHODS)
def test_flat_fills_stay_solid(method, dither):
    rgb = gradient()
    rgb[20:50, 100:130] = 200, 60, 60
    rgb[60:90, 300:400] = 128, 128, 128
    result = quantize(rgb, 3, method, dither=dither)
    assert len(np.unique(result.labels[20:50, 100:130])) == 1
    assert len(np.unique(result.labels[60:90, 300:400])) == 1


def test_few_colors_stay_unchanged_and_many_stay_used(dither):
    assert np.array_equal(
        quantize(noise(9, 9, levels=2), 8, dither=dither).to_rgb(), noise(9, 9, levels=2)
    )
    assert len(color_set(quantize(photo(step=16), 256, dither=dither).to_rgb())) == 256


def test_hidden_colors_spread_no_error(dither):
    rgba = np.dstack([photo(), np.tri(256, dtype=np.uint8) * 255])
    other = np.where(rgba[..., 3:], rgba, [9, 200, 9, 0]).astype(np.uint8)
    assert np.array_equal(*(quantize(image, 8, dither=dither).labels for image in (rgba, other)))


def test_a_photo_that_came_as_a_gif_is_dithered(dither):
    for rgb in photo("rocket"), gradient():
        gif = np.array(Image.fromarray(rgb).quantize(64, dither=Image.Dither.NONE).convert("RGB"))
        plain, dithered = quantize(gif, 6, kind="photo"), quantize(gif, 6, dither=dither)
        assert contouring(gif, dithered) < 0.85 * contouring(gif, plain)


def test_indexed_artwork_keeps_its_fills_solid(dither):
    rgb = np.full((90, 90, 3), 255, np.uint8)
    rgb[10:50, 10:50], rgb[60:80, 20:70] = (200, 60, 60), (90, 140, 200)
    palette = quantize(rgb, 2, kind="photo").model
    assert np.array_equal(*(apply_palette(rgb, palette, dither=d).labels for d in (dither, "none")))


@pytest.mark.parametrize("color", [(0, 230, 0), (0, 0, 230), (128, 128, 128), (200, 40, 40)])
def test_the_share_of_white_dots_follows_luminance(color, dither):
    rgb = (np.array(color) + noise(96, 96, levels=24)).astype(np.uint8)
    result = apply_palette(rgb, ["#000", "#fff"], dither=dither)
    assert result.shares[1] == pytest.approx(rgb2xyz(rgb)[..., 1].mean(), abs=0.01)


def test_a_dark_sky_gets_no_white_specks(dither):
    rgb = photo("rocket", 1)
    gaps = rgb2lab(quantize(rgb, 16, dither=dither).to_rgb())[..., 0] - rgb2lab(rgb)[..., 0]
    assert np.count_nonzero(gaps > 25) <= 11  # pngquant 3 leaves 11.


@pytest.mark.parametrize("count", [5, 40])
def test_the_palettes_order_does_not_matter(count, dither):
    colors = quantize(photo(), count).palette
    first, second = (apply_palette(photo(), c, dither=dither) for c in (colors, colors[::-1]))
    assert np.array_equal(first.to_rgb(), second.to_rgb())


@pytest.mark.parametrize("method", METHODS)
def test_a_saved_fitted_palette_dithers_as_it_did(method, dither):
    fitted = quantize(photo(), 6, method, dither=dither)
    saved = read(write(fitted.model).decode())
    assert not is_given(saved)
    assert np.array_equal(apply_palette(photo(), saved).labels, fitted.labels)
