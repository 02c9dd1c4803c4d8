"""Whether an image's colors lie far from those that its classes were taught on."""

from lib.clustering.counts import ColorCounts
from lib.mapping.adjustment import spread_in
from lib.measuring.areas import Row
from lib.model.palette import Palette

FLAG = "flag"
FAR_COLORS = "colors far from what was taught"
_MOST_DRIFT = 1.5
_MOST_DRIFT_FROM_CENTERS = 2.0  # One image's own centers fit it far better than they fit the next.
_LEAST_SPREAD = 15.0  # In RGB. Flat or dark images have little, and a few levels are no drift.


def with_drift(rows: list[Row], palette: Palette, sample: ColorCounts | None) -> list[Row]:
    """One image's rows, given a sample of its colors before any adjustment."""
    drift = None
    if sample is not None and palette.spread is not None:
        drift = spread_in(sample, palette) / max(palette.spread, _LEAST_SPREAD)
    limit = _MOST_DRIFT if palette.gamut else _MOST_DRIFT_FROM_CENTERS
    flag = FAR_COLORS if drift and drift > limit else ""
    return [row | {"drift": drift, FLAG: flag} for row in rows]
