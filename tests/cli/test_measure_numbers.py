"""Regions of interest, shares, channels, folders and planes, against literal NumPy."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image
from scipy import ndimage

from lib import (
    ImageError,
    Palette,
    apply_palette,
    find_objects,
    learn_classes,
    measure,
    measure_objects,
    save_objects,
    save_palette,
)
from lib.cli import main

CLASSES = Palette.of(["#000", "#f00", "#00f"]).rename_all("ground", "red", "blue").set_background(0)
LEFT = [(0, 0), (20, 0), (20, 30), (0, 30)]
SLANT = [(20, 0), (60, 0), (20, 40)]


def cells():
    """Three red squares and a blue one. One of each has its center left of x = 20."""
    image = np.zeros((30, 60, 3), np.uint8)
    for top, left, channel in (2, 2, 0), (12, 16, 2), (2, 30, 0), (22, 50, 0):
        image[top : top + 6, left : left + 6, channel] = 200 + left
    return image


def shapes(path, *polygons):
    features = [
        {
            "type": "Feature",
            "properties": {"name": name},
            "geometry": {"type": "Polygon", "coordinates": [ring + ring[:1]]},
        }
        for name, ring in polygons
    ]
    Path(path).write_text(json.dumps({"type": "FeatureCollection", "features": features}))


def table(path):
    return list(csv.DictReader(Path(path).read_text("utf-8-sig").splitlines()))


def run(*arguments, status=0):
    assert main(["measure", "--palette", "p.json", "-o", "out.csv", *arguments]) == status
    return table("out.csv") if Path("out.csv").exists() else None


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_palette(CLASSES, "p.json")
    Image.fromarray(cells()).save("a.png")
    shapes("r.geojson", ("left", LEFT), (None, SLANT))


@pytest.mark.parametrize("seed", range(4))
def test_a_masks_regions_match_numpy(seed):
    random = np.random.default_rng(seed)
    labels = random.integers(3, size=(40, 50))
    image = (CLASSES.colors[labels] * random.uniform(0.8, 1, (40, 50, 1))).astype(np.uint8)
    mask = np.kron(random.choice([0, 3, 7], (4, 5)), np.ones((10, 10), int))
    rows = measure(image, CLASSES, roi=mask, percent_of=["red", 2], channels=True)
    assert [row["roi"] for row in rows] == ["3"] * 3 + ["7"] * 3
    for k, row in enumerate(rows):
        inside = mask == int(row["roi"])
        own = inside & (labels == k % 3)
        assert row["pixels"] == own.sum()
        assert row["percent"] == pytest.approx(100 * own.sum() / inside.sum())
        assert row["regions"] == ndimage.label(own, np.ones((3, 3)))[1]
        assert row["sum_of_blue"] == image[own, 2].sum()
        share = 100 * own.sum() / (inside & (labels > 0)).sum()
        assert row["percent_of_area"] == (pytest.approx(share) if k % 3 else None)


def test_polygons_give_rows_objects_and_shares_in_new_columns():
    plain, plain_objects = run("a.png", "--objects", "o.csv"), table("o.csv")
    rows = run("a.png", "--objects", "o.csv", "--roi", "r.geojson", "--percent-of", "red,3")
    assert list(rows[0]) == [*plain[0], "roi", "percent_of_area", "percent_of_count"]
    columns = "roi", "pixels", "objects", "percent_of_count"
    assert [tuple(map(row.get, columns)) for row in rows if row["objects"]] == [
        ("left", "36", "1", "50"),
        ("left", "24", "1", "50"),
        ("2", "36", "1", "100"),
        ("2", "12", "0", "0"),
    ]
    assert rows[1]["percent_of_area"] == "60"
    objects = table("o.csv")
    assert list(objects[0]) == [*plain_objects[0], "roi"]
    assert [(r["roi"], r["x"], r["pixels"]) for r in objects] == [
        ("left", "4.5", "36"), ("left", "18.5", "36"), ("2", "32.5", "36"),
    ]  # fmt: skip


def test_a_region_beside_the_image_has_no_percentages():
    rows = measure(cells(), CLASSES, roi={"in": LEFT, "out": [(90, 0), (99, 0), (99, 9)]})
    assert [(row["pixels"], row["percent"]) for row in rows[3:]] == [(0, None)] * 3
    with pytest.raises(ImageError, match="No region"):
        measure(cells(), CLASSES, roi=np.zeros((30, 60), bool))
    with pytest.raises(ImageError, match="3 × 2, not 60 × 30"):
        measure(cells(), CLASSES, roi=np.ones((2, 3), bool))
    with pytest.raises(ValueError, match="no class 'green'"):
        measure(cells(), CLASSES, percent_of=["green"])


def test_subfolders_pair_with_their_own_regions():
    for folder in "in/x", "in/y/z", "rois/x", "rois/y/z":
        Path(folder).mkdir(parents=True)
    Path("in/x/loop").symlink_to(Path("in").resolve())
    for path in "in/x/a.png", "in/y/z/a.png", "in/b.png":
        Image.fromarray(cells()).save(path)
    shapes("rois/x/a.png.geojson", ("left", LEFT))
    Image.new("L", (60, 30), 255).save("rois/y/z/a-roi.png")
    rows = run("in", "--recursive", "--roi", "rois", "--overlays", "seen", status=1)
    assert [(r["folder"], r["file"], r["roi"], r["flag"]) for r in rows[::3]] == [
        ("x", "a.png", "left", ""), ("y/z", "a.png", "1", ""), (".", "b.png", "", "not measured"),
    ]  # fmt: skip
    assert sorted(path.name for path in Path("seen").iterdir()) == ["x-a.png", "y-z-a.png"]


def test_every_plane_of_every_well_has_its_own_values():
    random = np.random.default_rng(0)
    wells = random.integers(4096, size=(2, 2, 3, 2, 8, 9), dtype=np.uint16)
    with tifffile.TiffWriter("w.ome.tif") as file:
        for name, well in zip(("A1", "B2"), wells, strict=True):
            about = {"axes": "TZCYX", "Name": name, "Channel": {"Name": ["DAPI", "=GFP"]}}
            file.write(well, photometric="minisblack", metadata=about)
    save_palette(Palette.of(["#000"]), "p.json")
    rows = run("w.ome.tif", "--plane", "all", "--channels")
    assert [row["plane"] for row in rows] == [str(number) for number in range(1, 13)]
    for row in rows:
        own = wells[("A1", "B2").index(row["image"]), int(row["t"]) - 1, int(row["z"]) - 1]
        assert int(row["sum_of_DAPI"]) == own[0].sum()
        assert float(row["mean_of_=GFP"]) == pytest.approx(own[1].mean())
    same = measure("w.ome.tif", ["#000"], plane="all", channels=True)
    assert [str(row["sum_of_DAPI"]) for row in same] == [row["sum_of_DAPI"] for row in rows]


def test_channels_are_upright_and_files_may_name_them_differently():
    exif = Image.Exif()
    exif[274] = 6
    Image.fromarray(np.rot90(cells())).save("b.png", exif=exif)
    Image.fromarray(cells()[..., 0]).save("c.png")
    run("a.png", "b.png", "c.png", "--channels", "--objects", "o.csv")
    rows = table("o.csv")
    for name in "a.png", "b.png":
        assert [r["mean_of_red"] for r in rows if r["file"] == name] == ["202", "230", "250", "0"]
    assert (rows[0]["sum_of_gray"], rows[-1]["sum_of_red"]) == ("", "")
    assert rows[-1]["mean_of_gray"] == "250"


def test_objects_have_an_arrays_values_without_its_gaps():
    result, values = apply_palette(cells(), CLASSES), np.random.default_rng(0).random((30, 60, 5))
    values[3, 3, 4] = np.nan
    first = measure_objects(result, channels=values, roi=[LEFT])[0]
    assert first["mean_of_band_5"] == pytest.approx(
        np.nanmean(values[find_objects(result, 1) == 1, 4])
    )


def test_a_slide_by_blocks_gives_the_whole_images_tables(monkeypatch):
    tifffile.imwrite("s.tif", np.tile(cells(), (20, 3, 1)).astype(np.uint16) * 257, tile=(16, 16))
    shapes("r.geojson", ("a", [(5, 9), (170, 200), (30, 590)]), ("b", SLANT))
    arguments = "s.tif", "--roi", "r.geojson", "--channels", "--objects", "o.csv"
    whole = run(*arguments), table("o.csv")
    monkeypatch.setattr("lib.reading.sources._is_large", lambda _: True)
    monkeypatch.setattr("lib.reading.slide.BLOCK_BYTES", 6 * 256 * 32)
    assert (run(*arguments), table("o.csv")) == whole
    assert len(whole[1]) > 50


def test_objects_are_written_as_geojson_for_each_image():
    def areas(path):
        return [f["properties"]["pixels"] for f in json.loads(Path(path).read_text())["features"]]

    run("a.png", "--objects", "o.geojson", "--roi", "r.geojson")
    save_objects(apply_palette(cells(), CLASSES), "l.geojson", roi="r.geojson")
    assert areas("o.geojson") == areas("l.geojson") == [36] * 3
    Image.fromarray(cells()[:10]).save("b.png")
    run("a.png", "b.png", "--objects", "o.geojson")
    assert (len(areas("o-a.geojson")), len(areas("o-b.geojson"))) == (4, 2)


def test_the_library_learns_from_geojson():
    shapes(
        "m.geojson", ("cell", [(2, 2), (8, 2), (8, 8)]), ("ground", [(0, 20), (30, 20), (0, 30)])
    )
    classes = learn_classes(["a.png"], ["m.geojson"], context="no")
    first = measure("a.png", classes)[0]
    assert (first["class"], first["pixels"]) == ("cell", 3 * 36)
