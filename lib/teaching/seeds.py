"""The lesson on Ma's rule: the distances between the octree's colors."""

import numpy as np

from lib.clustering.counts import count_colors
from lib.clustering.nearest import label_colors
from lib.color.spaces import MUNSELL
from lib.model.picture import Picture
from lib.quantization.threshold import Survey


def distance_histogram(survey: Survey) -> np.ndarray:
    """The weight of the pairs in each whole NBS of distance, as a share of the largest."""
    distances, weights = survey.pairs()
    histogram = np.bincount(distances.astype(np.intp), weights)
    return histogram / histogram.max()


def nearest_colors(small: Picture, survey: Survey) -> np.ndarray:
    """Each pixel's nearest among the octree's colors."""
    counts = count_colors(small)
    return counts.paint(small, label_colors(counts, MUNSELL, survey.colors)[0])
