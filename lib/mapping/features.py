"""What a pixel's surroundings look like, as a pyramid of color, slope and curvature.

Each level holds the luma and two opponent colors, the finer levels' measures of shape, pooled, and
its own three: the luma's slope and both eigenvalues of its Hessian.
"""

from collections.abc import Callable

import numpy as np

from lib.model.network import DEPTH, LEVEL_SIZES
from lib.model.picture import Picture
from lib.runtime.compiled import frozen, kernel

ALIGNMENT = 2 ** (DEPTH - 1)  # The side of the coarsest level's cells
# Each level reaches three of its cells, and enlarging the coarsest reaches one more.
HALO = 7 * ALIGNMENT
# (3, FEATURES), with a 1 where a feature is that color
COLOR_FEATURES = np.hstack([np.eye(3, size, dtype=np.float32) for size in LEVEL_SIZES])

F = np.float32


def pyramid(picture: Picture) -> list[np.ndarray]:
    """Level l is (LEVEL_SIZES[l], H / 2^l, W / 2^l). A pixel counts by its opacity."""
    planes, levels = opponents(frozen(picture.rgb)), []
    opacity = None if picture.alpha is None else picture.alpha[None] / F(255)
    for size in LEVEL_SIZES:
        level = np.empty((size, *planes.shape[1:]), F)
        _filter(_blur, planes, opacity, level[:-3])
        _measure_shape(level[0], level[-3:])
        levels.append(level)
        planes = np.empty((size, *((side + 1) // 2 for side in level.shape[1:])), F)
        opacity = _filter(_halve, level, opacity, planes)
    return levels


def features_at(levels: list[np.ndarray], rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """(N, FEATURES) at these pixels, interpolated between each level's cells."""
    parts = [np.empty((len(rows), len(level)), F) for level in levels]
    rows, columns = rows.astype(np.int64), columns.astype(np.int64)
    for index, (level, part) in enumerate(zip(levels, parts, strict=True)):
        _interpolate(level, rows / 2**index, columns / 2**index, part)
    return np.hstack(parts)


def _filter(
    smooth: Callable[[np.ndarray, np.ndarray], None],
    planes: np.ndarray,
    opacity: np.ndarray | None,
    out: np.ndarray,
) -> np.ndarray | None:
    """A mean of the visible pixels alone goes into `out`. Returns the smoothed opacity."""
    if opacity is None:
        smooth(planes, out)
        return None
    smoothed = np.empty((1, *out.shape[1:]), F)
    smooth(opacity, smoothed)
    smooth(planes * opacity, out)
    out /= np.maximum(smoothed, F(1e-30))
    return smoothed


@kernel
def opponents(rgb: np.ndarray) -> np.ndarray:
    """(3, H, W): the luma, red against green, and yellow against blue."""
    out = np.empty((3, rgb.shape[0], rgb.shape[1]), F)
    for y in range(rgb.shape[0]):
        row, luma, red, yellow = rgb[y].ravel(), out[0, y], out[1, y], out[2, y]
        for x in range(rgb.shape[1]):
            r, g, b = F(row[3 * x]), F(row[3 * x + 1]), F(row[3 * x + 2])
            luma[x], red[x], yellow[x] = (r + g + g + b) * F(0.25), r - g, (r + g) * F(0.5) - b
    return out


@kernel
def _interpolate(level: np.ndarray, rows: np.ndarray, columns: np.ndarray, out: np.ndarray) -> None:
    count, height, width = level.shape
    for i in range(len(rows)):
        y, x = int(rows[i]), int(columns[i])
        down, across = rows[i] - y, columns[i] - x
        below, right = min(y + 1, height - 1), min(x + 1, width - 1)
        for k in range(count):
            upper = level[k, y, x] * (1 - across) + level[k, y, right] * across
            lower = level[k, below, x] * (1 - across) + level[k, below, right] * across
            out[i, k] = upper * (1 - down) + lower * down


@kernel
def _blur(planes: np.ndarray, out: np.ndarray) -> None:
    """[1 4 6 4 1] / 16 each way, with the edges repeated."""
    count, height, width = planes.shape
    line = np.empty(width + 4, F)
    for k in range(count):
        plane = planes[k]
        for y in range(height):
            a, b, c = plane[max(y - 2, 0)], plane[max(y - 1, 0)], plane[y]
            d, e, row = plane[min(y + 1, height - 1)], plane[min(y + 2, height - 1)], out[k, y]
            for x in range(width):
                line[x + 2] = a[x] + e[x] + F(4) * (b[x] + d[x]) + F(6) * c[x]
            line[0] = line[1] = line[2]
            line[width + 3] = line[width + 2] = line[width + 1]
            for x in range(width):
                outer, inner = line[x] + line[x + 4], line[x + 1] + line[x + 3]
                row[x] = (outer + F(4) * inner + F(6) * line[x + 2]) * F(1 / 256)


@kernel
def _halve(planes: np.ndarray, out: np.ndarray) -> None:
    """[1 2 1] / 4 each way, at every second pixel."""
    count, height, width = planes.shape
    line = np.empty(width + 2, F)
    for k in range(count):
        plane = planes[k]
        for y in range(out.shape[1]):
            a, b, c = plane[max(2 * y - 1, 0)], plane[2 * y], plane[min(2 * y + 1, height - 1)]
            for x in range(width):
                line[x + 1] = a[x] + F(2) * b[x] + c[x]
            line[0], line[width + 1] = line[1], line[width]
            row = out[k, y]
            for x in range(len(row)):
                row[x] = (line[2 * x] + F(2) * line[2 * x + 1] + line[2 * x + 2]) * F(1 / 16)


@kernel
def _measure_shape(luma: np.ndarray, out: np.ndarray) -> None:
    """The slope and twice each eigenvalue of the Hessian. Outer columns take their neighbors'."""
    height, width = luma.shape
    for y in range(height):
        a, b, c = luma[max(y - 1, 0)], luma[y], luma[min(y + 1, height - 1)]
        slope, high, low = out[0, y], out[1, y], out[2, y]
        for x in range(width - 2):
            across, down = b[x + 2] - b[x], c[x + 1] - a[x + 1]
            xx, yy = b[x] + b[x + 2] - F(2) * b[x + 1], a[x + 1] + c[x + 1] - F(2) * b[x + 1]
            xy = (a[x] + c[x + 2] - a[x + 2] - c[x]) * F(0.5)
            root = np.sqrt((xx - yy) * (xx - yy) + xy * xy)
            slope[x + 1] = np.sqrt(across * across + down * down)
            high[x + 1], low[x + 1] = xx + yy + root, xx + yy - root
        for k in range(3):
            out[k, y, 0] = out[k, y, 1] if width > 2 else 0
            out[k, y, width - 1] = out[k, y, width - 2] if width > 2 else 0
