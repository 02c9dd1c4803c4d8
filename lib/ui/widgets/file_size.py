"""The size of a download, found in a moment however large the file is."""

from collections.abc import Callable
from dataclasses import replace
from math import isqrt
from typing import Any

import numpy as np

from lib.model.picture import Picture
from lib.model.result import Result
from lib.outlines.borders import count_sides
from lib.ui.server.costs import TRACED_ENDINGS

_SAMPLE_PIXELS = 300_000
_SAMPLE_SIDES = 12_000  # The length of the borders, by which tracing takes its time.
_TILES = 4  # Across and down.


def file_size(value: Result, ending: str, build: Callable[[Result], bytes]) -> tuple[float, bool]:
    """The bytes, and whether they are exact. A large result's are scaled up from a sample's."""
    is_traced = ending.endswith(TRACED_ENDINGS)
    amount: Callable[[Result], int] = count_sides if is_traced else lambda part: part.labels.size
    whole, most = amount(value), _SAMPLE_SIDES if is_traced else _SAMPLE_PIXELS
    if whole <= most:
        return len(build(value)), True
    # Two samples tell what grows with the picture from what does not, such as the palette.
    pixels = value.labels.size * most // whole
    small, large = _sample(value, pixels // 16), _sample(value, pixels)
    small_file, large_file = build(small), build(large)
    if small_file == large_file:
        return len(large_file), True
    rate = max(len(large_file) - len(small_file), 0) / max(amount(large) - amount(small), 1)
    return len(large_file) + rate * (whole - amount(large)), False


def _sample(result: Result, pixels: int) -> Result:
    """About so many pixels, in tiles from all over the picture."""
    height, width = result.shape
    rows = _spread(height, isqrt(pixels * height // width))
    window: Any = np.ix_(rows, _spread(width, pixels // len(rows)))
    part = result.picture.crop(window)
    return replace(
        result,
        labeling=result.labeling.crop(window),
        picture=Picture(part.rgb, part.alpha, dpi=result.dpi),
        with_paper=result.with_paper and _sample(result.with_paper, pixels),
    )


def _spread(length: int, count: int) -> np.ndarray:
    """About `count` places out of `length`, in evenly spaced runs."""
    run = max(count // _TILES, 1)
    if run * _TILES >= length:
        return np.arange(length)
    starts = (2 * np.arange(_TILES) + 1) * length // (2 * _TILES) - run // 2
    return (starts[:, None] + np.arange(run)).ravel()
