"""Draws the answer about a clicked pixel. It is narrow enough to stand beside the picture."""

import numpy as np
import streamlit as st

from lib.color.notation import munsell_notation
from lib.color.srgb import to_hex
from lib.model.picture import Picture
from lib.model.result import Result
from lib.teaching.pixel import Change, PixelAnswer, Place, color_at, explain_pixel
from lib.ui.text import literal
from lib.ui.widgets.table import Labeled, show_table
from lib.ui.widgets.terms import show_terms

_AXES = {"rgb": "R, G, B", "munsell": "scaled Munsell space"}
_STEPS = {
    "tracing": "Tracing, which follows the artwork's edges,",
    "dithering": "Dithering, which mixes colors over neighboring pixels,",
    "specks": "Speck removal",
    "rounding": "The two are tied, and rounding",
}


def show_answer(
    picture: Picture,
    result: Result,
    place: Place,
    noun: str,
    *,
    with_lookup: bool = False,
    with_arithmetic: bool = True,
) -> None:
    """`noun` is what the page calls a palette entry. `with_lookup` adds Dong's table entries."""
    title = f"**Pixel x = {place[1]}, y = {place[0]}**"
    if result.model.has_context and (seen := color_at(picture, place)):
        st.markdown(
            f"{title} is RGB {seen}, {to_hex(seen)}. Its color and its surroundings put it in "
            f"{_called(result, noun, int(result.labels[place]))}."
        )
        return
    if (answer := explain_pixel(picture, result, place)) is None:
        st.markdown(f"{title} is transparent or faint, so it is in no area.")
        return
    color, nearest = answer.color, _called(result, noun, int(answer.owners[0]))
    story = [f"It is nearest to {nearest}." if answer.changes else f"It went to {nearest}."]
    story += [_told(result, noun, change) for change in answer.changes]
    st.markdown(
        f"{title} is RGB {color}, {to_hex(color)}, Munsell {munsell_notation(color)}. "
        + " ".join(story)
    )
    if with_arithmetic:
        _show_centers(result, answer, noun, with_lookup)


def _called(result: Result, noun: str, entry: int) -> str:
    name = result.names[entry]
    return f"{noun} {entry + 1}" + (f", {literal(name)}" if name else "")


def _told(result: Result, noun: str, change: Change) -> str:
    if change.step == "limit":
        limit = f"{result.model.max_distance:g} {result.space.unit}"
        return f"That is beyond the limit of {limit}, which left it unclassified."
    if change.entry is None:
        return f"{_STEPS[change.step]} then left it unclassified."
    return f"{_STEPS[change.step]} then gave it to {_called(result, noun, change.entry)}."


def _show_centers(result: Result, answer: PixelAnswer, noun: str, with_lookup: bool) -> None:
    def spelled(values: np.ndarray) -> list[str]:
        return [f"{value + 0:.{answer.decimals}f}" for value in values]  # Adding 0 turns -0 to 0.

    entries = [Labeled(result.palette[owner], str(owner + 1)) for owner in answer.owners]
    columns = {
        noun.capitalize(): entries,
        "Center": [", ".join(spelled(center)) for center in answer.centers],
        f"Distance ({result.space.unit})": spelled(answer.distances),
    }
    if answer.memberships is not None:
        columns["Membership"] = [f"{share:.3f}" for share in answer.memberships]
    show_table("The nearest centers", columns, wrap=True)
    if answer.memberships is not None:
        show_terms("Membership")
    space = _AXES.get(result.space.name, f"the {result.space.name} space")
    st.caption(
        f"In {space} the pixel is ({', '.join(spelled(answer.point))}). A distance is the root "
        "of the sum of the three squared differences."
    )
    if with_lookup and answer.lookups is not None:
        sums = {
            noun.capitalize(): entries,
            "Lookup R + G + B": [" + ".join(map(str, row)) for row in answer.lookups],
            "Sum": answer.lookups.sum(axis=1),
        }
        show_table("Lookup entries", sums, wrap=True)
        st.caption("Each entry is 100 × (level − center)² for the center above: Dong's eq. 8.")
