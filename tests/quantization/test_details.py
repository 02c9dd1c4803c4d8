"""At the automatic count, the mean of every 5×5 window is within 6 NBS of the source's."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from skimage import data

from lib import apply_palette, fit_palette, quantize
from lib.clustering.counts import count_colors
from lib.color.munsell import rgb_to_nbs
from lib.model.picture import Picture
from lib.quantization.details import missed_colors
from lib.quantization.methods import METHODS


def worst_window(source, result):
    means = (sliding_window_view(x, (5, 5), (0, 1)).mean(axis=(3, 4)) for x in (source, result))
    before, after = (rgb_to_nbs(np.moveaxis(mean, -1, 0)) for mean in means)
    return np.linalg.norm(before - after, axis=0).max()


def marked_photo():
    """Gray, with marks that are under 1% of it, one of them in the last corner."""
    rgb = np.dstack([data.camera()[::2, ::2]] * 3)
    for index, color in enumerate([(200, 40, 40), (40, 150, 60), (60, 70, 210), (220, 200, 30)]):
        rgb[250 - 61 * index :, 250 - 47 * index :][:6, :6] = color
    return rgb


@pytest.mark.parametrize("method", METHODS)
def test_small_marks_are_kept(method):
    result = quantize(rgb := marked_photo(), method=method)
    assert len(result.palette) < 64 and worst_window(rgb, result.to_rgb()) <= 6


def test_a_shared_palette_keeps_them_too():
    images = [marked_photo(), np.dstack([data.coins()] * 3)]
    palette = fit_palette(images, method="kmeans")
    assert worst_window(images[0], apply_palette(images[0], palette).to_rgb()) <= 6


@pytest.mark.parametrize("seed", range(20))
def test_the_worst_window_is_found_exactly(seed):
    rng = np.random.default_rng(seed)
    picture = Picture(rng.integers(0, 256 >> seed % 4, (*rng.integers(5, 30, 2), 3), np.uint8))
    counts, palette = count_colors(picture), rng.integers(0, 256 >> seed % 4, (4, 3), np.uint8)
    labels = rng.integers(0, 4, len(counts), np.uint8)
    worst = worst_window(picture.rgb, palette[counts.paint(picture, labels)])
    assert len(missed_colors(picture, counts, labels, palette, 0.99 * worst))
    assert not len(missed_colors(picture, counts, labels, palette, 1.01 * worst))
