"""Outlines are checked against the shapes that were drawn, and as resvg renders their files."""

import io
import pickle
from xml.etree import ElementTree

import numpy as np
import pytest
import resvg_py
from PIL import Image, ImageDraw, ImageFont
from skimage import data

from lib import Palette, apply_palette, despeckle, quantize, save_image
from lib.model.picture import ImageError, Picture
from lib.outlines import borders
from lib.outlines.trace import trace
from lib.writing.paper import without_paper
from lib.writing.svg import path_data, svg_bytes

WHITE, NAVY, RED = (255, 255, 255), (16, 42, 92), (208, 32, 48)
SIDE = 120
SVG = "{http://www.w3.org/2000/svg}"
CORNERS = np.array([20.3 + 30.6j, 95.2 + 18.4j, 101.7 + 88.1j, 40.5 + 99.8j])


def disc(z):
    return np.abs(z - (60.3 + 58.8j)) < 35.4


def polygon(z):
    sides = zip(CORNERS, np.roll(CORNERS, -1), strict=True)
    return np.all([((z - a) / (b - a)).imag > 0 for a, b in sides], axis=0)


def coverage(is_inside):
    axis = (np.arange(SIDE * 8) + 0.5) / 8
    return is_inside(axis + 1j * axis[:, None]).reshape(SIDE, 8, SIDE, 8).mean(axis=(1, 3))


def drawing(*layers):
    pixels = np.full((SIDE, SIDE, 3), 255.0)
    for is_inside, color in layers:
        pixels += coverage(is_inside)[..., None] * (np.array(color) - 255)
    return pixels.round().astype(np.uint8)


def halves():
    return drawing(
        (lambda z: disc(z) & (z.real < 50.4), NAVY), (lambda z: disc(z) & (z.real >= 50.4), RED)
    )


def render(svg, width):
    png = resvg_py.svg_to_bytes(svg_string=svg.decode(), width=width, skip_system_fonts=True)
    return np.asarray(Image.open(io.BytesIO(bytes(png))).convert("RGBA"))


def points_on(path):
    t = np.linspace(0, 1, 50)[:, None]
    basis = np.array([1, 3, 3, 1]) * t ** np.arange(4) * (1 - t) ** np.arange(3, -1, -1)
    return (path.segments @ [1, 1j] @ basis.T).ravel()


def area(shape):
    rings = map(points_on, shape)
    return sum((ring * np.roll(ring, -1).conj()).imag.sum() / 2 for ring in rings)


def off_the_disc(result, entry=0):
    (path,) = trace(result).region(entry)
    return np.abs(np.abs(points_on(path) - (60.3 + 58.8j)) - 35.4).max()


@pytest.mark.parametrize("quality", [None, 75])
def test_a_polygon_is_its_lines_and_sharp_corners(quality):
    pixels = drawing((polygon, NAVY))
    if quality:
        Image.fromarray(pixels).save(stream := io.BytesIO(), "JPEG", quality=quality)
        pixels = np.asarray(Image.open(stream))
    (path,) = trace(quantize(pixels)).region(0)
    assert path.is_line.tolist() == [True] * 4
    assert np.abs(path.segments[:, 0] @ [1, 1j] - CORNERS[:, None]).min(axis=1).max() < 0.15


def test_a_disc_is_a_few_curves_within_the_pixel():
    result = quantize(drawing((disc, NAVY)))
    assert off_the_disc(result) < 0.2
    assert len(trace(result).region(0)[0].segments) <= 5


def test_alpha_places_an_edge_and_leaves_a_hole():
    pixels = np.dstack([np.full((SIDE, SIDE, 3), NAVY), 255 * coverage(disc)]).astype(np.uint8)
    result = quantize(pixels)
    assert off_the_disc(result) < 0.2
    assert render(svg_bytes(result), SIDE)[0, 0, 3] == 0


def test_other_inks_do_not_move_the_edges():
    pixels = drawing((disc, (90, 120, 200)))
    assert off_the_disc(apply_palette(pixels, Palette.of([NAVY, WHITE]))) < 0.2
    recolored = quantize(pixels).model.recolor(0, (255, 250, 0))
    assert off_the_disc(apply_palette(pixels, recolored)) < 0.2


