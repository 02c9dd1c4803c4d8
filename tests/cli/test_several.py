"""`fewhue quantize` on several images, and the batch beneath it."""

import json
import threading
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from lib import apply_palette, fit_palette, load_image, load_palette, quantize
from lib.cli import targets
from lib.runtime import batch
from tests.support.helpers import photo, run


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    Image.fromarray(photo()[:64, :64]).save("in/a.png")
    Image.fromarray(photo()[100:180, 100:150]).save("in/b.jpg")
    return tmp_path


def names(folder):
    return sorted(path.name for path in Path(folder).iterdir())


def test_each_file_is_what_the_image_gives_alone(capsys):
    assert run("quantize in -o new/out --colors 5 --format gif --json") == 0
    rows = json.loads(capsys.readouterr().out)
    assert [Path(row["output"]).name for row in rows] == names("new/out") == ["a.gif", "b.gif"]
    for row in rows:
        alone = quantize(load_image(row["image"]), 5)
        assert np.array_equal(load_image(row["output"]).rgb, alone.to_rgb())
        assert [entry["pixels"] for entry in row["palette"]] == alone.counts.tolist()


@pytest.mark.parametrize("option", ["", "--one-palette"])
def test_a_broken_file_is_named_once_and_the_rest_are_written(option, capsys):
    Path("in/aa.png").write_bytes(Path("in/a.png").read_bytes()[:200])
    assert run(f"quantize in -o out --colors 4 {option}") == 1
    assert capsys.readouterr().err.count("aa.png") == 1
    assert names("out") == ["a.png", "b.png"]


def test_one_palette_is_the_librarys():
    line = "quantize in -o out --colors 3 --one-palette --names x,y,z --save-palette out/p.json"
    assert run(line) == 0
    expected, saved = fit_palette(["in/a.png", "in/b.jpg"], 3), load_palette("out/p.json")
    assert saved == expected.rename_all("x", "y", "z")
    for source in Path("in").iterdir():
        mapped = apply_palette(load_image(source), expected).to_rgb()
        assert np.array_equal(load_image(f"out/{source.stem}.png").rgb, mapped)


def test_images_with_one_stem_keep_their_extensions():
    Path("in/b.jpg").rename("in/A.jpg")
    assert run("quantize in -o out --colors 2") == 0
    assert names("out") == ["A.jpg.png", "a.png.png"]


def test_a_pattern_that_matches_one_image_still_writes_into_the_folder():
    assert run("quantize in/b.jpg -o out/ --colors 2") == 0
    assert run("quantize in/a.png -o out --colors 2") == 0
    assert names("out") == ["a.png", "b.png"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("in -o in", "--force"),
        ("in -o out.png", "must name a folder"),
        ("in -o a.png/out", "not a writable folder"),
        ("in a.png -o out", "would both become"),
        ("in -o out --plates plates", "one image"),
        ("in -o out --labels labels.png", "one image"),
        ("in -o out --save-palette p.json", "--one-palette"),
        ("in -o out --merge 1 2", "--one-palette"),
        ("in -o out --one-palette --lock 000000", "no one palette"),
        ("in --format gif", "-o"),
    ],
)
def test_a_refusal_writes_nothing(line, cause, folder, capsys):
    Path("a.png").write_bytes(Path("in/a.png").read_bytes())
    before = {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}
    assert run(f"quantize {line}") == 1
    assert cause in capsys.readouterr().err
    assert {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")} == before


def test_ctrl_c_keeps_the_finished_files(monkeypatch, capsys):
    write_files = targets.write_files

    def write_one(files):
        if names("out"):
            raise KeyboardInterrupt
        write_files(files)

    monkeypatch.setattr(targets, "write_files", write_one)
    assert run("quantize in -o out --colors 2") == 130
    assert names("out") == ["a.png"] and "1 of 2" in capsys.readouterr().err


def test_a_batch_keeps_its_order_though_the_first_ends_last(monkeypatch):
    monkeypatch.setattr(batch, "WORKERS", 2)
    second_ran = threading.Event()

    def work(text):
        if text == "1":
            assert second_ran.wait(10)
        second_ran.set()
        return int(text)

    first, second, third = batch.map_images(work, ["1", "x", "3"], len)
    assert (first, third) == (1, 3) and isinstance(second, ValueError)


def test_a_batch_holds_a_bounded_number_of_pixels(monkeypatch):
    monkeypatch.setattr(batch, "BYTES_AT_ONCE", 100)
    sizes = np.random.default_rng(0).integers(1, 130, 200).tolist()
    held, seen = [], []

    def work(size):
        held.append(size)
        seen.append(held.copy())
        return size

    for size in batch.map_images(work, sizes, int):
        held.remove(size)
    assert len(seen) == 200 and all(sum(group) <= 100 or len(group) == 1 for group in seen)
