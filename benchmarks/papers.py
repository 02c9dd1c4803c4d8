"""The two papers' comparisons, on a folder of images."""

from functools import partial

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics.cluster import contingency_matrix

from benchmarks.common import folder_argument, geometric_mean, images_in, timed
from lib import Picture, quantize, segment
from lib.clustering.counts import count_colors
from lib.comparing.ma_table import PAPER_METHODS, compare
from lib.mapping.analysis import Analysis
from lib.segmentation.methods import METHODS
from lib.segmentation.start import plain_start


def dong(rgb: np.ndarray) -> np.ndarray:
    """For each method, at K = 4: seconds, and agreement with scikit-learn from the same start."""
    start = plain_start(count_colors(Picture(rgb)), 4)
    reference = KMeans(4, init=start, n_init=1, tol=1e-7).fit(rgb.reshape(-1, 3)).labels_
    rows = []
    for method in METHODS:
        seconds, result = timed(partial(segment, rgb, 4, method, start))
        shared = contingency_matrix(reference, result.labels.ravel()).max(axis=1).sum()
        rows.append([seconds, shared / len(reference)])
    return np.array(rows)


def main() -> None:
    images = [rgb for _, rgb in images_in(folder_argument(__doc__))]
    counts = [len(quantize(rgb, "paper", "octree").palette) for rgb in images]
    print(f"Ma's rule gives {min(counts)} to {max(counts)} colors")
    for colors in 16, 64:
        tables = [compare(Analysis(Picture(rgb)), colors, PAPER_METHODS) for rgb in images]
        errors = np.array([[[e.errors.squared, e.errors.nbs] for e in table] for table in tables])
        print(f"{colors} colors: eq. 17 and mean NBS, and the images on which each is best")
        for index, method in enumerate(PAPER_METHODS):
            wins = (errors.argmin(axis=1) == index).sum(axis=0)
            print(f"  {method:14}", geometric_mean(errors[:, index]).round(2), wins)

    seconds, agreement = np.array([dong(rgb) for rgb in images]).T
    print("K = 4: speed over conventional k-means, and agreement with scikit-learn")
    for index, method in enumerate(METHODS):
        speed = seconds[0] / seconds[index]
        print(
            f"  {method:8} {geometric_mean(speed):.1f}× ({speed.min():.1f} to {speed.max():.1f}); "
            f"99.5% or more on {(agreement[index] >= 0.995).sum()} of {len(images)}, "
            f"least {agreement[index].min():.1%}"
        )


if __name__ == "__main__":
    main()
