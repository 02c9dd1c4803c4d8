import numpy as np
import pytest

from lib import nbs_distance, quantize, rgb_to_munsell
from tests.support.helpers import noise, photo

pytestmark = pytest.mark.parametrize("method", ["kernel-fuzzy", "perceptual"])


def p99(rgb, result):
    return np.percentile(nbs_distance(rgb_to_munsell(rgb), rgb_to_munsell(result.to_rgb())), 99)


@pytest.mark.parametrize("name", ["astronaut", "chelsea", "coffee", "retina", "rocket"])
def test_a_photo_gets_about_the_fewest_colors_within_3_nbs(name, method):
    result = quantize(photo(name), "auto", method)
    assert result.rule == "photo"
    assert 2 <= p99(photo(name), result) <= 3
    assert p99(photo(name), quantize(photo(name), len(result.palette) * 2 // 3, method)) > 3


def test_the_tolerance_moves_the_count(method):
    assert 4 <= p99(photo(), quantize(photo(), "auto", method, tolerance=6)) <= 6


def test_the_count_stops_at_256(method):
    result = quantize(noise(100, 100), "auto", method)
    assert len(result.palette) == 256 and "over 1%" in result.reason


def test_one_pixel_is_one_color(method):
    assert np.array_equal(quantize(noise(1, 1), "auto", method).to_rgb(), noise(1, 1))
