"""Areas on a map that is so wide that its pixels differ in size."""

from dataclasses import dataclass

import numpy as np

from lib.mapping.labeler import Labeler
from lib.measuring.areas import Row
from lib.model.georeference import UNEVEN_NOTE
from lib.model.palette import MAX_COLORS
from lib.runtime.threads import spans

_PIXELS_AT_ONCE = 2**20


@dataclass(frozen=True)
class MeanPixels:
    """The square meters of a mean pixel in each row of the table of areas, and of each object."""

    classes: list[float]
    objects: list[float]


def mean_pixels(labeler: Labeler, rows: list[Row], objects: list[Row]) -> MeanPixels | None:
    """None for an image that is no such map."""
    stated, width = labeler.source.stated, labeler.source.shape[1]
    if not (stated.georeference and any(note.code == UNEVEN_NOTE for note in stated.notes)):
        return None
    from lib.reading.ground import pixel_areas  # noqa: PLC0415 (rasterio is slow to import.)

    area_at, sums, top = pixel_areas(stated.georeference), np.zeros(MAX_COLORS + 1), 0
    for strip in labeler.strips():
        for run in spans(len(strip.labeling.labels), max(_PIXELS_AT_ONCE // width, 1)):
            part = strip.labeling.crop((run, slice(None)))
            areas = area_at(top + np.arange(len(part.labels)), np.arange(width))
            areas *= True if part.solid is None else part.solid
            sums += np.bincount(part.as_classes().ravel(), areas.ravel(), len(sums))
            top += len(part.labels)
    middle = float(area_at.ev(top / 2, width / 2))
    totals = [sums[k if row["hex"] else MAX_COLORS] for k, row in enumerate(rows)]
    pairs = zip(totals, (row["pixels"] for row in rows), strict=True)
    return MeanPixels(
        [float(total / pixels) if pixels else middle for total, pixels in pairs],
        area_at.ev([row["y"] for row in objects], [row["x"] for row in objects]).tolist(),
    )
