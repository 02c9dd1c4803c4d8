"""A batch's overlays. Each opens at full size, to be checked, saved or painted on."""

from dataclasses import dataclass

import streamlit as st

from lib.measuring.objects import ObjectOptions
from lib.model.palette import Palette
from lib.model.settings import Settings
from lib.ui import links
from lib.ui.busy import in_turn
from lib.ui.panels.segmentation import OPACITY, Classes
from lib.ui.source import SessionImage
from lib.ui.text import literal
from lib.ui.widgets.download import download
from lib.ui.widgets.image_list import IMAGES
from lib.ui.widgets.picker import open_image
from lib.ui.widgets.thumbnails import show_thumbnail
from lib.ui.widgets.viewer import show_viewer
from lib.ui.workspace import painting
from lib.ui.workspace.look import Look

THUMBNAIL_SIDE = 256
_PER_PAGE = 12
_OPENED = "opened_overlay"


@dataclass(frozen=True)
class Overlay:
    """`palette` has the scale that the image was measured on."""

    title: str
    source: SessionImage
    palette: Palette
    thumbnail: bytes
    flag: str


def opened_among(overlays: list[Overlay]) -> Overlay | None:
    return next((entry for entry in overlays if entry.title == st.session_state.get(_OPENED)), None)


def show_thumbnails(overlays: list[Overlay]) -> None:
    """A page at a time, and the flagged ones first."""
    pages, start = -(-len(overlays) // _PER_PAGE), 0
    if pages > 1:
        page = st.number_input(f"Page of overlays, of {pages}", 1, pages, width=200)
        start = (page - 1) * _PER_PAGE
    with st.container(horizontal=True, key="overlays"):
        for entry in sorted(overlays, key=lambda entry: not entry.flag)[start : start + _PER_PAGE]:
            with st.container(width=150, gap="xxsmall"):
                show_thumbnail(entry.thumbnail, entry.title + f" ⚠ {entry.flag}" * bool(entry.flag))
                st.button(
                    f"Open overlay {overlays.index(entry) + 1}",
                    icon=":material/open_in_full:",
                    type="tertiary",
                    on_click=st.session_state.update,
                    args=({_OPENED: entry.title},),
                )


def _close() -> None:
    st.session_state.pop(_OPENED, None)


def show_opened(entry: Overlay, classes: Classes, objects: ObjectOptions | None) -> None:
    def paint() -> None:
        _close()
        st.session_state[painting.MODE.key] = "painted"
        open_image(f"{links.UPLOAD}{IMAGES.put(entry.source).number}")

    shown = entry.source.reduce(Settings("segment", palette=entry.palette))
    look = Look(shown, classes.tints, opacity=OPACITY.value() / 100, objects=objects)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("All overlays", icon=":material/arrow_back:", on_click=_close)
        download("Download overlay", "-overlay.png", shown, look.png)
        st.button("Paint on this image", icon=":material/brush:", on_click=paint)
        st.markdown(literal(entry.title), width="content")
    with in_turn():
        show_viewer("batch_overlay", shown.source, "Overlay", look.layer)
