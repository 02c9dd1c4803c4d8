"""The command's tables of a slide, with specks removed and objects found, by tiles and whole."""

import numpy as np
import tifffile
from scipy import ndimage

from lib.cli import main


def test_tiles_give_the_tables_of_the_whole(tmp_path, monkeypatch):
    rng = np.random.default_rng(0)
    field = ndimage.gaussian_filter(rng.normal(size=(1100, 1000)), 9)
    is_cell = (field > 0.04) ^ (rng.random(field.shape) < 0.01)
    rgb = np.array([(240, 230, 235), (90, 40, 130)], np.uint8)[is_cell.astype(int)]
    slide, classes = tmp_path / "slide.tif", tmp_path / "classes.json"
    tifffile.imwrite(slide, rgb, tile=(128, 128), compression="zlib")
    arguments = [slide, "--clusters", 2, "--despeckle", 64, "--save-palette", classes]
    assert main(["segment", *map(str, arguments), "-o", str(tmp_path / "colors.png")]) == 0

    def tables(name):
        areas, found = tmp_path / f"{name}.csv", tmp_path / f"{name}-objects.csv"
        arguments = [slide, "--palette", classes, "-o", areas, "--objects", found]
        assert main(["measure", *map(str, arguments)]) == 0
        return areas.read_text("utf-8"), found.read_text("utf-8")

    whole = tables("whole")
    assert 50 < whole[1].count("\n") < 1000
    monkeypatch.setenv("FEWHUE_MAX_MEGAPIXELS", "1")
    assert tables("tiles") == whole
