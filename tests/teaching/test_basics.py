"""What the first three lessons and the glossary say is true, on every sample."""

import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from lib import load_image
from lib.comparing import glossary
from lib.model.palette import as_color
from lib.model.picture import Picture
from lib.reading.samples import SAMPLE_TITLES, sample_bytes
from lib.teaching import basics
from lib.teaching.experiments import thumbnail
from tests.support.helpers import nbs_points

ROOT = Path(__file__).parents[2]
every_sample = pytest.mark.parametrize("name", SAMPLE_TITLES)


@cache
def sample(name):
    return load_image(sample_bytes(name))


def printed_formula(first, second):
    (h1, v1, c1), (h2, v2, c2) = first.T, second.T
    turn = 2 * c1 * c2 * (1 - np.cos(2 * np.pi * (h1 - h2) / 100))
    return 1.2 * np.sqrt(turn + (c1 - c2) ** 2 + (4 * (v1 - v2)) ** 2)


def gap(first, second):
    return np.linalg.norm(nbs_points(first) - nbs_points(second), axis=-1)


@every_sample
def test_each_pixel_takes_the_nearest_color_and_fewer_colors_cost_more(name):
    pixels, errors = thumbnail(sample(name)).flat()[0][::29].astype(float), []
    for size, result in zip(
        basics.PALETTE_SIZES, basics.reductions(thumbnail(sample(name))), strict=True
    ):
        distances = np.linalg.norm(pixels[:, None] - result.palette, axis=2)
        own = distances[np.arange(len(pixels)), result.labels.reshape(-1)[::29]]
        assert len(result.palette) == size
        assert (own <= distances.min(axis=1) + 3**0.5).all()  # The palette is rounded.
        errors.append(np.square(own).mean())
    assert errors == sorted(errors)
    assert 10 * np.log10(3 * 255**2 / errors[0]) > 30  # 64 colors are "a fair copy".


@every_sample
def test_an_image_fills_a_small_part_of_the_cube(name):
    cells = sample(name).flat()[0] // 8 @ [32**2, 32, 1]
    assert len(np.unique(cells)) < 32**3 / 5


@every_sample
def test_the_printed_numbers_give_the_distance(name):
    colors = basics.plane(sample(name))[0]
    printed = printed_formula(basics.printed_hvc(colors), basics.printed_hvc(colors[::-1]))
    assert printed == pytest.approx(gap(colors, colors[::-1]), abs=0.06)


def test_the_wheel_shows_each_chip_where_it_belongs():
    chips = [
        (hue * basics.HUE_STEP, value * basics.VALUE_STEP, chroma, *as_color(code))
        for value, page in enumerate(basics.wheel_chips())
        for hue, spoke in enumerate(page)
        for chroma, code in enumerate(spoke)
    ]
    hvc, rgb = np.hsplit(np.array(chips), 2)
    assert all(spoke for page in basics.wheel_chips() for spoke in page)
    assert printed_formula(hvc, basics.printed_hvc(rgb)).max() < 0.35
    assert hvc[:, 2].max() > 20


def test_the_pairs_are_equally_far_in_rgb_and_not_in_nbs():
    greens, darks = (np.array([as_color(code) for code in pair]) for pair in basics.PAIRS.values())
    assert np.linalg.norm(greens[0] - greens[1]) == np.linalg.norm(darks[0] - darks[1]) == 66
    assert 2 * gap(*greens) < gap(*darks)


def test_the_plane_drops_the_channel_that_says_least():
    pixels = np.random.default_rng(0).integers(256, size=(20, 20, 3), dtype=np.uint8)
    pixels[..., 0] //= 8
    assert basics.plane(Picture(pixels))[1] == (1, 2)


def test_the_docs_hold_the_glossary():
    assert (ROOT / "docs" / "glossary.md").read_text(encoding="utf-8") == glossary.as_page()


def test_links_to_the_glossary_find_their_term():
    anchors = {re.sub(r"[^\w -]", "", term).lower().replace(" ", "-") for term in glossary.GLOSSARY}
    docs = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "docs").glob("*.md"))
    linked = set(re.findall(r"glossary\.md#([^)]+)", docs))
    assert linked and linked <= anchors
