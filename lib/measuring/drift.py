"""Whether an image may have been measured wrongly, and why.

Light that differs from the taught images' does harm only if it changes the labels. So the image's
colors are labeled a second time, as they would be in the taught light, and the two are compared.
Classes that see context need pixels for that, so the middle of the image is labeled both ways.
"""

from dataclasses import replace

import numpy as np

from lib.clustering.counts import ColorCounts
from lib.clustering.nearest import assign
from lib.clustering.points import Points
from lib.color.spaces import SPACES
from lib.mapping.adjustment import Adjustment, find_curves, spread_in, summary, through, tones_of
from lib.mapping.analysis import Analysis
from lib.mapping.mapper import Mapper
from lib.mapping.reach import Reach
from lib.measuring.areas import Row
from lib.model.palette import Palette
from lib.reading.blocks import Source

FLAG = "flag"
FAR_COLORS = "colors far from what was taught"
OTHER_LIGHT = "classes that would differ in the taught light"
BEYOND_REACH = "a need for more adjustment than was taught"
_MOST_DRIFT = 1.5
_MOST_DRIFT_FROM_CENTERS = 2.0  # One image's own centers fit it far better than they fit the next.
_LEAST_SPREAD = 15.0  # In RGB. Flat or dark images have little, and a few levels are no drift.
_STRAY_SPREADS = 4  # A color this far from all that was taught is of something else.
_MOST_STRAYS = 0.01  # As a share of the image
_LEAST_AGREEMENT = 0.6  # In mean Dice
_MIDDLE = 384  # The side of the part that is labeled twice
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
        is_usual = shares @ _squares(colors, gamut, palette) <= spread**2
        if (
            not is_usual
            and _context_agreement(source, palette, reach.relighting(tones)) < _LEAST_AGREEMENT
        ):
            return OTHER_LIGHT
    elif reach:
        usual = through(find_curves(palette.adjustment, reach.usual_tones), relit)
        labels = adjustment.palette.nearest(adjusted.T), palette.nearest(usual.T)
        if _agreement(*labels, weights, palette) < _LEAST_AGREEMENT:
            return OTHER_LIGHT
    return ""


def _context_agreement(source: Source, palette: Palette, curves: np.ndarray) -> float:
    rows, columns = (
        slice(max((side - _MIDDLE) // 2, 0), min((side + _MIDDLE) // 2, side))
        for side in source.shape
    )
    part = source.read((rows, columns))
    if part.alpha is not None and not part.alpha.any():
        return 1.0
    part, mapper = replace(source.stated, rgb=part.rgb, alpha=part.alpha), Mapper(palette)
    one, other = (
        mapper.label(Analysis(picture)).labels.ravel()
        for picture in (part, Adjustment(palette, curves).apply(part))
    )
    return _agreement(one, other, np.ones(len(one)), palette)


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
    trace = max(_TRACE * pixels.sum(), palette.despeckle)
    dice = (2 * both + trace) / (first + second + trace)
    is_counted = [not swatch.is_background for swatch in palette.swatches]
    return float(dice[is_counted].mean()) if any(is_counted) else 1.0
