import argparse
import json
import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from lib import load_image, quantize, segment
from lib.cli.app import server_flags
from lib.quantization.methods import METHODS
from lib.writing.atomic import write_files
from tests.support.helpers import ROOT, color_set, encoded, photo, run


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exif = Image.Exif()
    exif[271] = "Secret camera"
    (tmp_path / "in.png").write_bytes(encoded(photo(), exif=exif, dpi=(300, 300)))
    return tmp_path


@pytest.mark.parametrize("extension", ["png", "gif", "webp", "TIF"])
def test_the_file_holds_exactly_the_result(extension, folder):
    assert run(f"quantize in.png -o out.{extension} --colors 7") == 0
    expected, saved = quantize(photo(), 7), Image.open(f"out.{extension}")
    assert np.array_equal(saved.convert("RGB"), expected.to_rgb())
    assert b"Secret" not in (folder / f"out.{extension}").read_bytes()
    if extension == "png":
        assert saved.getpalette() == expected.palette.ravel().tolist()


@pytest.mark.parametrize(
    ("levels", "extension", "mode"),
    [
        (2, "png", "P"),
        (20, "png", "P"),
        (256, "png", "RGBA"),
        (256, "webp", "RGBA"),
        (20, "tif", "RGBA"),
        (2, "gif", "P"),
    ],
)
def test_the_alpha_is_kept(levels, extension, mode):
    alpha = (
        (np.arange(256) * levels // 256 * 255 // (levels - 1)).astype(np.uint8)[None].repeat(256, 0)
    )
    Image.fromarray(np.dstack([photo(), alpha])).save("soft.png")
    assert run(f"quantize soft.png -o out.{extension} --colors 7 --exact-alpha") == 0
    saved, expected = load_image(f"out.{extension}"), quantize(load_image("soft.png"), 7)
    assert Image.open(f"out.{extension}").mode == mode
    assert np.array_equal(saved.alpha, alpha)
    assert np.array_equal(saved.rgb[alpha > 0], expected.to_rgb()[alpha > 0])


def test_json_for_scripts(capsys):
    assert run("segment in.png --clusters 3 --json") == 0
    printed = json.loads(capsys.readouterr().out)
    assert [row["pixels"] for row in printed["palette"]] == segment(photo(), 3).counts.tolist()
    Image.new("RGB", (2, 2)).save("flat.png")
    assert run("compare flat.png --json") == 0
    rows = json.loads(capsys.readouterr().out, parse_constant=pytest.fail)
    assert [row["method"] for row in rows] == list(METHODS) and rows[0]["psnr"] is None


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("quantize missing.png -o out.png", "missing.png: The file cannot be opened"),
        ("quantize in.png -o out.jpg", "must end in"),
        ("quantize in.png -o nowhere/out.png", "folder does not exist"),
        ("quantize in.png -o ./in.png", "--force"),
        ("quantize in.png -o link.png", "--force"),
        ("quantize in.png --colors 0", "1 to 256"),
        ("quantize in.png --colors some", "auto, paper"),
        ("quantize in.png --strength 7", "0 to 1"),
        ("segment in.png --method magic", "invalid choice"),
        ("segment in.png --typo", "--typo"),
        ("", "COMMAND"),
    ],
)
def test_an_error_is_one_line_and_writes_nothing(line, cause, folder, capsys):
    os.link("in.png", "link.png")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert run(line) != 0
    printed = capsys.readouterr()
    assert cause in printed.err and printed.err.count("\n") == 1 and not printed.out
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_the_input_is_replaced_when_asked():
    assert run("quantize in.png -o in.png --colors 3 --force") == 0
    assert len(color_set(load_image("in.png").rgb)) == 3


def test_a_failed_write_leaves_the_old_files(folder):
    before = (folder / "in.png").read_bytes()
    with pytest.raises(OSError, match="nowhere"):
        write_files([(folder / "in.png", b"new"), (folder / "nowhere" / "out.png", b"new")])
    assert [path.read_bytes() for path in folder.iterdir()] == [before]


@pytest.mark.slow
def test_the_command_starts_without_streamlit_or_a_writable_cache(folder):
    script = "import sys, lib.cli; lib.cli.main(sys.argv[1:]); print('streamlit' in sys.modules)"
    # This locator takes only notebooks, so numba finds no folder, as in a read-only install.
    environment = os.environ | {"NUMBA_CACHE_LOCATOR_CLASSES": "IPythonCacheLocator"}
    command = [
        sys.executable,
        "-c",
        script,
        "quantize",
        folder / "in.png",
        "--colors=2",
        "--method=octree",
    ]
    printed = subprocess.check_output(command, cwd=ROOT, env=environment, text=True)
    assert printed.startswith("2 colors") and printed.endswith("False\n")


@pytest.mark.parametrize(("classroom", "address"), [(False, "127.0.0.1"), (True, "0.0.0.0")])
def test_only_a_classroom_listens_beyond_loopback(classroom, address):
    options = argparse.Namespace(classroom=classroom, port=None, no_browser=False)
    assert f"--server.address={address}" in server_flags(options)
