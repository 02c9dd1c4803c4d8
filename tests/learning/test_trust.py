"""What learning says about its own classes."""

import numpy as np
import pytest

from lib import Picture
from lib.learning.classes import learn


def test_a_class_that_looks_like_another_is_named():
    image = np.random.default_rng(0).normal(200, 5, (60, 60, 3)).astype(np.uint8)
    marks = np.ones((60, 60), np.uint8)
    image[:20], marks[:20], marks[50:] = 40, 2, 3
    (warning,) = learn([(Picture(image), marks)], ["glass", "ink", "ghost"]).warnings
    assert warning.startswith("“ghost” cannot be told apart from “glass”")
    assert not learn([(Picture(image), marks.clip(0, 2) * (marks < 3))]).warnings


def test_the_area_error_is_that_of_the_left_out_image():
    image, marks = np.full((10, 100, 3), 200, np.uint8), np.ones((10, 100), np.uint8)
    image[:, :50], marks[:, :50] = 40, 2
    narrow = marks.copy()
    narrow[:, 40:] = 1
    learned = learn([(Picture(image), own) for own in (marks, narrow)], adjustment="none")
    assert learned.area_errors == pytest.approx((100 * 10 / 60 / 2, 100 * 10 / 40 / 2))


@pytest.mark.parametrize("ground", [1, 2])
def test_the_background_holds_the_border_though_it_is_small_and_unmarked_there(ground):
    image, marks = np.full((60, 60, 3), 220, np.uint8), np.zeros((60, 60), np.uint8)
    image[5:-5, 5:-5] = 60
    marks[2, 10:50], marks[20:40, 20:40] = ground, 3 - ground
    assert learn([(Picture(image), marks)]).palette.background == ground - 1
