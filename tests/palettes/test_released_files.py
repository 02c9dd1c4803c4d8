"""A palette that a released version saved gives the labels that it gave then."""

from skimage import data

from lib import apply_palette, load_palette
from tests.support.helpers import ROOT


def test_version_2_with_an_adjustment():
    palette = load_palette(ROOT / "tests/fixtures/palette-v2.json")
    assert (palette.adjustment, palette.pixel_size, len(palette.gamut)) == ("levels", 0.5, 8)
    result = apply_palette(data.immunohistochemistry()[::2, ::2], palette)
    assert result.counts.tolist() == [20456, 40333, 4747]
