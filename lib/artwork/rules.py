"""Crisp ruled lines, such as a chart's grid or a window's border.

A line one or two pixels wide has no flat ground, and a gray one would pass for thinned black. But
anti-aliasing seldom leaves a long line of one exact color between exactly flat sides.
"""

import numpy as np

_LENGTH = 32


def ruled_lines(ycc: np.ndarray, known: np.ndarray) -> np.ndarray:
    codes = np.where(
        known, ycc[..., 0] << np.int32(16) | ycc[..., 1] << np.int32(8) | ycc[..., 2], -1
    )
    return _level_lines(codes) | _level_lines(codes.T).T


def _level_lines(codes: np.ndarray) -> np.ndarray:
    same = np.pad(codes[1:] == codes[:-1], [(3, 4), (0, 0)], constant_values=True)

    def joins(offset: int) -> np.ndarray:
        """Whether the rows `offset` and `offset + 1` below each pixel are equal."""
        return same[3 + offset :][: len(codes)]

    top = joins(-3) & joins(-2) & ~joins(-1)
    # Both sides are one ground. Between two grounds, renderers leave seams that are no ink.
    rows = np.pad(codes, [(1, 2), (0, 0)], mode="edge")
    lines = top & ~joins(0) & joins(1) & joins(2) & (rows[:-3] == rows[2:-1])
    double = top & joins(0) & ~joins(1) & joins(2) & joins(3) & (rows[:-3] == rows[3:])
    lines |= double
    lines[1:] |= double[:-1]
    lines[:, 1:] &= codes[:, 1:] == codes[:, :-1]

    pieces = lines[:, : lines.shape[1] // _LENGTH * _LENGTH].reshape(len(lines), -1, _LENGTH)
    found = np.zeros_like(lines)
    whole = pieces.all(axis=2).repeat(_LENGTH, axis=1)
    found[:, : whole.shape[1]] = whole
    return found
