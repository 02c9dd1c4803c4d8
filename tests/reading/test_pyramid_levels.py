"""A pyramid that is too large opens at a smaller level."""

import shlex
from dataclasses import replace

import numpy as np
import pytest
import rasterio
import tifffile
from PIL import Image
from rasterio.transform import Affine
from streamlit.testing.v1 import AppTest

from lib import ImageError, load_image, measure, save_labels, segment
from lib.batches import Measurer
from lib.reading.load import count_pixels
from tests.support.helpers import run

FULL = np.random.default_rng(0).integers(1, 256, (256, 384, 3), np.uint8)
LIMIT = 10_000  # A quarter of each side fits.


def write_aperio(path):
    options = {"metadata": None, "description": "Aperio Image Library\n384x256|MPP = 0.25"}
    with tifffile.TiffWriter(path) as file:
        file.write(FULL, tile=(16, 16), **options)
        file.write(FULL[::3, ::3][:80, :120], **options)  # The thumbnail.
        for step in 4, 16:
            file.write(FULL[::step, ::step], tile=(16, 16), **options)
        file.write(FULL[:99, :99], subfiletype=1, metadata=None, description="Aperio\nlabel")


def write_ome(path):
    planes, options = np.moveaxis(FULL, 2, 0), {"tile": (16, 16), "photometric": "minisblack"}
    with tifffile.TiffWriter(path, ome=True) as file:
        file.write(planes, subifds=3, metadata={"axes": "CYX", "PhysicalSizeX": 0.25}, **options)
        for step in 2, 4, 8:
            file.write(planes[:, ::step, ::step], subfiletype=1, **options)


@pytest.mark.parametrize("write", [write_aperio, write_ome])
def test_the_largest_level_that_fits_is_opened(tmp_path, write):
    write(path := tmp_path / "slide.tif")
    picture = load_image(path, max_pixels=LIMIT)
    assert np.array_equal(picture.rgb, FULL[::4, ::4])
    assert (picture.pixel_size.width, picture.downsample) == (1, 4)
    assert "384 × 256" in picture.notes[0] and "96 × 64" in picture.notes[0]
    assert not any("frames" in note for note in picture.notes)
    assert count_pixels(path, LIMIT) == 96 * 64
    assert load_image(path).downsample == 1
    with pytest.raises(ImageError, match="384 × 256"):
        load_image(path, max_pixels=100)


@pytest.mark.parametrize("lean", [0, 7])
@pytest.mark.parametrize("origin", ["Area", "Point"])
def test_an_overview_lies_where_gdal_puts_it(tmp_path, lean, origin):
    place = {"crs": "EPSG:32633", "transform": Affine(30, lean, 5e5, lean, -30, 4e6)}
    path, shown = tmp_path / "scene.tif", np.indices((251, 381))[1] > 100
    with rasterio.open(path, "w", "GTiff", 381, 251, 3, dtype="uint8", **place) as file:
        file.update_tags(AREA_OR_POINT=origin)
        file.write(np.moveaxis(FULL[:251, :381], 2, 0))
        file.write_mask(shown)
        file.build_overviews([8, 16])
    picture = load_image(path, max_pixels=LIMIT)
    assert not any("frames" in note for note in picture.notes)
    save_labels(segment(picture, 2), tmp_path / "labels.tif")
    with (
        rasterio.open(path, overview_level=0) as level,
        rasterio.open(tmp_path / "labels.tif") as ours,
    ):
        assert np.array_equal(picture.rgb, np.moveaxis(level.read(), 0, 2))
        assert np.array_equal(picture.alpha, level.read_masks(1))
        assert ours.crs == level.crs and ours.transform.almost_equals(level.transform)
        assert picture.pixel_size.area == pytest.approx(abs(level.transform.determinant))


def test_a_thumbnail_is_no_level(tmp_path):
    with tifffile.TiffWriter(path := tmp_path / "scan.tif") as file:
        file.write(FULL, metadata=None)
        file.write(FULL[::16, ::16], subfiletype=1, metadata=None)
    with pytest.raises(ImageError, match="too large"):
        load_image(path, max_pixels=LIMIT)


def test_a_palettes_pixel_size_is_that_of_the_full_image(tmp_path):
    with tifffile.TiffWriter(path := tmp_path / "plain.tif") as file:
        file.write(FULL, tile=(16, 16), metadata=None)
        file.write(FULL[::4, ::4], tile=(16, 16), subfiletype=1, metadata=None)
    palette = replace(segment(FULL, 2).model, pixel_size=0.5)
    rows = measure(load_image(path, max_pixels=LIMIT), palette)
    assert sum(row["area"] for row in rows) == 256 * 384 * 0.25


def test_a_file_is_never_measured_at_a_smaller_level(tmp_path, monkeypatch):
    write_aperio(path := tmp_path / "slide.svs")
    monkeypatch.setenv("FEWHUE_MAX_MEGAPIXELS", "0.01")
    with pytest.raises(ImageError, match="over the limit"):
        Measurer(segment(FULL, 2).model, draws=True).measure(path)
    assert sum(row["pixels"] for row in measure(path, ["#000"])) == FULL[..., 0].size


@pytest.mark.parametrize("line", ["quantize s.svs", "learn s.svs marks.tif --save-palette p.json"])
def test_a_command_says_which_level_it_took(tmp_path, monkeypatch, capsys, line):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FEWHUE_MAX_MEGAPIXELS", "0.01")
    write_aperio("s.svs")
    tifffile.imwrite("marks.tif", 1 + (FULL[::4, ::4, 0] > 128).astype(np.uint8))
    assert run(line) == 0
    assert "This is its level of 96 × 64" in capsys.readouterr().err


def test_the_app_gives_the_command_and_no_table(tmp_path, monkeypatch):
    def page(name, data):
        import streamlit as st  # noqa: PLC0415

        from lib.ui.panels import measuring, segmentation  # noqa: PLC0415
        from lib.ui.source import SessionImage  # noqa: PLC0415
        from lib.ui.workspace.layout import open_layout  # noqa: PLC0415

        source = st.session_state["open_source"] = SessionImage.of(name, lambda: data)
        classes = segmentation.show_workspace(open_layout(), source)
        segmentation.show_areas(classes)
        measuring.show_measuring(source, classes)

    write_aperio(path := tmp_path / "slide.svs")
    monkeypatch.setattr("lib.ui.source.PIXEL_LIMIT", LIMIT)
    name, data = "-it's $(a) slide.svs", path.read_bytes()
    app = AppTest.from_function(page, args=(name, data), default_timeout=60).run()
    assert shlex.split(app.code[0].value)[:4] == ["fewhue", "measure", f"./{name}", "--palette"]
    assert not (app.exception or app.error or _downloads(app))
    app.file_uploader[-1].set_value([(name, data, "image/tiff")]).run()
    assert "too large to measure here" in app.error[0].value
    assert not _downloads(app)
    Image.new("RGB", (8, 8), "white").save(small := tmp_path / "small.png")
    app.file_uploader[-1].set_value([(small.name, small.read_bytes(), "image/png")]).run()
    assert _downloads(app)


def _downloads(app):
    return [button for button in app.button if button.label == "Download areas"]
