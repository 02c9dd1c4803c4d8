"""Maps as GDAL writes them, and bands that are matched by name or by what their values mean."""

import json
from dataclasses import replace

import numpy as np
import pytest
import rasterio
import tifffile
from rasterio import Affine

from lib import learn_classes, load_image, measure, save_labels, segment
from lib.model import palette_json
from lib.model.picture import ImageError
from lib.reading.bands import Selection
from lib.reading.series import read_series
from lib.reading.slide import open_slide

pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")

UTM = {"crs": "EPSG:32633", "transform": Affine(10, 0, 500_000, 0, -10, 5_000_000)}
CLASSES = np.repeat([0, 1, 2], [20, 12, 8])[None].repeat(40, axis=0)
SPECTRA = np.array([[300, 900, 400, 2500, 50], [900, 400, 300, 200, 700], [1700, 1800, 1500, 9, 9]])
WHOLE = slice(0, 40), slice(0, 40)


def scene(bands):
    noise = np.random.default_rng(0).integers(0, 30, (40, 40, bands))
    return (SPECTRA[CLASSES][..., :bands] + noise).astype("u2")


def write(path, samples, stated=(), **options):
    height, width, count = samples.shape
    options = UTM | {"dtype": samples.dtype} | options
    with rasterio.open(path, "w", "GTiff", width, height, count, **options) as file:
        file.write(np.moveaxis(samples, 2, 0))
        for name, value in dict(stated).items():
            setattr(file, name, value)
    return path


def percents(path, palette):
    return [round(row["percent"]) for row in measure(path, palette)][:3]


def ellipsoid_area(latitude, step):
    """Of a cell of WGS 84, from its two radii of curvature."""
    squared, angle = 0.00669437999, np.radians(latitude)
    radii = 6378137**2 * (1 - squared) / (1 - squared * np.sin(angle) ** 2) ** 2
    return radii * np.cos(angle) * np.radians(step) ** 2


@pytest.mark.parametrize(
    ("crs", "transform", "area"),
    [
        (*UTM.values(), 100),
        ("EPSG:3832", Affine(10, 0, 2226389.8, 0, -10, -5591295.9), 50.1624),
        ("EPSG:2263", Affine(10, 0, 1e6, 0, -10, 2e5), 9.2903),
        ("EPSG:4326", Affine(1e-4, 0, 179.999, 0, -1e-4, 60), ellipsoid_area(60, 1e-4)),
        ("EPSG:6933", Affine(1e5, 0, 0, 0, -1e5, 6e6), 1e10),
        ('LOCAL_CS["site",UNIT["metre",1]]', Affine(2, 0, 5, 0, -2, 9), 4),
    ],
)
def test_areas_are_on_the_ground(tmp_path, crs, transform, area):
    path = write(tmp_path / "a #1?.tif", scene(3), crs=crs, transform=transform)
    for file in path, path.read_bytes():
        assert load_image(file).pixel_size.area == pytest.approx(area, rel=0.002)


def test_pixels_of_unequal_ground_have_no_size(tmp_path):
    place = {"crs": "EPSG:4326", "transform": Affine(0.5, 0, 0, 0, -0.5, 60)}
    picture = load_image(write(tmp_path / "a.tif", scene(3), **place))
    assert picture.pixel_size is None
    assert "uneven-pixels" in [note.code for note in picture.notes]


def test_sidecars_give_the_mask_and_the_position(tmp_path):
    path = write(tmp_path / "a.tif", scene(3), profile="BASELINE", tfw="YES")
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=False), rasterio.open(path, "r+") as file:
        file.write_mask(CLASSES > 0)
    assert (tmp_path / "a.tif.msk").exists()
    picture = load_image(path)
    assert np.array_equal(picture.alpha > 0, CLASSES > 0)
    save_labels(segment(picture, 2), tmp_path / "labels.tif")
    with rasterio.open(tmp_path / "labels.tif") as file:
        assert (file.crs, file.transform) == tuple(UTM.values())


