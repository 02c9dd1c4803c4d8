"""Regions of interest, from polygons or from a mask."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from lib.learning.mark_codes import (
    BLACK,
    NO_DATA,
    WHITE,
    blank_among,
    codes_of,
    in_order,
    is_color,
)
from lib.learning.mark_shapes import pixel_counts, strays
from lib.model.picture import ImageError, Picture, Window
from lib.model.polygons import Polygon
from lib.reading.geojson import is_geojson, read_shapes
from lib.reading.series import distinct_names
from lib.reading.stored import Stored, read_stored
from lib.runtime.threads import SLOW_IMPORTS, spans

MAX_ROIS = 20_000  # In one image.
_PIXELS_AT_ONCE = 2**22
_FULL = WHITE, 2**16 - 1


class Roi(Protocol):
    @property
    def name(self) -> str: ...

    def window(self, shape: tuple[int, int]) -> Window:
        """The rows and columns of an image of this shape, beyond which nothing is inside."""

    def mask(self, window: Window) -> np.ndarray:
        """Which pixels of the window are inside."""


class RoiFile(Protocol):
    def on(self, stated: Picture, shape: tuple[int, int], /) -> Sequence[Roi]:
        """Its regions in the pixels of an image."""


Rois = RoiFile | tuple[Roi, ...]
RoiLike = str | os.PathLike[str] | bytes | np.ndarray | Sequence[Any] | Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class _Marked:
    name: str
    box: Window
    numbers: np.ndarray
    number: int

    def window(self, shape: tuple[int, int]) -> Window:
        return self.box

    def mask(self, window: Window) -> np.ndarray:
        inside: np.ndarray = self.numbers[window] == self.number
        return inside


@dataclass(frozen=True)
class RoiMask:
    """A mask of the image's size, in which each number or color is one region."""

    file: Path | bytes | np.ndarray

    def on(self, stated: Picture, shape: tuple[int, int]) -> list[_Marked]:
        with SLOW_IMPORTS:
            from scipy import ndimage  # noqa: PLC0415

        try:
            codes = self._codes(stated, shape)
            counts = pixel_counts(codes)
            marks = counts.keys() - strays(codes, counts) - {NO_DATA}
        except ImageError as error:
            name = f" {self.file}" if isinstance(self.file, Path) else ""
            raise ImageError(f"The mask{name} cannot be used. {error}") from error
        has_colors, used = any(map(is_color, marks)), in_order(marks - {blank_among(marks)})
        _check_count(len(used))
        places = {code: number for number, code in enumerate(used, 1)}
        table = np.array([places.get(code, 0) for code in counts], np.uint16)
        numbers = table[np.searchsorted(list(counts), codes)]
        # A mask's own numbers name its regions, so that they mean the same in every image.
        is_plain = has_colors or (len(used) == 1 and used[0] in _FULL) or BLACK in used
        return [
            _Marked("" if is_plain else str(code), box, numbers, places[code])
            for code, box in zip(used, ndimage.find_objects(numbers), strict=True)
        ]

    def _codes(self, stated: Picture, shape: tuple[int, int]) -> np.ndarray:
        file = self.file
        stored = Stored.of_array(file) if isinstance(file, np.ndarray) else read_stored(file)
        if (own := stored.values.shape[:2]) != shape:
            raise ImageError(f"It is {own[1]} × {own[0]}, not {shape[1]} × {shape[0]}.")
        ours, scene = stored.georeference, stated.georeference
        if ours and scene and not ours.lies_with(scene):
            raise ImageError("It does not lie on the map where the image does.")
        return codes_of(stored)


def as_rois(given: RoiLike) -> Rois:
    """From a file, a mask as an array, or the corners of polygons in a list or by name."""
    if isinstance(given, str | os.PathLike | bytes):
        file = given if isinstance(given, bytes) else Path(given)
        return read_shapes(file) if is_geojson(file) else RoiMask(file)
    if isinstance(given, np.ndarray):
        return RoiMask(given)
    if isinstance(given, Mapping):
        return tuple(Polygon.of(corners, str(name)) for name, corners in given.items())
    if not isinstance(given, Sequence):
        raise ValueError("roi must be a file, a mask as an array, or a list of polygons.")
    return tuple(map(Polygon.of, given))


def points_in(roi: Roi | None, points: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """The indices of those of (N, 2) rows and columns that lie inside."""
    if roi is None:
        return np.arange(len(points))
    (rows, columns), (y, x) = roi.window(shape), points.T
    near = np.flatnonzero(
        (rows.start <= y) & (y < rows.stop) & (columns.start <= x) & (x < columns.stop)
    )
    y, x, inside = y[near] - rows.start, x[near] - columns.start, np.zeros(len(near), bool)
    for run in spans(rows.stop - rows.start, max(_PIXELS_AT_ONCE // shape[1], 1)):
        if (here := (run.start <= y) & (y < run.stop)).any():
            mask = roi.mask((slice(rows.start + run.start, rows.start + run.stop), columns))
            inside[here] = mask[y[here] - run.start, x[here]]
    return near[inside]


def place_rois(rois: Rois | None, stated: Picture, shape: tuple[int, int]) -> dict[str, Roi | None]:
    """Each under a name of its own, or else its number from 1. None is the whole image."""
    if rois is None:
        return {"": None}
    placed = rois if isinstance(rois, tuple) else rois.on(stated, shape)
    _check_count(len(placed))
    names = distinct_names([roi.name or str(number) for number, roi in enumerate(placed, 1)])
    return dict(zip(names, placed, strict=True))


def _check_count(count: int) -> None:
    if count > MAX_ROIS:
        raise ImageError(f"There are {count:,} regions of interest, and the most is {MAX_ROIS:,}.")
