import numpy as np
import pytest
from scipy.optimize import nnls

from lib.mapping.mixtures import WHOLE, light_points, mixtures


@pytest.mark.parametrize("count", [1, 2, 3, 7, 40, 256])
@pytest.mark.parametrize("is_lattice", [False, True])
def test_a_mixture_is_the_nearest_point_of_the_hull(count, is_lattice):
    random = np.random.default_rng(count)
    entries, colors = random.random((3, count)), random.random((3, 200))
    entries = np.rint(entries * 3) / 3 if is_lattice else entries
    points, found = light_points(entries), mixtures(colors, entries)
    assert (found[:, 1].sum(axis=1) == WHOLE).all()
    for color, (parts, shares) in zip(light_points(colors), found, strict=True):
        # The heavy last row makes the shares add up to one.
        _, least = nnls(np.vstack([points.T, np.full(count, 1e5)]), [*color, 1e5])
        miss = np.linalg.norm(shares / WHOLE @ points[parts] - color)
        assert miss == pytest.approx(least, abs=1)  # Black to white is 116. Grain counts too.
