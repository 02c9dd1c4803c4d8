"""Counts add, one mapper serves all, and the workflow repeats no step."""

import json
import pickle
import weakref
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from lib import (
    Palette,
    Swatch,
    apply_palette,
    despeckle,
    fit_palette,
    load_palette,
    measure,
    palette_of,
    quantize,
    segment,
)
from lib.clustering.counts import count_colors
from lib.mapping.analysis import Analysis
from lib.mapping.mapper import Mapper
from lib.model.settings import Edit, Settings
from lib.palettes import WRITERS
from lib.quantization.methods import METHODS
from lib.reading.arrays import to_picture
from lib.workflow import reduce_image
from tests.support.helpers import color_set, noise, photo, squared_distances

LOGO = photo("logo", 1)
CUT_OUT = np.dstack([photo(), np.tri(256, dtype=np.uint8) * 200])


def reloaded(palette):
    return load_palette(WRITERS[".json"].write(palette))


@pytest.mark.parametrize("seed", range(4))
def test_counts_add(seed):
    parts = [noise(9, 20 + seed, seed + n, levels=4 + 20 * n) for n in range(3)]
    first, second, third = (count_colors(to_picture(part)) for part in parts)
    total = first + second + third
    colors, pixels = np.unique(np.vstack(parts).reshape(-1, 3), axis=0, return_counts=True)
    order = np.lexsort(total.colors[::-1])
    assert np.array_equal(total.colors.T[order], colors)
    assert np.array_equal(total.weights[order], pixels)


@pytest.mark.parametrize("method", METHODS)
def test_a_shared_palette_is_that_of_the_images_joined(method):
    parts = [photo("coffee", 4)[:70, :110], photo("chelsea", 4)[:70, :110]]
    shared, joined = fit_palette(parts, 9, method), quantize(np.vstack(parts), 9, method)
    if method == "perceptual":  # It also weighs each pixel's surroundings, which joining changes.
        assert squared_distances(shared.colors, joined.palette).min(axis=1).mean() < 10**2
    else:
        assert shared == palette_of(joined)


def test_a_shared_palette_holds_one_image_at_a_time(tmp_path):
    seen = []

    def images():
        for seed in range(4):
            assert not any(reference() is not None for reference in seen)
            held = [noise(30, 30, seed)]
            seen.append(weakref.ref(held[0]))
            yield held.pop()

    Image.fromarray(np.vstack([noise(30, 30, seed) for seed in range(4)])).save(tmp_path / "a.png")
    assert fit_palette(images(), 5, "kmeans") == fit_palette([tmp_path / "a.png"], 5, "kmeans")


def test_logos_share_their_inks():
    inks = quantize(LOGO).palette
    assert fit_palette([LOGO]) == palette_of(quantize(LOGO))
    other = np.full((60, 60, 3), 255, np.uint8)
    other[10:40, 10:40] = 200, 0, 200
    assert color_set(fit_palette([LOGO, other]).colors) == color_set(inks) | {(200, 0, 200)}


@pytest.mark.parametrize("image", [CUT_OUT, LOGO], ids=["cut-out", "logo"])
@pytest.mark.parametrize("changes", [{}, {"max_distance": 9}])
def test_a_tile_gets_the_labels_that_it_has_in_the_whole(image, changes):
    palette = replace(palette_of(quantize(image, 5)), kind="photo", **changes)
    whole, picture = apply_palette(image, palette), to_picture(image)
    for window in np.s_[3:90, 41:200], np.s_[:20, 230:], np.s_[255:, :]:
        tile = Mapper(palette).label_tile(picture.crop(window), picture.least_alpha)
        assert np.array_equal(tile.labels, whole.labels[window])
        assert tile.counts[:5].tolist() == [whole.area(i)[window].sum() for i in range(5)]


def test_a_rename_reuses_the_labels_and_keeps_the_record():
    analysis = Analysis(to_picture(photo()))
    settings = Settings(colors=5, method="kernel-fuzzy", dither="ordered", despeckle=3)
    before = reduce_image(analysis, settings)
    after = reduce_image(analysis, settings, [Edit("rename", (2, "Skin"))])
    assert after.labels is before.labels and after.names[2] == "Skin" and after.sigma > 0
    assert reduce_image(analysis, replace(settings, palette=after.model)).labels is before.labels
    recolored = reduce_image(analysis, settings, [Edit("recolor", (2, "#0f0"))])
    assert np.array_equal(recolored.labels, apply_palette(photo(), recolored.model).labels)


