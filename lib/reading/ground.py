"""What a map's pixel covers of the ground, which its reference system may stretch."""

from contextlib import suppress
from functools import lru_cache
from itertools import product

import numpy as np
from rasterio import warp
from rasterio._err import CPLE_BaseError
from rasterio.crs import CRS

from lib.model.georeference import Georeference
from lib.model.notes import Note
from lib.model.pixel_size import PixelSize

_TOLERANCE = 0.01  # Of any pixel's area
_GEOCENTRIC = "EPSG:4978"  # Meters from the Earth's center, which have no seam and no pole
_PLACES_PER_SIDE = 5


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
        f"It has no areas, since its pixels cover from {areas.min():.4g} to {areas.max():.4g} m² "
        "of the ground. Its percents are of pixels. Warp it to an equal-area system, such as "
        "EPSG:6933."
    )
    return None, (Note("map-area", text),)


def _sizes_across(position: Georeference, system: CRS) -> list[PixelSize]:
    """Of pixels all over the grid. A map of the world has corners that are nowhere."""
    grid, sizes = np.reshape(position.transform, (2, 3)), []
    rows, columns = (np.linspace(0.5, side - 0.5, _PLACES_PER_SIDE) for side in position.shape)
    for row, column in product(rows, columns):
        edges = np.add([column, row, 1], [[-0.5, 0, 0], [0, -0.5, 0], [0.5, 0, 0], [0, 0.5, 0]])
        with suppress(CPLE_BaseError, ValueError), np.errstate(all="ignore"):
            points = np.transpose(warp.transform(system, _GEOCENTRIC, *grid @ edges.T, [0] * 4))
            sizes.append(_size(points[2:] - points[:2]))
    # In degrees, such a place is past a pole, so the numbers are no degrees.
    return [] if system.is_geographic and len(sizes) < _PLACES_PER_SIDE**2 else sizes


def _size(steps: np.ndarray) -> PixelSize:
    """From the (2, 3) steps across and down. The height is square to the rows, so areas hold."""
    width = np.linalg.norm(steps[0])
    return PixelSize(float(width), float(np.linalg.norm(np.cross(*steps)) / width), "m")
