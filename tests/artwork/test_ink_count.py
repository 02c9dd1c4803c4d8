"""A number of colors on flat artwork means a number of inks."""

import numpy as np
import pytest
from skimage.measure import label

from lib import apply_palette, fit_palette, palette_of, quantize
from lib.quantization.methods import METHODS
from tests.support.drawing import smooth
from tests.support.helpers import color_set, photo

LOGO = photo("logo", 1)
INKS = {(0, 0, 0), (30, 30, 30), (220, 30, 40), (128, 128, 128), (255, 255, 255)}


def paint(canvas):
    canvas.ellipse((40, 40, 440, 440), "black")
    canvas.ellipse((500, 40, 800, 340), (30, 30, 30))
    canvas.ellipse((900, 100, 1000, 200), (220, 30, 40))
    canvas.ellipse((500, 420, 1100, 760), (128, 128, 128))


@pytest.mark.parametrize("method", METHODS)
def test_the_true_count_gives_what_the_automatic_one_does(method):
    kind = "auto" if method == "perceptual" else "artwork"
    counted, found = quantize(LOGO, 6, method, kind=kind), quantize(LOGO)
    assert np.array_equal(counted.to_rgb(), found.to_rgb())
    assert np.array_equal(apply_palette(LOGO, palette_of(counted)).labels, counted.labels)


def test_fewer_inks_drop_the_one_that_is_missed_least_and_leave_no_fringes():
    result = quantize(smooth(paint), 4)
    assert color_set(result.palette) == INKS - {(30, 30, 30)}
    assert label(result.labels + 1).max() == 5
    assert fit_palette([smooth(paint)] * 2, 4) == palette_of(result)


def test_more_colors_leave_the_inks_exact_and_smooth_the_edges():
    rgb = smooth(paint)
    hard, soft, forced = quantize(rgb, 5), quantize(rgb, 12), quantize(rgb, 12, kind="artwork")
    assert len(soft.palette) == 12 and color_set(soft.palette) > INKS
    errors = [np.abs(result.to_rgb() - rgb.astype(int)).sum() for result in (hard, soft)]
    assert errors[1] < 0.4 * errors[0]
    assert np.array_equal(forced.to_rgb(), hard.to_rgb())
    assert color_set(quantize(LOGO, 16).palette) > color_set(quantize(LOGO).palette)


def test_the_papers_stay_literal():
    for result in quantize(LOGO, 6, "kernel-fuzzy"), quantize(LOGO, "paper", kind="artwork"):
        assert result.rule != "artwork" and result.stages
