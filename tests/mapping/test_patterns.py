import numpy as np
import pytest

from lib.mapping.patterns import bayer, blue_noise


@pytest.mark.parametrize("tile", [bayer, blue_noise])
def test_a_tile_has_every_rank_once(tile):
    assert np.array_equal(np.sort(tile(), axis=None), np.arange(tile().size))


@pytest.mark.parametrize("share", [0.1, 0.3, 0.5, 0.9])
def test_blue_noise_has_no_slow_waves_and_no_grid(share):
    dots = blue_noise() < share * blue_noise().size
    # White noise would have a mean power of one at every frequency.
    power = np.abs(np.fft.fft2(dots - dots.mean())) ** 2 / (dots.size * dots.var())
    steps = np.fft.fftfreq(len(dots))
    assert power[np.hypot(steps[:, None], steps) < 0.1].mean() < 0.1
    assert power.max() < 30
