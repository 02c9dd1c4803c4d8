"""Clumps, gaps and the background do not change the count of single cells."""

import json

import numpy as np
import pytest
from PIL import Image

from lib import Palette, apply_palette, find_objects, measure_objects, palette_of, segment
from lib.measuring.overlay import overlay
from tests.support.helpers import run

Y, X = np.indices((300, 420))
CLASSES = Palette.of(["#fff", "#000"]).rename_all("glass", "cell").set_background(0)


def disks(circles):
    return np.any([np.hypot(Y - y, X - x) <= r for y, x, r in circles], axis=0)


def image(area):
    return np.where(area, 0, 255).astype(np.uint8)


def count(area):
    return find_objects(apply_palette(image(area), CLASSES), 1).max()


@pytest.mark.parametrize(("cells", "giants"), [(2, 1), (3, 1), (14, 1), (14, 2)])
def test_a_giant_does_not_make_specks_of_the_cells(cells, giants):
    singles = [(270, 15 + 28 * i, 7 + i % 3) for i in range(cells)]
    assert count(disks(singles + [(110, 110, 100), (110, 320, 80)][:giants])) == cells + giants


def test_dust_beside_one_cell_is_still_dust():
    area = disks([(100, 100, 30)])
    area[200:290:6, 200:400:6] = area[201:290:6, 200:400:6] = True
    assert count(area) == 1


def test_a_fragment_is_no_cell_unless_the_border_cut_it_off():
    cells = disks([(100, 50 + 60 * i, 20) for i in range(6)])
    assert count(cells | disks([(200, 50 + 60 * i, 8) for i in range(4)])) == 6
    assert count(cells | disks([(200, 50 + 60 * i, 12) for i in range(4)])) == 10
    ends = disks([(-10, 200, 20), (309, 200, 20), (200, -10, 20), (200, 429, 20)])
    assert count(cells | ends) == 10


@pytest.mark.parametrize("cells", [3, 4, 5, 6, 8, 12])
@pytest.mark.parametrize("radius", [9, 12, 26])
def test_cells_around_a_gap_are_cut_apart(cells, radius):
    turns, reach = 2 * np.pi * np.arange(cells) / cells, 0.96 * radius / np.sin(np.pi / cells)
    ring = [(150 + reach * np.sin(t), 150 + reach * np.cos(t), radius) for t in turns]
    singles = [(30 + 60 * i, 380, radius) for i in range(5)]
    assert count(disks(ring + singles)) == cells + 5


@pytest.mark.parametrize("hole", [(0, 3), (4, 5), (0, 12)])
def test_a_nucleolus_does_not_cut_its_nucleus(hole):
    cells = [(60, 50 + 70 * i, 20) for i in range(5)]
    assert count(disks(cells) & ~disks([(y, x + hole[0], hole[1]) for y, x, _ in cells])) == 5


def test_the_background_has_no_objects_and_no_tint_until_the_user_says_so():
    area = disks([(100, 100, 30), (200, 300, 30)])
    result = segment(image(area), 2)
    assert palette_of(result).background == 1
    assert [row["class_number"] for row in measure_objects(result)] == [1, 1]
    assert find_objects(result, 1).max() == 1
    drawn = np.asarray(overlay(result.picture, result, np.s_[:, :]))
    assert np.array_equal((drawn != result.picture.rgb).any(axis=2), area)
    changed = apply_palette(image(area), palette_of(result).set_background(None))
    assert len(measure_objects(changed)) == 3


def test_no_class_is_the_background_unless_it_holds_most_of_the_border():
    assert palette_of(segment((X // 140 * 100).astype(np.uint8), 3)).background is None


def test_the_table_counts_what_was_too_small(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    area = disks([(100, 100, 30), (200, 300, 30)])
    area[5, 5:40:5] = True
    Image.fromarray(image(area)).save("a.png")
    line = "measure a.png --palette #fff,#000 --objects o.csv --json --background-class"
    assert run(f"{line} 1") == 0
    rows = json.loads(capsys.readouterr().out)
    assert [(row["objects"], row["regions_too_small"]) for row in rows] == [(None, None), (2, 7)]
    assert run(f"{line} 3") == 1
    assert "must be one of 1, 2, none" in capsys.readouterr().err
