import numpy as np
import pytest
from scipy.ndimage import binary_dilation, binary_erosion, gaussian_filter

from lib import apply_palette, palette_of, quantize
from lib.artwork.page import Page
from lib.model.picture import Picture
from tests.support.helpers import photo

PAPER = np.array([235, 228, 205])
PENS = np.array([[40, 40, 40], [30, 60, 170], [200, 40, 40]])


def writing(shape=(400, 700)):
    """Wavy lines, numbered by their pen from 1."""
    y, x = np.indices(shape)
    line, across = np.divmod(y + 8 * np.sin(x / 9), 60)
    return np.where((abs(across - 20) < 2.5) & (x % 90 < 70), line % 3 + 1, 0).astype(int)


def photographed(pens):
    """In a shadow, with a stain, and with the back's writing showing through."""
    y, x = np.indices(pens.shape)
    rgb = gaussian_filter(np.vstack([PAPER, PENS])[pens].astype(float), (0.7, 0.7, 0))
    shadow = 1 - 0.45 / (1 + np.exp((x - 200) / 25))
    back = 1 - 0.15 * gaussian_filter(1.0 * (np.roll(writing(pens.shape), 30, axis=0) > 0), 1.5)
    stain = 1 - np.exp(-((x - 450) ** 2 + (y - 150) ** 2) / 5000)[..., None] * (0.1, 0.2, 0.35)
    rgb *= (shadow * back)[..., None] * stain
    rgb += np.random.default_rng(0).normal(0, 3, rgb.shape)
    return rgb.round().clip(0, 255).astype(np.uint8)


def test_a_page_gives_its_paper_and_pens_without_shadow_stain_or_show_through():
    pens = writing()
    result = quantize(photographed(pens), kind="artwork")
    assert result.palette == pytest.approx(np.vstack([PENS, PAPER]), abs=20)
    assert (result.labels[~binary_dilation(pens, iterations=2)] == 3).all()
    for pen in range(3):
        assert (result.labels[binary_erosion(pens == pen + 1)] == pen).all()


def test_solid_ink_on_a_page_is_not_taken_for_paper():
    pens = writing()
    pens[230:350, 480:620] = 3
    result = quantize(photographed(pens), kind="artwork")
    assert len(result.palette) == 4
    assert (result.labels[232:348, 482:618] == 2).all()


def test_a_pale_solid_ink_is_not_wiped_away_as_show_through():
    rgb = photographed(writing())
    rgb[230:350, 480:620] = rgb[230:350, 480:620] * 0.72
    assert Page.of(Picture(rgb), 1) is None


def test_paper_that_is_clipped_to_white_is_a_page_and_a_drawing_is_not():
    clipped = (photographed(writing())[:, 300:] * 1.4).clip(0, 255).astype(np.uint8)
    assert len(Page.of(Picture(clipped), 1).inks) == 4
    assert Page.of(Picture(np.vstack([PAPER, PENS])[writing()].astype(np.uint8)), 1) is None


def test_a_faint_line_that_joins_a_stroke_runs_on_through_every_tile():
    pens = writing((400, 1500))
    pens[:, 300:] = 0
    rgb = photographed(pens)
    rgb[138:143, 100:] = rgb[138:143, 100:] * 0.68
    assert (quantize(rgb, 2, kind="artwork").labels[140, 700:] == 0).all()


def test_a_saved_palette_gives_the_same_labels():
    rgb = photographed(writing())
    result = quantize(rgb, 2, kind="artwork")
    assert np.array_equal(apply_palette(rgb, palette_of(result)).labels, result.labels)


def test_a_large_page_is_restored_alike_in_any_window():
    picture = Picture(photographed(writing((800, 1400))))
    page = Page.of(picture, 2)
    whole = page.restored(picture, np.s_[:, :]).rgb[348:652, 548:952]
    part = page.restored(picture, np.s_[300:700, 500:1000]).rgb[48:-48, 48:-48]
    assert (part != whole).any(axis=2).mean() < 0.001


@pytest.mark.parametrize("name", ["astronaut", "chelsea", "coffee", "immunohistochemistry"])
def test_a_photo_is_no_page(name):
    assert Page.of(Picture(photo(name)), 1) is None


def test_light_writing_on_a_dark_ground_is_no_page():
    assert Page.of(Picture(255 - photographed(writing())), 1) is None


@pytest.mark.parametrize("shape", [(1, 200), (200, 1), (7, 7), (200, 200)])
def test_noise_is_no_page(shape):
    rgb = np.random.default_rng(0).normal(200, 5, (*shape, 3)).astype(np.uint8)
    assert Page.of(Picture(rgb), 1) is None
