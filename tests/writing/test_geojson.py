import json

import numpy as np
import pytest
from rasterio.crs import CRS
from rasterio.features import rasterize
from scipy import ndimage

from lib.mapping.strips import Strip
from lib.measuring.object_table import object_rows
from lib.measuring.objects import ObjectOptions, Objects
from lib.model.georeference import Georeference
from lib.model.labels import Labeling
from lib.model.picture import Picture
from lib.reading.geojson import read_shapes
from lib.writing.geojson import ObjectOutlines, geojson_bytes

SHAPE = 40, 50
COLORS = np.array([[0, 0, 0], [200, 0, 0], [0, 0, 200]], np.uint8)
GRID = 10.0, 0.0, 500_000.0, 0.0, -10.0, 4_000_000.0


def written(labels, place=None):
    rgb = COLORS[labels]
    strips = [
        Strip(Labeling(labels[top : top + 7], None), Picture(rgb[top : top + 7]))
        for top in range(0, len(labels), 7)
    ]
    objects = Objects(lambda _: strips, ObjectOptions(cut=False, min_size=1), background=0)
    stated, rows = (
        Picture(rgb, georeference=place),
        object_rows(objects, ["Class 1", 'a "b"', "c"], list(range(len(objects.classes)))),
    )
    return geojson_bytes(ObjectOutlines.of(objects, stated, SHAPE), rows, COLORS), stated, rows


def noise(seed):
    return np.random.default_rng(seed).choice(3, SHAPE, p=[0.3, 0.55, 0.15]).astype(np.uint8)


@pytest.mark.parametrize("seed", range(4))
def test_each_feature_covers_just_its_object_across_strips(seed):
    content, _, rows = written(labels := noise(seed))
    painted, features = np.zeros(SHAPE, int), json.loads(content)["features"]
    for feature, row in zip(features, rows, strict=True):
        mask, properties = rasterize([feature["geometry"]], SHAPE) > 0, feature["properties"]
        assert mask.sum() == properties["pixels"] == properties["measurements"]["pixels"]
        assert ndimage.label(mask, np.ones((3, 3)))[1] == 1
        assert properties["classification"]["name"] == row["class"]
        painted += mask * (row["class_number"] - 1)
    assert np.array_equal(painted, labels)


@pytest.mark.parametrize(
    ("system", "name"),
    [
        ("EPSG:32633", "urn:ogc:def:crs:EPSG::32633"),
        ("+proj=sinu +R=6371007.181 +lon_0=3", "urn:ogc:def:crs:OGC:1.3:CRS84"),
        ("", None),
    ],
)
def test_a_maps_objects_come_back_to_their_pixels(system, name):
    place = Georeference(SHAPE, system and CRS.from_string(system).wkt, GRID)
    content, stated, _ = written(labels := noise(0), place)
    assert json.loads(content).get("crs", {}).get("properties", {}).get("name") == name
    polygons = read_shapes(content).on(stated, SHAPE)
    mask = sum(p.mask(np.s_[0:40, 0:50]) for p in polygons if p.name == "c")
    assert np.array_equal(mask, labels == 2)


def test_no_objects_make_an_empty_collection():
    assert json.loads(written(np.zeros(SHAPE, np.uint8))[0])["features"] == []
