import io

import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import gaussian_filter

from lib.model.picture import Picture
from lib.runtime import threads
from lib.shrinking.error import masking_weights
from lib.shrinking.still import DEFAULT_QUALITY, Still

EXTENSIONS = ".png", ".gif", ".webp"


def photo(height=300, width=120):
    generator = np.random.default_rng(0)
    waves = gaussian_filter(generator.normal(size=(height, width, 3)), (9, 9, 0))
    grain = generator.normal(size=(height, width, 1))
    return (128 + 35 * waves / waves.std() + 2 * grain).clip(1, 254).astype(np.uint8)


def decoded(content):
    return np.array(Image.open(io.BytesIO(content)).convert("RGBA"))


@pytest.mark.parametrize("extension", EXTENSIONS)
@pytest.mark.parametrize("quality", [0, DEFAULT_QUALITY])
def test_fills_white_black_clear_and_opaque_stay_exact(extension, quality):
    rgb, alpha = photo(), np.full((300, 120), 255, np.uint8)
    rgb[20:60, 10:90], rgb[70:90:3, ::5], rgb[100:120:3, ::5] = (201, 30, 77), 255, 0
    alpha[200:] = np.linspace(-40, 300, 120).clip(0, 255)
    shown = decoded(Still(Picture(rgb, alpha)).encode(quality, extension))
    for part in np.s_[20:60, 10:90], np.s_[70:90:3, ::5], np.s_[100:120:3, ::5]:
        assert np.array_equal(shown[part][..., :3], rgb[part])
    assert (shown[alpha == 0, 3] == 0).all()
    assert (shown[alpha == 255, 3] == 255).all()


def test_quality_buys_a_smaller_error_with_bytes():
    rgb = photo()
    files = [Still(Picture(rgb)).encode(quality, ".png") for quality in (0, 35, 70, 100)]
    assert (np.diff([len(file) for file in files]) > 0).all()
    assert (np.diff([(decoded(file)[..., :3] - rgb.astype(int)).std() for file in files]) < 0).all()


def test_smaller_than_pillows_palette_and_truer_over_patches():
    rgb, stream = photo(), io.BytesIO()
    Image.fromarray(rgb).quantize(256).save(stream, "PNG", optimize=True)
    files = Still(Picture(rgb)).encode(DEFAULT_QUALITY, ".png"), stream.getvalue()
    ours, theirs = (
        gaussian_filter(decoded(file)[..., :3] - rgb.astype(float), (2, 2, 0)).std()
        for file in files
    )
    assert len(files[0]) < len(files[1])
    assert ours < theirs


def test_the_bytes_do_not_depend_on_the_threads(monkeypatch):
    files = set()
    for workers in 1, 4:
        monkeypatch.setattr(threads, "WORKERS", workers)
        files.add(Still(Picture(photo(600, 40))).encode(DEFAULT_QUALITY, ".png"))
    assert len(files) == 1


@pytest.mark.parametrize("extension", EXTENSIONS)
@pytest.mark.parametrize("shape", [(1, 1), (1, 300), (300, 1), (2, 3), (40, 17)])
@pytest.mark.parametrize("opacity", [0, 255])
def test_few_colors_come_back_whole_in_any_shape(extension, shape, opacity):
    colors = np.array([[200, 10, 10], [10, 90, 200], [250, 240, 20]], np.uint8)
    rgb = colors[np.random.default_rng(1).integers(3, size=shape)]
    still = Still(Picture(rgb, np.full(shape, opacity, np.uint8)))
    shown = decoded(still.encode(DEFAULT_QUALITY, extension))
    assert (shown[..., 3] == opacity).all()
    assert not opacity or np.array_equal(shown[..., :3], rgb)


def test_a_png_keeps_the_dpi():
    content = Still(Picture(photo(20, 20), dpi=(300, 150))).encode(DEFAULT_QUALITY, ".png")
    assert Image.open(io.BytesIO(content)).info["dpi"] == pytest.approx((300, 150), abs=0.02)


def test_texture_hides_errors():
    points = np.zeros((4, 20, 40), np.float32)
    points[2, :, 20:] = np.random.default_rng(2).normal(0, 20, (20, 20))
    weights = masking_weights(points)
    assert weights[:, :16] == pytest.approx(1)
    assert weights[:, 24:].max() < 0.6
