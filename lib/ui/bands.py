"""The bands and the plane that are read of an upload. The tab remembers them for each image."""

from contextlib import suppress
from dataclasses import replace

import streamlit as st

from lib.reading.bands import Selection
from lib.ui import tab
from lib.ui.source import SessionImage


def as_chosen(source: SessionImage) -> SessionImage:
    with suppress(TypeError, ValueError):
        bands, plane = tab.load(_name(source), [None, None])
        return replace(source, selection=Selection(bands, plane))
    return source


def remember(source: SessionImage) -> None:
    tab.save(_name(source), [source.selection.bands, source.selection.plane])


def show_choice(source: SessionImage, has_palette: bool) -> None:
    """Nothing for an ordinary picture. A palette with bands of its own (`has_palette`) decides."""
    picture, name, chosen = source.picture(), _name(source), source.selection

    def keep() -> None:
        state = st.session_state
        tab.save(name, [state.get(f"{name}_bands") or None, state.get(f"{name}_plane")])

    if picture.band_count > 1:
        st.session_state[f"{name}_bands"] = list(chosen.bands or ())
        st.multiselect(
            "Bands or channels" + " :gray[· Your palette sets them.]" * has_palette,
            range(1, picture.band_count + 1),
            key=f"{name}_bands",
            on_change=keep,
            placeholder=f"All {picture.band_count}",
            help="Up to three are shown as red, green and blue. More become false colors.",
            disabled=has_palette,
        )
    if picture.planes > 1:
        st.session_state[f"{name}_plane"] = chosen.plane or 1
        label = f"Plane, of {picture.planes}"
        st.number_input(label, 1, picture.planes, key=f"{name}_plane", on_change=keep)


def _name(source: SessionImage) -> str:
    return f"bands.{source.digest[:16]}"
