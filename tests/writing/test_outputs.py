"""Outputs never cost the user a file, and other programs read them right."""

import errno
import io
import itertools
import os
import shutil
import signal
import subprocess
import sys
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import png
import pytest
import tifffile
from PIL import Image, PngImagePlugin

from lib import apply_palette, load_image, save_image, save_labels, save_palette, save_plates
from lib.printing.plates import plate_files
from lib.writing import folders
from lib.writing.atomic import write_files
from lib.writing.save import zip_bytes
from tests.support.helpers import ROOT, encoded, run

INKS = np.array([[255, 255, 255], [35, 75, 167], [200, 1, 129]], np.uint8)
INDICES = np.random.default_rng(0).integers(0, 3, (20, 30))
FIRST = "quantize in.png --palette #ffffff,#234ba7,#c80181 --plates plates"
SECOND = "quantize in.png --palette #ffffff,#000000 --plates plates"
SECOND_PLATES = {"plate-01-ffffff.png", "plate-02-000000.png"}
ALL = " -o out.png --labels labels.tif --save-palette inks.json"
BLUE = Path("plates/plate-02-234ba7.png")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.png").write_bytes(encoded(INKS[INDICES], dpi=(300, 600)))


def mapped(palette=INKS):
    return apply_palette(load_image("in.png"), palette)


def snapshot():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def retouch(path, keep_text=False):
    image, text = Image.open(path), PngImagePlugin.PngInfo()
    for key, value in image.text.items() if keep_text else ():
        text.add_text(key, value)
    image.putpixel((0, 0), 0 if image.getpixel((0, 0)) else 255)
    image.save(path, pnginfo=text)


@pytest.mark.parametrize("changed", [False, True])
@pytest.mark.parametrize(
    "name", ["plate-02-234ba7-retouched FINAL.png", "plate-02-234ba7-2.png", "plate-09-123456.png"]
)
def test_a_copy_of_a_plate_survives(name, changed):
    assert run(FIRST) == 0
    copy = shutil.copy2(BLUE, BLUE.with_name(name))
    if changed:
        retouch(copy)
    content = copy.read_bytes()
    assert run(SECOND) == run(FIRST) == run(SECOND) == 0
    assert set(os.listdir("plates")) == SECOND_PLATES | {name}
    assert copy.read_bytes() == content


@pytest.mark.parametrize("keep_text", [False, True])
@pytest.mark.parametrize("line", [FIRST + " --names a,Bleu-é,c", SECOND])
def test_a_retouched_plate_stops_the_command(line, keep_text, capsys):
    assert run(FIRST + " --names a,Bleu-é,c") == 0
    retouch("plates/plate-02-234ba7-Bleu-é.png", keep_text)
    before = snapshot()
    assert run(line + ALL + " --force") == 1
    assert ": plate-02-234ba7-Bleu-é.png." in capsys.readouterr().err
    assert snapshot() == before


def test_a_file_in_a_new_plates_place_survives():
    assert run(FIRST) == 0
    shutil.copy(BLUE, "plates/plate-02-000000.png")
    before = snapshot()
    assert run(SECOND) == 1 and snapshot() == before


def test_plates_without_seals_are_the_users_own():
    assert run(FIRST) == 0
    Path("plates/plate-01-ffffff.png").unlink()
    for path in Path("plates").iterdir():
        retouch(path)
    Path("plates/notes.txt").write_text("Print the blue first.")
    before = snapshot()
    assert run(FIRST + " --force") == 1 and snapshot() == before
    assert run(SECOND) == run(SECOND) == 0
    after = snapshot()
    assert before.items() <= after.items()
    assert {path.name for path in after.keys() - before.keys()} == SECOND_PLATES


def test_a_held_folder_is_refused_under_any_spelling_and_has_no_lock_file(monkeypatch):
    monkeypatch.setattr(folders, "_PATIENCE_SECONDS", 0)
    with folders.holding_folder(Path("plates")), ThreadPoolExecutor(1) as pool:
        with pytest.raises(TimeoutError, match="keeps this folder locked"):
            pool.submit(save_plates, mapped(), Path("plates").absolute()).result()
        save_plates(mapped(), "others")
        assert os.listdir("plates") == []


def test_downloaded_plates_are_sound_and_are_replaced_like_written_ones():
    zipfile.ZipFile(io.BytesIO(zip_bytes(plate_files(mapped())))).extractall("plates")
    rows = png.Reader(bytes=BLUE.read_bytes()).read()[2]
    assert np.array_equal(list(rows), INDICES != 1)
    assert run(SECOND) == 0 and set(os.listdir("plates")) == SECOND_PLATES


def test_a_plate_that_is_the_input_stays(capsys):
    assert run(FIRST) == 0
    assert run(f"quantize {BLUE} --plates plates") == 1
    assert "is an input" in capsys.readouterr().err and BLUE.exists()


