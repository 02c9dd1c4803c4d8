import numpy as np
import pytest
from sklearn.cluster import KMeans

from lib import Picture, segment
from lib.comparing.dong_table import compare_segmentations, match_classes
from lib.mapping.analysis import Analysis
from lib.segmentation.lookup import labeler, lookup_table
from lib.segmentation.methods import METHODS
from lib.segmentation.pyramid import upper_layer
from tests.support.helpers import noise, photo, squared_distances

START = np.array([[30.0, 20, 20], [120, 70, 50], [180, 130, 100], [230, 220, 210]])


@pytest.mark.parametrize("method", METHODS)
def test_agreement_with_scikit_learn(method):
    agreements = []
    for name in "astronaut", "chelsea", "coffee", "immunohistochemistry", "rocket":
        rgb = photo(name, 1)
        theirs = KMeans(4, init=START, n_init=1, tol=1e-7).fit(rgb.reshape(-1, 3))
        ours = segment(rgb, 4, method, START)
        partners = squared_distances(theirs.cluster_centers_, ours.centers).argmin(axis=1)
        agreements.append((partners[theirs.labels_] == ours.labels.ravel()).mean())
    # Dong's ε of 0.1 stops a little early on an image of low contrast.
    assert np.median(agreements) >= 0.995
    assert min(agreements) >= (0.995 if method == "fast" else 0.98)


@pytest.mark.parametrize("clusters", [3, 16])
@pytest.mark.parametrize("method", METHODS)
def test_the_recorded_steps_are_lloyd_steps(method, clusters):
    pixels = photo().reshape(-1, 3)
    stage = segment(photo(), clusters, method).stages[-1]
    squares = squared_distances(pixels, stage.centers[1])
    means = [pixels[squares.argmin(axis=1) == j].mean(axis=0) for j in range(clusters)]
    assert np.allclose(stage.centers[2], means, atol=0.05)
    assert stage.objective[1] == pytest.approx(squares.min(axis=1).mean())
    assert stage.moves[-1] < 0.1


@pytest.mark.parametrize("clusters", [4, 16])
def test_fast_has_no_more_error_than_scikit_learn(clusters):
    pixels = photo().reshape(-1, 3)
    ours = squared_distances(pixels, segment(photo(), clusters).centers).min(axis=1).sum()
    assert ours <= 1.01 * KMeans(clusters, random_state=0).fit(pixels).inertia_


@pytest.mark.parametrize("clusters", [1, 8, 19])
def test_the_lookup_table_is_eq_8_to_10(clusters):
    centers = np.random.default_rng(0).random((clusters, 3)) * 255
    centers[0] = centers[-1] = 0
    table, pixels = lookup_table(centers), noise(1, 5000)[0]
    assert table[0, 0, 255] == 6502500  # The paper's stated maximum.
    sums = sum(table[:, channel, pixels[:, channel]] for channel in range(3))
    assert np.array_equal(labeler(centers)(pixels), sums.argmin(axis=0))


def test_the_upper_layer_averages_blocks_of_any_size():
    rgb = noise(263, 9)
    means = [
        [rgb[y : y + 4, x : x + 4].mean(axis=(0, 1)) for x in range(0, 9, 4)]
        for y in range(0, 263, 4)
    ]
    assert abs(upper_layer(Picture(rgb)).rgb - np.array(means)).max() <= 0.5


@pytest.mark.parametrize("method", METHODS)
def test_a_cluster_that_empties_is_used_again(method):
    result = segment(photo(), method=method, init=[[0, 255, 0]] * 4)
    assert len(result.palette) == 4 and result.shares.min() > 0.02


@pytest.mark.parametrize("init", [[[1, 2]], [[1, 2, np.nan]] * 2, [[0, 0, 0]] * 3])
def test_a_bad_start_is_named(init):
    with pytest.raises(ValueError, match="init"):
        segment(photo(), 2, init=init)


def test_classes_are_matched_before_agreement_is_counted():
    halves = np.zeros((10, 10, 3), np.uint8)
    halves[5:] = 255
    swapped = 255 - halves
    swapped[0, :3] = 0
    assert match_classes(segment(halves, 2), segment(swapped, 2))[0] == 0.97


def test_the_table_marks_the_pixels_that_differ():
    for entry in compare_segmentations(Analysis(Picture(photo())), 6, tuple(METHODS))[1:]:
        assert entry.agreement.differs.mean() == pytest.approx(1 - entry.agreement.share)


@pytest.mark.parametrize("method", ["kmeans", "pyramid", "fast"])
def test_translucent_white_has_a_white_center(method):
    for alpha in range(128, 256):
        row = [(255, 255, 255, alpha), (255, 255, 255, 200), (0, 0, 0, 255), (9, 9, 9, 255)]
        result = segment(np.array([row], np.uint8), 2, method)
        assert result.palette[1].tolist() == [255, 255, 255]
