import numpy as np
import pytest

from lib.clustering.counts import count_colors
from lib.clustering.fuzzy import fuzzy_step
from lib.clustering.lloyd import Lloyd
from lib.clustering.nearest import assign, cost_of_removal
from lib.clustering.points import Points, binned
from lib.clustering.split import split_centers
from lib.color.spaces import RGB
from lib.model.picture import as_picture
from lib.model.record import Fuzzy
from tests.support.helpers import noise, photo, squared_distances


def some_points(seed, count):
    """A photo's binned colors, as Points and as rows, and random centers."""
    points = binned(count_colors(as_picture(photo())), RGB, 30_000)
    rows = points.coordinates.T.astype(float)
    return points, rows, rows[np.random.default_rng(seed).choice(len(rows), count)] + 0.3


@pytest.mark.parametrize("seed", range(4))
def test_the_histogram_matches_numpy(seed):
    rgb = noise(700 * seed + 1, 613, seed, levels=256 >> seed)
    found = count_colors(as_picture(rgb))
    codes, counts = np.unique(rgb @ [65536, 256, 1], return_counts=True)
    ours = found.colors.T @ [65536, 256, 1]
    assert np.array_equal(np.sort(ours), codes)
    assert np.array_equal(found.weights[np.argsort(ours)], counts)
    assert np.array_equal(found.paint(as_picture(rgb), found.colors[1].copy()), rgb[..., 1])
    assert found.cubes(8)[1].shape[1] == len(np.unique(rgb // 8 @ [65536, 256, 1]))


@pytest.mark.parametrize("count", [1, 7, 256])
def test_pruning_finds_the_nearest_center(count):
    points, rows, centers = some_points(count, count)
    squares = squared_distances(rows, centers)
    nearest = assign(points, centers)
    chosen = squares[np.arange(len(rows)), nearest.labels]
    assert np.allclose(chosen, squares.min(axis=1), atol=0.02)
    assert nearest.costs.sum() == pytest.approx(chosen @ points.weights, rel=1e-5)
    assert np.array_equal(nearest.weights, np.bincount(nearest.labels, points.weights, count))


def test_cost_of_removal_is_the_rise_in_error():
    points, rows, centers = some_points(0, 6)
    squares = squared_distances(rows, centers)
    rises = [
        (np.delete(squares, j, axis=1).min(axis=1) - squares.min(axis=1)) @ points.weights
        for j in range(6)
    ]
    assert cost_of_removal(points, centers, False) == pytest.approx(rises, rel=1e-4)


@pytest.mark.parametrize("unsquared", [False, True])
def test_weighted_equals_repeated(unsquared):
    colors = noise(1, 300)[0].T
    weights = np.random.default_rng(0).integers(1, 9, 300)
    weighted = Points.of(colors, weights, RGB)
    repeated = Points.of(colors.repeat(weights, axis=1), np.ones(weights.sum()), RGB)
    start = split_centers(weighted, 5)
    assert np.allclose(start, split_centers(repeated, 5))
    assert np.allclose(*(Lloyd(p, unsquared).step(start)[0] for p in (weighted, repeated)))


def test_the_search_escapes_a_trap():
    points = Points.of(np.array([[0, 2, 100, 200]] * 3), np.ones(4), RGB)
    trap = np.array([[0.0] * 3, [2.0] * 3, [150.0] * 3])
    assert np.array_equal(Lloyd(points).run("plain", trap, 0.01, 50).last, trap)
    assert np.sort(Lloyd(points).search(trap, 3).last[:, 0]) == pytest.approx([1, 100, 200], abs=6)


@pytest.mark.parametrize("m", [1.05, 1.5, 2, 4])
@pytest.mark.parametrize("sigma", [None, 90.0])
def test_the_fuzzy_step_is_eq_15_and_16(m, sigma):
    points, rows, centers = some_points(1, 9)
    centers[0] = rows[0]
    squares = squared_distances(rows, centers)
    kernel = 1 if sigma is None else np.exp(-squares / sigma**2)
    gaps = np.maximum(squares if sigma is None else 1 - kernel, 1e-12)
    memberships = gaps ** (-1 / (m - 1))
    memberships /= memberships.sum(axis=1, keepdims=True)
    pulls = points.weights[:, None] * memberships**m * kernel
    cost = np.average((memberships**m * gaps).sum(axis=1), weights=points.weights)

    fuzzy = Fuzzy(m, sigma)
    moved, objective = fuzzy_step(fuzzy, points, centers)
    assert np.allclose(moved, pulls.T @ rows / pulls.sum(axis=0)[:, None], atol=2e-3)
    assert objective == pytest.approx(cost * (1 if sigma is None else 2), rel=1e-4)
    assert np.allclose(fuzzy.memberships(rows, centers), memberships)
