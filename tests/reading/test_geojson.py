import json
from dataclasses import replace

import numpy as np
import pytest
from rasterio import Affine
from rasterio.crs import CRS
from rasterio.features import rasterize
from rasterio.warp import transform_geom

from lib.model.georeference import Georeference
from lib.model.picture import ImageError, Picture
from lib.reading.geojson import read_shapes
from tests.support.geojson import box, feature

SHAPE, WHOLE = (40, 50), np.s_[0:40, 0:50]
GRID = Affine(10, 1, 500_000, 2, -10, 4_000_000)
PLAIN = Picture(np.zeros((1, 1, 3), np.uint8))
SCENE = replace(PLAIN, georeference=Georeference(SHAPE, CRS.from_epsg(32633).wkt, GRID[:6]))


def placed(document, stated=PLAIN):
    return read_shapes(json.dumps(document).encode("utf-8-sig")).on(stated, SHAPE)


def layer(geometry, system=None, **properties):
    features = [{"type": "Feature", "properties": properties, "geometry": geometry}]
    crs = {"crs": {"type": "name", "properties": {"name": system}}} if system else {}
    return {"type": "FeatureCollection", "features": features} | crs


def test_qupaths_names_holes_and_parts():
    holed = box(0, 0, 10, 10)["coordinates"] + box(2, 2, 4, 4)["coordinates"]
    parts = {"type": "MultiPolygon", "coordinates": [holed, box(20, 0, 21, 3)["coordinates"]]}
    features = [
        feature(parts, "Tumor", name="Left"),
        feature(box(0, 0, 1, 1), "Tumor"),
        feature(box(0, 0, 2, 1), classification={"names": ["Tumor", "Positive"]}),
        feature(box(0, 0, 3, 1)),
        feature(None),
        feature({"type": "Point", "coordinates": [1, 1]}),
    ]
    expected = [("Left", 99), ("Tumor", 1), ("Tumor: Positive", 2), ("", 3)]
    for document in features, {"type": "FeatureCollection", "features": features}:
        for stated in PLAIN, SCENE:
            assert [(p.name, p.mask(WHOLE).sum()) for p in placed(document, stated)] == expected


@pytest.mark.parametrize(
    ("system", "name"),
    [
        ("EPSG:32633", "urn:ogc:def:crs:EPSG::32633"),
        ("EPSG:32633", None),
        ("EPSG:3857", "urn:ogc:def:crs:EPSG::3857"),
        ("EPSG:4326", "urn:ogc:def:crs:OGC:1.3:CRS84"),
        ("EPSG:4326", "EPSG:4326"),
        ("EPSG:4326", None),
    ],
)
def test_qgis_layers_lie_where_gdal_puts_them(system, name):
    ring = np.transpose(
        np.reshape(GRID[:6], (2, 3)) @ [[3.2, 44.7, 20.1, 3.2], [4.1, 9.3, 37.6, 4.1], [1] * 4]
    ).tolist()
    geometry = {"type": "Polygon", "coordinates": [ring]}
    moved = transform_geom("EPSG:32633", system, geometry)
    [polygon] = placed(layer(moved, name, fid=1, cover="forest"), SCENE)
    assert polygon.name == "forest"
    assert np.array_equal(polygon.mask(WHOLE), rasterize([geometry], SHAPE, transform=GRID))


def test_pixels_are_the_full_images_on_a_smaller_level():
    [polygon] = placed(box(0, 0, 40, 8), replace(PLAIN, downsample=4))
    assert polygon.window(SHAPE) == np.s_[0:2, 0:10]


@pytest.mark.parametrize(
    ("document", "stated", "message"),
    [
        ({"colors": []}, PLAIN, "not GeoJSON"),
        ([1], PLAIN, "not GeoJSON"),
        (box(0, 0, None, 3), PLAIN, "not GeoJSON"),
        ([], PLAIN, "no shapes"),
        (box(100, 0, 200, 3), PLAIN, "No shape"),
        (layer(box(0, 0, 5, 5), "EPSG:4326"), PLAIN, "the image is not"),
        (layer(box(0, 0, 5, 5), "EPSG:1"), SCENE, "cannot be placed"),
        (layer(box(0, 0, 5, 5), "system.prj"), SCENE, "not known"),
    ],
)
def test_what_cannot_be_placed_is_refused(document, stated, message):
    with pytest.raises(ImageError, match=message):
        placed(document, stated)
