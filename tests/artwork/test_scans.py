import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy.ndimage import binary_erosion, gaussian_filter

from lib import load_image, quantize
from lib.artwork.blur import enlargement
from lib.artwork.grain import without_grain
from lib.artwork.scan import Scan
from lib.artwork.tiles import tiles_of
from lib.mapping.analysis import Analysis
from lib.model.picture import Picture
from tests.support.helpers import encoded, photo

INKS = np.array([[20, 40, 90], [200, 40, 50], [40, 160, 200], [255, 255, 255]])
CREAM = np.array([0.95, 0.94, 0.90])
LIGHTS = {
    "even": lambda y, x: 1 + 0 * x,
    "slope": lambda y, x: 1 - 0.08 * x,
    "dark corners": lambda y, x: 1 - 0.3 * ((x - 0.6) ** 2 + (y - 0.5) ** 2),
}


def logo(width=600):
    """Anti-aliased, and two thirds as high."""
    image = Image.new("RGB", (2400, 1600), "white")
    canvas = ImageDraw.Draw(image)
    canvas.ellipse((150, 150, 1100, 1100), tuple(INKS[0]))
    canvas.polygon([(900, 1400), (1500, 200), (2200, 1300)], tuple(INKS[1]))
    canvas.ellipse((400, 400, 800, 800), tuple(INKS[2]))
    canvas.line((150, 1500, 2200, 1450), tuple(INKS[0]), 30)
    return np.array(image.resize((width, width * 2 // 3), Image.Resampling.BOX))


def scanned(rgb, light="even", grain=3, quality=90, blur=1):
    y, x = np.meshgrid(*(np.linspace(0, 1, n) for n in rgb.shape[:2]), indexing="ij")
    lit = gaussian_filter(rgb * CREAM, (blur, blur, 0)) * LIGHTS[light](y, x)[..., None]
    lit += np.random.default_rng(0).normal(0, grain, rgb.shape)
    pixels = lit.round().clip(0, 255).astype(np.uint8)
    return load_image(encoded(pixels, "JPEG", quality=quality)) if quality else Picture(pixels)


def interior(rgb, ink):
    return binary_erosion((rgb == ink).all(axis=2), iterations=3, border_value=1)


@pytest.mark.parametrize("light", LIGHTS)
@pytest.mark.parametrize(("grain", "quality"), [(4, 90), (7, None), (2, 75)])
def test_a_scan_gets_its_inks_and_one_paper(light, grain, quality):
    result = quantize(scanned(logo(), light, grain, quality))
    assert result.rule == "artwork"
    assert result.palette == pytest.approx(INKS * CREAM, abs=5)
    for index, ink in enumerate(INKS):
        assert (result.labels[interior(logo(), ink)] == index).all()


def test_a_scan_that_is_forced_to_be_artwork_keeps_one_paper():
    rgb = logo()
    rgb[20:120, 440:580] = np.linspace((30, 120, 30), (60, 170, 60), 140)
    result = quantize(scanned(rgb, "slope"), kind="artwork")
    assert len(np.unique(result.labels[interior(rgb, 255)])) == 1


@pytest.mark.parametrize("light", LIGHTS)
def test_the_restored_pixels_have_the_inks_own_colors_across_tiles(light):
    rgb = logo(1200)
    picture = scanned(rgb, light, quality=None)
    artwork = Analysis(picture).verdict("auto").artwork
    restored = artwork.scan.restored(picture, np.s_[:, :]).rgb
    assert restored.dtype == np.uint8
    for tile in tiles_of(picture, artwork.scan):
        assert np.array_equal(tile.read().rgb[tile.core], restored[tile.window])
    for found, ink in zip(artwork.inks, INKS, strict=True):
        assert np.abs(restored[interior(rgb, ink)].astype(int) - found).mean() < 0.7


def test_clean_artwork_is_not_restored():
    picture = Picture(logo())
    assert Analysis(picture).verdict("auto").artwork.scan is None


@pytest.mark.parametrize("grain", [2, 4, 8])
def test_the_grain_is_measured(grain):
    assert Scan.of(scanned(logo(), grain=grain, quality=None)).grain == pytest.approx(grain, 0.12)


def test_grain_goes_while_a_hairline_and_a_dot_stay():
    clean = np.full((3, 60, 80), 200, np.float32)
    clean[:, 20], clean[:, 40, 40] = 150, 120
    grainy = clean + np.random.default_rng(0).normal(0, 3, clean.shape).astype(np.float32)
    errors = without_grain(grainy, 3) - clean
    assert errors.std() < 0.6 and np.abs(errors).max() < 8


@pytest.mark.parametrize("how", ["BILINEAR", "BICUBIC", "LANCZOS"])
@pytest.mark.parametrize("times", [3, 4, 6])
def test_an_enlargement_gains_no_ink_from_its_overshoot(how, times):
    large = Image.fromarray(logo(180)).resize((180 * times, 120 * times), Image.Resampling[how])
    assert times / 2 <= enlargement(Picture(np.asarray(large))) <= times
    assert quantize(large).palette == pytest.approx(INKS, abs=2)


@pytest.mark.parametrize("offset", range(3))
def test_a_crisp_line_on_an_enlargement_survives(offset):
    rgb = np.array(Image.fromarray(logo(240)).resize((960, 640), Image.Resampling.BICUBIC))
    rgb[20 + offset, 100:800] = 0, 170, 0
    result = quantize(rgb)
    assert len(result.palette) == 5
    assert np.abs(result.to_rgb()[20 + offset, 100:800].astype(int) - (0, 170, 0)).max() <= 2


def test_a_thin_line_and_a_small_mark_survive_in_a_large_scan():
    rgb = logo(1980)
    rgb[41, 100:1500], rgb[100:112, 1800:1812] = (0, 150, 0), (250, 200, 0)
    result = quantize(scanned(rgb, "slope", quality=None, blur=0))
    assert len(result.palette) == 6
    for place in (41, 500), (105, 1805):
        assert np.array_equal(result.area(result.labels[place]), (rgb == rgb[place]).all(axis=2))


def test_a_drawn_gradient_behind_a_logo_is_not_taken_for_light():
    rgb = (logo() * np.linspace(1, 0.85, 600)[:, None]).round().astype(np.uint8)
    assert quantize(rgb).rule == "photo"


@pytest.mark.parametrize("name", ["astronaut", "chelsea", "coffee", "immunohistochemistry"])
def test_a_scanned_or_blurred_cut_out_stays_a_photo(name):
    on_white = np.pad(photo(name), [(150, 150), (150, 150), (0, 0)], constant_values=255)
    assert quantize(scanned(on_white, "slope")).rule == "photo"
    assert quantize(gaussian_filter(on_white, (3, 3, 0))).rule == "photo"


def test_glowing_spots_on_a_grainy_ground_are_a_photo():
    generator = np.random.default_rng(0)
    spots = np.zeros((300, 300))
    spots[tuple(generator.integers(300, size=(2, 12)))] = generator.uniform(8e3, 2e4, 12)
    gray = 20 + gaussian_filter(spots, 5) + generator.normal(0, 2, spots.shape)
    assert quantize(gray.clip(0, 255).astype(np.uint8)).rule == "photo"
