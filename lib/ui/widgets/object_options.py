"""What counts as an object, for the table of objects and the numbered picture alike."""

import streamlit as st

from lib.measuring.objects import MAX_LEAST_SIZE, ObjectOptions
from lib.ui.widgets.setting import Number, Switch

COUNT = Switch(
    "count_objects",
    "Count objects",
    False,
    help="Such as cells or seeds. To see them, show the picture as Numbered objects.",
)
_CUT = Switch("cut_objects", "Cut touching objects apart", ObjectOptions.cut)
_EXCLUDE = Switch("exclude_border", "Leave out objects on the border", ObjectOptions.exclude_border)
_LEAST = Number(
    "least_object",
    "Least object (pixels)",
    0,
    (0, MAX_LEAST_SIZE),
    1,
    help="0 is automatic: a quarter of the class's typical area. 1 keeps every speck.",
)
OBJECT_SETTINGS = COUNT, _CUT, _EXCLUDE, _LEAST


def show_object_options() -> ObjectOptions:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        least = _LEAST.draw(st.number_input, width=200)
        return ObjectOptions(_CUT.draw(), least or None, _EXCLUDE.draw())


def object_options() -> ObjectOptions:
    """The same, for a part of the page that is drawn before the widgets."""
    return ObjectOptions(_CUT.value(), _LEAST.value() or None, _EXCLUDE.value())
