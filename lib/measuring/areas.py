"""The area of each class in an image."""

from collections.abc import Iterable
from itertools import cycle
from typing import Any

from lib.measuring.regions import OUTSIDE
from lib.measuring.totals import Totals
from lib.model.palette import Palette
from lib.model.pixel_size import PixelSize

UNCLASSIFIED = "unclassified"
CLIPPED = "clipped_percent"
TOO_SMALL = "regions_too_small"
ROI = "roi"
AREA_SHARE, COUNT_SHARE = "percent_of_area", "percent_of_count"
MEAN_OF, SUM_OF = "mean_of_", "sum_of_"  # Before a channel's name, which so starts no formula.
# Programs read the table by position too, so a new column goes at the end.
_COLUMNS = (
    *("file", "class", "hex", "pixels", "percent", "regions", "mean_region_pixels"),
    *("area", "mean_region_area", "area_unit", CLIPPED),
    *("objects", "drift", "flag", "pixel_size", "pixel_height", "unit", "notes"),
    *("reference_pixels", "dice", "area_error_percent", TOO_SMALL),
    *(ROI, AREA_SHARE, COUNT_SHARE, "folder", "plane", "image", "z", "t"),
)

Row = dict[str, Any]


def area_rows(palette: Palette, totals: Totals, clipped: float = 0.0) -> list[Row]:
    """A row for each class, and one for the unclassified if the palette has a distance limit."""
    counts, regions, visible = totals.counts, totals.regions, totals.visible
    classes = [
        (name, swatch.hex, int(counts[k]), int(regions[k]))
        for k, (name, swatch) in enumerate(zip(palette.class_names, palette.swatches, strict=True))
    ]
    if palette.max_distance is not None:
        classes.append((UNCLASSIFIED, "", visible - int(counts.sum()), int(regions[OUTSIDE])))
    return [
        {
            "class": name,
            "hex": code,
            "pixels": pixels,
            "percent": 100 * pixels / visible if visible else None,
            "regions": count,
            "mean_region_pixels": pixels / max(count, 1),
            CLIPPED: 100 * clipped,
        }
        for name, code, pixels, count in classes
    ]


def with_names(rows: list[Row], palette: Palette) -> list[Row]:
    """The rows of one image, with the classes that have names called by them."""
    names = palette.names + [""] * (palette.max_distance is not None)
    return [row | {"class": name} if name else row for row, name in zip(rows, cycle(names))]


def class_indices(classes: Iterable[str | int], palette: Palette) -> tuple[int, ...]:
    """From their names in the table, or their entries from 0."""
    places: dict[str | int, int] = {f"Class {k + 1}": k for k in range(len(palette))}
    places |= {name: k for k, name in enumerate(palette.names) if name}
    places |= {k: k for k in range(len(palette))}
    asked = [classes] if isinstance(classes, str) else list(classes)
    if unknown := [each for each in asked if each not in places]:
        names = ", ".join(palette.class_names)
        raise ValueError(f"There is no class {unknown[0]!r}. The classes are {names}.")
    return tuple(sorted({places[each] for each in asked}))


def with_shares(rows: list[Row], whole: tuple[int, ...]) -> list[Row]:
    """One region's rows, with each class of the `whole` as a percentage of them together."""
    shared = [dict(row) for row in rows]
    for share, column in (AREA_SHARE, "pixels"), (COUNT_SHARE, "objects"):
        if column in rows[0]:
            parts = {index: rows[index][column] for index in whole}
            total = 0 if None in parts.values() else sum(parts.values())
            for index, row in enumerate(shared):
                row[share] = 100 * parts[index] / total if total and index in parts else None
    return shared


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


def in_order(columns: Iterable[str]) -> list[str]:
    """Each once. The channels' columns come last, in the order in which they first appear."""
    places = {column: place for place, column in enumerate(_COLUMNS)}
    return sorted(dict.fromkeys(columns), key=lambda column: places.get(column, len(places)))


def one_table(rows: list[Row]) -> list[Row]:
    """Rows with the same columns, in their fixed order. A cell that a row lacks is None."""
    columns = in_order(column for row in rows for column in row)
    return [{column: row.get(column) for column in columns} for row in rows]
