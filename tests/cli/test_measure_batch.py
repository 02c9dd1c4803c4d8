import csv
import pickle
from dataclasses import astuple, replace
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image
from scipy import ndimage

from lib import Palette, learn_classes, load_image, load_palette, measure, save_palette
from lib.batches import Measurer
from tests.support.helpers import run

CELL, GROUND = (60, 40, 110), (220, 210, 200)
CLASSES = Palette.of([GROUND, CELL]).rename_all("ground", "cell")
MEASURE = "measure slides --palette classes.json -o areas.csv"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("slides").mkdir()
    save_palette(CLASSES, "classes.json")


def marks(cells):
    """60 × 20, with cells of 25 pixels."""
    mask = np.ones((20, 60), np.uint8)
    for cell in range(cells):
        mask[5:10, 10 * cell : 10 * cell + 5] = 2
    return mask


def slide(cells, cast=1):
    noise = np.random.default_rng(cells).normal(0, 4, (20, 60, 3))
    return ((CLASSES.colors[marks(cells) - 1] + noise) * cast).astype(np.uint8)


def save(name, pixels):
    Image.fromarray(pixels).save(name)


def table(*columns, file="areas.csv"):
    rows = csv.DictReader(Path(file).read_text("utf-8-sig").splitlines())
    return [tuple(row[column] for column in columns) for row in rows]


def ome(**sizes):
    return {"ome": True, "metadata": sizes}


def imagej(unit, *resolution):
    return {"imagej": True, "resolution": resolution, "metadata": {"unit": unit}}


# Written by hand, since later versions of tifffile would escape the backslash too.
AS_IMAGEJ_ESCAPES = {"description": "ImageJ=1.54f\nunit=\\u00B5m\n", "resolution": (2, 2)}
AS_IMAGEJ_ESCAPES |= {"metadata": None}


def geo(model, system, unit=9001, grid=(33550, "d", 3, (30, 20, 0))):
    keys = 1, 1, 0, 3, 1024, 0, 1, model, 3072, 0, 1, system, 3076, 0, 1, unit
    return {"extratags": [(34735, "H", len(keys), keys), grid]}


TURNED = 34264, "d", 16, (3, 8, 0, 0, 4, -6, 0, 0, *[0] * 7, 1)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (ome(PhysicalSizeX=0.5, PhysicalSizeY=0.25), (0.5, 0.25, "µm")),
        (ome(PhysicalSizeX=200, PhysicalSizeXUnit="nm"), (0.2, 0.2, "µm")),
        (ome(PhysicalSizeX=0, PhysicalSizeY=0), None),
        (imagej("micron", 2, 4), (0.5, 0.25, "µm")),
        (AS_IMAGEJ_ESCAPES, (0.5, 0.5, "µm")),
        (imagej("mm", 10, 10), (100, 100, "µm")),
        (imagej("inch", 72, 72), None),
        (imagej("pixel", 1, 1), None),
        ({"description": "Aperio Image Library|MPP = 0.4990|Left = 2"}, (0.499, 0.499, "µm")),
        (geo(1, 32618), (30, 20, "m")),
        (geo(1, 2222, 9002), (9.144, 6.096, "m")),
        (geo(1, 32618, grid=TURNED), (5, 10, "m")),
        (geo(1, 3857), (30, 20, "m")),
        (geo(2, 0), None),
        ({"resolution": (300, 300), "resolutionunit": "INCH"}, None),
    ],
)
def test_the_pixel_size_that_a_file_states(options, expected):
    tifffile.imwrite("a.tif", slide(2), **options)
    size = load_image("a.tif").pixel_size
    assert (size and astuple(size)) == (expected and pytest.approx(expected))


def test_the_option_wins_then_the_file_then_the_palette():
    save("slides/a.png", slide(2))
    tifffile.imwrite("slides/b.tif", slide(2), **ome(PhysicalSizeX=0.5, PhysicalSizeY=0.25))
    columns = "area", "area_unit", "pixel_size", "pixel_height"
    assert run(MEASURE) == 0
    assert table(*columns)[1::2] == [("", "", "", ""), ("6.25", "µm²", "0.5", "0.25")]
    header = "file,class,hex,pixels,percent,regions,mean_region_pixels,area,mean_region_area,"
    assert Path("areas.csv").read_text("utf-8-sig").startswith(header + "area_unit,clipped_percent")
    save_palette(replace(CLASSES, pixel_size=2, unit="mm"), "classes.json")
    assert run(MEASURE) == 0
    assert table("area", "area_unit")[1::2] == [("200", "mm²"), ("6.25", "µm²")]
    assert run(f"{MEASURE} --unit mm") == 0
    assert table("area", "area_unit")[1::2] == [("200", "mm²"), ("6.25e-06", "mm²")]
    assert run(f"{MEASURE} --pixel-size 3") == 0
    assert table("area", "area_unit")[1::2] == [("450", "µm²")] * 2


