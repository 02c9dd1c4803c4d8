"""A TIFF that is worked on by tiles gives what it gives when it is read whole."""

import json
import os
import signal
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import tifffile
from PIL import Image
from skimage.data import immunohistochemistry

import lib
from lib import load_image, measure
from lib.cli import main
from lib.mapping import labeler
from lib.palettes import writer_for
from lib.reading import slide
from lib.reading.color_codes import adobe_rgb_profile
from lib.reading.limits import LIMIT_VARIABLE

PHOTO = immunohistochemistry()[:301, :283]
RGB = {"photometric": "rgb"}
TILED = {"tile": (32, 48), "compression": "zlib"}


def _hot():
    values = PHOTO[..., 0].astype(np.uint16) * 3
    values[:64] //= 8  # The first blocks alone would get another scale.
    values[200, 100] = 60000
    return values


def _faint():
    alpha = np.minimum(np.indices(PHOTO.shape[:2])[0], 180).astype(np.uint8)
    alpha[:70] = 0
    return np.dstack([PHOTO, alpha])


def _no_data():
    values = PHOTO[..., 1].astype(np.float32) / 7 - 3
    values[:100, :150] = -9999
    return values


def _empty_band():
    values = PHOTO.astype(np.int16) * 9
    values[..., 1] = values[:100, :150, 2] = -9999
    return values


FILES = {
    "empty band": (_empty_band(), RGB | TILED | {"extratags": [(42113, "s", 0, "-9999")]}),
    "dark photo": (PHOTO.astype(np.uint16) * 50, RGB | TILED),
    "jpeg": (PHOTO, RGB | {"tile": (64, 64), "compression": "jpeg"}),
    "strips": (PHOTO, RGB | {"rowsperstrip": 7, "compression": "lzw", "predictor": True}),
    "plain": (PHOTO.astype(np.uint16) * 200, RGB | {"byteorder": ">"}),
    "planar": (np.moveaxis(PHOTO, 2, 0), RGB | TILED | {"planarconfig": "separate"}),
    "profile": (PHOTO, RGB | TILED | {"iccprofile": adobe_rgb_profile()}),
    "hot": (_hot(), TILED),
    "faint": (_faint(), RGB | TILED | {"extrasamples": ["unassalpha"]}),
    "no data": (_no_data(), TILED | {"extratags": [(42113, "s", 0, "-9999", True)]}),
    "channels": (
        np.moveaxis(PHOTO, 2, 0).astype(np.uint16) * 9,
        TILED | {"ome": True, "photometric": "minisblack", "metadata": {"axes": "CYX"}},
    ),
}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(slide, "BLOCK_BYTES", 3 * 96 * 64)
    monkeypatch.setattr(slide, "_LEAST_ROWS", 64)

    def run(command, tiled=True, status=0):
        monkeypatch.setenv(LIMIT_VARIABLE, "0.03" if tiled else "250")
        code = main([*command.split(), "--json"])
        printed = capsys.readouterr()
        assert code == status, printed.err
        return printed.err if status else json.loads(printed.out)

    return run


def write(kind):
    pixels, options = FILES[kind]
    tifffile.imwrite("in.tif", pixels, **options)


def assert_same_as_whole(run, options):
    found = []
    for tiled in False, True:
        files = f"-o o{tiled}.tif --labels l{tiled}.tif --save-palette {tiled}.json"
        summary = run(f"segment in.tif {files} {options}", tiled)
        rows = run("measure in.tif --palette False.json", tiled)
        for row in rows:
            row["notes"] = " ".join(sorted(row["notes"].split()))
        summary |= {"seconds": 0, "notes": sorted(summary["notes"])}
        found.append([summary, *rows])
    whole, tiled = ([row.pop("drift") for row in rows[1:]] for rows in found)
    assert tiled == pytest.approx(whole, rel=1e-6)
    assert found[1][0] == found[0][0]
    assert found[1][1:] == [pytest.approx(row) for row in found[0][1:]]
    assert np.array_equal(tifffile.imread("lTrue.tif"), tifffile.imread("lFalse.tif"))
    drawn = [np.asarray(Image.open(f"o{tiled}.tif").convert("RGBA")) for tiled in (False, True)]
    assert np.array_equal(*drawn)
    with tifffile.TiffFile("lTrue.tif") as file:
        assert file.is_bigtiff and file.pages.first.is_tiled


@pytest.mark.parametrize("kind", FILES)
def test_tiles_give_the_whole_images_results(run, kind):
    write(kind)
    assert_same_as_whole(run, "--clusters 3")


@pytest.mark.parametrize("kind", ["jpeg", "faint"])
def test_specks_limits_and_edits_hold_across_borders(run, kind):
    write(kind)
    assert_same_as_whole(run, "--despeckle 9 --max-distance 25 --merge 1 2 --names a,b,c")


