"""Dithering trades false contours for grain.

A fitted palette has entries near all of the picture's colors, and its dots are seen from close by.
They are mixed in the visual space, and flat fills are spared. A pixel chooses only among the
entries next to its nearest, which is fast, and keeps a far color from turning up as a speck.
A given palette is dithered by `lib.mapping.light`.
"""

from dataclasses import dataclass
from pkgutil import resolve_name

import numpy as np

from lib.clustering.counts import ColorCounts
from lib.clustering.nearest import COLORS_PER_TASK, assign
from lib.clustering.points import Points
from lib.color.spaces import PERCEPTUAL, VISUAL
from lib.mapping.diffusion import CHOICES, STEPS_PER_UNIT, diffuse
from lib.mapping.fills import fill_colors
from lib.mapping.light import dither_in_light
from lib.mapping.patterns import Spread
from lib.model.dithers import DITHERS
from lib.model.labels import count_labels
from lib.model.palette import Palette
from lib.model.picture import Picture
from lib.runtime.compiled import kernel
from lib.runtime.threads import parallel_map, spans

_GRAIN_COST = 0.05  # Ordered dithering would rather be a little off than mix two distant colors.
# In visual units. A partner this far away shows as a speck, unless there is none much nearer.
_FAR_PARTNER = 50.0


@dataclass(frozen=True, eq=False)
class Entries:
    """A palette's distinct colors, sorted, so that the palette's own order decides no tie.

    Attributes
    ----------
    points : (K, 3) in the visual space
    labels : (K,) uint8, the swatch of each
    choices : (K, CHOICES) each entry, and then its neighbors
    """

    points: np.ndarray
    labels: np.ndarray
    choices: np.ndarray

    @classmethod
    def of(cls, palette: Palette) -> "Entries":
        colors, labels = np.unique(palette.colors, axis=0, return_index=True)
        points = VISUAL.from_rgb(colors).astype(np.float32)
        squares = np.square(points[:, None] - points).sum(axis=2)
        order = np.lexsort((squares, _is_screened(squares)))
        return cls(points, labels.astype(np.uint8), order[:, np.arange(CHOICES) % len(points)])

    def nearest(self, counts: ColorCounts, run: slice) -> tuple[np.ndarray, np.ndarray]:
        """The (3, N) coordinates of a run of the counted colors, and the entry nearest to each."""
        points = Points.of(counts.colors[:, run], counts.weights[run], VISUAL)
        return points.coordinates, assign(points, self.points).labels


def is_given(palette: Palette) -> bool:
    """Whether it began as a list of colors. A quantizer leaves its own space in what it fits."""
    return palette.space == PERCEPTUAL.name


def dither(
    picture: Picture, counts: ColorCounts, palette: Palette, color_labels: np.ndarray
) -> np.ndarray:
    """(H, W) labels. `color_labels` has the swatch of each counted color without dithering."""
    pattern = resolve_name(DITHERS[palette.dither].function)()
    if is_given(palette):
        return dither_in_light(picture, counts, palette, color_labels, pattern)
    is_fill, entries = fill_colors(picture, counts), Entries.of(palette)
    function = _diffused if isinstance(pattern, Spread) else _ordered
    labels = function(picture, counts, entries, color_labels, is_fill, palette.strength, pattern)
    shown = None if picture.alpha is None else picture.alpha > 0
    is_nearest = count_labels(color_labels, None, len(palette)) > 0
    # Dithering can pass over a rare color. It then gets back the pixels that are nearest to it.
    while True:
        skipped = is_nearest & (count_labels(labels, shown, len(palette)) == 0)
        if not skipped.any():
            return labels
        restore = counts.paint(picture, skipped.view(np.uint8)[color_labels]).view(bool)
        np.copyto(labels, counts.paint(picture, color_labels), where=restore)


