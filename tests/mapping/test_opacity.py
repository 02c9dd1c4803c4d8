"""Partly transparent pixels weigh their opacity in a fit, and count from half of the highest."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter
from skimage.measure import label

from lib import apply_palette, measure, palette_of, quantize, segment
from lib.segmentation.methods import METHODS as SEGMENTERS
from tests.support.drawing import smooth
from tests.support.helpers import noise, photo


@pytest.mark.parametrize("method", SEGMENTERS)
def test_a_center_is_the_mean_weighted_by_opacity(method):
    rgb, alpha = photo(step=4), noise(128, 128)[..., 0]
    result = segment(np.dstack([rgb, alpha]), 3, method)
    for index, center in enumerate(result.centers):
        own = result.labels == index
        assert center == pytest.approx(np.average(rgb[own], 0, alpha[own]), abs=0.3)


@pytest.mark.parametrize("method", ["kmeans", "median-cut", "octree", "fuzzy-c-means"])
def test_a_faint_ground_does_not_become_the_main_color(method):
    rgba = np.zeros((100, 100, 4), np.uint8) + np.uint8([0, 0, 0, 1])
    rgba[:50, :50] = 200, 40, 40, 255
    assert quantize(rgba, 1, method).palette[0] == pytest.approx([200, 40, 40], abs=4)


@pytest.mark.parametrize("highest", [255, 90])
def test_soft_lines_print_as_heavy_as_they_look(highest):
    def paint(canvas):
        for y in range(60, 700, 90):
            canvas.arc((y, y // 2, y + 400, y // 2 + 400), 0, 300, "navy", 12)
        canvas.ellipse((500, 300, 700, 500), "red")

    rgba = smooth(paint, ground=(0, 0, 0, 0), mode="RGBA")
    rgba[..., 3] = rgba[..., 3] * (highest / 255)
    result = quantize(rgba)
    assert result.counts.sum() == pytest.approx(rgba[..., 3].sum() / highest, rel=0.05)
    assert result.shares.sum() == pytest.approx(1) and result.unclassified == 0
    assert [row["pixels"] for row in measure(rgba, palette_of(result))] == result.counts.tolist()
    # The picture still draws the faint pixels, in their own ink.
    is_red = (rgba[..., 3] > 0) & (rgba[..., :3] == (255, 0, 0)).all(axis=2)
    assert (result.to_rgb()[is_red] == (255, 0, 0)).all()
    assert np.array_equal(result.shown_alpha(), rgba[..., 3])


def test_a_shadow_is_on_no_plate():
    rgba, shape = np.zeros((120, 120, 4), np.uint8), np.zeros((120, 120), bool)
    shape[20:70, 20:70] = True
    rgba[..., 3] = np.roll(gaussian_filter(90.0 * shape, 6), (15, 15), (0, 1))
    rgba[shape] = 220, 30, 30, 255
    result = quantize(rgba)
    assert result.palette.tolist() == [[220, 30, 30]] and np.array_equal(result.area(0), shape)


@pytest.mark.parametrize("count", [3, 256])
def test_unclassified_specks_go_like_any_others(count):
    rgba = np.dstack([photo(), np.tri(256, dtype=np.uint8) * 255])
    palette = replace(palette_of(quantize(rgba, count, "kmeans")), max_distance=90 / count**0.5)
    before, after = (apply_palette(rgba, replace(palette, despeckle=size)) for size in (0, 9))

    def sizes(result):
        classes = np.where(result.mask, result.labels + np.int32(2), rgba[..., 3] > 0)
        return np.bincount(label(classes).ravel())[1:]

    assert sizes(before).min() < 9 <= sizes(after).min()
    assert not after.labels[~after.mask].any()
