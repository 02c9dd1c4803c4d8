"""GeoJSON as QuPath and QGIS write it. docs/reference/marks.md states the rules."""

# ruff: noqa: PLC0415 (rasterio is slow to import.)

import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from lib.model.georeference import Georeference
from lib.model.picture import ImageError, Picture
from lib.model.polygons import FARTHEST, Polygon, Ring, ring_of
from lib.reading.load import reading

SUFFIXES = ".geojson", ".json"
LONGITUDE_LATITUDE = "OGC:CRS84"
MOST_BYTES = 2**28
_STROKE_RADIUS = 1.5  # Pixels.
_NAME_FIELDS = "name", "region", "label"
_CLASS_FIELDS = "classification", "class", "class_name", "classname", "category", "label"
_QUPATH_FIELDS = {"objectType", "object_type", "isLocked"}
_OTHER_FIELDS = "objecttype", "object_type", "id", "fid", "uuid"
# Only a code is passed on to GDAL, which would take other text for a file or an address.
_SYSTEM = re.compile(r"\b(EPSG|ESRI|OGC|IGNF|IAU_2015)[:/](?:[\d.]*[:/])?(\w+)$", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Shape:
    """One feature. Its rings and lines are (N, 2), and a point is a line of one."""

    name: str
    class_name: str
    parts: list[list[np.ndarray]]
    lines: list[np.ndarray]


@dataclass(frozen=True, eq=False)
class Shapes:
    """A file's features, in its own coordinates.

    Attributes
    ----------
    system : the code of the reference system that the file states, if any
    is_qupath : whether the file has QuPath's form, and so is in pixels unless it states a system
    """

    features: tuple[Shape, ...]
    system: str = ""
    is_qupath: bool = False

    def on(self, stated: Picture, shape: tuple[int, int]) -> tuple[Polygon, ...]:
        """The areas in an image's pixels, each with its name, or else its class's, or else ""."""
        areas = [Shape(f.name, f.class_name, f.parts, []) for f in self.features if f.parts]
        if not areas:
            raise ImageError("The GeoJSON has only points and lines, and a region needs a polygon.")
        return self._placed(areas, [f.name or f.class_name for f in areas], stated, shape)

    def as_marks(self, stated: Picture, shape: tuple[int, int]) -> tuple[Polygon, ...]:
        """All features by their `class_names`. Lines and points become thin strokes."""
        return self._placed(list(self.features), self.class_names, stated, shape)

    @property
    def class_names(self) -> list[str]:
        """Each feature's. Names serve only in a file without classes."""
        classes = [feature.class_name for feature in self.features]
        return classes if any(classes) else [feature.name for feature in self.features]

    def _placed(
        self, features: list[Shape], names: list[str], stated: Picture, shape: tuple[int, int]
    ) -> tuple[Polygon, ...]:
        paths = [path for f in features for paths in (*f.parts, f.lines) for path in paths]
        pixels = self._in_pixels(np.concatenate(paths), stated)
        placed = iter(np.split(pixels, np.cumsum([len(path) for path in paths])))
        polygons = []
        for name, feature in zip(names, features, strict=True):
            parts = [tuple(ring_of(next(placed)) for _ in rings) for rings in feature.parts]
            parts += [(ring,) for _ in feature.lines for ring in _stroke(next(placed))]
            polygons.append(Polygon(name, tuple(parts)))
        if not any(all(p.stop > p.start for p in polygon.window(shape)) for polygon in polygons):
            raise ImageError(
                "No shape of the GeoJSON covers a pixel of the image. Its coordinates must be "
                "pixels from the top left corner, or for a map, in the system that it states."
            )
        return tuple(polygons)

    def _in_pixels(self, points: np.ndarray, stated: Picture) -> np.ndarray:
        place = stated.georeference
        if place is None and self.system:
            raise ImageError(f"The GeoJSON is on a map ({self.system}), but the image is not.")
        if place is None or (self.is_qupath and not self.system):
            return points / stated.downsample
        # GDAL states no system for RFC 7946's degrees, nor for a system that has no code.
        may_be_degrees = bool((abs(points) <= (360, 90)).all())
        system = self.system or LONGITUDE_LATITUDE * may_be_degrees
        if system and place.system:
            points = reprojected(points, system, place.system)
        return _on_grid(points, place)


def is_geojson(source: object) -> bool:
    """A path by its suffix, and bytes by how they start."""
    if isinstance(source, bytes):
        return source[:1024].lstrip(b"\xef\xbb\xbf \t\r\n")[:1] in (b"{", b"[")
    return isinstance(source, str | os.PathLike) and Path(source).suffix.lower() in SUFFIXES


def read_shapes(source: bytes | str | os.PathLike[str]) -> Shapes:
    """A feature collection, a list of features, or one feature or geometry."""
    with reading(source) as stream:
        content = stream.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise ImageError(f"The GeoJSON is over the limit of {MOST_BYTES // 2**20} MiB.")
    try:
        document = json.loads(content)
        is_list = isinstance(document, list)
        items = document if is_list else document.get("features", [document])
        features = tuple(f for f in map(_shape, items) if f.parts or f.lines)
        fields = {field for item in items for field in item.get("properties") or ()}
        # Objects that Fewhue wrote have QuPath's fields too, but are on the map if there is one.
        is_qupath = is_list or bool(fields & _QUPATH_FIELDS and "class_number" not in fields)
        crs = None if is_list else document.get("crs")
        system = _system(crs["properties"]["name"]) if crs else ""
    except ImageError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError, OverflowError) as e:
        raise ImageError("The file is not GeoJSON, or it is damaged.") from e
    if not features:
        raise ImageError("The GeoJSON has no shapes.")
    return Shapes(features, system, is_qupath)