def test_merged_inks_are_one_shape():
    merged = quantize(halves()).model.merge(0, 1)
    assert off_the_disc(apply_palette(halves(), merged)) < 0.3


def test_a_removed_speck_has_no_outline():
    pixels = drawing((disc, NAVY))
    pixels[5:8, 5:8] = NAVY
    assert len(trace(quantize(pixels)).region(0)) == 2
    assert len(trace(despeckle(quantize(pixels), 20)).region(0)) == 1


def test_junctions_lie_where_the_edges_meet():
    (path,) = trace(quantize(halves())).region(0)
    rise = np.sqrt(35.4**2 - 9.9**2)
    junctions = 50.4 + 1j * (58.8 + np.array([[rise], [-rise]]))
    assert np.abs(path.segments[:, 0] @ [1, 1j] - junctions).min(axis=1).max() < 0.25


@pytest.mark.parametrize("width", [SIDE, 333])
def test_no_seam_shows_between_inks_when_the_paper_is_left_out(width):
    alpha = render(svg_bytes(without_paper(quantize(halves()), "fff")), width)[..., 3]
    assert alpha[0, 0] == 0
    assert alpha[width // 3 : 2 * width // 3, width // 3 : 2 * width // 3].min() >= 240


def test_a_thin_stroke_keeps_its_width_and_length():
    def stroke(z):
        return (np.abs(z.real - 10.5) < 0.625) & (np.abs(z.imag - 20) < 6)

    shape = trace(quantize(drawing((disc, NAVY), (stroke, NAVY)))).region(0)
    path = min(shape, key=lambda path: area([path]))
    assert area([path]) == pytest.approx(15, rel=0.1)
    assert np.ptp(points_on(path).imag) == pytest.approx(12, abs=0.5)


def ring(width):
    return lambda z: np.abs(np.abs(z - (60.3 + 58.8j)) - 48) < width / 2


@pytest.mark.parametrize("width", [0.6, 0.8])
@pytest.mark.parametrize("is_clear", [False, True])
def test_a_stroke_under_a_pixel_wide_is_whole(width, is_clear):
    pixels = drawing((disc, NAVY), (ring(width), NAVY))
    if is_clear:
        alpha = 255 * (coverage(disc) + coverage(ring(width)))
        pixels = np.dstack([np.full_like(pixels, NAVY), alpha]).astype(np.uint8)
    shape = trace(quantize(pixels, kind="artwork")).region(0)
    assert len(shape) == 3  # The disc, and the two sides of the ring
    assert (area(shape) - np.pi * 35.4**2) / (2 * np.pi * 48) == pytest.approx(width, abs=0.35)


def test_thin_strokes_follow_the_edits_and_the_paper():
    pixels = drawing((lambda z: disc(z) & (z.real < 50), NAVY), (ring(0.7), NAVY))
    pixels[50:70, 70:90] = RED
    result = quantize(pixels, kind="artwork")
    merged = apply_palette(pixels, result.model.merge(0, 1).recolor(0, (0, 200, 0)))
    assert len(trace(merged).region(0)) == 4
    drawn = render(svg_bytes(without_paper(result, "fff")), SIDE)
    assert drawn[0, 0, 3] == drawn[20, 60, 3] == 0
    assert len(trace(without_paper(result, "fff")).region(0)) == 3
    pixels[3:6, 3:6] = RED
    assert len(trace(despeckle(quantize(pixels, kind="artwork"), 12)).region(1)) == 1


def test_pixel_art_keeps_its_squares_when_colors_are_merged():
    y, x = np.indices((40, 40))
    cells = np.digitize(np.hypot(x - 19, y - 20), [6, 11, 16])
    result = quantize(np.uint8([(90, 110, 160), RED, NAVY, WHITE])[cells], 2)
    drawn = render(svg_bytes(result), 160)[..., :3]
    assert np.array_equal(drawn, result.to_rgb().repeat(4, axis=0).repeat(4, axis=1))


def test_lettering_is_nearer_the_truth_than_its_pixels_are():
    large = Image.new("RGB", (1600, 240), WHITE)
    ImageDraw.Draw(large).text((20, 20), "Hamburg Wax 48", NAVY, ImageFont.load_default(180))
    result, truth = quantize(np.asarray(large.reduce(8))), np.asarray(large)[..., 0] < 136
    traced = render(svg_bytes(result), 1600)[..., 0] < 136
    stairs = result.area(0).repeat(8, axis=0).repeat(8, axis=1)
    assert (traced != truth).sum() < 0.4 * (stairs != truth).sum()


@pytest.mark.parametrize(("seed", "scale"), [(0, 1), (1, 1), (2, 3), (3, 20)])
def test_pixel_art_keeps_its_squares(seed, scale):
    colors = np.array([(*WHITE, 255), (*NAVY, 255), (*RED, 255), (0, 0, 0, 0)], np.uint8)
    cells = np.random.default_rng(seed).integers(3 + seed % 2, size=(20, 24))
    pixels = colors[cells].repeat(scale, axis=0).repeat(scale, axis=1)
    result = apply_palette(pixels, Palette.of([WHITE, NAVY, RED]))
    drawn = render(svg_bytes(result), 24 * scale * 4)
    assert np.array_equal(drawn, pixels.repeat(4, axis=0).repeat(4, axis=1))


@pytest.mark.parametrize("shape", [(1, 1), (1, 7), (5, 1), (2, 2), (13, 17), (40, 30)])
def test_the_regions_of_noise_tile_the_picture(shape):
    pixels = np.random.default_rng(shape).integers(256, size=(*shape, 3), dtype=np.uint8)
    result = quantize(pixels, 5)
    regions = list(map(trace(result).region, range(len(result.palette))))
    assert sum(map(area, regions)) == pytest.approx(shape[0] * shape[1], rel=1e-4)
    for path in (path for region in regions for path in region):
        assert np.array_equal(path.segments[:, 0], np.roll(path.segments[:, 3], 1, axis=0))


def test_a_photo_traces_to_its_own_regions():
    result = quantize(data.coffee()[100:200, 200:350], 5)
    drawn = render(svg_bytes(result), 750)
    assert drawn[..., 3].min() == 255
    assert (drawn[2::5, 2::5, :3] == result.to_rgb()).all(axis=2).mean() > 0.9
    region = f'<path d="{path_data(trace(result).region(2))}"/>'
    svg = f'<svg xmlns="{SVG[1:-1]}" viewBox="0 0 150 100">{region}</svg>'.encode()
    assert render(svg, 750)[..., 3].mean() / 255 == pytest.approx(result.shares[2], rel=0.03)


def test_too_many_edges_are_refused_and_nothing_is_written(monkeypatch, tmp_path):
    monkeypatch.setattr(borders, "MAX_SIDES", 500)
    with pytest.raises(ImageError, match="fewer colors"):
        save_image(quantize(halves()), tmp_path / "logo.svg")
    assert not list(tmp_path.iterdir())


def test_each_ink_is_one_named_group_and_names_stay_text(tmp_path):
    name = '"><script>alert(1)</script> & Grün'
    result = apply_palette(halves(), quantize(halves()).model.rename(0, name))
    save_image(pickle.loads(pickle.dumps(result)), tmp_path / "logo.SVG")
    root = ElementTree.parse(tmp_path / "logo.SVG").getroot()
    assert {group.get("fill"): group.findtext(f"{SVG}title") for group in root} == {
        "#102a5c": name,
        "#d02030": "#d02030",
        "#ffffff": "#ffffff",
    }
    assert {node.tag.removeprefix(SVG) for node in root.iter()} == {"svg", "g", "title", "path"}


def test_the_resolution_gives_the_size():
    root = ElementTree.fromstring(svg_bytes(quantize(Picture(halves(), dpi=(300, 300)))))
    assert (root.get("width"), root.get("viewBox")) == ("0.4in", "0 0 120 120")
