"""The outlier lesson: two groups of colors on a scale, and one stray color.

The lesson's figure clusters them in the browser.
"""

import numpy as np

GROUPS = np.concatenate([np.linspace(6, 14, 8), np.linspace(36, 44, 8)])
GROUP_MEANS = 10.0, 40.0
STRAYS = 4  # Pixels of the stray color.
# The kernel is near 1 everywhere only when σ is many times the scale's length.
SIGMAS = *range(2, 61), 80, 100, 150, 200, 500, 1000, 2000
EPSILON, MAX_STEPS = 1e-4, 500

# The hue turns fastest between the second group and the outlier, where the methods differ.
_SCALE = {
    0: (36, 72, 214),
    20: (64, 164, 245),
    40: (22, 170, 104),
    49: (196, 212, 32),
    58: (255, 166, 0),
    78: (240, 78, 42),
    100: (190, 20, 96),
}


def scale_colors() -> np.ndarray:
    """The RGB color of each whole place from 0 to 100."""
    channels = np.transpose(list(_SCALE.values()))
    return np.column_stack([np.interp(range(101), list(_SCALE), own) for own in channels]).round()