def test_a_sidecar_leads_to_no_other_file(tmp_path):
    path, other = (write(tmp_path / name, scene(1)) for name in ("a.tif", "other.tif"))
    source = f"<SimpleSource><SourceFilename>{other}</SourceFilename></SimpleSource>"
    (tmp_path / "a.tif.msk").write_text(
        '<VRTDataset rasterXSize="40" rasterYSize="40">'
        f'<VRTRasterBand dataType="Byte" band="1">{source}</VRTRasterBand></VRTDataset>'
    )
    with pytest.raises(ImageError):
        load_image(path)


def test_overviews_in_another_file_are_refused(tmp_path):
    path, other = (write(tmp_path / name, scene(1)) for name in ("a.tif", "other.tif"))
    with rasterio.open(path, "r+") as file:
        file.update_tags(ns="OVERVIEWS", OVERVIEW_FILE=str(other))
    with pytest.raises(ImageError, match="names another file"):
        load_image(path)


def test_a_damaged_tile_is_refused(tmp_path):
    path = write(tmp_path / "a.tif", scene(3), compress="lzw", tiled=True)
    with tifffile.TiffFile(path, mode="r+") as file:
        file.pages.first.tags["TileByteCounts"].overwrite(100)
    with pytest.raises(ImageError, match="damaged"):
        load_image(path)


def test_a_level_takes_the_mask_beside_the_full_image(tmp_path):
    path = write(tmp_path / "a.tif", scene(3))
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=False), rasterio.open(path, "r+") as file:
        file.build_overviews([2])
        file.write_mask(CLASSES > 0)
    assert np.array_equal(load_image(path, max_pixels=400).alpha > 0, CLASSES[::2, ::2] > 0)


def test_no_data_near_the_lowest_float(tmp_path):
    samples = np.where(CLASSES > 0, CLASSES / 2, -3.4028227e38).astype("f4")[..., None]
    picture = load_image(write(tmp_path / "a.tif", samples, nodata=-3.4028227e38))
    assert np.array_equal(picture.alpha > 0, CLASSES > 0)


