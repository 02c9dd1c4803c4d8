"""Map positions, written and read back by GDAL."""

import numpy as np
import pytest
import rasterio
import tifffile
from PIL import Image
from rasterio.control import GroundControlPoint
from rasterio.transform import Affine

from lib import load_image, quantize, save_image, save_labels, segment
from tests.support.helpers import numbers_in

NORTH_UP = Affine(30, 0, 500_000, 0, -30, 4_100_000)
PLACES = {
    "utm": {"crs": "EPSG:32633", "transform": NORTH_UP},
    "big-endian": {"crs": "EPSG:32633", "transform": NORTH_UP, "endianness": "big"},
    "degrees": {"crs": "EPSG:4326", "transform": Affine(0.01, 0, 12, 0, -0.01, 48)},
    "turned": {"crs": "EPSG:2263", "transform": Affine(28, 10, 500_000, 10, -28, 4_100_000)},
    "custom": {"crs": "+proj=laea +lat_0=47 +lon_0=9 +ellps=GRS80", "transform": NORTH_UP},
    "control points": {
        "crs": "EPSG:4326",
        "gcps": [GroundControlPoint(r, c, 9 + c / 9, 47 - r / 9) for r, c in np.ndindex(2, 2)],
    },
}


def write_scene(path, **profile):
    pixels = np.full((3, 40, 60), 200, np.uint8)
    pixels[0, :, 30:], pixels[:, :4] = 20, 0
    with rasterio.open(path, "w", "GTiff", 60, 40, 3, dtype="uint8", **profile) as file:
        file.write(pixels)
    return path


def position(path):
    with rasterio.open(path) as file:
        points, system = file.gcps
        return file.crs or system, file.transform, [(p.row, p.col, p.x, p.y) for p in points]


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("no_data", [None, 0])
@pytest.mark.parametrize("save", [save_image, save_labels])
def test_a_tiff_lies_where_its_source_does(tmp_path, place, no_data, save):
    source = write_scene(tmp_path / "scene.tif", nodata=no_data, **PLACES[place])
    save(segment(load_image(source), 2), tmp_path / "out.tif")
    assert position(source)[0] is not None
    assert position(tmp_path / "out.tif") == position(source)


def test_labels_are_class_numbers_with_a_color_table(tmp_path):
    result = segment(load_image(write_scene(tmp_path / "in.tif", nodata=0, **PLACES["utm"])), 2)
    save_labels(result, path := tmp_path / "labels.tif")
    numbers = (result.labels + 1) * result.mask
    assert np.unique(numbers).tolist() == [0, 1, 2]
    with rasterio.open(path) as file:
        assert (file.count, file.nodata) == (1, 0)
        assert [list(file.colormap(1)[k][:3]) for k in (1, 2)] == result.palette.tolist()
        assert np.array_equal(file.read(1), numbers)
    assert np.array_equal(Image.open(path), numbers)
    assert np.array_equal(numbers_in(path), numbers)


def test_a_cameras_position_is_not_written(tmp_path):
    exif = Image.Exif()
    exif[34853] = {1: "N", 2: (48.0, 51.0, 30.0)}
    Image.new("RGB", (8, 8), "red").save(tmp_path / "photo.jpg", exif=exif)
    assert Image.open(tmp_path / "photo.jpg").getexif().get_ifd(34853)
    for save in save_image, save_labels:
        save(quantize(load_image(tmp_path / "photo.jpg")), tmp_path / "out.tif")
        with tifffile.TiffFile(tmp_path / "out.tif") as file:
            assert not {34853, 34665, 33922, 34735} & set(file.pages.first.tags.keys())
