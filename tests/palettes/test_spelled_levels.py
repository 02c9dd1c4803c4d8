import pytest

from lib.model.palette import PaletteError
from lib.palettes.lines import from_levels


def test_a_level_may_be_spelled_as_a_spreadsheet_does():
    assert from_levels(["2.0E+01", "2,55e2", "0.00E+00"], "").color == (20, 255, 0)


@pytest.mark.parametrize("level", ["2.05E+01", "2.56E+02", "1E+999"])
def test_it_is_still_a_whole_number_up_to_255(level):
    with pytest.raises(PaletteError, match="whole numbers"):
        from_levels([level, "20", "20"], "")
