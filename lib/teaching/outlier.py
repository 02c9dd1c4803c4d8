"""The outlier lesson: two groups of colors on a line, and one stray color.

The lesson's figure clusters them in the browser.
"""

import numpy as np

# A place runs from 0 to 100 along a straight line between these two RGB colors.
LINE_ENDS = (0, 0, 110), (255, 255, 40)
GROUPS = np.concatenate([np.linspace(4, 10, 12), np.linspace(17, 23, 12)])
GROUP_MEANS = 7.0, 20.0
# The kernel is near 1 everywhere only when σ is many times the line's length.
SIGMAS = *range(2, 61), 80, 100, 150, 200, 500, 1000, 2000
EPSILON, MAX_STEPS = 1e-4, 500
