"""What the lessons from the fourth on say is true on every sample."""

import io
from functools import cache

import numpy as np
import pytest
from PIL import Image
from sklearn.metrics.cluster import contingency_matrix

from lib import Picture
from lib.clustering.counts import count_colors
from lib.color.srgb import from_linear, to_linear
from lib.quantization.threshold import Survey
from lib.reading.samples import SAMPLE_TITLES
from lib.segmentation.conventional import conventional
from lib.teaching.arithmetic import operations_with_table, operations_without_table
from lib.teaching.counting import fewest_within, reductions
from lib.teaching.experiments import thumbnail
from lib.teaching.folding import octree_levels
from lib.teaching.outlier import SIGMAS, scale_colors
from lib.teaching.seeds import distance_histogram
from lib.teaching.sharing import cut_through_centers
from lib.teaching.starts import TIE, cost_verdict, error_verdict, excesses, random_starts
from lib.teaching.trade import files
from tests.support.helpers import color_set, nbs_points, photo, squared_distances
from tests.support.outlier import outlier_centers

every_sample = pytest.mark.parametrize("name", SAMPLE_TITLES)


def small(name):
    return thumbnail(Picture(photo(name, 1)))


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
def test_a_marked_count_meets_its_tolerance(name):
    copy = small(name)
    tried = reductions(copy)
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
    assert fewest_within(tried, 0) is None


def test_only_the_kernel_ignores_an_outlier():
    centers = outlier_centers(100, 2, 15)
    assert centers["Kernel"] == pytest.approx([10, 40], abs=0.3)
    assert centers["Hard"] == pytest.approx([10, (8 * 40 + 4 * 100) / 12], abs=1e-3)
    assert centers["Fuzzy"][1] > 90
    colors = nbs_points(scale_colors()[[round(pair[1]) for pair in centers.values()]])
    assert np.sort(squared_distances(colors, colors))[:, 1].min() > 12**2  # Three unlike results.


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
        plain, dong = (
            squared_distances(pixels, s.last).argmin(1) for s in (start.plain, start.lower)
        )
        assert start.agreement >= (plain == dong).mean() - 1e-3  # Another pairing may be better.
        assert (
            start.agreement <= contingency_matrix(plain, dong).max(axis=1).sum() / len(plain) + 1e-3
        )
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


@pytest.mark.parametrize("name", ["rocket", "logo"])
def test_the_samples_named_for_a_bad_start_have_one(name):
    assert excesses(starts_of(name)).max() > 0.1


def test_few_colors_leave_nothing_to_start_from():
    assert random_starts(Picture(photo() // 128 * np.uint8([1, 1, 0]))) == []


@every_sample
def test_the_histogram_holds_the_pairs_that_aver_averages(name):
    survey = Survey.of(count_colors(Picture(photo(name, 4))))
    histogram = distance_histogram(survey)[3:]
    assert np.average(np.arange(len(histogram)) + 3.5, weights=histogram) == pytest.approx(
        survey.aver, abs=0.1
    )
    below = histogram[: round(survey.aver) - 3].sum() / histogram.sum()
    assert 0.3 < below < 0.7  # "About half of all pairs lie nearer than it."


@every_sample
def test_the_cut_keeps_the_distances_between_its_centers(name):
    cut, points = cut_through_centers(small(name)), nbs_points(small(name).rgb).reshape(-1, 3)
    centers = nbs_points(cut.colors)
    in_plane = np.linalg.norm(cut.places[:, None] - cut.places, axis=2)
    assert in_plane == pytest.approx(np.sqrt(squared_distances(centers, centers)), abs=0.6)
    assert cut.sigma == pytest.approx(np.sqrt(points.var(axis=0).sum()), rel=0.01)  # Ma eq. 14
    x, y = ((cut.places / cut.reach + 1) * cut.picture.shape[0] / 2).astype(int).T
    assert np.linalg.norm(nbs_points(cut.picture.rgb[y, x]) - centers, axis=1).max() < 1.5
    assert np.abs(cut.places[:, 1]).max() < 0.8 * cut.reach  # The figure is less high than wide.


def test_the_table_pays_from_385_pixels_and_never_saves_three_quarters():
    assert operations_without_table(256, 1) == 2048 and operations_with_table(0, 1) == 2304
    pays = [operations_with_table(n, 4) < operations_without_table(n, 4) for n in (256, 384, 385)]
    assert pays == [False, False, True]
    assert 0.25 < operations_with_table(10**9, 4) / operations_without_table(10**9, 4) < 0.2501


@every_sample
def test_the_files_are_real_and_dots_cost_bytes(name):
    def from_afar(rgb):
        rows, columns = (side // 4 for side in rgb.shape[:2])
        light = to_linear(rgb[: 4 * rows, : 4 * columns]).reshape(rows, 4, columns, 4, 3)
        return nbs_points(from_linear(light.mean(axis=(1, 3))))

    found = files(small(name))
    for file in found:
        rgb = np.asarray(Image.open(io.BytesIO(file.png)).convert("RGB"))
        assert len(color_set(rgb)) <= file.colors
        gaps = np.linalg.norm(from_afar(rgb) - from_afar(small(name).rgb), axis=2)
        assert file.error == pytest.approx(gaps.mean(), rel=0.05)
    plain, dithered = found[: len(found) // 2], found[len(found) // 2 :]
    assert sum(len(file.png) for file in plain) < sum(len(file.png) for file in dithered)
    assert sum(file.error for file in plain[2:]) > sum(file.error for file in dithered[2:])


def test_a_thumbnail_skips_no_pixel():
    stripes = np.zeros((900, 960, 3), np.uint8)
    stripes[:, 1::3] = 255
    assert color_set(thumbnail(Picture(stripes)).rgb) == {(85, 85, 85)}
    on_clear = thumbnail(Picture(stripes, stripes[..., 0].copy()))
    assert color_set(on_clear.rgb) == {(255, 255, 255)} and set(on_clear.alpha.flat) == {85}


def test_a_thumbnail_of_one_faint_pixel_has_its_color():
    alpha = np.zeros((900, 900), np.uint8)
    alpha[5, 5] = 1
    assert color_set(thumbnail(Picture(np.full((900, 900, 3), 9, np.uint8), alpha)).rgb) == {
        (9,) * 3
    }
