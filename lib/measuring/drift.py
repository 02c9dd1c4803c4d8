"""Whether an image may have been measured wrongly, and why.

Light that differs from the taught images' does harm only if it changes the labels. So the image's
colors are labeled a second time, as they would be in the taught light, and the two are compared.
Classes that see context need pixels for that, so a few windows are labeled both ways.

They also fail on things that they were not taught, in any light. Their scores then lie close
together, so that a small push would change their areas much.
"""

from collections.abc import Iterable
from dataclasses import replace
from itertools import product

import numpy as np

from lib.clustering.counts import ColorCounts
from lib.clustering.nearest import assign
from lib.clustering.points import Points
from lib.color.spaces import SPACES
from lib.color.srgb import to_bytes
from lib.mapping.adjustment import Adjustment, find_curves, spread_in, summary, through, tones_of
from lib.mapping.reach import Reach
from lib.mapping.scoring import Scorer
from lib.measuring.areas import Row
from lib.model.palette import Palette
from lib.model.picture import Picture, Window
from lib.reading.blocks import Source

FLAG = "flag"
FAR_COLORS = "colors far from what was taught"
OTHER_LIGHT = "classes that would differ in the taught light"
BEYOND_REACH = "a need for more adjustment than was taught"
UNSURE = "classes that are hard to tell apart in it"
_MOST_DRIFT = 1.5
_MOST_DRIFT_FROM_CENTERS = 2.0  # One image's own centers fit it far better than they fit the next.
_LEAST_SPREAD = 15.0  # In RGB. Flat or dark images have little, and a few levels are no drift.
_STRAY_SPREADS = 4  # A color this far from all that was taught is of something else.
_MOST_STRAYS = 0.01  # As a share of the image
_LEAST_AGREEMENT = 0.6  # In mean Dice
_PUSH = 0.5  # In scores. It turns even odds into 62 to 38.
_LEAST_STABILITY = 0.55  # A class's area with its score pushed down, over that with it pushed up
_WINDOW_SIDE, _WINDOW_SPACING, _MOST_ACROSS = 384, 1024, 4
_STEP = 2  # Neighbors score alike.
_TRACE = 0.002  # As a share of the image. A class with about this little cannot disagree.


def drift_cells(palette: Palette, sample: ColorCounts | None, source: Source) -> Row:
    """An image's drift and flag. `sample` has its colors before any adjustment."""
    drift, flag = None, ""
    if sample is not None and palette.spread is not None:
        spread = max(palette.spread, _LEAST_SPREAD)
        drift, flag = spread_in(sample, palette) / spread, _cause(sample, palette, spread, source)
    return {"drift": drift, FLAG: flag}


def _cause(sample: ColorCounts, palette: Palette, spread: float, source: Source) -> str:
    (colors, weights), tones = summary(sample), tones_of(sample)
    adjustment = Adjustment.of(palette, sample)
    reach = Reach.of(palette, tones)
    adjusted, shares = through(adjustment.curves, colors), weights / weights.sum()
    relit = through(reach.relighting(tones), colors) if reach else colors

    centers = adjustment.palette.centers()[0]
    to_centers = _squares(adjusted, centers, palette)
    gamut = np.array(palette.gamut or centers, float)
    to_taught = np.minimum(_squares(colors, gamut, palette), _squares(relit, gamut, palette))
    limit = _MOST_DRIFT if palette.gamut else _MOST_DRIFT_FROM_CENTERS
    is_stray = np.minimum(to_taught, to_centers) > (_STRAY_SPREADS * spread) ** 2
    if shares @ to_taught > (limit * spread) ** 2 or shares @ is_stray > _MOST_STRAYS:
        return FAR_COLORS
    if adjustment.is_limited:
        return BEYOND_REACH
    if reach and palette.has_context:
        return _context_cause(source, palette, sample, reach.relighting(tones))
    if reach:
        usual = through(find_curves(palette.adjustment, reach.usual_tones), relit)
        labels = adjustment.palette.nearest(adjusted.T), palette.nearest(usual.T)
        if _agreement(*labels, weights, palette) < _LEAST_AGREEMENT:
            return OTHER_LIGHT
    return ""


def _context_cause(
    source: Source, palette: Palette, sample: ColorCounts, relighting: np.ndarray
) -> str:
    curves, parts = to_bytes(relighting), [source.read(part) for part in _windows(source.shape)]

    def leads_in(pictures: Iterable[Picture], colors: ColorCounts) -> np.ndarray:
        scorer = Scorer.lit_as(palette, colors)
        return np.hstack([scorer.leads(part, _STEP, source.least_alpha) for part in pictures])

    leads = leads_in(parts, sample)
    relit = leads_in(
        map(Adjustment(palette, curves).apply, parts),
        replace(sample, colors=np.take_along_axis(curves, sample.colors, axis=1)),
    )

    def areas(is_in: np.ndarray) -> np.ndarray:
        return _STEP**2 * np.count_nonzero(is_in, axis=1)

    pixels, one, other = _STEP**2 * leads.shape[1], leads > 0, relit > 0
    agreement = _mean_share(2 * areas(one & other), areas(one) + areas(other), pixels, palette)
    if agreement < _LEAST_AGREEMENT:
        return OTHER_LIGHT
    stability = _mean_share(areas(leads > _PUSH), areas(leads > -_PUSH), pixels, palette)
    return UNSURE if stability < _LEAST_STABILITY else ""


def _windows(shape: tuple[int, int]) -> list[Window]:
    """The middle of an image, or an even grid over a large one. They cost little to score again."""

    def along(side: int) -> list[slice]:
        count, size = min(max(side // _WINDOW_SPACING, 1), _MOST_ACROSS), min(side, _WINDOW_SIDE)
        starts = ((side * (2 * k + 1) // count - size) // 2 for k in range(count))
        return [slice(start, start + size) for start in starts]

    return list(product(along(shape[0]), along(shape[1])))


def _squares(colors: np.ndarray, centers: np.ndarray, palette: Palette) -> np.ndarray:
    """The squared distance from each of (3, N) colors to the nearest center."""
    space = SPACES[palette.space]
    points = Points.of(colors, np.ones(colors.shape[1]), space)
    return assign(points, space.from_rgb(centers)).squares


def _agreement(one: np.ndarray, other: np.ndarray, pixels: np.ndarray, palette: Palette) -> float:
    """The mean Dice of the classes but the background."""
    both, first, second = (
        np.bincount(labels, weights, len(palette))
        for labels, weights in ((one, pixels * (one == other)), (one, pixels), (other, pixels))
    )
    return _mean_share(2 * both, first + second, pixels.sum(), palette)


def _mean_share(parts: np.ndarray, wholes: np.ndarray, pixels: float, palette: Palette) -> float:
    """Over the classes but the background, from two areas of each among so many pixels."""
    trace = max(_TRACE * pixels, palette.despeckle, 1)
    shares = (parts + trace) / (wholes + trace)
    is_counted = [not swatch.is_background for swatch in palette.swatches]
    return float(shares[is_counted].mean()) if any(is_counted) else 1.0
