"""A space for RGBA colors in which plain distance follows what is seen, on any background.

Three axes are the color as it looks over middle gray, in the visual space. The fourth is how much
lighter it gets over white, or darker over black. A squared distance is then about the mean of those
over black and over white. Opaque colors have their visual coordinates and 0, and all clear colors
are one point.
"""

import numpy as np

from lib.color.perceptual import rgb_to_visual, visual_to_rgb
from lib.color.spaces import Space

_GRAY = 127.5
# Half the way from black to white.
_CLEAR = float(np.ptp(rgb_to_visual(np.tile([0.0, 255.0], (3, 1)))[2])) / 2


def rgba_to_translucent(rgba: np.ndarray) -> np.ndarray:
    """(4, ...) RGBA in 0-255, not premultiplied, to (4, ...) points in visual units."""
    clearness = 1 - rgba[3:] / np.float32(255)
    over_gray = rgb_to_visual(rgba[:3] * (1 - clearness) + _GRAY * clearness)
    return np.concatenate([over_gray, _CLEAR * clearness])


def translucent_to_rgba(points: np.ndarray) -> np.ndarray:
    """The inverse of `rgba_to_translucent`, unrounded and within 0-255. Clear comes back black."""
    opacity = np.clip(1 - points[3:] / _CLEAR, 0, 1)
    premultiplied = visual_to_rgb(points[:3]) - _GRAY * (1 - opacity)
    rgb = np.divide(premultiplied, opacity, np.zeros_like(premultiplied), where=opacity > 0.5 / 255)
    return np.concatenate([rgb.clip(0, 255), 255 * opacity])


# Its `from_rgb` and `to_rgb` take and give (K, 4).
TRANSLUCENT = Space("translucent", "visual units", rgba_to_translucent, translucent_to_rgba)
