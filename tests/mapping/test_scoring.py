"""Palettes that have a network: edits, files, and the same labels by blocks as whole."""

import json
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import rasterio
import tifffile

import lib
from lib import ImageError, Palette, PaletteError, Picture, apply_palette, probabilities
from lib.mapping import scoring
from lib.mapping.analysis import Analysis
from lib.mapping.chances import unsure
from lib.mapping.labeler import Labeler
from lib.model import palette_json
from lib.model.pixel_size import PixelSize
from lib.reading import slide, sources
from lib.teaching.pixel import explain_pixel
from tests.support.helpers import run
from tests.support.networks import IMAGE, random_classes, scores_of


@pytest.fixture(scope="module")
def palette():
    return random_classes()


@pytest.fixture
def by_blocks(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(slide, "BLOCK_BYTES", 3 * 144 * 208)
    monkeypatch.setattr(slide, "_LEAST_ROWS_WITH_HALO", 144)
    monkeypatch.setattr(sources, "BYTES_AT_ONCE", 100)


def test_tiles_of_a_picture_have_the_highest_score_of_the_whole(palette, monkeypatch):
    monkeypatch.setattr(scoring, "TILE_BYTES", 112 * 170**2)
    result = apply_palette(IMAGE, palette)
    assert result.shares.min() > 0.05
    assert np.array_equal(result.labels, scores_of(palette.network).argmax(axis=0))


def test_a_merge_joins_two_classes_and_a_deletion_leaves_the_runner_up(palette):
    found = scores_of(palette.network)
    merged = palette.merge(2, 0).rename(1, "Both").recolor(0, "#0f0")
    assert np.array_equal(apply_palette(IMAGE, merged).labels, found.argmax(axis=0) != 1)
    assert np.array_equal(apply_palette(IMAGE, palette.delete(0)).labels, found[1:].argmax(axis=0))
    softmax = np.exp(found) / np.exp(found).sum(axis=0)
    expected = np.dstack([softmax[1], softmax[0] + softmax[2]])
    assert np.allclose(probabilities(IMAGE, merged), expected, atol=1e-5)


def test_the_json_holds_all_of_it_and_other_formats_say_what_they_lose(palette, tmp_path):
    edited = replace(palette.merge(2, 0), taught_size=PixelSize(0.5, 0.25, "µm"))
    lib.save_palette(edited, tmp_path / "a.json")
    assert lib.load_palette(tmp_path / "a.json") == edited
    with pytest.warns(UserWarning, match="texture and context"):
        lib.save_palette(edited, tmp_path / "a.gpl")


@pytest.mark.parametrize(
    "damage",
    [
        lambda record: record["colors"][0].update(outputs=[7]),
        lambda record: record["colors"][0].update(outputs=[1]),
        lambda record: record["colors"][0].update(outputs=[[0]]),
        lambda record: record["colors"][0].pop("outputs"),
        lambda record: record["context"].pop("network"),
        lambda record: record["context"].update(pixel_size={"width": 1}),
        lambda record: record["context"].update(downsample=0),
        lambda record: record.pop("context"),
    ],
)
def test_a_damaged_file_is_refused(palette, damage):
    record = json.loads(palette_json.write(palette))
    damage(record)
    with pytest.raises(PaletteError):
        lib.parse_palette(json.dumps(record))


@pytest.mark.parametrize(
    "action",
    [
        lambda p: p.teach(0, "#123"),
        lambda p: p.add("#123"),
        lambda p: p.pin("#123"),
        lambda p: replace(p, max_distance=9),
        lambda p: replace(p, adjustment="levels"),
        lambda p: lib.refit(IMAGE, p),
        lambda p: apply_palette(IMAGE, p, dither="floyd-steinberg"),
        lambda p: apply_palette(IMAGE, p).memberships([1, 2, 3]),
        lambda p: explain_pixel(Picture(IMAGE), apply_palette(IMAGE, p), (0, 0)),
    ],
)
def test_what_assumes_that_color_decides_is_refused(palette, action):
    with pytest.raises(ValueError, match="texture and context"):
        action(palette)


def test_another_pixel_size_is_refused(palette):
    sized, small = replace(palette, taught_size=PixelSize(0.5, 0.5, "µm")), IMAGE[:40, :40]
    for near in PixelSize(460, 460, "nm"), None:
        assert apply_palette(Picture(small, pixel_size=near), sized).visible == 1600
    for taught in sized, replace(palette, pixel_size=0.5):
        with pytest.raises(ImageError, match=r"0\.5 × 0\.25 µm, and the taught ones 0\.5 × 0\.5"):
            apply_palette(Picture(small, pixel_size=PixelSize(0.5, 0.25, "µm")), taught)
    with pytest.raises(ImageError, match="4 times"):
        apply_palette(Picture(small, downsample=4), replace(palette, taught_downsample=1))


@pytest.mark.parametrize("has_alpha", [False, True])
def test_a_slide_has_the_labels_and_probabilities_of_the_whole(palette, by_blocks, has_alpha):
    image = IMAGE
    if has_alpha:
        image = np.dstack([IMAGE, np.full(IMAGE.shape[:2], 255, np.uint8)])
        image[:150, :215, 3], image[300:, 400:, 3] = 0, 90
    extra = ["unassalpha"] if has_alpha else None
    tifffile.imwrite("a.tif", image, tile=(16, 16), photometric="rgb", extrasamples=extra)
    lib.save_palette(palette := replace(palette, despeckle=5, spread=60), "p.json")
    labeler = Labeler(Analysis(sources.open_source(Path("a.tif"))), palette)
    assert min(map(len, labeler.source.grid)) > 1 and pickle.dumps(labeler)
    run("segment a.tif --palette p.json --labels l.tif --probabilities c.tif")
    result = apply_palette(image, palette)
    solid = True if result.mask is None else result.mask
    assert np.array_equal(tifffile.imread("l.tif"), (result.labels + 1) * solid)
    assert np.allclose(
        chances := tifffile.imread("c.tif"), probabilities(image, palette), atol=1e-5
    )
    assert np.allclose(chances.sum(axis=2), solid, atol=1e-5)
    for ours, whole in zip(lib.measure("a.tif", palette), lib.measure(image, palette), strict=True):
        assert all(ours[key] == pytest.approx(whole[key]) for key in ("pixels", "regions", "drift"))


def test_the_probabilities_of_a_map_keep_its_position(palette, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    place = {"crs": "EPSG:32633", "transform": rasterio.Affine(10, 0, 5e5, 0, -10, 4e6)}
    with rasterio.open("a.tif", "w", "GTiff", 60, 50, 3, dtype="uint8", **place) as file:
        file.write(np.moveaxis(IMAGE[:50, :60], 2, 0))
    lib.save_palette(palette, "p.json")
    run("segment a.tif --palette p.json --probabilities c.tif")
    with rasterio.open("c.tif") as file:
        assert (file.crs, file.transform, file.count) == (*place.values(), 3)
        assert np.allclose(file.read().sum(axis=0), 1, atol=1e-5)


@pytest.mark.parametrize("has_context", [False, True])
def test_unsure_is_the_margin_between_the_two_likeliest(palette, has_context):
    palette = (
        palette if has_context else Palette(Palette.of(palette.colors).swatches, "rgb", "photo")
    )
    result, chances = apply_palette(IMAGE, palette), probabilities(IMAGE, palette)
    assert (chances.argmax(axis=2) == result.labels).mean() > 0.999
    ranked, window = np.sort(chances), np.s_[201:400:3, 177::2]
    assert np.allclose(
        unsure(result, window), (1 - ranked[..., 2] + ranked[..., 1])[window], atol=1e-4
    )


def test_other_light_is_flagged_only_if_it_changes_the_labels():
    marks = 1 + (np.indices((128, 128)).sum(axis=0) // 32 % 3).astype(np.uint8)
    noise = np.random.default_rng(0).normal(0, 4, (128, 128, 3))
    image = np.array([(215, 215, 215), (150, 110, 130), (120, 120, 160)])[marks - 1] + noise
    palette = lib.learn_classes([image.astype(np.uint8)], [marks], context="yes")
    found = {}
    for light in (1, 1, 1), (0.8, 0.8, 0.8), (1, 0.8, 0.4):
        seen = (image * light).astype(np.uint8)
        is_right = (apply_palette(seen, palette).labels + 1 == marks).mean() > 0.9
        found[light] = is_right, bool(lib.measure(seen, palette)[0]["flag"])
    assert list(found.values()) == [(True, False), (True, False), (False, True)]


def test_a_deep_scene_of_many_bands_has_the_labels_of_the_whole(palette, by_blocks):
    bands = np.dstack([IMAGE, IMAGE[::-1, :, :2]]).astype(np.uint16) * 13
    tifffile.imwrite("a.tif", bands, tile=(16, 16), photometric="minisblack", planarconfig="contig")
    picture = lib.load_image("a.tif")
    palette = replace(palette, scale=picture.scale, projection=picture.projection)
    lib.save_palette(palette, "p.json")
    assert run("segment a.tif --palette p.json --labels l.tif") == 0
    assert np.array_equal(tifffile.imread("l.tif"), apply_palette(picture, palette).labels + 1)
