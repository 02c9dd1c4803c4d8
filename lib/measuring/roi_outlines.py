"""Any region of interest as a polygon that holds the same pixels."""

import numpy as np

from lib.measuring.rois import Roi
from lib.model.picture import ImageError
from lib.model.polygons import Polygon, ring_of
from lib.runtime.threads import SLOW_IMPORTS


def as_polygon(roi: Roi, shape: tuple[int, int], most_corners: int) -> Polygon:
    """A mask is traced along the edges of its pixels, unless that takes too many corners."""
    if isinstance(roi, Polygon):
        return roi
    with SLOW_IMPORTS:
        from rasterio import Affine, features  # noqa: PLC0415

    rows, columns = window = roi.window(shape)
    inside = np.pad(roi.mask(window), 1)
    # An outline turns where an odd number of four pixels are inside, and twice on a checkerboard.
    steps = np.diff(np.diff(inside.view(np.int8), axis=0), axis=1)
    if np.abs(steps).sum() > most_corners:
        raise ImageError(
            f"Its outlines have over {most_corners:,} corners. Use fewhue measure --roi."
        )
    corner = Affine.translation(columns.start - 1, rows.start - 1)
    shapes = features.shapes(inside.view(np.uint8), inside, 4, corner)
    parts = (tuple(ring_of(np.array(r[:-1])) for r in part["coordinates"]) for part, _ in shapes)
    return Polygon(roi.name, tuple(parts))
