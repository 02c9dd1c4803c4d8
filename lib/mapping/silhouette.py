"""What is printed of artwork with translucent areas. A shape has an edge, and a shadow fades."""

import numpy as np

from lib.clustering.grids import box_sums
from lib.model.picture import Picture

_LEVEL = 24  # Levels of alpha over 3 pixels. An area changes less, and an edge more.
_FAINT, _OPAQUE = 0.15, 0.85  # Shares of the highest opacity. Translucent areas lie between them.
_FADING = 0.15  # With a shadow, this share of the level areas that are not opaque is faint.


def silhouette(picture: Picture) -> np.ndarray | None:
    """As `Picture.solid`, but with all of a translucent shape, and nothing of a shadow."""
    solid, alpha = picture.solid(), picture.alpha
    if solid is None or alpha is None:
        return solid
    top, padded = int(alpha.max()), np.pad(alpha, 1, mode="edge")
    around = [alpha, padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]]
    highs, lows = np.maximum.reduce(around), np.minimum.reduce(around)
    is_area = (highs - lows < _LEVEL) & (lows > 0) & (highs < _OPAQUE * top)
    levels = alpha[is_area]
    if np.count_nonzero(levels > _FAINT * top) <= np.count_nonzero(solid) / 100:
        return solid
    if np.mean(levels <= _FAINT * top) < _FADING:
        is_near = box_sums((is_area & (alpha > _FAINT * top)).view(np.uint8), 4, axes=2) > 0
        faint = int(_FAINT * top)  # A step between two translucent layers is no edge of the shape.
        return solid | is_near & ((lows > faint) | (alpha > np.maximum(highs // 2, faint)))
    # An edge lies halfway from the shadow under it to the shape. A soft shape has no such edge.
    darkest = int(levels.max())
    if darkest > _OPAQUE * top - _LEVEL:
        return solid
    return solid & (alpha > (top + np.minimum(lows, darkest).astype(np.uint16)) // 2)