def test_infrared_is_a_band_and_a_mask_is_not(tmp_path):
    samples = (scene(4) // 12).astype("u1")
    path = write(tmp_path / "a.tif", samples)
    assert (load_image(path).band_count, load_image(path).alpha) == (4, None)
    samples[..., 3] = 255 * (CLASSES > 0)
    assert np.array_equal(load_image(write(path, samples)).alpha, samples[..., 3])
    assert np.array_equal(load_image(path, bands=4).rgb[..., 0], samples[..., 3])


def test_every_block_has_the_files_opaque_value(tmp_path):
    samples = np.dstack([scene(3), np.where(CLASSES > 0, 65535, 255).astype("u2")])
    tifffile.imwrite(tmp_path / "a.tif", samples, photometric="rgb", tile=(16, 16))
    assert open_slide(tmp_path / "a.tif").read((slice(0, 16), slice(0, 16))).alpha.max() == 1


@pytest.mark.parametrize("bands", [1, 3, 5])
def test_a_palette_follows_declared_values_and_an_old_one_stored_values(tmp_path, bands):
    stated = {"scales": [1e-4] * bands}
    first = write(tmp_path / "a.tif", scene(bands), stated)
    stated = {"scales": [5e-5] * bands, "offsets": [-0.1] * bands}
    tiles = {"tiled": True, "blockxsize": 16, "blockysize": 16}
    second = write(tmp_path / "b.tif", scene(bands) * 2 + 2000, stated, **tiles)
    record = json.loads(palette_json.write(learn_classes([first], [CLASSES + 1])))
    palette = palette_json.from_record(record)
    assert percents(second, palette) == [50, 30, 20]
    assert percents(load_image(second, scale=palette.scale), palette) == [50, 30, 20]
    slide = open_slide(second, palette.scale, Selection(projection=palette.projection))
    assert np.array_equal(
        slide.read(WHOLE).rgb, load_image(first, projection=palette.projection).rgb
    )
    assert percents(second, learn_classes([first, second], [CLASSES + 1] * 2)) == [50, 30, 20]

    del record["projection"]["calibration"]
    old = record | {"version": 2, "projection": record["projection"] if bands > 3 else None}
    same_numbers = write(tmp_path / "c.tif", scene(bands), stated)
    assert percents(same_numbers, palette_json.from_record(old)) == [50, 30, 20]


@pytest.mark.parametrize("bands", [2, 3, 5])
def test_named_bands_are_matched_by_name(tmp_path, bands):
    names = ["blue", "green", "red", "nir", "swir"][:bands]
    first = write(tmp_path / "a.tif", scene(bands), {"descriptions": names})
    turned = np.roll(scene(bands), 1, axis=2)
    second = write(tmp_path / "b.tif", turned, {"descriptions": [names[-1], *names[:-1]]})
    for taught in [first], [second, first]:
        palette = learn_classes(taught, [CLASSES + 1] * len(taught))
        for image in first, second, load_image(second):
            assert percents(image, palette) == [50, 30, 20]
    lacking = write(tmp_path / "c.tif", scene(bands), {"descriptions": ["coastal", *names[1:]]})
    with pytest.raises(ImageError, match="named “blue”"):
        measure(lacking, palette)


def test_a_series_scale_holds_each_maps_converted_values(tmp_path):
    first = write(tmp_path / "a.tif", scene(3), {"scales": [1e-4] * 3})
    brighter = write(tmp_path / "b.tif", scene(3), {"scales": [3e-4] * 3})
    one, other = read_series([first, brighter])
    assert other.clipped == 0
    assert np.abs(other.rgb - 3.0 * one.rgb).max() <= 2


def test_grids_lie_together_within_a_fraction_of_a_pixel(tmp_path):
    def position(**place):
        return load_image(write(tmp_path / "a.tif", scene(1), **place)).georeference

    own = position()
    assert own.lies_with(position(transform=Affine(10, 0, 500_001, 0, -10, 5_000_000)))
    assert own.lies_with(replace(own, system=""))
    assert not own.lies_with(position(transform=Affine(10, 0, 500_005, 0, -10, 5_000_000)))
    assert not own.lies_with(position(transform=Affine(10.2, 0, 500_000, 0, -10, 5_000_000)))
    assert not own.lies_with(position(crs="EPSG:32634"))


@pytest.mark.parametrize("limit", ["250", "0.001"])
def test_a_wide_map_in_degrees_has_the_areas_of_the_ellipsoid(tmp_path, monkeypatch, limit):
    def zone(south, north):  # Snyder's formula for WGS 84, over 30° of longitude.
        e, sines = 0.0818191908426, np.sin(np.radians([south, north]))
        q = sines / (1 - (e * sines) ** 2) + np.arctanh(e * sines) / e
        return np.pi / 12 * 6378137.0**2 * (1 - e**2) * (q[1] - q[0]) / 1e6

    monkeypatch.setenv("FEWHUE_MAX_MEGAPIXELS", limit)
    place = {"crs": "EPSG:4326", "transform": rasterio.Affine(0.5, 0, 10, 0, -0.5, 80)}
    with rasterio.open(
        tmp_path / "a.tif", "w", "GTiff", 60, 120, 1, dtype="uint8", **place
    ) as file:
        file.write(np.repeat([0, 255], 3600).reshape(1, 120, 60).astype(np.uint8))
    rows = measure(tmp_path / "a.tif", ["#000", "#fff"], unit="km")
    assert [row["area"] for row in rows] == pytest.approx([zone(50, 80), zone(20, 50)], rel=1e-3)
