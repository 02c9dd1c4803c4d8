"""The network's scores, against a literal version and across windows."""

import json
import pickle

import numpy as np
import pytest
from scipy import ndimage

from lib import Picture
from lib.clustering.counts import count_colors
from lib.mapping.context import ALIGNMENT, HALO, Light, best, light_needs, scores
from lib.mapping.features import features_at, pyramid
from lib.model.network import FEATURES, Network

LIGHT = Light(1.3, (20.0, 3.0, -2.0))


def random_network():
    draw = np.random.default_rng(0).normal
    limits = [[0, 100, -9, -9, 80], [99, 255, 9, 9, 255]]
    first = draw(size=(4, FEATURES)) / 50
    return Network(first, draw(size=4), [0, 1, 0, 1], draw(size=(4, 3)), draw(size=3), limits)


def noise(*shape):
    return np.random.default_rng(1).integers(256, size=shape, dtype=np.uint8)


def test_the_finest_level_is_scipys():
    rgb = noise(20, 30, 3)
    luma = rgb @ np.array([0.25, 0.5, 0.25])
    taps = np.array([1, 4, 6, 4, 1]) / 16
    blurred = ndimage.correlate(luma, np.outer(taps, taps), mode="nearest")
    level = pyramid(Picture(rgb))[0]
    assert np.allclose(level[0], blurred, atol=1e-3)
    assert np.allclose(level[3, 1:-1, 1:-1], 2 * np.hypot(*np.gradient(blurred))[1:-1, 1:-1])


@pytest.mark.parametrize("shape", [(1, 1), (2, 9), (67, 45), (64, 46)])
def test_scores_are_those_of_the_plain_network(shape):
    picture, network = Picture(noise(*shape, 3)), random_network()
    plain = features_at(pyramid(picture), *np.indices(shape).reshape(2, -1))
    first = np.transpose(network.first)
    sums = np.where(network.stretched, LIGHT.stretch(plain) @ first, plain @ first)
    expected = np.maximum(sums + network.first_bias, 0) @ network.second + network.second_bias
    found = scores(picture, network, LIGHT)
    assert np.allclose(found.reshape(3, -1).T, expected, atol=1e-3)
    assert np.array_equal(best(picture, network, LIGHT), found.argmax(axis=0))


@pytest.mark.parametrize("has_hole", [False, True])
def test_a_window_with_its_halo_has_the_whole_images_scores(has_hole):
    alpha = np.full((701, 733), 255, np.uint8)
    alpha[:20, :20] = 0
    picture, network = Picture(noise(701, 733, 3), alpha if has_hole else None), random_network()
    inner = slice(HALO + ALIGNMENT, HALO + ALIGNMENT + 77)
    outer = slice(ALIGNMENT, inner.stop + HALO)
    part = scores(Picture(picture.rgb[outer, outer]), network, LIGHT)[:, HALO:-HALO, HALO:-HALO]
    assert np.array_equal(part, scores(picture, network, LIGHT)[:, inner, inner])


def test_transparent_pixels_do_not_color_their_neighbors():
    alpha, flat = np.full((90, 90), 255, np.uint8), np.full((90, 90, 3), 120, np.uint8)
    alpha[20:50, 33:] = 0
    hidden = Picture(np.where(alpha[..., None], flat, noise(90, 90, 3)), alpha)
    found, expected = (scores(p, random_network(), LIGHT) for p in (hidden, Picture(flat)))
    assert np.allclose(found[:, alpha > 0], expected[:, alpha > 0], atol=1e-3)


def test_the_light_is_numpys_percentiles():
    rgb = noise(50, 50, 3)
    expected = np.percentile(rgb @ [0.25, 0.5, 0.25], [1, 99], method="inverted_cdf")
    assert light_needs(count_colors(Picture(rgb)))[:2].tolist() == expected.tolist()
    alpha = noise(50, 50)
    for picture in Picture(rgb), Picture(rgb, alpha):
        assert np.array_equal(light_needs(picture), light_needs(count_colors(picture)))


def test_a_saved_network_is_the_same():
    network = random_network()
    saved = Network.from_record(json.loads(json.dumps(network.to_record())))
    assert {network} == {saved, pickle.loads(pickle.dumps(network))}


@pytest.mark.parametrize("bad", [None, "1", [1], [[1], [1, 2]], [np.nan] * 4, [1e99] * 4])
def test_a_damaged_network_is_refused(bad):
    with pytest.raises(ValueError, match="network"):
        Network.from_record(random_network().to_record() | {"first_bias": bad})
