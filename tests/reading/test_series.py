"""The scale of a deep image, and of a series."""

import csv
import weakref
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import tifffile

from lib import Palette, fit_palette, load_image, measure, palette_of, quantize, segment
from lib.cli import main
from lib.reading.arrays import to_picture
from lib.reading.series import distinct_names, on_one_scale

MASK = np.arange(4).repeat(400).reshape(40, 40)
RAMP = np.linspace(0, 1, 10_000).reshape(100, 100)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(name, values, dtype="u2"):
    tifffile.imwrite(name, np.asarray(values).astype(dtype))
    return name


def halves(left, right):
    return np.repeat([left, right], 50).reshape(10, 10)


def measured(palette, *columns):
    assert main(["measure", ".", "--palette", palette, "-o", "areas.csv"]) == 0
    with open("areas.csv", encoding="utf-8-sig") as file:
        return [tuple(float(row[column]) for column in columns) for row in csv.DictReader(file)]


@pytest.mark.parametrize(("peak", "top"), [(200, 255), (1000, 1023), (6000, 8191), (16383, 16383)])
def test_measurements_keep_at_least_half_the_levels(peak, top):
    values = (RAMP * peak).astype("u2")
    for picture in load_image(saved("a.tif", values)), to_picture(values):
        assert picture.scale == (0, top) and len(np.unique(picture.rgb)) > 128
        assert abs(picture.rgb[..., 0] - values / top * 255).max() <= 0.501


def test_sixteen_bit_pictures_keep_their_colors():
    dark = np.random.default_rng(0).integers(40, size=(9, 9, 3))
    assert (load_image(saved("widened.tif", dark * 257)).rgb == dark).all()
    assert (load_image(saved("dim.tif", dark * 514 + 9)).rgb == dark * 2).all()


def test_a_mask_has_its_classes_at_either_depth():
    deep = load_image(saved("deep.tif", MASK))
    assert quantize(deep).shares.tolist() == [0.25] * 4
    shallow = load_image(saved("shallow.tif", MASK, "u1"))
    assert (shallow.rgb[..., 0] == MASK).all()
    assert [row["pixels"] for row in measure(shallow, palette_of(segment(deep, 4)))] == [400] * 4
    Path("classes.txt").write_text("#000000\n#010101\n#020202\n#030303\n")
    assert measured("classes.txt", "pixels") == [(400,)] * 8


@pytest.mark.parametrize(("dtype", "top"), [("u2", 8191), ("f4", 6000)])
def test_a_hot_pixel_does_not_set_the_scale_but_a_small_object_does(dtype, top):
    values = (RAMP * 6000).astype(dtype)
    values[20, 20] = values[70, 3] = 65535
    picture = load_image(saved("hot.tif", values, dtype))
    assert picture.scale == (0, top) and picture.clipped == 2 / 10_000
    values[21, 21] = 65535
    assert load_image(saved("object.tif", values, dtype)).scale == (0, 65535)


def test_a_label_of_one_pixel_is_not_hot():
    labels = MASK.copy()
    labels[5, 5] = 200
    assert len(np.unique(to_picture(labels.astype("u2")).rgb)) == 5


@pytest.mark.parametrize("names", ["ab", "ba"])
def test_a_series_is_measured_on_one_scale_in_any_order(names):
    saved(f"{names[0]}.tif", halves(100, 1000))
    saved(f"{names[1]}.tif", halves(100, 8000))
    Path("classes.txt").write_text("#000000\n#ffffff\n")
    rows = measured("classes.txt", "pixels", "clipped_percent")
    dim, bright = [(100, 0), (0, 0)], [(50, 0), (50, 0)]
    assert rows == (dim + bright if names == "ab" else bright + dim)


def test_the_table_says_how_much_the_palettes_scale_clipped():
    saved("a.tif", halves(100, 1000))
    assert main(["segment", "a.tif", "--clusters", "2", "--save-palette", "classes.json"]) == 0
    saved("b.tif", halves(100, 8000))
    assert measured("classes.json", "clipped_percent") == [(0,), (0,), (50,), (50,)]


def test_clipping_is_a_share_of_the_visible_pixels():
    palette = replace(Palette.of(["#000", "#fff"]), scale=(0, 10))
    rows = measure(np.array([[-1, 0, 10, 11, 5, np.nan]]), palette, pixel_size=1)
    assert rows[0]["clipped_percent"] == 40


def test_one_palette_is_fitted_on_one_scale():
    arrays = [halves(100, 1000).astype("u2"), halves(100, 8000).astype("u2")]
    paths = [saved(f"{n}.tif", array) for n, array in enumerate(arrays)]
    for images in paths, Path().glob("*.tif"), arrays:
        palette = fit_palette(images, 3)
        assert palette.scale == (0, 8191)
        assert palette.colors[:, 0].tolist() == [round(v / 8191 * 255) for v in (100, 1000, 8000)]


def test_unit_floats_beside_sixteen_bits_are_refused():
    with pytest.raises(ValueError, match="floats from 0 to 1"):
        fit_palette([saved("a.tif", RAMP, "f4"), saved("b.tif", RAMP * 6000)])


@pytest.mark.parametrize(("dtype", "reads"), [("u1", 3), ("u2", 6)])
def test_a_series_holds_one_picture_at_a_time(dtype, reads):
    made = []

    def read(peak, scale):
        assert not any(earlier() for earlier in made)
        picture = to_picture(halves(1, peak).astype(dtype), scale)
        made.append(weakref.ref(picture))
        return picture

    assert len(set(map(lambda picture: picture.scale, on_one_scale([9, 99, 200], read)))) == 1  # noqa: C417
    assert len(made) == reads


def test_names_become_distinct():
    assert distinct_names(["a", "a", "a (2)", "b", "a"]) == ["a", "a (3)", "a (2)", "b", "a (4)"]
    generator = np.random.default_rng(0)
    for _ in range(50):
        assert len(set(distinct_names(list(generator.choice(["a", "a (2)", "a (3)"], 8))))) == 8
