import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from skimage.color import deltaE_ciede2000, rgb2lab
from skimage.measure import label

from benchmarks.drawings import KINDS, conditions, draw
from lib import apply_palette, load_image, quantize
from lib.mapping.analysis import Analysis
from lib.model.picture import Picture
from lib.quantization.methods import METHODS
from tests.support.drawing import smooth
from tests.support.helpers import color_set, encoded, noise, photo, squared_distances

LOGO_INKS = np.array(
    [[0, 0, 0], [20, 48, 92], [216, 38, 46], [29, 154, 108], [255, 194, 26], [255] * 3]
)


@pytest.mark.slow
def test_generated_artwork_gets_its_inks():
    right = []
    for kind in KINDS:
        for seed in range(3):
            rgb, inks = draw(kind, seed)
            for condition, pixels in conditions(rgb):
                palette = quantize(pixels).palette
                right.append(len(palette) == len(inks))
                if condition == "full clean":
                    assert squared_distances(inks, palette).min(axis=1).max() < 8**2
    assert np.mean(right) >= 0.95


@pytest.mark.parametrize("method", METHODS)
def test_a_jpeg_logo_gets_its_inks_whatever_the_method(method):
    result = quantize(photo("logo", 1), method=method, dither="floyd-steinberg")
    assert result.rule == "artwork" and "6 inks" in result.reason
    assert abs(result.palette - LOGO_INKS).max() <= 20
    assert result.palette[-1].tolist() == [255] * 3
    assert label(result.labels + 1).max() <= 45  # The drawing has 35 regions.


def test_an_enlarged_logo_is_still_artwork():
    large = Image.fromarray(photo("logo", 1)).resize((2400, 1600), Image.Resampling.BICUBIC)
    assert len(quantize(np.asarray(large)).palette) == 6


@pytest.mark.parametrize("quality", [None, 75])
def test_an_edge_never_takes_a_third_ink_that_lies_between(quality):
    def paint(canvas):
        canvas.ellipse((60, 60, 600, 600), "black")
        canvas.line((40, 750, 640, 680), "black", 7)
        canvas.rectangle((800, 100, 1100, 700), (128, 128, 128))

    rgb = smooth(paint)
    result = quantize(load_image(encoded(rgb, "JPEG", quality=quality)) if quality else rgb)
    assert len(result.palette) == 3
    assert set(np.unique(result.labels[:, :180])) == {0, 2}
    assert (result.labels[:, :180] == 0).sum() == pytest.approx(
        (rgb[:, :180, 0] < 128).sum(), rel=0.02
    )


@pytest.mark.parametrize(
    ("seed", "condition"),
    [(103, "400 clean"), (104, "400 clean"), (115, "400 q40")],
    ids=["an axis under bars", "black beside dark brown", "thin colored lines"],
)
def test_thin_marks_neither_add_an_ink_nor_lose_one(seed, condition):
    rgb, inks = draw("chart", seed)
    assert len(quantize(dict(conditions(rgb))[condition]).palette) == len(inks)


def test_a_crisp_gray_grid_is_an_ink():
    rgb = smooth(lambda canvas: canvas.ellipse((60, 60, 400, 400), "black"))
    rgb[130:200:20] = 200
    result = quantize(rgb)
    assert len(result.palette) == 3 and (result.to_rgb()[130:200:20] == 200).all()


def test_hard_edged_art_is_unchanged():
    rgb = np.full((60, 60, 3), 255, np.uint8)
    rgb[10:30, 10:30], rgb[40, 40], rgb[50, 5:25] = 0, (255, 0, 0), 128
    assert np.array_equal(quantize(rgb).to_rgb(), rgb)


def test_a_transparent_ground_is_no_ink():
    def paint(canvas):
        canvas.ellipse((60, 60, 600, 600), "red")
        canvas.line((40, 750, 1100, 80), "navy", 9)

    rgba = smooth(paint, ground=(0, 0, 0, 0), mode="RGBA")
    result = quantize(rgba)
    assert len(result.palette) == 2
    assert abs(result.palette - np.array([[0, 0, 128], [255, 0, 0]])).max() <= 2
    rgba[rgba[..., 3] == 0, :3] = noise(200, 300)[rgba[..., 3] == 0]
    assert np.array_equal(quantize(rgba).labels, result.labels)


@pytest.mark.parametrize("name", ["astronaut", "chelsea", "coffee", "immunohistochemistry"])
def test_photos_are_not_artwork_even_gray_or_on_white(name):
    on_white = np.pad(photo(name), [(100, 100), (100, 100), (0, 0)], constant_values=255)
    small = np.pad(photo(name, 5), [(150, 150), (150, 150), (0, 0)], constant_values=255)
    for rgb in photo(name)[..., 1], on_white, on_white[..., 1], small:
        assert quantize(rgb).rule == "photo"


def test_a_gradient_is_not_artwork():
    assert quantize(np.linspace([200] * 90, 225, 400).astype(np.uint8)).rule == "photo"


