import numpy as np
import pytest
from rasterio.features import rasterize

from lib.model.polygons import Polygon, ring_of

SHAPE = 40, 50
WHOLE = np.s_[0:40, 0:50]


@pytest.mark.parametrize("seed", range(30))
def test_a_mask_is_gdals_in_any_window(seed):
    random = np.random.default_rng(seed)
    parts = [[random.uniform(-10, 60, (7, 2)) for _ in range(1 + seed % 2)] for _ in range(2)]
    closed = [[[*ring.tolist(), ring[0].tolist()] for ring in rings] for rings in parts]
    expected = rasterize([{"type": "Polygon", "coordinates": c} for c in closed], SHAPE) > 0
    polygon = Polygon("a", tuple(tuple(map(ring_of, rings)) for rings in parts))
    for window in WHOLE, np.s_[7:31, 20:44], np.s_[1:40:3, 2:50:4]:
        assert np.array_equal(polygon.mask(window), expected[window])
    assert expected[polygon.window(SHAPE)].sum() == expected.sum() > 0


def test_neighbors_share_no_pixel_and_leave_none_out():
    a, b, c, d = (0.5, 0.5), (20.5, 0.5), (20.5, 20.5), (0.5, 20.5)
    halves = Polygon.of([a, b, c]).mask(WHOLE).astype(int) + Polygon.of([a, c, d]).mask(WHOLE)
    assert (halves[:20, :20] == 1).all()
    assert halves.sum() == 400


def test_equal_polygons_are_one_key():
    assert len({Polygon.of([(0, 0), (5, 0), (0, 5)], "a") for _ in range(2)}) == 1


@pytest.mark.parametrize("points", [[], [(0, 0), (1, 1)], [(0, 0), (1, 1), (np.nan, 0)]])
def test_bad_corners_are_refused(points):
    with pytest.raises(ValueError, match="three or more corners"):
        Polygon.of(points)
