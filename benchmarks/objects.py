"""How many nuclei are found, beside Otsu's threshold with a watershed.

The folder holds NAME.png and NAME-objects.png, in which the nuclei are numbered. An object is
found when its intersection over union with a true one is over a half.
"""

from pathlib import Path

import numpy as np
from scipy import ndimage
from skimage.feature import peak_local_max
from skimage.filters import threshold_otsu
from skimage.segmentation import watershed

from benchmarks.common import folder_argument
from benchmarks.learning import pairs_in
from lib import apply_palette, find_objects, learn_classes
from lib.measuring.objects import ObjectOptions, number_objects

_TAUGHT, _DRAWS = 5, 5


def object_f1(found: np.ndarray, truth: np.ndarray) -> float:
    shared = np.zeros((found.max() + 1, int(truth.max()) + 1))
    np.add.at(shared, (found, truth), 1)
    ours, theirs = shared.sum(axis=1)[1:], shared.sum(axis=0)[1:]
    both = shared[1:, 1:]
    matches = np.count_nonzero(2 * both > ours[:, None] + theirs - both)
    return 2 * matches / (np.count_nonzero(ours) + np.count_nonzero(theirs))


def otsu_watershed(rgb: np.ndarray) -> np.ndarray:
    """Holes filled, specks under 10 pixels dropped, and peaks 1.2 median radii apart."""
    gray = rgb.mean(axis=2)
    regions = ndimage.label(ndimage.binary_fill_holes(gray > threshold_otsu(gray)))[0]
    areas = np.bincount(regions.ravel())
    regions[areas[regions] < 10] = 0
    radius = np.sqrt(np.median(areas[1:][areas[1:] >= 10]) / np.pi)
    depth = ndimage.gaussian_filter(ndimage.distance_transform_edt(regions > 0), 1)
    peaks = peak_local_max(depth, max(int(1.2 * radius), 1), exclude_border=False, labels=regions)
    seeds = np.zeros_like(regions)
    seeds[tuple(peaks.T)] = np.arange(1, len(peaks) + 1)
    return watershed(-depth, seeds, mask=regions > 0)


def main(folder: Path) -> None:
    images, truths = zip(*pairs_in(folder, "*-objects.png"), strict=True)
    otsu = [object_f1(otsu_watershed(i), t) for i, t in zip(images, truths, strict=True)]
    grays = [image.mean(axis=2) for image in images]
    ours = [
        object_f1(number_objects(gray > threshold_otsu(gray), ObjectOptions()), truth)
        for gray, truth in zip(grays, truths, strict=True)
    ]
    table = []
    for seed in range(_DRAWS):
        taught, others = np.split(np.random.default_rng(seed).permutation(len(images)), [_TAUGHT])
        classes = learn_classes([images[i] for i in taught], [1 + (truths[i] > 0) for i in taught])
        scores = []
        for i in others:
            result = apply_palette(images[i], classes)
            cut, whole = (find_objects(result, 1, cut=cut) for cut in (True, False))
            scores.append([*(object_f1(f, truths[i]) for f in (cut, whole)), ours[i], otsu[i]])
        table.append(np.mean(scores, axis=0))
        print(f"Draw {seed}: learned, uncut, Otsu with our cutting, Otsu", table[-1].round(3))
    print(f"Mean F1 on {len(others)} images:", np.mean(table, axis=0).round(3))


if __name__ == "__main__":
    main(folder_argument(__doc__))
