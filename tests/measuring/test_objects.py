"""Objects, against drawn disks and scikit-image's own measures."""

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage
from skimage.measure import regionprops

from lib import apply_palette, find_objects, measure_objects
from lib.measuring import object_table, objects
from lib.measuring.numbered import numbered_outlines
from lib.measuring.objects import ObjectOptions, Objects, number_objects
from lib.measuring.overlay import class_colors


def disks(*circles, shape=(120, 200), zoom=1):
    y, x = np.indices(np.multiply(shape, zoom)) / zoom
    return np.any([np.hypot(y - row, x - column) <= r for row, column, r in circles], axis=0)


def classes(area):
    return apply_palette(area.astype(np.uint8) * 255, ["#000", "#fff"])


def blobs(seed):
    return ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=(150, 170)), 4) > 0.04


CELLS = (20, 20, 12), (50, 80, 12), (50, 101, 12), (90, 40, 12), (115, 150, 12)


@pytest.mark.parametrize("zoom", [1, 5])
def test_touching_disks_are_cut_at_their_neck(zoom):
    area = disks(*CELLS, zoom=zoom)
    numbers = find_objects(classes(area), 1)
    assert [numbers[y * zoom, x * zoom] for y, x, _ in CELLS] == [1, 2, 3, 4, 5]
    assert np.array_equal(numbers > 0, area)
    assert (numbers == 2).sum() == pytest.approx((numbers == 3).sum(), rel=0.03)
    assert find_objects(classes(area), 1, cut=False).max() == 4


def test_a_rod_a_ring_and_the_background_stay_whole():
    area = disks((30, 30, 20)) & ~disks((30, 33, 12))
    area[80:92, 20:180] = True
    assert find_objects(classes(area), 1).max() == 2
    assert find_objects(classes(disks(*CELLS)), 0).max() == 1


def test_specks_and_border_objects_are_the_users_to_keep():
    area = disks(*CELLS)
    area[4:40:4, 140:180:4] = True
    result = classes(area)
    assert find_objects(result, 1).max() == 5
    assert find_objects(result, 1, min_size=0).max() == 95
    assert find_objects(result, 1, min_size=1000).max() == 0
    assert find_objects(result, 1, exclude_border=True).max() == 4
    with pytest.raises(ValueError, match="least size"):
        find_objects(result, 1, min_size=-1)


def test_a_table_of_noise_is_refused(monkeypatch):
    monkeypatch.setattr(object_table, "MAX_OBJECTS", 5)
    with pytest.raises(ValueError, match="over 5 objects"):
        measure_objects(classes(disks(*CELLS)))


def test_an_empty_class_has_no_objects():
    result = classes(np.zeros((5, 5), bool))
    assert not find_objects(result, 1).any()
    assert [row["class_number"] for row in measure_objects(result)] == [1]


@pytest.mark.parametrize("seed", range(3))
def test_rows_agree_with_regionprops(seed):
    noise = np.random.default_rng(seed).integers(0, 50, (150, 170, 3))
    rgb = (blobs(seed)[..., None] * 200 + noise).astype(np.uint8)
    result = apply_palette(rgb, ["#191919", "#e1e1e1"])
    rows = [row for row in measure_objects(result, 0.5) if row["class_number"] == 2]
    theirs = regionprops(find_objects(result, 1), rgb)
    assert len(rows) > 10
    for row, region in zip(rows, theirs, strict=True):
        assert row["object"] == region.label
        assert (row["y"], row["x"]) == pytest.approx(region.centroid)
        assert row["area"] == region.area / 4
        assert row["perimeter"] == pytest.approx(region.perimeter_crofton / 2)
        assert row["major_axis"] == pytest.approx(region.axis_major_length / 2)
        assert row["minor_axis"] == pytest.approx(region.axis_minor_length / 2, abs=1e-6)
        means = [row[f"mean_{name}"] for name in ("red", "green", "blue")]
        assert means == pytest.approx(region.intensity_mean)
        top, left, bottom, right = region.bbox
        assert row["touches_border"] == (0 in (top, left) or bottom == 150 or right == 170)


def test_the_boxes_that_are_cut_do_not_outgrow_the_image(monkeypatch):
    boxes = []
    monkeypatch.setattr(objects, "cut_grid", lambda region, *_: boxes.append(region.size))
    stripes = np.indices((400, 400)).sum(axis=0) % 6 < 2
    number_objects(stripes, ObjectOptions())
    assert 0 < sum(boxes) < 2 * stripes.size


def test_outlines_and_numbers_are_drawn_on_the_objects_alone():
    area = disks(*CELLS)
    result = classes(area)
    found = Objects.of(result, ObjectOptions()).map(area.shape)
    assert found.numbers.tolist() == [0, 1, 1, 2, 3, 4, 5]
    colors, under = class_colors(result.model), Image.fromarray(result.picture.rgb)
    drawn = np.asarray(numbered_outlines(result, found, np.s_[:, :], colors, under))
    is_changed = (drawn != result.picture.rgb).any(axis=2)
    assert is_changed[area & ~ndimage.binary_erosion(area, border_value=1)].all()
    assert is_changed[50, 90:92].all() and is_changed[16:24, 16:24].any()
    assert not is_changed[disks((20, 20, 20)) & ~disks((20, 20, 15))].any()
