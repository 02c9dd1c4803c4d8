"""What all charts share. Figures are plain dictionaries of plotly's schema."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from lib.color.srgb import to_hex

Figure = dict[str, Any]

NEUTRAL = "#808495"  # Readable on the light theme and on the dark one.
BACKDROP = "rgba(128,128,128,.3)"  # On either theme, both black and white show against it.
# Series differ by marker and dash as well as by color.
SYMBOLS = "circle", "square", "diamond", "triangle-up", "x", "star"
DASHES = "solid", "dash", "dot", "dashdot", "longdash", "longdashdot"


def figure(
    traces: list[Figure], x: str | Figure = "", y: str | Figure = "", **layout: Any
) -> Figure:
    """An axis is its title, or a dictionary of its settings."""
    defaults = {
        "height": 400,
        "margin": {"l": 10, "r": 10, "t": 30, "b": 10},
        "font": {"size": 14},
        "showlegend": False,
        "legend": {"orientation": "h", "y": 1.02, "yanchor": "bottom"},
        "xaxis": _axis(x),
        "yaxis": _axis(y),
        "dragmode": False,  # A drag scrolls the page. The toolbar has the zoom.
    }
    return {"data": traces, "layout": defaults | layout}


def _axis(axis: str | Figure) -> Figure:
    if isinstance(axis, str):
        return {"title": axis}
    # Left to itself, plotly labels 20 and 0.2 alike as "2".
    return {"tickformat": ",~r"} | axis if axis.get("type") == "log" else axis


def series(index: int, name: str, x: Any, y: Any) -> Figure:
    return {
        "type": "scatter",
        "name": name,
        "x": x,
        "y": y,
        "mode": "lines+markers",
        "marker": {"symbol": SYMBOLS[index % len(SYMBOLS)], "size": 8 if len(x) < 40 else 4},
        "line": {"dash": DASHES[index % len(DASHES)]},
    }


def marks(places: dict[str, float]) -> Figure:
    """Layout for labeled upright lines."""
    line = {"type": "line", "yref": "paper", "y0": 0, "y1": 1}
    return {
        "shapes": [
            line | {"x0": x, "x1": x, "line": {"color": NEUTRAL, "dash": "dash"}}
            for x in places.values()
        ],
        "annotations": [
            {"x": x, "y": 1, "yref": "paper", "yanchor": "bottom", "text": text, "showarrow": False}
            for text, x in places.items()
        ],
    }


def hexes(colors: np.ndarray) -> list[str]:
    return [to_hex(color) for color in colors.tolist()]


def show_chart(chart: Figure, caption: str = "") -> None:
    # plotly would check every dot's color by itself, which takes longer than the clustering.
    layout = go.Layout(chart["layout"]).to_plotly_json()
    st.plotly_chart(
        go.Figure(chart["data"], layout, _validate=False),
        config={"displaylogo": False, "scrollZoom": False},
        alt=caption or None,
    )
    if caption:
        st.caption(caption)
