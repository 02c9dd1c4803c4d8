"""Errors that are summed by color are those of the pixels."""

import numpy as np
import pytest

from lib.mapping.analysis import Analysis
from lib.measuring.errors import measure_counted_errors, nbs_errors
from lib.model.settings import Settings
from lib.workflow import reduce_image


@pytest.mark.parametrize("options", [{}, {"dither": "floyd-steinberg"}, {"despeckle": 4}])
def test_they_hold_whether_or_not_a_color_keeps_one_label(options):
    rgb = 32 * np.random.default_rng(0).integers(8, size=(700, 400, 3), dtype=np.uint8)
    analysis = Analysis(rgb)
    result = reduce_image(analysis, Settings(colors=4, method="octree", kind="photo", **options))
    errors = measure_counted_errors(analysis, result)
    assert errors.nbs == pytest.approx(nbs_errors(rgb, result.labels, result.palette).mean(), 1e-5)
    assert errors.pixels_by_nbs.sum() == 700 * 400
