"""Specks and objects from a slide's strips equal those of the whole image."""

from itertools import pairwise

import numpy as np
import pytest
from scipy import ndimage
from skimage.measure import perimeter_crofton

from lib.mapping.mapper import despeckled
from lib.mapping.strips import Strip, check_speck_size, despeckled_strips
from lib.measuring import cutting, pieces
from lib.measuring.object_table import object_rows
from lib.measuring.objects import ObjectOptions, Objects
from lib.model.labels import Labeling
from lib.model.picture import ImageError, Picture
from tests.support.literal import objects_of


def in_strips(labeling, rng, rgb=None):
    height = len(labeling.labels)
    tops = np.cumsum(rng.integers(1, rng.choice([2, 8, 60]), height))
    for top, end in pairwise([0, *tops[tops < height], height]):
        part = labeling.crop((slice(top, end), slice(None)))
        masks = (None if m is None or m.all() else m for m in (part.solid, part.classified))
        yield Strip(Labeling(part.labels, *masks), None if rgb is None else Picture(rgb[top:end]))


def blobs(rng, shape, blur):
    def field():
        return ndimage.gaussian_filter(rng.normal(size=shape), blur)

    def most():
        values = field()
        return values > np.quantile(values, 0.1) if rng.random() < 0.5 else None

    labels = np.argmax([field() for _ in range(rng.integers(2, 6))], axis=0).astype(np.uint8)
    solid, classified = most(), most()
    return Labeling(labels if classified is None else labels * classified, solid, classified)


def assert_same_objects(labeling, rng, options):
    rgb = rng.integers(0, 256, (*labeling.labels.shape, 3), np.uint8)
    strips = list(in_strips(labeling, rng, rgb))
    found = Objects(lambda _: strips, options)
    rows, serials = (
        object_rows(found, [""] * 256, list(range(len(found.classes)))),
        found.map(rgb.shape[:2]).serials,
    )
    mask = True if labeling.mask is None else labeling.mask
    expected = [
        (index + 1, number, own)
        for index in range(labeling.labels.max() + 1)
        for number, own in enumerate(objects_of((labeling.labels == index) & mask, options), 1)
    ]
    for serial, (row, (kind, number, own)) in enumerate(zip(rows, expected, strict=True), 1):
        assert np.array_equal(serials == serial, own)
        assert (row["class_number"], row["object"], row["pixels"]) == (kind, number, own.sum())
        assert (row["y"], row["x"]) == pytest.approx(np.argwhere(own).mean(axis=0))
        assert row["mean_green"] == pytest.approx(rgb[own, 1].mean())
        assert row["perimeter_pixels"] == pytest.approx(perimeter_crofton(own))
        assert row["touches_border"] == (own.sum() > own[1:-1, 1:-1].sum())
    return rows


def disks():
    y, x = np.mgrid[:400, :300]
    centers = [(60, 60), (120, 100), (270, 80), (300, 220), (100, 230)]
    return np.any([np.hypot(y - a, x - b) < 42 for a, b in centers], axis=0).astype(np.uint8)


@pytest.mark.parametrize("seed", range(60))
def test_specks_equal_the_wholes(seed):
    rng = np.random.default_rng(seed)
    labeling = blobs(rng, (rng.integers(1, 200), rng.integers(1, 40)), rng.choice([0, 0.7, 2]))
    size = int(rng.choice([2, 3, 5, 16, 64, 256]))
    strips = despeckled_strips(in_strips(labeling, rng), size, labeling.labels.shape[1])
    parts, whole = [strip.labeling for strip in strips], despeckled(labeling, size)

    def counted(each):
        return np.ones_like(each.labels) if each.mask is None else each.mask

    assert np.array_equal(np.concatenate([part.labels for part in parts]), whole.labels)
    assert np.array_equal(np.concatenate([counted(part) for part in parts]), counted(whole))


@pytest.mark.parametrize("top", range(12))
def test_a_hanging_thread_is_a_speck_only_below_the_size(top):
    labels = np.zeros((50, 7), np.uint8)
    labels[top : top + 19, 1] = labels[top : top + 20, 5] = 1
    strips = despeckled_strips((Strip(Labeling(row[None])) for row in labels), 20, labels.shape[1])
    kept = np.concatenate([strip.labeling.labels for strip in strips])
    assert kept.sum(axis=0).tolist() == [0, 0, 0, 0, 0, 20, 0]


def test_strips_are_passed_on_before_the_slide_is_read():
    source = iter([Strip(Labeling(np.zeros((10, 5), np.uint8)))] * 100)
    next(despeckled_strips(source, 20, 5))
    assert len(list(source)) == 97


def test_too_large_a_speck_size_is_refused_at_once():
    with pytest.raises(ImageError, match=r"speck size of 5,000 .* largest is 671"):
        check_speck_size(5000, (100_000, 100_000))


@pytest.mark.parametrize("seed", range(16))
def test_objects_equal_the_wholes(seed, monkeypatch):
    monkeypatch.setattr(pieces, "_PIXELS_AT_ONCE", 2000)
    rng = np.random.default_rng(seed)
    labeling = blobs(rng, (rng.integers(60, 130), rng.integers(50, 90)), rng.choice([0.7, 2, 4]))
    options = ObjectOptions(seed % 4 > 0, [None, 0, 20][seed % 3], seed % 5 == 0)
    assert assert_same_objects(labeling, rng, options)


def test_objects_cut_on_a_coarse_grid_and_the_background_equal_the_wholes():
    rows = assert_same_objects(Labeling(disks()), np.random.default_rng(0), ObjectOptions())
    assert [row["class_number"] for row in rows] == [1, 2, 2, 2, 2, 2]


def test_a_transparent_slide_has_no_objects():
    labeling = Labeling(np.zeros((9, 9), np.uint8), np.zeros((9, 9), bool))
    assert assert_same_objects(labeling, np.random.default_rng(0), ObjectOptions()) == []


def test_a_huge_region_is_cut_on_a_coarser_grid(monkeypatch):
    monkeypatch.setattr(cutting, "_MOST_POINTS", 1000)
    assert cutting.grid_step(3, 400 * 300) == 11
    assert (
        len(assert_same_objects(Labeling(disks()), np.random.default_rng(0), ObjectOptions())) == 6
    )


def test_what_memory_cannot_hold_is_named(monkeypatch):
    monkeypatch.setattr(pieces, "_MOST_PIECES", 3)
    with pytest.raises(ImageError, match="Remove specks"):
        Objects(lambda _: [Strip(Labeling(disks()))], ObjectOptions())
