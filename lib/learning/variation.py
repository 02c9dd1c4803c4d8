"""Features as another focus or another lamp would give them, so that a network learns to bear both.

A few marked images show little of either, and the next image's areas would move with them.
"""

import numpy as np

from lib.mapping.features import COLOR_FEATURES, opponents
from lib.model.network import LEVEL_SIZES
from lib.runtime.compiled import frozen

_FOCUS = 0.4  # The spread of the logarithm of the finest detail's strength
_CAST = 0.1  # The same for each of red, green and blue
_CAST_SHARE = 0.5  # The other pixels keep their colors, since small differences of hue may matter.

F = np.float32


def refocused(features: np.ndarray, generator: np.random.Generator) -> np.ndarray:
    """Each pixel's measures of shape are scaled, half as much on each coarser level."""
    origins = np.concatenate([np.arange(size) // 3 for size in LEVEL_SIZES])  # 0 is color.
    effects = np.where(origins, 2 * _FOCUS / 2**origins, 0).astype(F)
    return features * np.exp(generator.standard_normal((len(features), 1), F) * effects)


def tinted(features: np.ndarray, generator: np.random.Generator) -> np.ndarray:
    """Each pixel's red, green and blue are scaled, on all levels alike. Gray images stay gray."""
    columns = np.array([np.flatnonzero(row) for row in COLOR_FEATURES])  # (3, levels)
    colors = features[:, columns]
    if not colors[:, 1:].any():
        return features
    from_rgb = opponents(frozen(np.eye(3, dtype=np.uint8)[None]))[:, 0]
    casts = generator.standard_normal((len(features), 3), F) * F(_CAST)
    casts -= (casts @ from_rgb[0])[:, None]  # A gray keeps its luma.
    casts[generator.random(len(features)) > _CAST_SHARE] = 0
    result = features.copy()
    result[:, columns] = from_rgb @ (np.linalg.inv(from_rgb) @ colors * np.exp(casts)[..., None])
    return result
