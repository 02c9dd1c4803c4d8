"""A chart of the areas in many images."""

from html import escape

from lib.measuring.areas import ROI, Row
from lib.ui.charts.frame import NEUTRAL, Figure, figure


def areas_by_image(images: list[list[Row]], colors: list[str]) -> Figure:
    """A stacked bar for each image's rows, numbered from 1. `colors` are those of the classes."""
    has_regions = any(ROI in rows[0] for rows in images)
    bars = [
        {
            "type": "bar",
            "name": escape(rows[0]["class"], quote=False),
            "x": list(range(1, len(rows) + 1)),
            "y": [row["percent"] for row in rows],
            "hovertext": [
                escape(f"{row['file']} {row.get(ROI, '')}".strip(), quote=False) for row in rows
            ],
            "marker": {"color": color},
        }
        for rows, color in zip(zip(*images, strict=True), [*colors, NEUTRAL], strict=False)
    ]
    x = {"title": "Region of interest" if has_regions else "Image", "type": "category"}
    y = {"title": "Share (%)", "range": [0, 100]}
    return figure(bars, x, y, barmode="stack", showlegend=True)
