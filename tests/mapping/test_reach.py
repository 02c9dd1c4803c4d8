"""No adjustment goes far beyond what was taught, and what may be wrong gets a flag."""

from dataclasses import replace

import numpy as np
import pytest

from lib import Picture, apply_palette, learn_classes, segment
from lib.clustering.counts import count_colors
from lib.learning.validation import best_adjustment
from lib.mapping.adjustment import Adjustment
from lib.measuring.drift import BEYOND_REACH, FAR_COLORS, FLAG, OTHER_LIGHT, drift_cells
from lib.model.palette import PaletteError

BRIGHT, DARK = ((230, 225, 230), (120, 80, 160)), ((15, 15, 15), (170, 170, 170))


def field(colors, rows=20, light=1.0):
    """100 × 100, whose first `rows` percent are cells."""
    marks = 1 + (np.indices((100, 100))[0] < rows).astype(np.uint8)
    noise = np.random.default_rng(rows).normal(0, 3, (100, 100, 3))
    return (np.array(colors)[marks - 1] * light + noise).clip(0, 255).astype(np.uint8), marks


def taught(colors, adjustment):
    images, marks = zip(field(colors), field(colors, 25, 0.8), strict=True)
    return learn_classes(images, marks, adjustment=adjustment, despeckle=0)


def flag(image, palette):
    picture = Picture(image)
    return drift_cells(palette, count_colors(picture), picture)[FLAG]


@pytest.mark.parametrize("is_released", [False, True])
@pytest.mark.parametrize("colors", [BRIGHT, DARK])
def test_levels_find_no_cells_in_the_noise_of_an_empty_field(colors, is_released):
    palette = taught(colors, "levels")
    palette = replace(palette, reach=()) if is_released else palette
    image = field(colors, 0)[0]
    assert apply_palette(image, palette).counts[1] == 0
    assert flag(image, palette) == BEYOND_REACH
    image[50:54, :10] = colors[1]
    assert apply_palette(image, palette).counts[1] == 40


@pytest.mark.parametrize("adjustment", ["levels", "white-balance", "refit"])
@pytest.mark.parametrize("colors", [BRIGHT, DARK])
def test_images_like_the_taught_ones_are_not_limited(colors, adjustment):
    palette = taught(colors, adjustment)
    for own in palette, replace(palette, reach=()):
        for light in 0.75, 0.9, 1.05:
            counts = count_colors(Picture(field(colors, 15, light)[0]))
            assert not Adjustment.of(own, counts).is_limited


def test_white_balance_does_not_bleach_a_field_that_is_all_cells():
    palette, image = taught(BRIGHT, "white-balance"), field(BRIGHT, 100)[0]
    assert apply_palette(image, palette).counts[0] == 0
    assert flag(image, palette)


def test_refitting_goes_little_farther_than_it_was_taught_to():
    image, marks = field(BRIGHT)
    palette = learn_classes([image], [marks], adjustment="refit")
    moved = Adjustment.of(palette, count_colors(Picture(field(BRIGHT, light=0.85)[0])))
    moves = np.linalg.norm(moved.palette.centers()[0] - palette.centers()[0], axis=1)
    assert moved.is_limited and moves.max() == pytest.approx(20)  # It would need 59.


def test_every_adjustment_needs_the_same_margin():
    none = np.full((4, 2), 0.8)
    mixed, steady = (none + np.c_[gains] for gains in ([0.1, -0.08, 0.1, -0.08], [0.02] * 4))
    scores = dict.fromkeys(("none", "levels", "white-balance", "refit"), none)
    for name in "levels", "white-balance", "refit":
        assert best_adjustment(scores | {name: mixed}) == "none"
        assert best_adjustment(scores | {name: steady}) == name


@pytest.mark.parametrize("is_learned", [True, False])
def test_dimming_a_dark_field_is_flagged_only_once_its_cells_are_lost(is_learned):
    image = field(DARK, 3)[0]
    palette = taught(DARK, "none") if is_learned else segment(image, 2).model
    assert flag(field(DARK, 3, 0.8)[0], palette) == ""
    dim = field(DARK, 3, 0.3)[0]
    assert apply_palette(dim, palette).counts.min() == 0
    assert flag(dim, palette) == OTHER_LIGHT


def test_a_pen_mark_on_a_small_part_is_flagged():
    palette, image = taught(BRIGHT, "none"), field(BRIGHT)[0]
    assert flag(image, palette) == ""
    image[60:62] = 90, 160, 110
    assert flag(image, palette) == FAR_COLORS


def test_a_damaged_reach_is_refused():
    with pytest.raises(PaletteError, match="reach has 2 numbers"):
        apply_palette(field(DARK)[0], replace(taught(DARK, "levels"), reach=(1, 2)))
