"""For each color, the few entries of a palette whose dots mix to it in linear light.

The mixture is the nearest point of the palette's convex hull. Many mixtures reach a point inside
the hull, and the one taken has the dots most like the color, so that a gray is made of grays.
"""

import numpy as np

from lib.color.srgb import RGB_TO_XYZ, cube_root, mix
from lib.runtime.compiled import kernel

PARTS = 4  # Any point of a hull in three dimensions is a mixture of four corners.
WHOLE = 2**16 - 1  # What a mixture's shares add up to.

_RGB_TO_RATIOS = RGB_TO_XYZ / RGB_TO_XYZ.sum(axis=1, keepdims=True)
_RATIOS_TO_LAB = np.array([[0, 116, 0], [500, -500, 0], [0, 200, -200]])
_CHROMA_WEIGHT = 0.25  # Where a color is out of reach, its lightness counts most.
_RGB_TO_LIGHT = np.diag([1, _CHROMA_WEIGHT, _CHROMA_WEIGHT]) @ _RATIOS_TO_LAB @ _RGB_TO_RATIOS
_GRAIN_COST = 1e-4  # So small that it only chooses among mixtures that look the same.
_RIDGE = 1e-9  # It keeps the equations solvable when the entries lie in one plane.
_MOST_STEPS = 64


def light_points(linear: np.ndarray) -> np.ndarray:
    """(3, N) linear RGB as (N, 3) luminance and two color axes, which still mix linearly."""
    return np.ascontiguousarray(mix(_RGB_TO_LIGHT, linear).T, np.float64)


def mixtures(colors: np.ndarray, entries: np.ndarray) -> np.ndarray:
    """(N, 2, PARTS) uint16, the entries of each color in rising order, and their shares.

    Both arguments are (3, ...) linear RGB. Parts that are not needed come last, with no share.
    """
    return _solve(light_points(colors), _lab(colors), light_points(entries), _lab(entries))


def _lab(linear: np.ndarray) -> np.ndarray:
    roots = cube_root(mix(_RGB_TO_RATIOS, linear))
    return np.ascontiguousarray(mix(_RATIOS_TO_LAB, roots).T, np.float64)


@kernel
def _solve(
    colors: np.ndarray, color_labs: np.ndarray, points: np.ndarray, labs: np.ndarray
) -> np.ndarray:
    """Minimize the squared miss plus the dots' mean cost, by Wolfe's active set method.

    Each color starts from the mixture of the one before it, which is seldom far off.
    """
    found = np.zeros((len(colors), 2, PARTS), np.uint16)
    parts, shares = np.zeros(PARTS + 1, np.int64), np.zeros(PARTS + 1)
    costs, slopes = np.empty(len(points)), np.empty(len(points))
    system, best = np.empty((PARTS, PARTS + 1)), np.empty(PARTS + 1)
    count, shares[0] = 1, 1.0
    for i in range(len(colors)):
        # A step of light is seen less in a bright color, by the slope of the cube root.
        weight = _GRAIN_COST * 9 * (color_labs[i, 0] / 116) ** 4
        for k in range(len(points)):
            costs[k] = 0
            for axis in range(3):
                costs[k] += weight * (labs[k, axis] - color_labs[i, axis]) ** 2
        color = colors[i, 0], colors[i, 1], colors[i, 2]
        for step in range(_MOST_STEPS):
            while True:
                _best_shares(color, points, costs, parts, count, system, best)
                # Go toward the best shares until one of them runs out, and drop that part.
                way, spent = 1.0, -1
                for j in range(count):
                    if best[j] < 0 and shares[j] <= way * (shares[j] - best[j]):
                        way, spent = shares[j] / (shares[j] - best[j]), j
                for j in range(count):
                    shares[j] = max(shares[j] + way * (best[j] - shares[j]), 0.0)
                if spent < 0 and count <= PARTS:
                    break
                spent = spent if spent >= 0 else int(shares.argmin())
                count -= 1
                parts[spent], shares[spent] = parts[count], shares[count]
            x, y, z = -color[0], -color[1], -color[2]
            for j in range(count):
                x += shares[j] * points[parts[j], 0]
                y += shares[j] * points[parts[j], 1]
                z += shares[j] * points[parts[j], 2]
            steepest = 0
            for k in range(len(points)):
                slopes[k] = costs[k] + 2 * (x * points[k, 0] + y * points[k, 1] + z * points[k, 2])
                steepest = k if slopes[k] < slopes[steepest] else steepest
            if slopes[steepest] > slopes[parts[0]] - 1e-7 or step == _MOST_STEPS - 1:
                break
            parts[count], shares[count] = steepest, 0.0
            count += 1
        _store(parts, shares, count, found[i])
    return found


@kernel
def _best_shares(
    color: tuple[float, float, float],
    points: np.ndarray,
    costs: np.ndarray,
    parts: np.ndarray,
    count: int,
    system: np.ndarray,
    best: np.ndarray,
) -> None:
    """The shares of the first `count` parts, of any sign, by Gauss–Jordan elimination."""
    base, size = parts[0], count - 1
    for row in range(size):
        part = parts[row + 1]
        for column in range(size):
            system[row, column] = _RIDGE * (row == column)
        system[row, size] = (costs[base] - costs[part]) / 2
        for axis in range(3):
            origin = points[base, axis]
            edge = points[part, axis] - origin
            system[row, size] += edge * (color[axis] - origin)
            for column in range(size):
                system[row, column] += edge * (points[parts[column + 1], axis] - origin)
    for pivot in range(size):
        system[pivot, pivot] = max(system[pivot, pivot], _RIDGE)
        for row in range(size):
            if row != pivot:
                factor = system[row, pivot] / system[pivot, pivot]
                for column in range(pivot + 1, size + 1):
                    system[row, column] -= factor * system[pivot, column]
    best[0] = 1
    for row in range(size):
        best[row + 1] = system[row, size] / system[row, row]
        best[0] -= best[row + 1]


@kernel
def _store(parts: np.ndarray, shares: np.ndarray, count: int, mixture: np.ndarray) -> None:
    """Round the running sum, so that the shares add up exactly."""
    last, total, given, place = -1, 0.0, 0, 0
    for done in range(count):
        lowest = -1
        for j in range(count):
            if parts[j] > last and (lowest < 0 or parts[j] < parts[lowest]):
                lowest = j
        last, total = parts[lowest], total + shares[lowest]
        reached = WHOLE if done == count - 1 else min(round(total * WHOLE), WHOLE)
        if reached > given:
            mixture[0, place], mixture[1, place] = last, reached - given
            given, place = reached, place + 1
