"""Areas on a map that is so wide that its pixels differ in size."""

from dataclasses import dataclass
from typing import Any

from lib.measuring.areas import Row
from lib.model.georeference import UNEVEN_NOTE
from lib.model.picture import Picture


@dataclass(frozen=True)
class MeanPixels:
    """The square meters of a mean pixel in each row of the table of areas, and of each object."""

    classes: list[float]
    objects: list[float]


def uneven_areas(stated: Picture) -> Any:
    """A spline of each pixel's square meters, or None for an image that is no such map."""
    if not (stated.georeference and any(note.code == UNEVEN_NOTE for note in stated.notes)):
        return None
    from lib.reading.ground import pixel_areas  # noqa: PLC0415 (rasterio is slow to import.)

    return pixel_areas(stated.georeference)


def mean_pixels(
    area_at: Any, shape: tuple[int, int], rows: list[Row], ground: list[float], objects: list[Row]
) -> MeanPixels:
    """`ground` has the square meters of each row."""
    middle = float(area_at.ev(shape[0] / 2, shape[1] / 2))
    pairs = zip(ground, (row["pixels"] for row in rows), strict=True)
    return MeanPixels(
        [float(total / pixels) if pixels else middle for total, pixels in pairs],
        area_at.ev([row["y"] for row in objects], [row["x"] for row in objects]).tolist(),
    )
