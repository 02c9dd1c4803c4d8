import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from scipy.ndimage import gaussian_filter
from skimage import data

from benchmarks.photos import as_jpeg, cut_out, scanned, shrunk
from lib import quantize
from lib.artwork.evidence import PixelClasses
from lib.artwork.pixel_art import is_pixel_art
from lib.artwork.verdict import unexplained
from lib.artwork.ycc import YccImage
from lib.model.picture import Picture
from tests.support.helpers import photo


def share(gray, levels):
    rgb = np.dstack([gray.astype(np.uint8)] * 3)
    classes = PixelClasses.of(YccImage.of(Picture(rgb), 0), noise=0, slack=1)
    return unexplained(classes, np.uint8([[level] * 3 for level in levels]))


def micrograph():
    """Dim nuclei of uneven brightness, on a dark ground."""
    generator = np.random.default_rng(0)
    y, x = np.indices((256, 256))
    cells = np.zeros((256, 256))
    for row, column in generator.integers(256, size=(25, 2)):
        cells[np.hypot(y - row, x - column) < 9] = generator.uniform(30, 60)
    gray = 8 + gaussian_filter(cells * generator.normal(1, 0.4, cells.shape), 1.5)
    return Image.fromarray(gray.round().astype(np.uint8))


def page_of_text():
    image = Image.new("RGB", (640, 480), "white")
    for top in range(15, 450, 17):
        words = "Every ink answers for its own pixels, wherever they are. " * 2
        ImageDraw.Draw(image).text((15, top), words, "black", ImageFont.load_default(13))
    return np.array(image)


@pytest.mark.parametrize("margin", [20, 400])
def test_the_share_is_of_one_ink_whatever_surrounds_it(margin):
    gray = np.full((120, 120), 100)
    assert share(np.pad(gray, margin, constant_values=255), [100, 255]) == 0
    gray[30:90, 30:90] = 106  # Judged at every second pixel, and with 90 more for the ink.
    assert share(np.pad(gray, margin, constant_values=255), [100, 255]) == 30**2 / (60**2 + 90)


def test_a_blend_is_explained_on_an_edge_but_not_as_an_area():
    gray = np.full((100, 100), 255)
    gray[:, :40], gray[:, 40] = 0, 100
    assert share(gray, [0, 255]) == 0
    gray[:, 20:41] = 100
    assert share(gray, [0, 255]) > 0.3


def test_a_weak_edge_beside_a_strong_one_is_explained():
    gray = np.full((100, 400), 255)
    gray[:60], gray[60], gray[61:65] = 50, 20, 0
    assert share(gray, [0, 50, 255]) == 0


@pytest.mark.parametrize("saved", [np.array, as_jpeg, scanned], ids=["clean", "JPEG", "scan"])
@pytest.mark.parametrize("name", ["micrograph", "cell", "gravel"])
def test_a_nearly_flat_photo_cut_out_on_white_stays_a_photo(name, saved):
    image = micrograph() if name == "micrograph" else Image.fromarray(getattr(data, name)())
    assert quantize(saved(cut_out(shrunk(image.convert("RGB"), 400)))).rule == "photo"


@pytest.mark.parametrize(("name", "side"), [("astronaut", 170), ("coffee", 128), ("chelsea", 128)])
def test_text_is_artwork_but_does_not_hide_a_photo(name, side):
    rgb = page_of_text()
    assert quantize(rgb).rule == "artwork"
    rgb[100 : 100 + side, 200 : 200 + side] = Image.fromarray(photo(name, 1)).resize((side, side))
    assert quantize(rgb).rule == "photo"


def test_a_gradient_of_hue_alone_is_not_artwork():
    ramp = np.linspace([(150, 90, 130)] * 120, (110, 105, 160), 200).round().astype(np.uint8)
    assert quantize(np.pad(ramp, [(90, 90), (90, 90), (0, 0)], constant_values=255)).rule == "photo"


def test_hatching_is_artwork_as_a_jpeg():
    image = Image.new("RGB", (1600, 800), "white")
    for left, ink in (100, "#ed8a8a"), (600, "#76a9d8"), (1100, "#f9d472"):
        for top in range(100, 640, 22):
            ImageDraw.Draw(image).line((left, top, left + 110, top + 80), ink, 9)
    assert quantize(as_jpeg(image.resize((400, 200), Image.Resampling.LANCZOS))).rule == "artwork"


def test_grain_alone_is_a_photo():
    sand = np.random.default_rng(0).normal((190, 170, 130), 5, (200, 200, 3))
    assert quantize(sand.astype(np.uint8)).rule == "photo"


def test_specks_on_a_grainy_dark_field_are_a_photo_but_a_scan_of_black_card_is_not():
    generator = np.random.default_rng(0)
    gray = np.full((200, 200), 10.0)
    for row, column in generator.integers(195, size=(12, 2)):
        gray[row : row + 4, column : column + 4] = 220
    grain = generator.normal(0, 2, gray.shape)
    assert quantize((gray + grain).round().clip(0).astype(np.uint8)).rule == "photo"
    gray[60:100, 40:160] = 220
    assert len(quantize((gray + grain).round().clip(0).astype(np.uint8)).palette) == 2


def test_a_chart_that_would_lose_its_grid_is_not_artwork():
    def chart(grid):
        image = Image.new("RGB", (1600, 1600), "white")
        draw = ImageDraw.Draw(image)
        for radius in range(200, 800, 100) if grid else ():
            draw.circle((800, 800), radius, outline="black", width=1)
        draw.pieslice((300, 300, 1300, 1300), 10, 80, "black")
        draw.pieslice((300, 300, 1300, 1300), 100, 170, "red")
        draw.pieslice((300, 300, 1300, 1300), 200, 260, "blue")
        return np.array(image.reduce(4))

    assert quantize(chart(grid=False)).rule == "artwork"
    assert quantize(chart(grid=True)).rule == "photo"


def test_faint_grain_on_a_dark_field_is_not_pixel_art():
    specks = np.random.default_rng(0).random((60, 60, 1)).repeat(3, axis=2) < 0.1
    assert is_pixel_art(Picture(np.uint8(5 + 200 * specks)))
    assert not is_pixel_art(Picture(np.uint8(5 + specks)))
