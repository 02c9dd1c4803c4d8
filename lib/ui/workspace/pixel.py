"""What can be done with a clicked pixel's color. `answer.show_answer` tells about the pixel."""

from dataclasses import replace

import streamlit as st

from lib.mapping.analysis import Analysis
from lib.mapping.mapper import Mapper
from lib.model.palette import Color, Palette
from lib.teaching.pixel import Place, color_at
from lib.ui.workspace.answer import show_answer
from lib.ui.workspace.printing import show_paper_button
from lib.ui.workspace.state import Workspace


def describe_pixel(workspace: Workspace, place: Place | None) -> None:
    if place is None and workspace.history.is_painted:
        st.caption("With *Move*, click a pixel to ask about it.")
    elif place is None and workspace.palette.has_context:
        st.caption("These classes go by color with context. Click a pixel to ask about it.")
    elif place is None:
        st.caption(f"Click a pixel to ask about it, or to add a {workspace.noun} there.")


def show_pixel(
    workspace: Workspace,
    place: Place | None,
    *,
    with_lookup: bool = False,
    with_arithmetic: bool = True,
) -> None:
    if place:
        picture, result = workspace.source.picture(), workspace.shown.value()
        with st.container(border=True):
            is_fixed = workspace.palette.has_context and not workspace.history.is_painted
            if not is_fixed and (color := color_at(picture, place)):
                _show_actions(workspace, place, color)
            show_answer(
                picture,
                result,
                place,
                workspace.noun,
                with_lookup=with_lookup,
                with_arithmetic=with_arithmetic,
            )


def _show_actions(workspace: Workspace, place: Place, color: Color) -> None:
    history, palette, titles = workspace.history, workspace.palette, workspace.titles
    marks = history.marks

    def teach() -> None:
        entry = st.session_state[key]
        if history.is_painted:
            history.paint("click", workspace.source.digest, marks[entry], *place[::-1])
        else:
            history.edit(palette, lambda now: now.teach(entry, seen(now)))

    def seen(now: Palette) -> Color:
        return Mapper(now).adjustment_for(Analysis(workspace.source.picture())).color(color)

    def add() -> None:
        if history.is_painted:
            mark = history.document.painting.free_mark
            history.paint("click", workspace.source.digest, mark, *place[::-1])
        else:
            history.edit(palette, lambda now: now.add(seen(now)).recolor(-1, color))
        history.selected = len(palette)

    def seed() -> None:
        history.push(replace(palette, swatches=Palette.of([color]).swatches, adjustment="none"))

    key = f"{workspace.key}_teach_{history.revision}"
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        if workspace.settings.task == "quantize":
            show_paper_button(workspace, place)
        st.button(f"Add as a new {workspace.noun}", icon=":material/add:", on_click=add)
        if not history.is_painted:
            st.button(
                "Start over from it",
                help="Keep this color alone, then click to add more.",
                on_click=seed,
            )
        st.selectbox(
            "Pixels like this belong to",
            range(len(palette)),
            None,
            lambda entry: titles[entry],
            key=key,
            placeholder="Pixels like this belong to…",
            label_visibility="collapsed",
            width=280,
            on_change=teach,
        )
