import csv
import io
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image
from skimage.measure import label

from lib import Palette, load_palette, measure, save_palette, segment
from tests.support.helpers import encoded, noise, photo, run

PURPLE, WHITE, GREEN = (60, 40, 110), (240, 240, 240), (0, 200, 0)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("slides").mkdir()
    save_palette(Palette.of([PURPLE, WHITE]).rename(0, "=Nucléus"), "classes.json")


def slide(cells):
    """100 × 40, with some purple cells of 25 pixels and a green stain of 40."""
    rgb = np.full((40, 100, 3), WHITE, np.uint8)
    for cell in range(cells):
        rgb[5:10, 10 * cell : 10 * cell + 5] = PURPLE
    rgb[30:32, :20] = GREEN
    return rgb


def table(*columns):
    rows = csv.DictReader(io.StringIO(Path("areas.csv").read_text("utf-8-sig")))
    return [tuple(row[column] for column in columns) for row in rows]


@pytest.mark.parametrize("seed", range(12))
def test_regions_are_those_of_scikit_image(seed):
    rng = np.random.default_rng(seed)
    colors = noise(1, 2 + seed % 4, seed)[0]
    labels = rng.integers(len(colors), size=rng.integers(1, 60, 2))
    visible = rng.random(labels.shape) > 0.2 * (seed % 2)
    image = np.dstack([colors[labels], visible * np.uint8(255)])
    palette = replace(Palette.of(colors[:-1]), max_distance=0)
    for index, row in enumerate(measure(image, palette)):
        area = (labels == index) & visible
        assert (row["pixels"], row["regions"]) == (area.sum(), label(area).max())
        assert row["percent"] == pytest.approx(100 * area.sum() / visible.sum())


def test_a_folder_with_a_broken_file(capsys):
    for name, cells in ("é, b.png", 3), ("@a.png", 1):
        Path("slides", name).write_bytes(encoded(slide(cells)))
    Path("slides/broken.png").write_bytes(encoded(slide(1))[:90])
    Path("slides/notes.txt").write_text("Not an image")
    line = "measure slides --palette classes.json -o areas.csv --max-distance 10 --pixel-size 0.5"
    assert run(line) == 1
    assert "error: slides/broken.png" in capsys.readouterr().err
    assert Path("areas.csv").read_bytes().startswith(b"\xef\xbb\xbffile,class,hex,pixels,percent,")
    assert table("file", "class", "hex", "pixels", "percent", "regions", "mean_region_area") == [
        ("'@a.png", "'=Nucléus", "#3c286e", "25", "0.625", "1", "6.25"),
        ("'@a.png", "Class 2", "#f0f0f0", "3935", "98.375", "1", "983.75"),
        ("'@a.png", "unclassified", "", "40", "1", "1", "10"),
        ("é, b.png", "'=Nucléus", "#3c286e", "75", "1.875", "3", "6.25"),
        ("é, b.png", "Class 2", "#f0f0f0", "3885", "97.125", "1", "971.25"),
        ("é, b.png", "unclassified", "", "40", "1", "1", "10"),
        ("broken.png", "", "", "", "", "", ""),
    ]


def test_the_saved_scale_holds_for_the_whole_folder():
    bright = np.repeat([1000, 30000], 50).astype(np.uint16).reshape(10, 10)
    tifffile.imwrite("slides/bright.tif", bright)
    tifffile.imwrite("slides/dim.tif", np.minimum(bright, 4000))  # Alone, it would pass as 12-bit.
    assert run("segment slides/bright.tif --clusters 2 --save-palette classes.json") == 0
    assert load_palette("classes.json").scale == (0, 65535)
    assert run("measure slides --palette classes.json -o areas.csv") == 0
    assert table("pixels") == [("50",), ("50",), ("100",), ("0",)]


def test_classes_are_merged_named_and_measured_by_command(capsys):
    Path("in.png").write_bytes(encoded(photo()))
    assert run("segment in.png --merge 2 4 --names a,b,c --save-palette classes.json") == 0
    capsys.readouterr()
    assert run("measure in.png --palette classes.json --json") == 0
    first, second, third, fourth = segment(photo()).counts
    rows = json.loads(capsys.readouterr().out)
    assert {row["class"]: row["pixels"] for row in rows} == {
        "a": first,
        "b": second + fourth,
        "c": third,
    }


def test_a_logo_goes_to_plates_by_command():
    Path("logo.png").write_bytes(encoded(slide(3)))
    Path("inks.txt").write_text("Job 7\nPaper fff\nPurple 3c286e\n")
    assert run("quantize logo.png --palette inks.txt --despeckle 30 --plates plates") == 0
    plates = {path.name: (~np.array(Image.open(path))).sum() for path in Path("plates").iterdir()}
    assert plates == {"plate-01-ffffff-Paper.png": 4000}  # An ink with no pixels gets no plate.
    assert run("quantize logo.png --lock 402870 --save-palette inks.gpl") == 0
    assert load_palette("inks.gpl").colors.tolist() == [[64, 40, 112], [*GREEN], [*WHITE]]


@pytest.mark.parametrize(
    "line",
    [
        "measure slides --palette classes.json -o areas.csv",
        "measure in.png --palette missing.json -o areas.csv",
        "measure in.png --palette slides -o areas.csv",
        "measure in.png --palette classes.json -o areas.csv --pixel-size -1",
        "measure in.png --palette classes.json -o areas.csv --max-distance nan",
        "quantize in.png --palette classes.json --max-distance 1 --plates new -o areas.png",
        "quantize in.png --merge 1 9 -o areas.png",
        "quantize in.png --save-palette inks.doc -o areas.png",
    ],
)
def test_a_mistake_gets_one_line_and_writes_nothing(line, capsys):
    Path("in.png").write_bytes(encoded(slide(1)))
    assert run(line) == 1
    assert capsys.readouterr().err.count("fewhue: error:") == 1
    assert {path.name for path in Path().iterdir()} == {"in.png", "classes.json", "slides"}
