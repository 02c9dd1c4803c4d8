import itertools
import re

import numpy as np
import pytest

from lib import munsell_notation
from tests.support.helpers import noise
from tests.support.renotation import between_chips, chips, hue_gap, hue_number


def errors(hvc, rgb):
    """The 95th percentiles of hue, value and chroma error."""
    parts = [re.split("[ /]", name) for name in munsell_notation(rgb)]
    hue, value, chroma = np.array([(hue_number(h), float(v), float(c)) for h, v, c in parts]).T
    gaps = hue_gap(hue, hvc[:, 0]), abs(value - hvc[:, 1]), abs(chroma - hvc[:, 2])
    return np.percentile(gaps, 95, axis=1)


@pytest.mark.parametrize("truth", [chips, between_chips])
@pytest.mark.parametrize("rounded", [False, True])
def test_it_agrees_with_the_renotation(truth, rounded):
    hvc, rgb = truth()
    assert len(hvc) > 100
    assert (errors(hvc, rgb.round() if rounded else rgb) <= (1, 0.15, 0.5)).all()


@pytest.mark.parametrize(
    ("rgb", "name"),
    [
        ((0, 0, 0), "N 0.0"),
        ((128, 128, 128), "N 5.3"),
        ((129, 128, 127), "N 5.3"),
        ((255, 255, 255), "N 10.0"),
    ],
)
def test_grays_are_neutral(rgb, name):
    assert munsell_notation(rgb) == name


def test_every_color_has_a_name():
    extremes = list(itertools.product([0, 1, 3, 9, 128, 250, 254, 255], repeat=3))
    for name in munsell_notation(np.vstack([extremes, noise(1, 1000)[0]])):
        found = re.fullmatch(r"N ([\d.]+)|([\d.]+)[RYGBP]{1,2} ([\d.]+)/([\d.]+)", name)
        assert float(found[1] or found[3]) <= 10, name
        assert found[1] or (0 < float(found[2]) <= 10 and 0.5 <= float(found[4]) < 35), name


@pytest.mark.parametrize("rgb", [(1, 2), (0, 0, 256), (0, 0, np.nan)])
def test_what_is_no_color_is_refused(rgb):
    with pytest.raises(ValueError, match="RGB color"):
        munsell_notation(rgb)
