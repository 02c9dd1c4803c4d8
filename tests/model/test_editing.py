"""Palettes that users give, edit and save, applied to images."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from skimage.measure import label

from lib import (
    Palette,
    apply_palette,
    despeckle,
    load_image,
    load_palette,
    palette_of,
    quantize,
    refit,
    save_plates,
    segment,
)
from lib.palettes import WRITERS
from lib.quantization.methods import METHODS
from lib.segmentation.methods import METHODS as SEGMENTERS
from tests.support.helpers import encoded, noise, photo, squared_distances

LOGO = photo("logo", 1)
CUT_OUT = np.dstack([photo(), np.tri(256, dtype=np.uint8) * 200])


def saved(result):
    return load_palette(WRITERS[".json"].write(palette_of(result)))


@pytest.mark.parametrize("image", [photo(), CUT_OUT, LOGO], ids=["photo", "cut-out", "logo"])
@pytest.mark.parametrize(
    ("reduce", "count", "method"),
    [(segment, count, method) for method in SEGMENTERS for count in (3, 17)]
    + [(quantize, 12, method) for method in METHODS]
    + [(quantize, "auto", "perceptual")],
)
def test_the_saved_file_gives_the_same_result(image, reduce, count, method):
    result = reduce(image, count, method)
    again = apply_palette(image, saved(result))
    assert np.array_equal(again.labels, result.labels)
    assert np.array_equal(again.palette, result.palette)


def test_edits_and_cleanup_are_saved_too():
    palette = palette_of(segment(photo(), 6)).merge(0, 3).teach(1, "#ff0000").recolor(2, "#0f0")
    result = apply_palette(photo(), replace(palette, despeckle=9, max_distance=40))
    again = apply_palette(photo(), saved(result))
    assert np.array_equal(again.labels, result.labels) and np.array_equal(again.mask, result.mask)
    cleaned = despeckle(segment(photo(), 6), 9)
    assert np.array_equal(apply_palette(photo(), saved(cleaned)).labels, cleaned.labels)


def test_a_given_palette_keeps_its_order_and_its_unused_entries():
    palette = replace(Palette.of(["#fff", "#0f0", "#000", "#a52", "#fff"]), space="rgb")
    result = apply_palette(photo(), palette)
    nearest = squared_distances(photo().reshape(-1, 3), palette.colors).argmin(axis=1)
    assert np.array_equal(result.palette, palette.colors)
    assert np.array_equal(result.labels.ravel(), nearest)
    assert result.counts[4] == 0


def test_each_edit_moves_only_its_own_pixels():
    fitted = segment(photo(), 5)
    palette, labels = palette_of(fitted), fitted.labels
    recolored = apply_palette(photo(), palette.recolor(1, "#00ff00"))
    assert np.array_equal(recolored.labels, labels) and recolored.palette[1].tolist() == [0, 255, 0]
    merged = apply_palette(photo(), palette.merge(4, 0))
    assert np.array_equal(merged.labels, np.array([3, 0, 1, 2, 3])[labels])
    deleted = apply_palette(photo(), palette.delete(4))
    assert np.array_equal(deleted.labels[labels < 4], labels[labels < 4])
    clicked = tuple(photo()[50, 110])
    assert apply_palette(photo(), palette.add(clicked)).labels[50, 110] == 5
    assert labels[50, 110] != 0
    assert apply_palette(photo(), palette.add(clicked).teach(0, clicked)).labels[50, 110] == 0


@pytest.mark.parametrize("method", ["perceptual", "kmeans", "kernel-fuzzy"])
def test_locked_colors_stay_exact_while_the_others_are_fitted(method):
    def error(palette):
        return np.abs(apply_palette(photo(), palette).to_rgb() - photo().astype(int)).mean()

    poor = Palette.of(["#d2691e", "#00f", "#0f0", "#0ff", "#f0f", "#111"]).lock(0).rename(1, "Two")
    poor = replace(poor, space=METHODS[method].space.name)
    fitted = refit(photo(), poor)
    assert fitted.swatches[0] == poor.swatches[0] and fitted.swatches[1].name == "Two"
    assert error(fitted) < 0.5 * error(poor)
    if method == "kmeans":
        labels = apply_palette(photo(), fitted).labels
        means = [photo()[labels == index].mean(axis=0) for index in range(1, 6)]
        assert np.allclose(fitted.centers()[0][1:], means, atol=0.5)


def test_a_customers_inks_get_the_logos_traced_edges():
    found = quantize(LOGO)
    near = np.clip(found.palette + np.array([5, -4, 3]), 0, 255)[::-1]
    result = apply_palette(LOGO, Palette.of(near))
    assert np.array_equal(len(near) - 1 - result.labels, found.labels)
    assert np.array_equal(refit(LOGO, result.model).colors, found.palette[::-1])


def test_the_distance_limit():
    palette = replace(palette_of(segment(CUT_OUT, 3)), max_distance=35)
    result = apply_palette(CUT_OUT, palette)
    squares = squared_distances(photo().reshape(-1, 3), palette.centers()[0]).min(axis=1)
    near, visible = squares.reshape(256, 256) <= 35**2, CUT_OUT[..., 3] > 0
    assert np.array_equal(result.mask, near & visible)
    assert result.unclassified == np.count_nonzero(visible & ~near) > 0


@pytest.mark.parametrize("seed", range(8))
def test_no_speck_is_left_and_large_regions_stay(seed):
    size = [2, 5, 9, 60][seed % 4]
    before = segment(noise(40, 50, seed) if seed < 4 else photo(step=seed), 3)
    after = despeckle(before, size)
    regions = label(before.labels + 1)
    was_large = np.bincount(regions.ravel())[regions] >= size
    assert np.array_equal(after.labels[was_large], before.labels[was_large])
    assert np.bincount(label(after.labels + 1).ravel())[1:].min() >= size
    assert not was_large.all()


def test_plates_cover_every_visible_pixel_once(tmp_path):
    picture = load_image(encoded(CUT_OUT, dpi=(300, 600)))
    save_plates(quantize(picture, 9), tmp_path)
    result = apply_palette(picture, palette_of(quantize(picture, 4)).rename(0, "../Noir: 1"))
    save_plates(result, tmp_path)

    paths = sorted(tmp_path.iterdir())
    assert len(paths) == 4 and paths[0].name.endswith("-Noir-1.png")
    plates = [Image.open(path) for path in paths]
    assert {(plate.mode, *np.round(plate.info["dpi"])) for plate in plates} == {("1", 300, 600)}
    inked, visible = ~np.array(plates), CUT_OUT[..., 3] > 0
    assert np.array_equal(inked.sum(axis=0), visible)
    assert np.array_equal(inked.argmax(axis=0)[visible], result.labels[visible])
