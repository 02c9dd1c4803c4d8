"""In a batch, every input gets a row or is named, and no old file passes for new."""

import csv
import errno
import json
import os
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image

from tests.support.helpers import noise, run

MEASURE = "--palette #000,#fff"
HALVES = np.repeat(np.array([[0, 255]], np.uint8), 8, axis=1).repeat(8, axis=0)


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def table(name):
    return list(csv.DictReader(Path(name).read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize("masks", [["a-mask"], ["a-mask", "mouse_GT-mask"]])
def test_an_image_with_a_masks_ending_is_measured(masks, capsys):
    for name in "a", "mouse_GT":
        Image.fromarray(HALVES).save(f"{name}.png")
    for name in masks:
        Image.fromarray(1 + HALVES // 255).save(f"{name}.png")
    assert run(f"measure . {MEASURE} --reference . --json") == 0
    printed = capsys.readouterr()
    dice = {row["file"]: row["dice"] for row in json.loads(printed.out)}
    assert dice == {"a.png": 1, "mouse_GT.png": 1 if len(masks) > 1 else None}
    assert "not measured: a-mask.png" in printed.err


def test_the_old_tables_go_when_every_input_fails():
    Path("a.png").write_bytes(b"\x89PNG")
    for name in "areas.csv", "objects.csv":
        Path(name).write_text("file,class\nold.png,cell\n")
    assert run(f"measure a.png {MEASURE} -o areas.csv --objects objects.csv") == 1
    (row,) = table("areas.csv")
    assert (row["file"], row["flag"], row["pixels"]) == ("a.png", "not measured", "")
    assert table("objects.csv") == []


@pytest.mark.parametrize("name", ["a.tif", "z.tif"])
@pytest.mark.parametrize("highest", [1, 1e6])
def test_a_file_that_cannot_join_the_series_is_named_and_spoils_nothing(name, highest):
    for stem in "bc":
        tifffile.imwrite(f"{stem}.tif", HALVES.astype(np.uint16) * 16 + 1)
    tifffile.imwrite(name, HALVES.astype(np.float32) / 255 * highest)
    assert run(f"measure . {MEASURE} -o areas.csv") == 1
    *rows, last = table("areas.csv")
    assert [row["percent"] for row in rows] == ["50"] * 4
    assert (last["file"], last["flag"]) == (name, "not measured")


@pytest.mark.parametrize("name", ["a.tif", "z.tif"])
def test_a_file_of_other_bands_does_not_stop_one_palette(name, capsys):
    for stem in "bc":
        Image.fromarray(noise(16, 16)).save(f"{stem}.png")
    tifffile.imwrite(
        name, np.tile(noise(16, 16), 2), photometric="minisblack", planarconfig="contig"
    )
    assert run("quantize . -o out --one-palette --colors 4") == 1
    assert name in capsys.readouterr().err
    assert sorted(os.listdir("out")) == ["b.png", "c.png"]


def test_a_full_disk_leaves_no_empty_folder(monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    Image.fromarray(HALVES).save("a.png")
    monkeypatch.setattr(os, "fsync", full)
    assert run("quantize a.png -o new/small/") == 1
    assert run(f"measure a.png {MEASURE} --overlays new/overlays") == 1
    assert os.listdir() == ["a.png"]


def test_a_pattern_that_the_shell_left_is_expanded(capsys):
    for name in "a[1].png", "b.png", "c.gif":
        Image.fromarray(HALVES).save(name)
    assert run(f"measure *.png {MEASURE} -o areas.csv") == run("quantize *.png -o out") == 0
    assert (
        {row["file"] for row in table("areas.csv")}
        == set(os.listdir("out"))
        == {"a[1].png", "b.png"}
    )
    assert run(f"measure *.jpg {MEASURE}") == 1
    assert "*.jpg" in capsys.readouterr().err


def test_an_output_that_excel_holds_is_refused_before_the_work(monkeypatch, capsys):
    def held(path, mode="r", *rest, opened=Path.open, **options):
        if path.name == "areas.csv" and "+" in mode:
            raise PermissionError(errno.EACCES, "Permission denied")
        return opened(path, mode, *rest, **options)

    Path("a.png").write_bytes(b"\x89PNG")
    Path("areas.csv").write_text("old")
    monkeypatch.setattr(Path, "open", held)
    assert run(f"measure a.png {MEASURE} -o areas.csv") == 1
    assert capsys.readouterr().err.splitlines() == [
        "fewhue: error: areas.csv: Another program has the file open. Close it there."
    ]