def reprojected(points: np.ndarray, source: str, target: str) -> np.ndarray:
    """(N, 2) points in another reference system. East comes first, as everywhere in GeoJSON."""
    from rasterio import Env, warp
    from rasterio._err import CPLE_BaseError
    from rasterio.errors import CRSError

    try:
        with Env():
            moved = np.transpose(warp.transform(source, target, *points.T))
    except (CPLE_BaseError, CRSError) as error:
        raise ImageError(f"The shapes cannot be placed on the map: {error}") from error
    if not np.isfinite(moved).all():
        raise ImageError("The shapes lie beyond the reach of the map's reference system.")
    return moved


def _on_grid(points: np.ndarray, place: Georeference) -> np.ndarray:
    if not place.transform:
        raise ImageError("This map has only control points. Warp it to a grid for GeoJSON.")
    grid = np.reshape(place.transform, (2, 3))
    pixels = np.linalg.solve(grid[:, :2], (points - grid[:, 2]).T).T
    return np.clip(pixels, -FARTHEST, FARTHEST)


def _system(name: str) -> str:
    if not (match := _SYSTEM.search(name)):
        raise ImageError("The GeoJSON's reference system is not known. Save it with an EPSG code.")
    return f"{match[1]}:{match[2]}".upper()


def _shape(item: dict[str, Any]) -> Shape:
    fields = {key.lower(): value for key, value in (item.get("properties") or {}).items()}
    name, class_name = (
        next(filter(None, (_text(fields.get(key)) for key in keys)), "")
        for keys in (_NAME_FIELDS, _CLASS_FIELDS)
    )
    own = [value for key, value in fields.items() if key not in _OTHER_FIELDS]
    if not (name or class_name) and len(own) == 1 and isinstance(own[0], str):
        name = _text(own[0])  # A layer's only field says what a shape is, whatever it is called.
    shape = Shape(name, class_name, [], [])
    _add(shape, item.get("geometry", item))
    return shape


def _text(value: object) -> str:
    if isinstance(value, dict):  # QuPath lists the names of a derived class, as "Tumor: Positive".
        value = value.get("name") or ": ".join(value.get("names", ()))
    if isinstance(value, float):
        return f"{value:.15g}"
    text = "" if value is None else " ".join(str(value).split())
    return text.encode(errors="replace").decode()


def _add(shape: Shape, geometry: dict[str, Any] | None) -> None:
    if geometry is None:
        return
    if geometry["type"] == "GeometryCollection":
        for member in geometry["geometries"]:
            _add(shape, member)
        return
    kind, coordinates = geometry["type"].removeprefix("Multi"), geometry["coordinates"]
    for member in filter(None, [coordinates] if kind == geometry["type"] else coordinates):
        if kind == "Polygon":
            shape.parts.append([_path(ring) for ring in member])
        else:
            shape.lines.append(_path({"LineString": member, "Point": [member]}[kind]))


def _path(positions: list[list[float]]) -> np.ndarray:
    points = np.array([(x, y) for x, y, *_ in positions], float)
    if not len(points) or not (abs(points) < FARTHEST).all():
        raise ValueError("A position is missing.")
    return points


def _stroke(line: np.ndarray) -> Iterator[Ring]:
    """A rectangle around each segment, or a square around a point."""
    for start, end in zip(line, line[1:] if len(line) > 1 else line, strict=False):
        angle = np.arctan2(*(end - start)[::-1])
        along = _STROKE_RADIUS * np.array([np.cos(angle), np.sin(angle)])
        side, start, end = along[::-1] * (-1, 1), start - along, end + along
        yield ring_of(np.array([start - side, end - side, end + side, start + side]))
