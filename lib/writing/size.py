"""The size of a print."""

import numpy as np

from lib.model.result import Result
from lib.outlines.shapes import Outlines, Shape
from lib.writing.paper import printed_entries

_USUAL_DPI = 96.0, 96.0  # As in SVG.


def bounds(shape: Shape) -> tuple[np.ndarray, np.ndarray]:
    """The top left corner of the curves, and their width and height, in pixels."""
    if not shape:
        raise ValueError("Nothing is left to print.")
    t = np.linspace(0, 1, 17)[:, None]
    weights = np.array([1, 3, 3, 1]) * t ** np.arange(4) * (1 - t) ** np.arange(4)[::-1]
    points = (weights @ np.concatenate([path.segments for path in shape])).reshape(-1, 2)
    return points.min(axis=0), np.ptp(points, axis=0)


def fitted_scale(result: Result, across: float) -> np.ndarray:
    """A pixel's width and height in points, if this many pixels fill the print's width."""
    dpi = np.array(result.dpi or _USUAL_DPI)
    return result.model.press.width_points / across * dpi[0] / dpi


def page_scale(result: Result, outlines: Outlines) -> np.ndarray:
    """A pixel's width and height in points: by the print's width, or else by the resolution."""
    if result.model.press.width is None:
        return 72 / np.array(result.dpi or _USUAL_DPI)
    return fitted_scale(result, bounds(outlines.region(*printed_entries(result)))[1][0])
