import itertools

import numpy as np
import pytest

from lib import nbs_distance, quantize, rgb_to_munsell
from lib.clustering.counts import count_colors
from lib.model.picture import as_picture
from lib.quantization.octree import fold_octree
from tests.support.helpers import nbs_points, photo, squared_distances


def literal_octree(rgb, count):
    """A tree of paths, folded one node at a time: the deepest first, and of those the emptiest."""
    leaves = {}
    for red, green, blue in rgb.reshape(-1, 3).tolist():
        path = tuple((red >> b & 1, green >> b & 1, blue >> b & 1) for b in range(7, -1, -1))
        leaves[path] = leaves.get(path, 0) + np.array([red, green, blue, 1])
    for depth in range(7, -1, -1):
        families = {}
        for path in sorted(leaves):
            families.setdefault(path[:depth], []).append(path)
        for parent in sorted(families, key=lambda node: sum(leaves[c][3] for c in families[node])):
            if len(leaves) <= count:
                break
            children = sorted(families[parent], key=lambda child: leaves[child][3])
            merged = children[: len(leaves) - count + 1]
            leaves[parent] = sum(leaves.pop(child) for child in merged)
    return {(*np.round(sums[:3] / sums[3], 6), sums[3]) for sums in leaves.values()}


@pytest.mark.parametrize("count", [1, 3, 8, 9, 50, 256])
def test_the_octree_is_a_real_one(count):
    rgb = photo(step=8)
    means, pixels = fold_octree(count_colors(as_picture(rgb)), count)
    ours = {(*np.round(mean, 6), n) for mean, n in zip(means, pixels, strict=True)}
    assert len(ours) == count and ours == literal_octree(rgb, count)


def test_aver_and_its_seeds_follow_section_3():
    rgb = photo(step=8)
    result = quantize(rgb, "paper", "kernel-fuzzy")
    # The paper leaves open the order of equally frequent colors, so those go in the result's.
    place = {
        tuple(np.round(color, 6)): i for i, color in enumerate(result.record.seeding.candidates)
    }
    leaves = sorted(literal_octree(rgb, 256), key=lambda leaf: (-leaf[3], place[leaf[:3]]))
    hvc = rgb_to_munsell(np.array(leaves)[:, :3])
    distance = nbs_distance(hvc[:, None], hvc)
    pairs = [(i, j) for i, j in itertools.combinations(range(256), 2) if distance[i, j] > 3]
    weights = [(leaves[i][3] + leaves[j][3]) / 256 for i, j in pairs]
    aver = np.average([distance[pair] for pair in pairs], weights=weights)
    seeds = []
    for index in range(256):
        if all(distance[index, seed] >= aver for seed in seeds):
            seeds.append(index)

    assert result.aver == pytest.approx(aver)
    assert len(result.palette) == len(seeds) > 2
    assert result.record.seeding.accepted.tolist() == seeds
    assert np.allclose(result.record.seeding.seeds, np.array(leaves)[seeds, :3])


@pytest.mark.parametrize(("other", "count"), [(102, 1), (200, 2)])
def test_the_paper_rule_on_two_colors(other, count):
    rgb = np.array([[[100] * 3, [other] * 3]], np.uint8)
    assert len(quantize(rgb, "paper", "kernel-fuzzy").palette) == count


@pytest.mark.parametrize("name", ["astronaut", "chelsea"])
@pytest.mark.parametrize("colors", ["paper", 16, 128])
def test_the_result_is_a_fixed_point_of_the_per_pixel_equations(name, colors):
    result = quantize(photo(name), colors, "kernel-fuzzy")
    pixels, centers = nbs_points(photo(name).reshape(-1, 3)), nbs_points(result.centers)
    variance = np.square(pixels - pixels.mean(axis=0)).sum(axis=1).mean()
    kernel = np.exp(-squared_distances(pixels, centers) / variance)
    memberships = np.maximum(1 - kernel, 1e-12) ** -2
    memberships /= memberships.sum(axis=1, keepdims=True)
    pulls = memberships**1.5 * kernel
    moved = pulls.T @ pixels / pulls.sum(axis=0)[:, None]

    assert np.linalg.norm(moved - centers, axis=1).max() <= 0.25
    assert result.sigma == pytest.approx(np.sqrt(variance), rel=1e-3)
    assert np.allclose(
        result.memberships(photo(name)[0]), memberships[: len(photo(name)[0])], atol=0.01
    )
    assert (np.diff(result.stages[0].objective) < 1e-6).all()


@pytest.mark.parametrize(
    "setting",
    [
        {"fuzziness": 1},
        {"epsilon": 0},
        {"tolerance": np.nan},
        {"method": "x"},
        {"kind": "x"},
        {"dither": "x"},
        {"strength": 2},
    ],
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        quantize(photo(), 4, **setting)
