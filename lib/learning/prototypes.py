"""A few centers for each class, placed so that the nearest center tells the classes apart.

They start as k-means centers, and then follow the gradient of a softmax over distances, as in Seo
and Obermayer's "Soft learning vector quantization" (2003).
"""

from collections.abc import Sequence

import numpy as np

from lib.clustering.lloyd import Lloyd
from lib.clustering.points import Points
from lib.clustering.split import split_centers
from lib.learning.examples import Blocks
from lib.model.palette import MAX_CENTERS
from lib.runtime.compiled import kernel

CENTERS_PER_CLASS = 8
_SAME_COLOR = 12  # In weighting, the colors in an RGB cube of this side count as one.
_LEAST_WIDTH = 3.0  # Of the softmax, in RGB levels.
_MOST_CUBES = 1000  # A class's colors are pooled in about the smallest cubes that give no more.
_LLOYD_STEPS = 5
_STEPS = 60
_RATE = 0.15  # The longest step, as a share of the softmax's width.
_PULL = 0.02  # Toward a class's own colors, so that its centers stay among them.
_NEGLIGIBLE = 12.0  # A center whose term is below exp(-12) of the largest is skipped.


def fit_prototypes(classes: Sequence[Points]) -> tuple[np.ndarray, np.ndarray]:
    """(C, 3) RGB centers, and the index of each one's class. A class with no colors gets none."""
    count = min(CENTERS_PER_CLASS, MAX_CENTERS // len(classes))
    present = [index for index, points in enumerate(classes) if len(points)]
    pooled = [_pooled(classes[index]) for index in present]
    starts = [_k_means(points, count) for points in pooled]
    centers, owners = np.vstack(starts), np.repeat(present, [len(start) for start in starts])

    colors = np.ascontiguousarray(np.hstack([points.coordinates for points in pooled]).T)
    labels = np.repeat(present, [len(points) for points in pooled])
    weights = np.concatenate([points.weights for points in pooled])
    weights /= weights.sum()
    errors = [Lloyd(points).step(start)[1] for points, start in zip(pooled, starts, strict=True)]
    width = max(float(np.sqrt(np.mean(errors))), _LEAST_WIDTH)

    mean, square = np.zeros_like(centers), np.zeros((len(centers), 1))
    for step in range(1, _STEPS + 1):  # Adam, with one step size for each center
        slope = _gradient(colors, labels, weights, centers, owners, 0.5 / width**2, _PULL)
        mean += 0.2 * (slope - mean)
        square += 0.05 * (np.square(slope).mean(axis=1, keepdims=True) - square)
        direction = mean / (1 - 0.8**step) / (np.sqrt(square / (1 - 0.95**step)) + 1e-6)
        centers = (centers - _RATE * width * (1 - step / _STEPS) * direction).clip(0, 255)
    kept = _useful_centers(colors, labels, weights, centers, owners)
    return centers[kept].round(2), owners[kept]


def _useful_centers(
    colors: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    centers: np.ndarray,
    owners: np.ndarray,
) -> np.ndarray:
    """The centers that are left when those that mislabel more than they mend go, the worst first.

    A few marks that stray over an edge get a center among another class's colors. The gradient
    cannot move it out from between that class's centers, and there it would win a slice of them.
    """
    squares = np.square(colors[:, None] - centers.astype(np.float32)).sum(axis=2)
    kept = np.arange(len(centers))
    while True:
        nearest, classes = squares[:, kept].argmin(axis=1), owners[kept]
        given = classes[nearest]
        rival = classes[
            np.where(classes == given[:, None], np.inf, squares[:, kept]).argmin(axis=1)
        ]
        gains = np.bincount(
            nearest, weights * (given == labels) - weights * (rival == labels), len(kept)
        )
        gains[np.bincount(classes)[classes] == 1] = 0  # Each class keeps a center.
        if gains.min() >= 0:
            return kept
        kept = np.delete(kept, gains.argmin())


def _cubes(colors: np.ndarray, side: float) -> np.ndarray:
    """For (3, N) colors, the number of each one's cube among those that hold any."""
    red, green, blue = (colors / side).astype(np.int32)
    return np.unique(red << 16 | green << 8 | blue, return_inverse=True)[1]


def _pooled(points: Points) -> Points:
    """Each cube's mean color, and its pixels."""
    side = 1.0
    while True:
        cubes = _cubes(points.coordinates, side)
        if (count := cubes.max() + 1) <= _MOST_CUBES:
            break
        side *= np.cbrt(2 * count / _MOST_CUBES)
    pixels = np.bincount(cubes, points.weights)
    means = [np.bincount(cubes, row * points.weights) / pixels for row in points.coordinates]
    return Points(np.array(means, np.float32), pixels)


def tempered(blocks: Blocks) -> Blocks:
    """One image's marks, weighted so that a color counts by the root of its pixels there.

    So a small stroke on a new color gets a center beside a large one, and one large or odd image
    does not outvote the others. Classes that share a color keep their true proportions in it, so
    their areas come out right.
    """
    marked = list(blocks.values())
    colors = np.hstack([points.coordinates for points in marked])
    pixels = np.concatenate([points.weights for points in marked])
    cubes = _cubes(colors, _SAME_COLOR)
    weights = pixels / np.sqrt(np.bincount(cubes, pixels))[cubes]
    parts = np.split(weights, np.cumsum([len(points) for points in marked])[:-1])
    return {
        key: Points(blocks[key].coordinates, part) for key, part in zip(blocks, parts, strict=True)
    }


def _k_means(points: Points, count: int) -> np.ndarray:
    centers, lloyd = split_centers(points, count), Lloyd(points, relaxation=1)
    for _ in range(_LLOYD_STEPS):
        centers = lloyd.step(centers)[0]
    return centers


@kernel
def _gradient(
    colors: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    centers: np.ndarray,
    owners: np.ndarray,
    sharpness: float,
    pull: float,
) -> np.ndarray:
    """Of Σ weight · (log all - (1 + pull) log own), over 2 · sharpness.

    `all` sums exp(-sharpness · d²) over every center, and `own` over those of the color's class.
    """
    slope = np.zeros((len(centers), 3))
    costs, terms, own_terms = np.empty(len(centers)), np.empty(len(centers)), np.empty(len(centers))
    for i in range(len(colors)):
        least = own_least = 1e30
        for j in range(len(centers)):
            dr, dg = colors[i, 0] - centers[j, 0], colors[i, 1] - centers[j, 1]
            db = colors[i, 2] - centers[j, 2]
            costs[j] = sharpness * (dr * dr + dg * dg + db * db)
            least = min(least, costs[j])
            if owners[j] == labels[i]:
                own_least = min(own_least, costs[j])
        total = own_total = 0.0
        for j in range(len(centers)):
            terms[j] = own_terms[j] = 0.0
            if costs[j] - least < _NEGLIGIBLE:
                terms[j] = np.exp(least - costs[j])
                total += terms[j]
            if owners[j] == labels[i] and costs[j] - own_least < _NEGLIGIBLE:
                own_terms[j] = np.exp(own_least - costs[j])
                own_total += own_terms[j]
        toward, away = weights[i] * (1 + pull) / own_total, weights[i] / total
        for j in range(len(centers)):
            share = toward * own_terms[j] - away * terms[j]
            if share != 0:
                for c in range(3):
                    slope[j, c] += share * (centers[j, c] - colors[i, c])
    return slope
