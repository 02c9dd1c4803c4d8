"""Adjusting for one image's light and stain before its pixels are labeled.

An adjustment is worked out from color counts alone, and is small. Counts add, so one adjustment
can be made for a whole slide and then applied to each of its tiles.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from lib.clustering.counts import ColorCounts
from lib.clustering.nearest import assign
from lib.clustering.points import Points, bins
from lib.color.spaces import SPACES
from lib.color.srgb import to_bytes
from lib.mapping.reach import Reach, Tones
from lib.model.palette import Color, Palette, as_color
from lib.model.picture import Picture
from lib.runtime.compiled import frozen, kernel
from lib.runtime.threads import parallel_map, spans

_BINS = 2**12
_BRIGHTEST = 0.1  # The share of the pixels that white balance takes for white.
_WHITE = 230  # What their mean becomes. It leaves room for those above the mean.
_LEVELS = 0.01, 0.5, 0.998  # The quantiles of `Tones`. The outer ones become black and white.
_REFIT_STEPS = 5
_PIXELS_PER_TASK = 2**18


@dataclass(frozen=True, eq=False)
class Adjustment:
    """A palette made ready for one image.

    Attributes
    ----------
    palette : with its centers refitted if it asked for that, and no adjustment left to make
    curves : (3, 256) uint8, the new level for each level of each channel; None changes nothing
    is_limited : whether the image would need more than the palette's reach allows
    """

    palette: Palette
    curves: np.ndarray | None = None
    is_limited: bool = False

    @classmethod
    def of(cls, palette: Palette, counts: ColorCounts) -> "Adjustment":
        tones = tones_of(counts)
        if palette.adjustment != "refit":
            return cls.of_tones(palette, tones)
        space, (centers, owners) = SPACES[palette.space], palette.centers()
        points = Points.of(*summary(counts), space)
        moved = space.to_rgb(refit_centers(points, space.from_rgb(centers), owners))
        reach, move = Reach.of(palette, tones), farthest_move(centers, moved)
        if reach and move > reach.move:
            moved = centers + (moved - centers) * reach.move / move
        ready = replace(palette, adjustment="none").with_centers(moved)
        return cls(ready, None, reach is not None and move > reach.move)

    @classmethod
    def of_tones(cls, palette: Palette, tones: Tones) -> "Adjustment":
        """For any adjustment but "refit", which needs the colors themselves."""
        curves = find_curves(palette.adjustment, tones, Reach.of(palette, tones))
        is_limited = curves is not None and (curves != find_curves(palette.adjustment, tones)).any()
        return cls(replace(palette, adjustment="none"), curves, bool(is_limited))

    def color(self, color: Color) -> Color:
        """One of the image's colors, as `apply` changes it."""
        return color if self.curves is None else as_color(self.curves[range(3), color])

    def apply(self, picture: Picture) -> Picture:
        """The image, or any tile of it, in the colors that `palette` is for."""
        if (curves := self.curves) is None:
            return picture
        pixels = picture.flat()[0]
        adjusted = np.empty_like(pixels)
        parallel_map(
            lambda s: _look_up(pixels[s], curves, adjusted[s]), spans(len(pixels), _PIXELS_PER_TASK)
        )
        return replace(picture, rgb=frozen(adjusted.reshape(picture.rgb.shape)))


def spread_in(counts: ColorCounts, palette: Palette) -> float:
    """What `Palette.spread` would be for these pixels. It is taken before any adjustment.

    An adjustment pulls even a foreign image onto the centers, and so would hide its drift.
    """
    space = SPACES[palette.space]
    taught = np.array(palette.gamut, np.uint8) if palette.gamut else palette.centers()[0]
    return spread_of(Points.of(*summary(counts), space), space.from_rgb(taught))


def summary(counts: ColorCounts) -> tuple[np.ndarray, np.ndarray]:
    """A few thousand (3, N) colors and their weights, which stand for all of the counts."""
    return bins(counts, _BINS)


def spread_of(points: Points, centers: np.ndarray) -> float:
    """The root mean square of the distance to the nearest center."""
    return float(np.sqrt(np.average(assign(points, centers).squares, weights=points.weights)))


def tones_of(source: ColorCounts | Picture) -> Tones:
    """A picture gives the same tones as its counts, and saves counting them."""

    def tallied(tally: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> np.ndarray:
        if not isinstance(source, Picture):
            return tally(frozen(source.colors.T), source.weights)
        colors, alpha = source.flat()
        parts = spans(len(colors), _PIXELS_PER_TASK)
        return np.sum(parallel_map(lambda s: tally(colors[s], alpha[s] / 255), parts), axis=0)

    below = tallied(_tally_levels).cumsum(axis=1)
    low, middle, high = ((below < share * below[0, -1]).sum(axis=1) for share in _LEVELS)
    table = tallied(_tally_brightness)
    below = table[:, 3].cumsum()
    sums = table[below >= (1 - _BRIGHTEST) * below[-1]].sum(axis=0)
    return Tones(low, middle, high, sums[:3] / sums[3])


def find_curves(adjustment: str, tones: Tones, reach: Reach | None = None) -> np.ndarray | None:
    """The curves of "white-balance" or "levels". The other adjustments have none."""
    if adjustment == "levels":
        low, high = reach.ends(tones) if reach else (tones.low, tones.high)
    elif adjustment == "white-balance":
        low, high = np.zeros(3), (reach.white(tones) if reach else tones.white) * 255 / _WHITE
    else:
        return None
    return to_bytes(255 * (np.arange(256) - low[:, None]) / np.maximum(high - low, 1)[:, None])


def through(curves: np.ndarray | None, colors: np.ndarray) -> np.ndarray:
    """(3, N) colors, whole or not, as the curves change them."""
    if curves is None:
        return colors
    return np.array(
        [np.interp(row, np.arange(256), curve) for row, curve in zip(colors, curves, strict=True)]
    )


def farthest_move(centers: np.ndarray, moved: np.ndarray) -> float:
    return float(np.linalg.norm(moved - centers, axis=1).max())


def refit_centers(points: Points, centers: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """Lloyd's steps, with the centers of a class moving as one, so that it keeps its shape."""
    same_class = (owners[:, None] == owners).astype(float)
    for _ in range(_REFIT_STEPS):
        nearest = assign(points, centers)
        weights = nearest.weights[:, None]
        moves = same_class @ (nearest.sums - weights * centers)
        centers = centers + moves / np.maximum(same_class @ weights, 1e-30)
    return centers


@kernel
def _tally_levels(colors: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The pixels at each level of each channel. With no `weights`, each color is one pixel."""
    table = np.zeros((3, 256))
    for i in range(len(colors)):
        weight = weights[i] if len(weights) else 1.0
        for channel in range(3):
            table[channel, colors[i, channel]] += weight
    return table


@kernel
def _tally_brightness(colors: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The sums of R, G, B and pixels, for each value of R + G + B."""
    table = np.zeros((3 * 255 + 1, 4))
    for i in range(len(colors)):
        weight = weights[i] if len(weights) else 1.0
        brightness = np.int64(colors[i, 0]) + np.int64(colors[i, 1]) + np.int64(colors[i, 2])
        table[brightness, 3] += weight
        for channel in range(3):
            table[brightness, channel] += weight * colors[i, channel]
    return table


@kernel
def _look_up(pixels: np.ndarray, curves: np.ndarray, adjusted: np.ndarray) -> None:
    for i in range(len(pixels)):
        for channel in range(3):
            adjusted[i, channel] = curves[channel, pixels[i, channel]]