def test_a_large_image_is_fitted_on_the_same_sample(run, monkeypatch):
    monkeypatch.setattr(slide, "BLOCK_BYTES", 3 * 2**17)
    tifffile.imwrite("in.tif", np.tile(PHOTO, (4, 4, 1)), tile=(256, 256))
    assert_same_as_whole(run, "")


@pytest.mark.parametrize("adjustment", ["white-balance", "levels", "refit"])
def test_an_adjustment_is_the_whole_images(run, tmp_path, adjustment):
    write("strips")
    palette = replace(lib.segment(PHOTO // 4 * 3, 3).model, adjustment=adjustment)
    (tmp_path / "p.json").write_bytes(writer_for(".json")(palette))
    assert_same_as_whole(run, "--palette p.json")


def test_objects_are_the_whole_images(run, tmp_path):
    write("jpeg")
    run("segment in.tif --save-palette p.json --names a,b,c,d --despeckle 5")
    for tiled in False, True:
        run(f"measure in.tif --palette p.json --objects {tiled}.csv", tiled)
    whole, parts = ((tmp_path / f"{t}.csv").read_text().splitlines() for t in (False, True))
    assert len(whole) > 20
    assert [line.split(",")[:4] for line in parts] == [line.split(",")[:4] for line in whole]


def test_many_bands_need_a_palettes_projection_or_a_choice(run):
    scene = np.dstack([PHOTO, PHOTO[::-1, :, :2]]).astype(np.uint16) * 11
    tifffile.imwrite("in.tif", scene, photometric="minisblack", planarconfig="contig", **TILED)
    assert "projection of 5 bands" in run("segment in.tif", status=1)
    run("segment in.tif --save-palette p.json", tiled=False)
    assert_same_as_whole(run, "--palette p.json")
    assert_same_as_whole(run, "--bands 5,1,2")


def test_a_pyramid_is_measured_at_its_full_level_beside_other_images(run):
    with tifffile.TiffWriter("in.tif") as file:
        file.write(PHOTO, subifds=1, **TILED)
        file.write(PHOTO[::2, ::2], subfiletype=1, **TILED)
    for name in "a.png", "z.png":
        Image.fromarray(PHOTO[:9, :10]).save(name)
    rows = run("measure . --palette #808080")
    assert [row["pixels"] for row in rows] == [90, 301 * 283, 90]


@pytest.mark.parametrize(
    "asked", ["-o a.png", "--labels a.png", "--method pyramid", "--plates p", "--lock #000000"]
)
def test_what_needs_the_whole_image_is_refused_by_name(run, asked):
    write("jpeg")
    assert f"cannot be done with {asked.split()[0]}" in run(f"segment in.tif {asked}", status=1)
    assert os.listdir() == ["in.tif"]


def test_a_damaged_tile_is_named_and_the_old_file_stays(run, tmp_path):
    write("profile")
    with tifffile.TiffFile("in.tif") as file:
        offset = file.pages.first.dataoffsets[50]
    with open("in.tif", "r+b") as stream:
        stream.seek(offset)
        stream.write(bytes(40))
    (tmp_path / "l.tif").write_bytes(b"old")
    error = run("segment in.tif --palette #000,#fff --labels l.tif", status=1)
    assert "Tile 51, at x = 96 and y = 256, is damaged" in error
    assert sorted(os.listdir()) == ["in.tif", "l.tif"]
    assert (tmp_path / "l.tif").read_bytes() == b"old"


def test_ctrl_c_leaves_no_file(run, monkeypatch, request):
    # A shell's background job starts with Ctrl-C ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    write("jpeg")
    monkeypatch.setattr(labeler, "side_by_side", lambda _: signal.raise_signal(signal.SIGINT))
    monkeypatch.setenv(LIMIT_VARIABLE, "0.03")
    assert main(["segment", "in.tif", "--labels", "l.tif", "-o", "o.tif"]) == 130
    assert os.listdir() == ["in.tif"]


def test_the_library_measures_a_file_that_is_too_large_to_load(run, monkeypatch):
    write("jpeg")
    classes = ["#203040", "#a08060", "#f0e0d0"]
    whole = measure(load_image("in.tif"), classes, pixel_size=2)
    assert measure("in.tif", classes, pixel_size=2) == whole
    monkeypatch.setenv(LIMIT_VARIABLE, "0.03")
    with pytest.raises(ValueError, match="megapixels"):
        load_image("in.tif")
    assert measure("in.tif", classes, pixel_size=2) == whole


def test_a_small_tiff_does_not_import_dask(tmp_path):
    tifffile.imwrite(tmp_path / "in.tif", PHOTO)
    code = "import sys, lib.cli as c; sys.exit(c.main(sys.argv[1:]) or 'dask' in sys.modules)"
    subprocess.run([sys.executable, "-c", code, "segment", tmp_path / "in.tif"], check=True)
