"""Objects as GeoJSON that QuPath and QGIS read."""

# ruff: noqa: PLC0415 (rasterio is slow to import.)

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from lib.measuring.objects import Objects
from lib.model.georeference import Georeference
from lib.model.picture import Picture
from lib.reading.geojson import LONGITUDE_LATITUDE, reprojected
from lib.runtime.progress import report

_CACHE_BYTES = 2**26
_SHIFT = 1  # rasterio warns of a grid that starts at (0, 0), as of one that is on no map.

Parts = list[list[np.ndarray]]


@dataclass(frozen=True)
class ObjectOutlines:
    """One image's objects along the edges of their pixels. It can be pickled.

    Attributes
    ----------
    geometries : as JSON text, by the table's `class_number` and `object`
    system : the name of the map's reference system, or "" for pixels
    """

    geometries: dict[tuple[int, int], str]
    system: str = ""

    @classmethod
    def of(cls, objects: Objects, stated: Picture, shape: tuple[int, int]) -> "ObjectOutlines":
        """In the map's system for a scene, and else in the pixels of the full image."""
        traced, place = _traced(objects, shape), stated.georeference
        rings = [ring for parts in traced for part in parts for ring in part]
        points, system = np.concatenate([np.empty((0, 2)), *rings]), ""
        if place and place.transform:
            points, system = _on_map(points, place)
        else:
            points = points.astype(int) if stated.downsample == 1 else points * stated.downsample
        placed = iter(np.split(points, np.cumsum([len(ring) for ring in rings], dtype=int)))
        geometries = (_geometry([[next(placed) for _ in part] for part in own]) for own in traced)
        keys = zip((objects.classes + 1).tolist(), objects.numbers.tolist(), strict=True)
        return cls(dict(zip(keys, geometries, strict=True)), system)


def geojson_bytes(
    outlines: ObjectOutlines, rows: Iterable[Mapping[str, Any]], colors: np.ndarray
) -> bytes:
    """A feature for each row of the table of objects. `colors` are the classes', (K, 3) bytes."""
    features = (
        '{"type":"Feature","geometry":'
        + outlines.geometries[row["class_number"], row["object"]]
        + f',"properties":{_json(_properties(row, colors))}}}'
        for row in rows
    )
    crs = {"type": "name", "properties": {"name": outlines.system}}
    head = '{"type":"FeatureCollection",' + f'"crs":{_json(crs)},' * bool(outlines.system)
    return (head + '"features":[\n' + ",\n".join(features) + "\n]}\n").encode()


def _properties(row: Mapping[str, Any], colors: np.ndarray) -> dict[str, Any]:
    """QGIS shows the row's own fields, and QuPath the three that follow them."""
    cells = {
        k: None if isinstance(v, float) and not math.isfinite(v) else v for k, v in row.items()
    }
    return cells | {
        "objectType": "detection",
        "classification": {"name": row["class"], "color": colors[row["class_number"] - 1].tolist()},
        "measurements": {k: float(v) for k, v in cells.items() if isinstance(v, int | float)},
    }


def _traced(objects: Objects, shape: tuple[int, int]) -> list[Parts]:
    """GDAL traces a compressed copy row by row, so a slide is never whole in memory."""
    import rasterio
    from rasterio.features import shapes

    height, width = shape
    options = {"driver": "GTiff", "height": height, "width": width, "count": 1, "bigtiff": "yes"}
    options |= {"compress": "zstd", "zstd_level": 1}
    # Low tiles keep a row of them within the cache. With strips, memory grew with the image.
    options |= {"tiled": True, "blockxsize": 1024, "blockysize": 16}
    options |= {"transform": rasterio.Affine.translation(_SHIFT, _SHIFT)}
    traced: list[Parts] = [[] for _ in objects.classes]
    with (
        rasterio.Env(GDAL_CACHEMAX=_CACHE_BYTES),
        rasterio.MemoryFile() as serial_file,
        rasterio.MemoryFile() as mask_file,
    ):
        with (
            serial_file.open(dtype="int32", **options) as serials,
            mask_file.open(dtype="uint8", **options) as mask,
        ):
            for top, rows in objects.serial_rows():
                window = (top, top + len(rows)), (0, width)
                serials.write(rows, 1, window=window)
                mask.write((rows > 0).view(np.uint8), 1, window=window)
        report("Tracing outlines")
        with serial_file.open() as serials, mask_file.open() as mask:
            # Pixels that meet at a corner become two parts, since a ring may not touch itself.
            for part, serial in shapes(rasterio.band(serials, 1), rasterio.band(mask, 1), 4):
                traced[int(serial) - 1].append([np.array(r) - _SHIFT for r in part["coordinates"]])
    return traced


def _on_map(pixels: np.ndarray, place: Georeference) -> tuple[np.ndarray, str]:
    """GeoJSON can name a system only by its code. One without goes to longitude and latitude."""
    from rasterio.crs import CRS

    grid = np.reshape(place.transform, (2, 3))
    points = pixels @ grid[:, :2].T + grid[:, 2]
    if not place.system:
        return points, ""
    code = CRS.from_wkt(place.system).to_epsg()
    if code not in (None, 4326):
        return points, f"urn:ogc:def:crs:EPSG::{code}"
    if code is None and len(points):
        points = reprojected(points, place.system, LONGITUDE_LATITUDE)
    return points, "urn:ogc:def:crs:OGC:1.3:CRS84"


def _geometry(parts: Parts) -> str:
    coordinates = [[ring.tolist() for ring in part] for part in parts]
    if len(parts) == 1:
        return _json({"type": "Polygon", "coordinates": coordinates[0]})
    return _json({"type": "MultiPolygon", "coordinates": coordinates})


def _json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))
