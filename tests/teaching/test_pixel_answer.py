"""The answer about a pixel, and the layers that show its class."""

from dataclasses import replace

import numpy as np
import pytest

from lib import apply_palette, segment
from lib.measuring.overlay import class_colors, overlay
from lib.model.palette import Palette
from lib.model.picture import Picture
from lib.teaching.pixel import Change, explain_pixel
from lib.ui import layers
from tests.support.helpers import photo

RGB = photo("coffee", 16)
INKS = Palette.of(["#301008", "#a03818", "#c87848", "#ebcbad", "#804020"])
INKS = replace(INKS, space="rgb", kind="photo")
EDITED = INKS.merge(0, 3).recolor(1, "#00ff00").teach(2, "#ffffff")
CASES = {
    "edits": (EDITED, set()),
    "munsell": (replace(EDITED, space="munsell"), set()),
    "dithering": (replace(INKS, dither="floyd-steinberg"), {"dithering"}),
    "limit and specks": (replace(EDITED, max_distance=30, despeckle=6), {"limit", "specks"}),
}


@pytest.mark.parametrize("case", CASES)
def test_every_answer_adds_up_and_ends_at_the_label(case):
    palette, expected_steps = CASES[case]
    picture, result, steps = Picture(RGB), apply_palette(RGB, palette), set()
    for place in np.ndindex(picture.shape):
        answer = explain_pixel(picture, result, place)
        is_classed = result.mask is None or result.mask[place]
        assert answer.entry == (result.labels[place] if is_classed else None)
        sums = np.square(answer.centers - answer.point).sum(axis=1)
        assert np.abs(np.sqrt(sums) - answer.distances).max() <= 0.51 * 10.0**-answer.decimals
        assert (np.diff(answer.distances) >= 0).all()
        assert answer.entry in (None, *answer.owners)
        if palette.space == "rgb":
            assert np.array_equal(answer.lookups.sum(axis=1), 100 * sums)
            for center, owner in zip(answer.centers, answer.owners, strict=True):
                assert tuple(center) in palette.swatches[owner].centers
        steps |= {change.step for change in answer.changes}
    assert steps == expected_steps


def test_a_blended_edge_is_said_to_be_traced():
    rgb = np.full((80, 120, 3), 255, np.uint8)
    rgb[10:70, 10:40], rgb[10:70, 40], rgb[10:70, 70:110] = 0, 100, 128
    result = apply_palette(rgb, replace(Palette.of(["000", "808080", "fff"]), kind="artwork"))
    answer = explain_pixel(Picture(rgb), result, (40, 40))
    assert answer.owners[0] == 1 and answer.changes == (Change("tracing", 0),)


def test_a_near_tie_gets_the_digits_that_settle_it():
    first, second = Palette.of([(90, 0, 0), (110, 0, 0)]).swatches
    palette = replace(INKS, swatches=(first, replace(second, centers=((109.999, 0, 0),))))
    rgb = np.full((2, 2, 3), (100, 0, 0), np.uint8)
    answer = explain_pixel(Picture(rgb), apply_palette(rgb, palette), (0, 0))
    assert answer.distances.tolist() == [9.999, 10] and answer.entry == 1


def test_the_overlay_tints_each_class_and_only_keeps_one():
    picture, result = Picture(RGB), segment(RGB, 12)
    window, colors = picture.window(100), class_colors(result.model)
    assert len(np.unique(colors, axis=0)) == 12
    expected = RGB / 2 + colors[result.labels] / 2
    assert np.abs(np.asarray(overlay(picture, result, window)) - expected).max() <= 1
    alone = np.asarray(layers.only(picture, result, 3, window))
    assert np.array_equal(alone[..., 3] > 0, result.area(3))