@pytest.mark.parametrize("call", ["fsync", "replace"])
@pytest.mark.parametrize("is_first_run", [False, True])
def test_a_failure_at_any_step_changes_nothing(call, is_first_run, monkeypatch, capsys):
    if not is_first_run:
        assert run(FIRST + "/a/b" + ALL) == 0
    before, real = snapshot(), getattr(os, call)
    for step in itertools.count():
        calls = itertools.count()

        def failing(*arguments, calls=calls, step=step):
            if next(calls) == step:
                raise OSError(errno.ENOSPC, "No space left on device")
            return real(*arguments)

        monkeypatch.setattr(os, call, failing)
        if run(SECOND + "/a/b" + ALL) == 0:
            break
        error = capsys.readouterr().err
        assert "No space" in error and ".part" not in error and snapshot() == before
    assert step >= 5 and set(os.listdir("plates/a/b")) == SECOND_PLATES
    assert not list(Path().rglob(".*"))


def test_a_file_that_cannot_be_put_back_is_kept_and_named(monkeypatch):
    before, real, calls = Path("in.png").read_bytes(), os.replace, itertools.count()
    monkeypatch.setattr(os, "replace", lambda a, b: real("gone" if next(calls) else a, b))
    with pytest.raises(OSError, match=r"in\.png is now .*\.old"):
        write_files([(Path("in.png"), b"new"), (Path("other"), b"new")])
    assert list(snapshot().values()) == [before]


def test_two_writers_never_mix_their_plates(monkeypatch):
    results = [mapped([[level] * 3, [255 - level] * 3]) for level in range(4)]
    monkeypatch.setattr(os, "fsync", lambda descriptor: time.sleep(0.02))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(save_plates, results, ["plates"] * 4))
    assert set(os.listdir("plates")) in [set(dict(plate_files(result))) for result in results]


@pytest.mark.parametrize("name", ["out.png", "labels.tif", "inks.json", BLUE])
def test_a_write_protected_file_is_refused(name, capsys):
    assert run(FIRST + ALL) == 0
    Path(name).chmod(0o444)
    before = snapshot()
    assert run(SECOND + ALL + " --force") == 1
    assert f"{name}: The file is write-protected" in capsys.readouterr().err
    assert snapshot() == before


@pytest.mark.parametrize("save", [save_image, save_labels, save_palette])
def test_the_library_refuses_a_write_protected_file(save):
    Path("in.png").chmod(0o444)
    with pytest.raises(PermissionError, match="write-protected"):
        save(mapped().model if save is save_palette else mapped(), "in.png")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without a signal.")
@pytest.mark.parametrize(("call", "left"), [("fsync", []), ("replace", ["a", "b", "new"])])
def test_sigterm_leaves_all_or_nothing(call, left):
    script = f"""
import os, pathlib, signal
from lib.writing.atomic import write_files
from lib.writing.folders import holding_folder
real = os.{call}
os.{call} = lambda *arguments: (real(*arguments), signal.raise_signal(signal.SIGTERM))
folder = pathlib.Path("new")
with holding_folder(folder):
    write_files([(folder / "a", b"a"), (folder / "b", b"b")])
"""
    ended = subprocess.run([sys.executable, "-c", script], env=os.environ | {"PYTHONPATH": ROOT})
    assert ended.returncode == -signal.SIGTERM
    assert sorted(path.name for path in snapshot()) == sorted(["in.png", *left])


def test_a_tiff_holds_the_exact_colors():
    save_image(mapped(), "out.tif")
    with tifffile.TiffFile("out.tif") as tiff:
        page = tiff.pages[0]
        assert np.array_equal(page.colormap.T[page.asarray()] / 65535, INKS[INDICES] / 255)
    assert load_image("out.tif").dpi == pytest.approx((300, 600), abs=0.01)
    save_image(apply_palette(INKS[INDICES], INKS), "out.tif")
    assert load_image("out.tif").dpi is None


@pytest.mark.parametrize("extension", ["png", "TIF"])
@pytest.mark.parametrize(("count", "depth"), [(255, np.uint8), (256, np.uint16)])
def test_labels_count_from_one(count, depth, extension):
    colors = np.repeat(np.arange(count, dtype=np.uint8)[:, None], 3, axis=1)
    pixels = np.dstack([[colors, colors], np.uint8([[255] * count, [0] * count])])
    save_labels(apply_palette(pixels, colors), f"labels.{extension}")
    saved = np.array(Image.open(f"labels.{extension}"))
    assert saved.dtype == depth and saved.tolist() == [list(range(1, count + 1)), [0] * count]


@pytest.mark.parametrize("command", ["quantize", "segment"])
def test_the_commands_write_labels(command, capsys):
    line = f"{command} in.png --palette #ffffff,#234ba7 --max-distance 2 --labels "
    assert run(line + "labels.tif") == 0
    assert np.array_equal(tifffile.imread("labels.tif"), np.array([1, 2, 0])[INDICES])
    assert run(line + "labels.gif") == run(line + "in.png") == 1
    assert "Labels must end in" in capsys.readouterr().err
