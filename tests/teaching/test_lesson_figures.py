"""What the octree, count, outlier and pyramid lessons say is true on every sample."""

from functools import cache

import numpy as np
import pytest

from lib import Picture, quantize
from lib.clustering.counts import count_colors
from lib.reading.samples import SAMPLE_TITLES
from lib.segmentation.conventional import conventional
from lib.teaching.counting import fewest_within, reductions
from lib.teaching.experiments import thumbnail
from lib.teaching.folding import octree_levels
from lib.teaching.outlier import GROUPS, SIGMAS
from lib.teaching.starts import TIE, cost_verdict, error_verdict, excesses, random_starts
from tests.support.helpers import color_set, nbs_points, photo, squared_distances
from tests.support.outlier import outlier_centers

every_sample = pytest.mark.parametrize("name", SAMPLE_TITLES)


def small(name):
    return thumbnail(Picture(photo(name, 1)), 256)


@cache
def starts_of(name):
    return random_starts(small(name))


@every_sample
def test_a_cube_holds_the_colors_that_share_their_first_bits(name):
    rgb, levels = small(name).rgb, octree_levels(small(name))
    for depth, level in enumerate(levels, 1):
        cubes = (rgb >> 8 - depth) @ [2**16, 2**8, 1]
        assert len(level.leaves) == len(np.unique(cubes))
        family = cubes == cubes[60, 60]
        assert np.allclose(level.picture.rgb[family], rgb[family].mean(axis=0), atol=0.5)
    assert np.array_equal(levels[-1].picture.rgb, rgb)


def test_the_grays_127_and_128_never_share_a_cube():
    grays = Picture(np.array([[[127] * 3, [128] * 3]], np.uint8))
    assert [len(level.leaves) for level in octree_levels(grays)] == [2] * 8


@every_sample
def test_the_count_is_mas_own_and_a_marked_count_meets_its_tolerance(name):
    whole, copy = Picture(photo(name, 1)), small(name)
    paper, tried = reductions(copy, count_colors(whole))
    assert len(paper.palette) == len(quantize(whole, "paper", "octree").palette)
    points, errors = nbs_points(copy.rgb), []
    for one in tried:
        gaps = np.linalg.norm(points - nbs_points(one.palette)[one.labels], axis=2)
        errors.append(np.quantile(gaps, 0.99, method="inverted_cdf"))
        assert -0.01 < one.error - errors[-1] < 0.11
        assert len(color_set(one.palette)) == len(np.unique(one.labels))
    for tolerance in np.arange(0.5, 20.5, 0.5):
        index = fewest_within(tried, tolerance)
        assert all(error > tolerance - 0.01 for error in errors[:index])
        assert index is None or errors[index] < tolerance + 0.01
    assert fewest_within(tried, 0.5) is None


def test_only_the_kernel_ignores_an_outlier():
    centers = outlier_centers(100, 2, 10)
    assert centers["Kernel"] == pytest.approx([7, 20], abs=0.3)
    assert centers["Hard"] == pytest.approx([7, np.mean([*GROUPS[12:], 100])], abs=1e-3)
    assert centers["Fuzzy"][1] > 23


@pytest.mark.parametrize("fuzziness", [1.05, 1.5, 2, 3, 4])
def test_the_widest_kernel_is_fuzzy_c_means(fuzziness):
    for outlier in range(20, 101, 10):
        centers = outlier_centers(outlier, fuzziness, SIGMAS[-1])
        assert centers["Kernel"] == pytest.approx(centers["Fuzzy"], abs=0.05)


@every_sample
def test_the_words_fit_each_start(name):
    starts, pixels = starts_of(name), small(name).rgb.reshape(-1, 3)
    errors = [squared_distances(pixels, start.lower.last).min(axis=1).mean() for start in starts]
    for index, start in enumerate(starts):
        assert start.error == pytest.approx(errors[index], rel=2e-3)
        saved = start.plain.iterations - start.lower.iterations - start.upper.iterations / 16
        assert ("saves work" in cost_verdict(start)) == (saved > 0.05)
        assert ("costs more" in cost_verdict(start)) == (saved < -0.05)
        words = error_verdict(starts, index)
        assert ("stuck" in words) == (errors[index] > 1.05 * min(errors))
        assert ("no start is bad" in words) == (max(errors) <= 1.05 * min(errors))
    assert sum(start.cost < start.plain.iterations for start in starts) > len(starts) / 2


@every_sample
def test_more_steps_rescue_no_stuck_start(name):
    starts, copy = starts_of(name), small(name)
    best = min(start.error for start in starts)
    for index in np.flatnonzero(excesses(starts) > TIE):
        stage = starts[index].lower
        for _ in range(10):
            (stage,) = conventional(copy, count_colors(copy), stage.last)
        assert stage.objective[-1] > (1 + TIE) * best


@pytest.mark.parametrize("name", ["coffee", "rocket"])
def test_the_samples_named_for_a_bad_start_have_one(name):
    assert excesses(starts_of(name)).max() > 0.1


def test_few_colors_leave_nothing_to_start_from():
    assert random_starts(Picture(photo() // 128 * np.uint8([1, 1, 0]))) == []