def test_the_user_can_force_either_rule():
    assert "you asked" in quantize(photo("logo", 1), kind="photo").reason
    forced = quantize(photo(), kind="artwork")
    assert forced.rule == "artwork" and len(color_set(forced.to_rgb())) == len(forced.palette) <= 32


def test_a_forced_photo_is_not_traced_but_a_grainy_scan_is():
    rgb = smooth(lambda canvas: canvas.ellipse((60, 60, 600, 600), (180, 40, 40)), ground="ivory")
    scan = np.clip(rgb + np.random.default_rng(0).normal(0, 8, rgb.shape), 0, 255).astype(np.uint8)
    assert not Analysis(Picture(scan)).verdict("artwork").artwork.is_photo
    analysis = Analysis(Picture(photo()))
    artwork = analysis.verdict("artwork").artwork
    labels = artwork.label(analysis.picture, analysis.counts)
    distances = np.linalg.norm(photo()[:, :, None] - artwork.inks.astype(float), axis=3)
    assert np.allclose(
        np.take_along_axis(distances, labels[..., None], 2)[..., 0], distances.min(2)
    )


def test_a_grainy_scan_gets_its_inks_when_forced():
    rgb = smooth(lambda canvas: canvas.ellipse((60, 60, 600, 600), (180, 40, 40)), ground="ivory")
    scan = np.clip(rgb + np.random.default_rng(0).normal(0, 5, rgb.shape), 0, 255)
    assert len(quantize(scan.astype(np.uint8), kind="artwork").palette) == 2


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("kind", ["auto", "artwork"])
def test_odd_images_get_a_sound_palette(kind, seed):
    generator = np.random.default_rng(seed)
    pixels = generator.integers(
        256, size=(*generator.integers(1, 9, 2), 3 + seed % 2), dtype=np.uint8
    )
    pixels = pixels.repeat(1 + seed // 2 * 3, axis=0).repeat(1 + seed // 4 * 5, axis=1)
    result = quantize(pixels, kind=kind)
    assert len(color_set(result.to_rgb())) == len(color_set(result.palette)) == len(result.palette)


def page(size):
    rgb = np.full((*size, 3), 255, np.uint8)
    rgb[100:300, 100:400] = smooth(lambda canvas: canvas.ellipse((60, 60, 900, 700), "navy"))
    return rgb


@pytest.mark.parametrize("offset", range(2))
@pytest.mark.parametrize("size", [(600, 800), (1500, 2000)])
@pytest.mark.parametrize("color", [(230, 30, 40), (225, 225, 235)], ids=["red", "pale"])
@pytest.mark.parametrize("mark", ["line", "border", "square"])
def test_a_thin_line_or_a_small_mark_survives_at_any_size(mark, color, size, offset):
    rgb, at = page(size), 510 + offset
    where = {
        "line": np.s_[50:550, at],
        "border": np.s_[-1 - offset, :],
        "square": np.s_[at : at + 12, at : at + 12],
    }[mark]
    rgb[where] = color
    result = quantize(rgb)
    assert len(result.palette) == 3
    ink = squared_distances(np.array([color]), result.palette).argmin()
    assert result.palette[ink] == pytest.approx(color, abs=1)
    assert np.array_equal(result.area(ink), (rgb == color).all(axis=2))


def test_a_given_color_gets_the_few_pixels_that_have_it():
    rgb = page((400, 500))
    rgb[350:352, 450:452] = 230, 30, 40
    assert apply_palette(rgb, ["#fff", "#000080", "#e61e28"]).counts[2] == 4


@pytest.mark.parametrize("size", [(200, 300), (1500, 2000)])
def test_a_last_row_that_is_blended_with_the_page_is_no_ink(size):
    rgb = np.full((*size, 3), (200, 20, 40), np.uint8)
    rgb[50:150, :200] = smooth(
        lambda canvas: canvas.ellipse((-300, 20, 600, 380), "gold"), (200, 100), (200, 20, 40)
    )
    rgb[-1], rgb[0] = (228, 138, 148), (228, 118, 20)  # With white, and with the gold.
    assert len(quantize(rgb).palette) == 2


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize("ground", [(255, 255, 255), (250, 240, 215)])
def test_a_pale_line_on_one_side_is_an_ink_though_black_could_blend_to_it(ground, turns):
    rgb = smooth(lambda canvas: canvas.ellipse((60, 60, 600, 600), "black"), ground=ground)
    rgb[0] = np.multiply(ground, 0.9)
    rgb = np.rot90(rgb, turns)
    assert np.array_equal(np.rot90(quantize(rgb).to_rgb(), -turns)[0], np.rot90(rgb, -turns)[0])


@pytest.mark.parametrize("quality", [60, 75])
@pytest.mark.parametrize("seed", range(3))
def test_jpeg_leaves_no_third_ink_at_tips_and_edges(seed, quality):
    tips = np.random.default_rng(seed).integers(-30, 30, 6) + np.array([90, 340, 330, 60, 560, 330])

    def paint(canvas):
        canvas.rectangle((20, 20, 640, 380), (17, 42, 92))
        canvas.polygon(tips.tolist(), (253, 199, 3))
        canvas.ellipse((700, 60, 940, 340), (153, 170, 181))
        canvas.rectangle((1030, 40, 1160, 170), "black")
        canvas.rectangle((1030, 230, 1160, 360), (102, 117, 127))

    assert label(quantize(shrunk(paint, quality)).labels + 1).max() == 6


@pytest.mark.parametrize("quality", [40, 75])
def test_an_ink_that_shows_through_the_first_row_of_a_jpeg_is_no_other_ink(quality):
    rgb = np.full((400, 600, 3), 255, np.uint8)
    rgb[0], rgb[200:], rgb[100:300, :150] = (249, 221, 222), (215, 20, 26), (17, 69, 126)
    assert len(quantize(load_image(encoded(rgb, "JPEG", quality=quality))).palette) == 3


def shrunk(paint, quality=None):
    """As `smooth`, but by Lanczos, which overshoots, and perhaps saved as a JPEG."""
    image = Image.new("RGB", (1200, 400), "white")
    paint(ImageDraw.Draw(image))
    rgb = np.array(image.resize((300, 100), Image.Resampling.LANCZOS))
    return load_image(encoded(rgb, "JPEG", quality=quality)) if quality else rgb


def worst_miss(inks, palette):
    """The CIEDE2000 from an ink to the nearest color of a palette that has one for each."""
    assert len(palette) == len(inks)
    return deltaE_ciede2000(rgb2lab(np.uint8(inks))[:, None], rgb2lab(palette)[None]).min(1).max()


@pytest.mark.parametrize(("quality", "limit"), [(None, 2), (75, 4.5)])
@pytest.mark.parametrize("size", [60, 110, 150])
@pytest.mark.parametrize("ink", [(16, 42, 92), (203, 32, 41), (0, 0, 0)])
def test_shrunk_lettering_keeps_its_ink(ink, size, quality, limit):
    font = ImageFont.load_default(size)
    image = shrunk(lambda canvas: canvas.text((30, 100), "Northwind Bakery", ink, font), quality)
    assert worst_miss([ink, (255, 255, 255)], quantize(image).palette) <= limit


def test_a_small_jpeg_keeps_a_darker_shade_of_an_ink():
    inks = [(92, 78, 229), (64, 64, 178), (0, 0, 0), (255, 255, 255)]

    def paint(canvas):
        for index, ink in enumerate([inks[0], inks[0], inks[1]]):
            x = 60 + 80 * index
            canvas.polygon([(x, 100), (x + 70, 140), (x + 70, 220), (x, 180)], ink)
        canvas.text((340, 100), "Northwind", inks[2], ImageFont.load_default(150))

    assert worst_miss(inks, quantize(shrunk(paint, 60)).palette) <= 2


@pytest.mark.parametrize("zoom", [1, 3])
@pytest.mark.parametrize("transparent", [False, True])
def test_pixel_art_keeps_its_colors_and_outlines(transparent, zoom):
    rgba = np.full((40, 40, 4), (255, 255, 255, 0 if transparent else 255), np.uint8)
    y, x = np.indices((40, 40))
    for center, color in (12, np.array([220, 60, 60])), (26, np.array([70, 160, 240])):
        distance = np.hypot(y - center, x - center)
        for radius, shade in (10, 0.25), (9, 0.7), (8, 1):
            rgba[distance < radius] = *(shade * color), 255
    rgba = rgba.repeat(zoom, axis=0).repeat(zoom, axis=1)
    shown = rgba[..., 3] > 0
    assert np.array_equal(quantize(rgba).to_rgb()[shown], rgba[shown, :3])


def test_a_logo_with_few_levels_of_anti_aliasing_is_not_pixel_art():
    rgb = smooth(lambda canvas: canvas.ellipse((60, 60, 600, 600), "navy"))
    assert len(color_set(rgb)) <= 17 and len(quantize(rgb).palette) == 2


def test_a_clean_file_that_passes_for_noisy_keeps_its_exact_inks(monkeypatch):
    monkeypatch.setattr("lib.artwork.ycc.YccImage.noise", lambda _: 0.2)
    image = Image.new("RGB", (800, 800), "#ccd6dd")
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, 0, 800, 120), "#55acee")
    for y in range(200, 700, 90):
        pen.line((60, y, 740, y + 9), "#99aab5", 30)
    for x in range(60, 760, 90):
        pen.ellipse((x, 70, x + 50, 190), "#292f33")
    inks = [ink.tobytes().hex() for ink in quantize(image.reduce(4)).palette]
    assert inks == ["292f33", "55acee", "99aab5", "ccd6dd"]