def test_objects_overlays_and_notes():
    save("slides/a.png", slide(3))
    tifffile.imwrite("slides/b.tif", np.stack([slide(2)] * 2))
    assert run(f"{MEASURE} --objects o.csv --exclude-border --overlays drawn --pixel-size 2") == 0
    assert table("objects") == [("0",), ("2",), ("0",), ("1",)]
    assert table("file", "x", "area", file="o.csv") == [
        ("a.png", "12", "100"),
        ("a.png", "22", "100"),
        ("b.tif", "12", "100"),
    ]
    assert ["several frames" in note for (note,) in table("notes")] == [False, False, True, True]
    numbered = np.array(Image.open("drawn/a.png"))
    assert run(f"{MEASURE} --overlays plain") == 0
    plain = np.array(Image.open("plain/a.png"), int)
    is_outlined = (numbered != plain).any(axis=2)
    assert is_outlined[ndimage.binary_erosion(marks(3) == 2) ^ (marks(3) == 2)].mean() > 0.6
    tints = 2 * plain - slide(3)
    cell, ground = tints[marks(3) == 2], tints[marks(3) == 1]
    assert max(np.ptp(cell, axis=0).max(), np.ptp(ground, axis=0).max()) <= 2
    assert np.abs(cell[0] - ground[0]).max() > 50


def test_overlays_never_replace_an_input(capsys):
    save("slides/a.png", slide(1))
    before = Path("slides/a.png").read_bytes()
    assert run(f"{MEASURE} --overlays slides") == 1
    assert "a folder of their own" in capsys.readouterr().err
    assert Path("slides/a.png").read_bytes() == before


@pytest.mark.parametrize("adjustment", ["none", "levels", "refit", None])
def test_a_strong_color_cast_is_flagged(adjustment):
    save("slides/a.png", slide(3))
    save("slides/b.png", slide(3, (1, 0.5, 1)))
    if adjustment:
        classes = learn_classes([slide(2)], [marks(2)], adjustment=adjustment)
        save_palette(classes, "classes.json")
        assert load_palette("classes.json") == classes
    else:
        assert run("segment slides/a.png --clusters 2 --save-palette classes.json") == 0
    assert run(MEASURE) == 0
    assert [bool(flag) for (flag,) in table("flag")] == [False, False, True, True]


def test_dice_and_area_error_against_masks_in_the_same_folder(capsys):
    for name in "abc":
        save(f"slides/{name}.png", slide(3))
    partly = marks(4)
    partly[:, :10] = 0
    save("slides/a-mask.png", marks(2))
    save("slides/b_classes.png", partly)
    assert run(f"{MEASURE} --reference slides") == 0
    assert table("file", "reference_pixels", "dice", "area_error_percent")[1::2] == [
        ("a.png", "50", "0.8", "50"),
        ("b.png", "75", "0.8", "-33.33333333"),
        ("c.png", "", "", ""),
    ]
    assert capsys.readouterr().out.splitlines()[-1].split() == ["cell", "2", "0.800", "41.667"]


def test_a_reference_of_another_size_is_named(capsys):
    save("slides/a.png", slide(3))
    save("truth.png", marks(2)[:10])
    assert run(f"{MEASURE} --reference truth.png") == 1
    assert "60 × 10, not 60 × 20" in capsys.readouterr().err


def test_a_black_and_white_reference_needs_its_background_named(capsys):
    save("slides/a.png", slide(3))
    save("truth.png", (marks(2) - 1) * 255)
    assert run(f"{MEASURE} --reference truth.png") == 1
    assert "--background" in capsys.readouterr().err
    assert run(f"{MEASURE} --reference truth.png --background") == 0
    assert table("dice")[1] == ("0.8",)


def test_a_task_and_its_value_can_be_pickled():
    save("a.png", slide(3))
    task = pickle.loads(pickle.dumps(Measurer(CLASSES, draws=True).measure))
    assert pickle.loads(pickle.dumps(task(Path("a.png")))).areas() == measure(slide(3), CLASSES)
