"""Classes that are learned from texture."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import ndimage

from lib import Picture, apply_palette, measure
from lib.learning.classes import learn
from lib.learning.examples import Example, on_one_projection
from lib.learning.surroundings import MOST_PIXELS
from lib.learning.variation import refocused, tinted
from lib.mapping.features import COLOR_FEATURES, features_at, pyramid
from lib.measuring.drift import FLAG, OTHER_LIGHT, UNSURE
from lib.model.picture import ImageError
from lib.model.pixel_size import PixelSize


def grains(seed, side=128):
    """Fine and coarse grain with the same gray levels."""
    fine, coarse, where = np.random.default_rng(seed).normal(size=(3, side, side))
    coarse, is_fine = ndimage.gaussian_filter(coarse, 3), ndimage.gaussian_filter(where, 12) > 0
    gray = 128 + 25 * np.where(is_fine, fine, coarse / coarse.std())
    return Picture(np.dstack([gray.clip(0, 255).astype(np.uint8)] * 3)), is_fine + np.uint8(1)


def spots(seed, ground, ink):
    generator = np.random.default_rng(seed)
    is_spot = ndimage.gaussian_filter(generator.normal(size=(96, 96)), 3) > 0.08
    rgb = np.where(is_spot[..., None], ink, ground) + generator.normal(0, 4, (96, 96, 3))
    return Picture(rgb.clip(0, 255).astype(np.uint8)), is_spot + np.uint8(1)


@pytest.mark.parametrize(("context", "least", "most"), [("auto", 0.9, 1), ("no", 0, 0.65)])
def test_texture_parts_what_color_cannot(context, least, most):
    learned, (picture, truth) = learn([grains(0), grains(1)], context=context), grains(2)
    assert learned.palette.has_context == (context == "auto")
    assert least < np.mean(apply_palette(picture, learned.palette).labels + 1 == truth) < most
    assert least < np.mean(learned.accuracy) < most
    assert not learned.is_upper_bound


def test_color_is_kept_where_it_is_enough():
    assert not learn([spots(seed, 220, 60) for seed in range(2)]).palette.has_context


@pytest.mark.parametrize(("ground", "ink"), [(220, 60), (15, 180), (120, 60)])
def test_an_empty_field_stays_empty(ground, ink):
    palette = learn([spots(seed, ground, ink) for seed in range(2)], context="yes").palette
    assert palette.has_context
    assert palette.background == 0
    assert not apply_palette(spots(5, ground, ground)[0], palette).labels.any()


def test_accuracy_from_strokes_is_an_upper_bound():
    picture, marks = spots(0, 220, 60)
    marks[np.arange(96) % 8 > 0] = 0
    assert learn([(picture, marks)]).is_upper_bound


def test_context_refuses_another_adjustment():
    with pytest.raises(ValueError, match="cannot use levels"):
        learn([grains(0)], adjustment="levels", context="yes")


def test_texture_is_taught_at_one_pixel_size():
    def taught(*sides):
        pairs = zip(map(grains, (0, 1)), sides, strict=True)
        return [
            (replace(picture, pixel_size=PixelSize(side, side, "µm"), downsample=4), marks)
            for (picture, marks), side in pairs
        ]

    assert learn(taught(2, 2)).palette.taught_size == PixelSize(2, 2, "µm")
    assert not learn(taught(2, 8)).palette.has_context
    with pytest.raises(ImageError, match="texture, which has a size"):
        learn(taught(2, 8), context="yes")


def test_one_marked_pixel_for_each_class_is_enough():
    marks = np.zeros((128, 128), np.uint8)
    marks[3, 3], marks[90, 90] = 1, 2
    assert learn([(grains(0)[0], marks)], context="yes").accuracy == (None, None)


def test_many_images_share_one_sample():
    kept = on_one_projection([Example.of(*grains(0))] * 12)
    assert sum(np.sum(e.surroundings.sample.classes >= 0) for e in kept) <= MOST_PIXELS
    own = kept[0].surroundings.sample
    assert own.weights[own.classes >= 0].sum() == pytest.approx(128**2, rel=0.02)


def test_features_taken_by_tiles_are_the_whole_images():
    rgb = np.random.default_rng(0).integers(256, size=(40, 2300, 3), dtype=np.uint8)
    found = Example.of(Picture(rgb), rgb[..., 0] % 3).surroundings
    expected = features_at(pyramid(Picture(rgb)), found.sample.rows, found.sample.columns)
    assert np.array_equal(found.features, expected)


def flag(picture, palette):
    return measure(picture, palette)[0][FLAG]


def test_patches_that_are_found_in_an_even_mixture_of_textures_are_flagged():
    palette = learn([grains(0), grains(1)]).palette
    assert flag(grains(2)[0], palette) == ""
    fine, coarse = np.random.default_rng(2).normal(size=(2, 128, 128))
    coarse = ndimage.gaussian_filter(coarse, 3)
    flags = set()
    for turn in np.linspace(0, np.pi / 2, 19):
        gray = 128 + 25 * (np.sin(turn) * fine + np.cos(turn) * coarse / coarse.std())
        picture = Picture(np.dstack([gray.clip(0, 255).astype(np.uint8)] * 3))
        if 0.01 < apply_palette(picture, palette).labels.mean() < 0.2:
            flags.add(flag(picture, palette))
    assert flags == {UNSURE}


def test_a_dark_field_is_flagged_once_dimming_loses_its_cells_but_not_when_it_is_empty():
    palette = learn([spots(seed, 15, 180) for seed in range(2)], context="yes").palette
    assert flag(spots(5, 15, 180)[0], palette) == flag(spots(5, 15, 15)[0], palette) == ""
    dim = Picture(spots(5, 15, 180)[0].rgb // 6)
    assert not apply_palette(dim, palette).labels.any()
    assert flag(dim, palette) == OTHER_LIGHT


def test_a_large_image_is_judged_beyond_its_middle_and_not_where_it_is_transparent():
    palette = learn([spots(seed, 15, 180) for seed in range(2)], context="yes").palette
    rgb = np.tile(spots(5, 15, 180)[0].rgb // 6, (1, 33, 1))
    rgb[:, 1000:] = 2
    assert flag(Picture(rgb), palette) == OTHER_LIGHT
    alpha = np.full(rgb.shape[:2], 255, np.uint8)
    alpha[:, :1000] = 0
    assert flag(Picture(rgb, alpha), palette) == ""


def test_a_cast_varies_only_hues_and_focus_mostly_fine_detail():
    rgb = np.random.default_rng(0).integers(60, 180, size=(128, 128, 3), dtype=np.uint8)
    at, generator = np.full((2, 400), 20), np.random.default_rng(0)
    plain, is_color = features_at(pyramid(Picture(rgb)), *at), COLOR_FEATURES.any(axis=0)
    cast, blurred = tinted(plain, generator), refocused(plain, generator)
    assert np.array_equal(cast[:, ~is_color], plain[:, ~is_color])
    assert np.array_equal(blurred[:, is_color], plain[:, is_color])
    assert cast[:, 1].std() > 5 * cast[:, 0].std()
    finest, coarsest = (blurred[:, [3, -3]] / plain[:, [3, -3]]).std(axis=0)
    assert finest > 5 * coarsest
    gray = features_at(pyramid(Picture(rgb[..., [0, 0, 0]])), *at)
    assert np.array_equal(tinted(gray, generator), gray)
