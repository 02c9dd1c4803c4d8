import numpy as np

from lib.color.spaces import VISUAL
from lib.color.translucent import TRANSLUCENT


def colors(seed, alpha=None):
    rgba = np.random.default_rng(seed).integers(1, 256, (2000, 4), np.uint8)
    if alpha is not None:
        rgba[:, 3] = alpha
    return rgba


def test_opaque_colors_have_their_visual_coordinates():
    rgba = colors(0, 255)
    expected = np.pad(VISUAL.from_rgb(rgba[:, :3]), ((0, 0), (0, 1)))
    np.testing.assert_allclose(TRANSLUCENT.from_rgb(rgba), expected, atol=1e-3)


def test_clear_colors_are_one_point_that_comes_back_black():
    points = TRANSLUCENT.from_rgb(colors(0, 0))
    assert np.ptp(points, axis=0).max() < 1e-4
    assert not np.rint(TRANSLUCENT.to_rgb(points)).any()


def test_colors_come_back():
    rgba = colors(0)
    np.testing.assert_array_equal(np.rint(TRANSLUCENT.to_rgb(TRANSLUCENT.from_rgb(rgba))), rgba)


def test_distance_follows_the_difference_over_black_and_white():
    def over(rgba, back):
        return VISUAL.from_rgb(back + (rgba[:, :3] - back) * (rgba[:, 3:] / 255))

    one, other = colors(1), colors(2)
    seen = sum(np.square(over(one, b) - over(other, b)).sum(axis=1) for b in (0.0, 255.0)) / 2
    ours = np.square(TRANSLUCENT.from_rgb(one) - TRANSLUCENT.from_rgb(other)).sum(axis=1)
    low, high = np.percentile(np.sqrt(ours / seen), [1, 99])
    assert 0.8 < low < high < 1.2
