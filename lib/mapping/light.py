"""Dithering to a given palette, whose entries are far apart and mix in linear light.

A pixel takes only the entries of its own color's mixture, so no stray hue lands in a gray.
"""

import numpy as np

from lib.clustering.counts import ColorCounts
from lib.clustering.nearest import label_colors
from lib.color.spaces import PERCEPTUAL
from lib.color.srgb import luminance, to_linear
from lib.mapping.fills import fill_colors
from lib.mapping.mixtures import PARTS, WHOLE, light_points, mixtures
from lib.mapping.patterns import Spread
from lib.model.palette import Palette
from lib.model.picture import Picture
from lib.runtime.compiled import frozen, kernel
from lib.runtime.threads import parallel_map, spans

_NEAR_ENTRY = 3.0  # In ΔE. A fill this near to an entry takes it, and stays solid.
# How much a pixel's own color counts beside the error that it is owed. At 1, a far entry waits for
# a large error to build up, so sparse dots start late and edges get halos. Near 0, text frays.
_PULL = 0.35
_COLORS_PER_TASK, _PIXELS_PER_STRIP = 2**14, 2**18


def dither_in_light(
    picture: Picture,
    counts: ColorCounts,
    palette: Palette,
    color_labels: np.ndarray,
    pattern: Spread | np.ndarray,
) -> np.ndarray:
    """(H, W) labels. `color_labels` has the swatch of each counted color without dithering."""
    colors, firsts = np.unique(palette.colors, axis=0, return_index=True)
    order = np.argsort(luminance(colors), kind="stable")
    entries, labels = to_linear(colors[order].T), firsts[order].astype(np.uint8)
    table = _mixture_table(picture, counts, palette, color_labels, entries)
    height, width = picture.shape
    image = np.zeros((height, width), np.uint8)
    strips = spans(height, max(_PIXELS_PER_STRIP // width, 1))

    def places(rows: slice) -> np.ndarray:
        return counts.places(picture.crop(np.s_[rows, :]))

    if isinstance(pattern, Spread):
        # Sparse dots take many rows to build up, so strips that started afresh would show seams.
        errors, points = np.zeros((3, width + 4, 3)), light_points(entries)
        spread = np.array(pattern)
        for rows in strips:
            _diffuse(
                places(rows), rows.start, table, points, labels, spread, errors, image[rows], WHOLE
            )
    else:
        tile = frozen(((pattern + 0.5) * WHOLE / pattern.size).astype(np.int64))
        parallel_map(lambda s: _screen(places(s), s.start, table, labels, tile, image[s]), strips)
    return image


def _mixture_table(
    picture: Picture,
    counts: ColorCounts,
    palette: Palette,
    color_labels: np.ndarray,
    entries: np.ndarray,
) -> np.ndarray:
    squares = np.empty(len(counts), np.float32)
    label_colors(counts, PERCEPTUAL, palette.centers()[0], squares)
    is_solid = fill_colors(picture, counts) & (squares <= _NEAR_ENTRY**2)
    swatches = to_linear(palette.colors.T)
    table = np.empty((len(counts), 2, PARTS), np.uint16)

    def solve(run: slice) -> None:
        # Less strength draws each color toward the swatch that it has without dithering.
        plain, strength = swatches[:, color_labels[run]], palette.strength * ~is_solid[run]
        wanted = strength * to_linear(counts.colors[:, run]) + (1 - strength) * plain
        table[run] = mixtures(wanted, entries.astype(np.float64))

    parallel_map(solve, spans(len(counts), _COLORS_PER_TASK))
    return table


@kernel
def _screen(
    places: np.ndarray,
    top: int,
    table: np.ndarray,
    labels: np.ndarray,
    tile: np.ndarray,
    image: np.ndarray,
) -> None:
    for y in range(len(places)):
        thresholds = tile[(top + y) % len(tile)]
        for x in range(places.shape[1]):
            place = places[y, x]
            if place >= 0:
                left, part = np.int64(thresholds[x % len(tile)]), 0
                for j in range(table.shape[2] - 1):
                    left -= table[place, 1, j]
                    part = j + 1 if left >= 0 else part
                image[y, x] = labels[table[place, 0, part]]


@kernel
def _diffuse(
    places: np.ndarray,
    top: int,
    table: np.ndarray,
    points: np.ndarray,
    labels: np.ndarray,
    spread: np.ndarray,
    errors: np.ndarray,
    image: np.ndarray,
    whole: float,
) -> None:
    """`errors` has what the last three rows passed on, with two pixels of margin at each end."""
    width = places.shape[1]
    mixed, owed = np.empty(3), np.empty(3)
    for row in range(len(places)):
        y = top + row
        way = 1 - 2 * (y % 2)  # Going back and forth keeps the grain from leaning.
        here, above, higher = errors[y % 3], errors[(y + 2) % 3], errors[(y + 1) % 3]
        for step in range(width):
            x = step if way > 0 else width - 1 - step
            place, at = places[row, x], x + 2
            if place < 0 or table[place, 1, 0] == whole:  # It could pay no error, and takes none.
                image[row, x] = 0 if place < 0 else labels[table[place, 0, 0]]
                here[at, 0] = here[at, 1] = here[at, 2] = 0
                continue
            for axis in range(3):
                total = 0.0
                for j in range(table.shape[2]):
                    total += table[place, 1, j] * points[table[place, 0, j], axis]
                mixed[axis] = total / whole
                owed[axis] = (
                    spread[0] * here[at - way, axis]
                    + spread[1] * here[at - 2 * way, axis]
                    + spread[2] * above[at - way, axis]
                    + spread[3] * above[at, axis]
                    + spread[4] * above[at + way, axis]
                    + spread[5] * higher[at, axis]
                )
            least, chosen = 1e30, np.int64(0)
            for j in range(table.shape[2]):
                entry, square = np.int64(table[place, 0, j]), 0.0
                for axis in range(3):
                    square += (owed[axis] + _PULL * (mixed[axis] - points[entry, axis])) ** 2
                if square < least and table[place, 1, j] > 0:
                    least, chosen = square, entry
            image[row, x] = labels[chosen]
            for axis in range(3):
                here[at, axis] = owed[axis] + mixed[axis] - points[chosen, axis]