def _diffused(
    picture: Picture,
    counts: ColorCounts,
    entries: Entries,
    color_labels: np.ndarray,
    is_fill: np.ndarray,
    strength: float,
    spread: Spread,
) -> np.ndarray:
    table = np.empty((len(counts), 4), np.int16)
    low, high = entries.points.min(axis=0)[:, None], entries.points.max(axis=0)[:, None]

    def describe(run: slice) -> None:
        coordinates, nearest = entries.nearest(counts, run)
        # No mixture reaches past the palette, so that part of an error would only pile up.
        table[run, :3] = np.rint(STEPS_PER_UNIT * np.clip(coordinates, low, high)).T
        table[run, 3] = np.where(is_fill[run], -1 - color_labels[run].astype(np.int16), nearest)

    parallel_map(describe, spans(len(counts), COLORS_PER_TASK))
    choices = entries.choices
    return diffuse(
        picture, counts, table, entries.points[choices], entries.labels[choices], strength, spread
    )


def _ordered(
    picture: Picture,
    counts: ColorCounts,
    entries: Entries,
    color_labels: np.ndarray,
    is_fill: np.ndarray,
    strength: float,
    tile: np.ndarray,
) -> np.ndarray:
    """Each color becomes a pattern of its nearest entry and the one that best makes up the rest."""
    owns, partners, shares = np.empty((3, len(counts)), np.uint8)
    steps = entries.points[entries.choices] - entries.points[:, None]
    lengths = np.linalg.norm(steps, axis=2, keepdims=True)
    steps *= lengths <= np.maximum(_FAR_PARTNER, 2 * lengths[:, 1:2])

    def pair(run: slice) -> None:
        coordinates, nearest = entries.nearest(counts, run)
        choices, amounts = _best_partners(coordinates, nearest, entries.points, steps)
        owns[run] = np.where(is_fill[run], color_labels[run], entries.labels[nearest])
        partners[run] = entries.labels[entries.choices[nearest, choices]]
        shares[run] = 255 * strength * amounts * ~is_fill[run] + 0.5

    parallel_map(pair, spans(len(counts), COLORS_PER_TASK))
    image, others, amounts = (counts.paint(picture, table) for table in (owns, partners, shares))
    side = len(tile)
    levels = tile * 64 // tile.size * 4 + 2  # Between entries this near, 64 steps are enough.
    thresholds = np.tile(levels, -(-picture.shape[1] // side)).astype(np.uint8)
    for y, row in enumerate(thresholds[:, : picture.shape[1]]):
        image[y::side] += (others[y::side] - image[y::side]) * (amounts[y::side] > row)
    return image


@kernel
def _is_screened(squares: np.ndarray) -> np.ndarray:
    """Whether a third entry lies between two, in the sense of the Gabriel graph.

    Ranking those last keeps a crowd of similar entries from hiding the neighbor across a gap.
    """
    screened = np.empty(squares.shape, np.bool_)
    for i in range(len(squares)):
        for j in range(len(squares)):
            between = 0
            for k in range(len(squares)):
                between += squares[i, k] + squares[j, k] < squares[i, j]
            screened[i, j] = between > 0
    return screened


@kernel
def _best_partners(
    coordinates: np.ndarray, nearest: np.ndarray, points: np.ndarray, steps: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each color, the best of its entry's `steps` to a neighbor, and how far to go along it."""
    choices, shares = np.zeros(len(nearest), np.uint8), np.zeros(len(nearest), np.float32)
    for i in range(len(nearest)):
        own, best = np.uint32(nearest[i]), np.float32(0)
        x, y = coordinates[0, i] - points[own, 0], coordinates[1, i] - points[own, 1]
        z = coordinates[2, i] - points[own, 2]
        for j in range(steps.shape[1]):
            dx, dy, dz = steps[own, j, 0], steps[own, j, 1], steps[own, j, 2]
            along, span = x * dx + y * dy + z * dz, dx * dx + dy * dy + dz * dz + np.float32(1e-9)
            share = min(max(along / span, np.float32(0)), np.float32(1))
            grain = np.float32(_GRAIN_COST) * (np.float32(1) - share) * span
            gain = share * (along + along - share * span - grain)
            if gain > best:
                best, choices[i], shares[i] = gain, j, share
    return choices, shares
