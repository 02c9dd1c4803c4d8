"""What a map's pixel covers of the ground, which its reference system may stretch."""

from contextlib import suppress
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np
from rasterio import warp
from rasterio._err import CPLE_BaseError
from rasterio.crs import CRS

from lib.model.georeference import UNEVEN_NOTE, Georeference
from lib.model.notes import Note
from lib.model.pixel_size import PixelSize

_TOLERANCE = 0.01  # Of any pixel's area
_GEOCENTRIC = "EPSG:4978"  # Meters from the Earth's center, which have no seam and no pole
_PLACES_PER_SIDE = 5
_KNOTS = 17


@lru_cache(maxsize=16)
def ground_size(position: Georeference) -> tuple[PixelSize | None, tuple[Note, ...]]:
    """A size whose area holds for every pixel, or else a note that says why there is none."""
    if not (position.system and position.transform):
        return None, ()
    system, grid = CRS.from_wkt(position.system), np.reshape(position.transform, (2, 3))
    stated = None
    if not system.is_geographic:
        stated = _size(np.pad(grid[:, :2].T, ((0, 0), (0, 1))) * system.units_factor[1])
        if not system.is_projected:  # A site's own grid is flat.
            return stated, ()
    if not (sizes := _sizes_across(position, system)):
        return None, (Note("map-area", "It has no areas, since it lies nowhere on the Earth."),)
    areas = np.array([size.area for size in sizes])
    middle, area = sizes[len(sizes) // 2], (areas.min() + areas.max()) / 2
    # The map's own size comes first, so that a UTM scene has the areas that a GIS gives.
    for size in stated, PixelSize(middle.width, area / middle.width, "m"):
        if size and np.abs(size.area / areas - 1).max() <= _TOLERANCE:
            return size, ()
    text = (
        f"Its pixels cover from {areas.min():.4g} to {areas.max():.4g} m² of the ground. Areas "
        "allow for that, and percents are of pixels."
    )
    return None, (Note(UNEVEN_NOTE, text),)


def pixel_areas(position: Georeference) -> Any:
    """A spline from rows and columns to the square meters that the pixel there covers."""
    from scipy.interpolate import RectBivariateSpline  # noqa: PLC0415 (It is slow to import.)

    rows, columns = (np.linspace(0.5, max(side - 0.5, 0.6), _KNOTS) for side in position.shape)
    system = CRS.from_wkt(position.system)
    sizes = [_size_at(position, system, *place) for place in product(rows, columns)]
    areas = np.reshape([size.area if size else np.nan for size in sizes], (_KNOTS, _KNOTS))
    return RectBivariateSpline(
        rows - 0.5, columns - 0.5, np.nan_to_num(areas, nan=np.nanmean(areas))
    )


def _sizes_across(position: Georeference, system: CRS) -> list[PixelSize]:
    """Of pixels all over the grid. A map of the world has corners that are nowhere."""
    rows, columns = (np.linspace(0.5, side - 0.5, _PLACES_PER_SIDE) for side in position.shape)
    sizes = [size for at in product(rows, columns) if (size := _size_at(position, system, *at))]
    # In degrees, such a place is past a pole, so the numbers are no degrees.
    return [] if system.is_geographic and len(sizes) < _PLACES_PER_SIDE**2 else sizes


def _size_at(position: Georeference, system: CRS, row: float, column: float) -> PixelSize | None:
    grid = np.reshape(position.transform, (2, 3))
    edges = np.add([column, row, 1], [[-0.5, 0, 0], [0, -0.5, 0], [0.5, 0, 0], [0, 0.5, 0]])
    with suppress(CPLE_BaseError, ValueError), np.errstate(all="ignore"):
        points = np.transpose(warp.transform(system, _GEOCENTRIC, *grid @ edges.T, [0] * 4))
        return _size(points[2:] - points[:2])
    return None


def _size(steps: np.ndarray) -> PixelSize:
    """From the (2, 3) steps across and down. The height is square to the rows, so areas hold."""
    width = np.linalg.norm(steps[0])
    return PixelSize(float(width), float(np.linalg.norm(np.cross(*steps)) / width), "m")
