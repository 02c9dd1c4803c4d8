"""The table of areas as people read it. Its CSV keeps the headers that programs read."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from lib.measuring.areas import (
    AREA_SHARE,
    CLIPPED,
    COUNT_SHARE,
    MEAN_OF,
    ROI,
    SUM_OF,
    TOO_SMALL,
    Row,
)
from lib.measuring.drift import FLAG
from lib.ui.widgets.table import Labeled


def area_columns(rows: list[Row], tints: Iterable[np.ndarray | None]) -> dict[str, list[Any]]:
    """Columns for `show_table`, from rows and the tint of each. An empty one is left out."""

    def column(name: str, spelling: str) -> list[str]:
        return ["" if row[name] is None else format(row[name], spelling) for row in rows]

    columns: dict[str, list[Any]] = {"File": column("file", "")}
    if ROI in rows[0]:
        columns["Region of interest"] = column(ROI, "")
    if any(row[FLAG] for row in rows):
        columns["Flag"] = [row[FLAG] and f"⚠ {row[FLAG]}" for row in rows]
    columns |= {
        "Class": [
            row["class"] if tint is None else Labeled(tint, row["class"])
            for row, tint in zip(rows, tints, strict=False)
        ],
        "Pixels": column("pixels", ","),
        "Share (%)": column("percent", ".2f"),
    }
    for title, name in ("Area", AREA_SHARE), ("Count", COUNT_SHARE):
        if name in rows[0]:
            columns[f"{title} in the whole (%)"] = column(name, ".2f")
    if "objects" in rows[0]:
        columns["Objects"] = column("objects", ",")
        columns["Too small"] = column(TOO_SMALL, ",")
    columns["Regions"] = column("regions", ",")
    columns["Mean region (pixels)"] = column("mean_region_pixels", ",.1f")
    # Files may state their pixel sizes in different units, or not at all.
    for unit in dict.fromkeys(row["area_unit"] for row in rows if row.get("area_unit")):
        for title, name in ("Area", "area"), ("Mean region", "mean_region_area"):
            columns[f"{title} ({unit})"] = [
                _measure(row[name]) if row["area_unit"] == unit else "" for row in rows
            ]
    if any(row["pixel_size"] for row in rows):
        columns["Pixel size"] = [_pixel_size(row) if row["pixel_size"] else "" for row in rows]
    if any(row[CLIPPED] for row in rows):
        columns["Clipped (%)"] = column(CLIPPED, ".3g")
    for name in rows[0]:
        for start in MEAN_OF, SUM_OF:
            if name.startswith(start):
                title = start.replace("_", " ").capitalize() + name.removeprefix(start)
                columns[title] = ["" if row[name] is None else _measure(row[name]) for row in rows]
    return columns


def _pixel_size(row: Row) -> str:
    sides = dict.fromkeys(f"{row[side]:.4g}" for side in ("pixel_size", "pixel_height"))
    return f"{' × '.join(sides)} {row['unit']}"


def _measure(value: float) -> str:
    """Six digits or more, and no exponent for a large area."""
    return f"{value:,.0f}" if abs(value) >= 1e5 else f"{value:,.6g}"
