"""The area of each class in an image."""

from itertools import zip_longest
from typing import Any

from lib.measuring.regions import OUTSIDE
from lib.measuring.totals import Totals
from lib.model.palette import Palette
from lib.model.pixel_size import PixelSize

UNCLASSIFIED = "unclassified"
CLIPPED = "clipped_percent"
TOO_SMALL = "regions_too_small"
# Programs read the table by position too, so a new column goes at the end.
_COLUMNS = (
    *("file", "class", "hex", "pixels", "percent", "regions", "mean_region_pixels"),
    *("area", "mean_region_area", "area_unit", CLIPPED),
    *("objects", "drift", "flag", "pixel_size", "pixel_height", "unit", "notes"),
    *("reference_pixels", "dice", "area_error_percent", TOO_SMALL),
)

Row = dict[str, Any]


def area_rows(palette: Palette, totals: Totals, clipped: float = 0.0) -> list[Row]:
    """A row for each class, and one for the unclassified if the palette has a distance limit."""
    counts, regions, visible = totals.counts, totals.regions, totals.visible
    classes = [
        (f"Class {index + 1}", swatch.hex, int(counts[index]), int(regions[index]))
        for index, swatch in enumerate(palette.swatches)
    ]
    if palette.max_distance is not None:
        classes.append((UNCLASSIFIED, "", visible - int(counts.sum()), int(regions[OUTSIDE])))
    rows = [
        {
            "class": name,
            "hex": code,
            "pixels": pixels,
            "percent": 100 * pixels / visible,
            "regions": count,
            "mean_region_pixels": pixels / max(count, 1),
            CLIPPED: 100 * clipped,
        }
        for name, code, pixels, count in classes
    ]
    return with_names(rows, palette)


def with_names(rows: list[Row], palette: Palette) -> list[Row]:
    """The rows of one image, with the classes that have names called by them."""
    names = [swatch.name for swatch in palette.swatches]
    return [row | {"class": name} if name else row for row, name in zip_longest(rows, names)]


def with_pixel_size(rows: list[Row], size: PixelSize | None) -> list[Row]:
    """The rows with the size of a pixel, and with physical areas if it is known."""
    if size is None:
        return [row | dict.fromkeys(("pixel_size", "pixel_height", "unit")) for row in rows]
    own = {"pixel_size": size.width, "pixel_height": size.height, "unit": size.unit}
    return one_table(
        [
            row
            | own
            | {
                "area": row["pixels"] * size.area,
                "mean_region_area": row["mean_region_pixels"] * size.area,
                "area_unit": f"{size.unit}²",
            }
            for row in rows
        ]
    )


def one_table(rows: list[Row]) -> list[Row]:
    """Rows with the same columns, in their fixed order. A cell that a row lacks is None."""
    columns = sorted({column for row in rows for column in row}, key=_COLUMNS.index)
    return [{column: row.get(column) for column in columns} for row in rows]
