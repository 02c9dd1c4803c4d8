"""The tuned palettes: their quality, and the faults that users meet in other tools."""

import io

import numpy as np
import pytest
from PIL import Image, ImageDraw
from skimage.color import deltaE_ciede2000, rgb2lab
from sklearn.cluster import KMeans
from ssimulacra2 import compute_ssimulacra2

from lib import load_image, quantize
from lib.color.spaces import PERCEPTUAL
from tests.support.helpers import color_set, encoded, noise, photo, squared_distances


def ciede2000(before, after):
    return deltaE_ciede2000(rgb2lab(before), rgb2lab(after))


def test_the_perceptual_space_follows_ciede2000():
    first = noise(1, 5000, levels=240)[0]
    second = first + noise(1, 5000, 1, levels=16)[0]
    ours = np.linalg.norm(PERCEPTUAL.from_rgb(first) - PERCEPTUAL.from_rgb(second), axis=1)
    assert np.corrcoef(ours, ciede2000(first, second))[0, 1] > 0.95


@pytest.mark.parametrize("colors", [16, 64])
def test_each_tuned_method_beats_scikit_learn_at_its_own_measure(colors):
    pixels = photo().reshape(-1, 3)
    theirs = KMeans(colors, random_state=0).fit(pixels)
    rounded = np.rint(theirs.cluster_centers_).astype(np.uint8)
    ours = quantize(photo(), colors, "kmeans").palette
    errors = [squared_distances(pixels, palette).min(axis=1).mean() for palette in (ours, rounded)]
    assert errors[0] <= 1.005 * errors[1]
    pictures = quantize(photo(), colors).to_rgb(), rounded[theirs.labels_].reshape(photo().shape)
    seen = [ciede2000(photo(), picture).mean() for picture in pictures]
    files = [io.BytesIO(encoded(picture)) for picture in (photo(), *pictures)]
    scores = [compute_ssimulacra2(files[0], file) for file in files[1:]]
    assert seen[0] < seen[1] and scores[0] > scores[1] + 1


def test_median_cut_is_pillow_s_palette():
    theirs = Image.fromarray(photo()).quantize(16, Image.Quantize.MEDIANCUT).convert("RGB")
    assert color_set(quantize(photo(), 16, "median-cut").palette) == color_set(theirs)


@pytest.mark.parametrize("colors", [8, 16, "auto"])
@pytest.mark.parametrize("marker", [(255, 0, 255), (0, 200, 60)])
@pytest.mark.parametrize("name", ["astronaut", "coffee", "retina"])
def test_a_small_marker_keeps_its_color(name, marker, colors):
    rgb = photo(name, 1).copy()
    rgb[200:205, 300:305] = marker
    assert ciede2000(rgb[202, 302], quantize(rgb, colors).to_rgb()[202, 302]) < 3


@pytest.mark.parametrize("colors", [7, 8])
@pytest.mark.parametrize("quality", [60, 75])
def test_a_dot_that_jpeg_smeared_keeps_its_color(quality, colors):
    logo = Image.new("RGB", (1600, 1200), "white")
    canvas = ImageDraw.Draw(logo)
    canvas.ellipse((80, 80, 880, 880), (16, 42, 92))
    canvas.polygon([(480, 200), (220, 700), (740, 700)], (255, 198, 2))
    canvas.rectangle((960, 160, 1520, 520), (227, 31, 45))
    canvas.text((120, 940), "Print and Copy", "black", font_size=180)
    canvas.ellipse((1400, 680, 1446, 726), (0, 147, 75))
    result = quantize(
        load_image(encoded(logo.reduce(4), "JPEG", quality=quality)), colors, kind="photo"
    )
    red, green, _ = result.to_rgb()[176, 356].astype(int)
    assert green - red > 80


def test_the_cat_keeps_its_green_eyes():
    rgb = photo("chelsea", 1)
    before, after = rgb2lab(rgb), rgb2lab(quantize(rgb, 16).to_rgb())
    eyes = (before[..., 1] < 1) & (before[..., 2] > 20)
    assert eyes.sum() > 300 and np.median(after[eyes][:, 1]) < 4


@pytest.mark.parametrize("colors", [2, 8, 64, "auto"])
@pytest.mark.parametrize("margin", [1, 60])
@pytest.mark.parametrize("level", [0, 255])
def test_a_pure_background_stays_pure(level, margin, colors):
    faded = np.rint(0.4 * photo() + 0.6 * level).astype(np.uint8)
    rgb = np.pad(faded, [(margin, margin), (margin, margin), (0, 0)], constant_values=level)
    assert (quantize(rgb, colors).to_rgb()[0] == level).all()


@pytest.mark.parametrize("name", ["astronaut", "coffee", "chelsea"])
def test_an_accent_takes_none_of_four_main_tones(name):
    rgb = photo(name, 1).copy()
    plain = quantize(rgb, 4).palette
    rgb[200:206, 300:306] = 255, 0, 255
    assert abs(quantize(rgb, 4).palette - plain.astype(int)).max() < 12


def test_an_accent_takes_no_large_area_that_has_no_other_color_near():
    inks = [(250, 250, 250), (18, 42, 91), (225, 35, 45), (252, 198, 13), (130, 130, 130)]
    rgb = np.repeat(inks, [60, 20, 10, 5, 5], axis=0)[:, None].repeat(100, axis=1)
    rgb = (rgb + np.random.default_rng(0).normal(0, 1.5, rgb.shape)).astype(np.uint8)
    rgb[10:14, 10:14] = 255, 0, 255
    palette = quantize(rgb, 5, kind="photo").palette.astype(int)
    assert max(abs(palette - ink).max(axis=1).min() for ink in inks) < 15


def test_a_black_line_along_one_side_takes_none_of_two_colors():
    rgb = photo("chelsea", 1).copy()
    plain = quantize(rgb, 2).palette
    rgb[-1] = 0
    assert abs(quantize(rgb, 2).palette - plain.astype(int)).max() < 12


def test_a_smooth_sky_gets_more_colors_than_grass_of_the_same_range():
    ramp = np.linspace(40, 220, 256 * 128)
    sky = ramp.reshape(256, 128, 1) * [0.5, 0.7, 1]
    grass = np.random.default_rng(0).permutation(ramp).reshape(256, 128, 1) * [0.5, 0.8, 0.2]
    labels = quantize(np.hstack([sky, grass]).astype(np.uint8), 24).labels
    assert len(np.unique(labels[:, :128])) >= 2 * len(np.unique(labels[:, 128:]))