def test_settings_survive_json():
    palette = palette_of(segment(photo(), 3)).rename(0, "Grün").merge(0, 1)
    for settings in (
        Settings(),
        Settings("segment", init=np.eye(3), scale=[0, np.float32(9)]),
        Settings(colors=np.int64(7), palette=palette, dither="ordered", despeckle=np.uint8(4)),
    ):
        again = Settings.from_json(settings.to_json())
        assert again == settings and hash(again) == hash(settings)


@pytest.mark.parametrize("dither", ["floyd-steinberg", "ordered"])
def test_the_json_holds_the_dithering(dither):
    plain, dithered = quantize(photo(), 6), quantize(photo(), 6, dither=dither, strength=0.6)
    palette = reloaded(palette_of(dithered))
    assert not np.array_equal(plain.labels, dithered.labels)
    assert np.array_equal(apply_palette(photo(), palette).labels, dithered.labels)
    assert np.array_equal(apply_palette(photo(), palette, dither="none").labels, plain.labels)
    assert [row["pixels"] for row in measure(photo(), palette)] == plain.counts.tolist()
    assert json.loads(WRITERS[".json"].write(palette))["version"] == 3


def test_results_and_palettes_pickle():
    for result in (
        despeckle(segment(CUT_OUT, 3), 4),
        quantize(photo(), 4, "kernel-fuzzy"),
        quantize(LOGO),
        apply_palette(photo(), ["#000", (255, 0, 0)]),
    ):
        again = pickle.loads(pickle.dumps(result))
        assert np.array_equal(again.to_rgb(), result.to_rgb()) and again.model == result.model
        assert np.array_equal(again.memberships((9, 99, 9)), result.memberships((9, 99, 9)))


@pytest.mark.parametrize("sizes", [(3, 12), (12, 3), (12, 0)])
def test_despeckling_twice_keeps_the_palette_true(sizes):
    twice = despeckle(despeckle(segment(photo(), 6), sizes[0]), sizes[1])
    assert palette_of(twice).despeckle == 12
    assert np.array_equal(apply_palette(photo(), palette_of(twice)).labels, twice.labels)


THREE = Palette.of(["#000", "#888", "#fff"])


@pytest.mark.parametrize(
    "call",
    [
        lambda: THREE.merge(0, 9),
        lambda: THREE.delete(1.0),
        lambda: THREE.teach(-4, "#123"),
        lambda: THREE.rename(0, None),
        lambda: THREE.recolor(0, 7),
        lambda: Palette.of([(1.0, 0.0, 0.0)]),
        lambda: Palette.of([(0.5, 9, 9)]),
        lambda: Palette.of("#fff"),
        lambda: Palette(("#fff",)),
        lambda: Swatch((0, 0, 0), centers=(1, 2, 3)),
        lambda: replace(THREE, scale=(5, 5)),
        lambda: replace(THREE, max_distance="9"),
        lambda: replace(THREE, despeckle=True),
        lambda: despeckle(segment(noise(3, 3), 2), 5.0),
        lambda: segment(noise(3, 3), 2).area(2),
        lambda: segment(noise(3, 3), init=[[1, 2], [3]]),
        lambda: quantize(noise(3, 3), np.array([2, 3])),
        lambda: apply_palette(noise(3, 3), THREE, dither="dots"),
        lambda: apply_palette(noise(3, 3), None),
        lambda: fit_palette([]),
        lambda: palette_of(THREE),
    ],
)
def test_a_bad_argument_is_a_value_error(call):
    with pytest.raises(ValueError, match=r"\w+ \w+"):
        call()


def test_whatever_is_saved_opens_again():
    numpy = replace(
        THREE.lock(np.int64(1), np.True_).merge(np.uint8(0), np.int32(2)),
        despeckle=np.int64(3),
        max_distance=np.float32(2.5),
        scale=np.array([0, 9]),
    )
    centers = np.random.default_rng(0).uniform(0, 255, (256, 4, 3))
    largest = Palette([Swatch((n, n, n), "ü " * 100, centers[n]) for n in range(256)])
    assert reloaded(numpy) == numpy and reloaded(largest) == largest


def test_hard_memberships_name_the_nearest_center():
    result = segment(photo(), 5)
    nearest = squared_distances(photo().reshape(-1, 3), result.centers).argmin(axis=1)
    assert np.array_equal(result.memberships(photo()).reshape(-1, 5), np.eye(5)[nearest])


def test_a_notebook_shows_the_picture_and_the_swatches_as_text():
    html = apply_palette(CUT_OUT, THREE.rename(1, "<b>Gray"))._repr_html_()
    assert "data:image/png" in html and "#888888" in html and "&lt;b&gt;Gray" in html
