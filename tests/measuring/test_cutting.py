import numpy as np
import pytest
from scipy import ndimage
from skimage.morphology import reconstruction

from lib.measuring.cutting import _reconstruct


@pytest.mark.parametrize("seed", range(8))
def test_reconstruction_is_scikit_images(seed):
    generator = np.random.default_rng(seed)
    inside = generator.random(generator.integers(2, 60, 2)) < 0.6  # A maze, with many turns.
    depth = ndimage.gaussian_filter(generator.random(inside.shape), 1) * inside
    assert np.array_equal(_reconstruct(0.7 * depth, depth), reconstruction(0.7 * depth, depth))
