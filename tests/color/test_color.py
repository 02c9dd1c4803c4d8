import numpy as np
import pytest

from lib import munsell_to_rgb, nbs_distance, rgb_to_munsell
from lib.color.spaces import SPACES
from tests.support.helpers import noise
from tests.support.renotation import chips, hue_gap


@pytest.mark.parametrize(
    ("rgb", "hvc"),
    [
        ((128, 128, 128), (0, 5.3585, 0)),
        ((255, 0, 0), (8.3422, 5.3442, 19.8273)),
        ((0, 255, 0), (39.8066, 8.7438, 20.2196)),
        ((200, 150, 120), (12.7942, 6.6099, 4.3567)),
        ((0, 0, 0), (0, 0, 0)),
    ],
)
def test_known_munsell_values(rgb, hvc):
    assert rgb_to_munsell(rgb) == pytest.approx(hvc, abs=1e-4)


def test_munsell_is_close_to_the_renotation():
    truth, rgb = chips()
    ours = rgb_to_munsell(rgb)
    assert len(truth) > 1000
    assert np.percentile(hue_gap(ours[:, 0], truth[:, 0]), 95) <= 5
    assert (np.percentile(abs(ours - truth)[:, 1:], 95, axis=0) <= [0.15, 1.2]).all()


def test_the_inverse_is_exact():
    levels = [0, 1, 2, 10, 11, 127, 254, 255]
    corners = np.stack(np.meshgrid(levels, levels, levels), axis=-1).astype(np.uint8)
    for rgb in noise(300, 300), corners, np.array([1, 2, 3], np.uint8):
        assert np.array_equal(munsell_to_rgb(rgb_to_munsell(rgb)), rgb)


def test_nbs_distance_is_eq_5():
    a, b = rgb_to_munsell(noise(2, 500))
    hue, value, chroma = (a - b).T
    across = 2 * a[:, 2] * b[:, 2] * (1 - np.cos(2 * np.pi * hue / 100))
    assert nbs_distance(a, b) == pytest.approx(1.2 * np.sqrt(across + chroma**2 + (4 * value) ** 2))
    assert nbs_distance(*rgb_to_munsell([[0, 0, 0], [255, 255, 255]])) == pytest.approx(48)
    assert nbs_distance(a, b[0]).shape == (500,)


@pytest.mark.parametrize("space", SPACES.values(), ids=list(SPACES))
def test_every_space_returns_its_colors(space):
    colors = noise(1, 5000)[0]
    assert abs(space.to_rgb(space.from_rgb(colors)) - colors).max() < 0.02


def test_a_wrong_shape_is_named():
    with pytest.raises(ValueError, match="shape"):
        rgb_to_munsell([1, 2])


def test_large_and_broadcast_arrays_give_what_their_rows_give():
    rgb = np.random.default_rng(0).integers(256, size=(131, 301, 3), dtype=np.uint8)[:, ::-1]
    hvc = rgb_to_munsell(rgb)
    assert np.allclose(hvc, [rgb_to_munsell(row) for row in rgb], rtol=0, atol=1e-9)
    assert np.array_equal(munsell_to_rgb(hvc), rgb)
    distances = nbs_distance(hvc[:, :1], hvc[0])
    assert np.allclose(distances, [nbs_distance(color, hvc[0]) for color in hvc[:, 0]])
