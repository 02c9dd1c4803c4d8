"""Choosing the image: an upload or a sample. The choice follows the user between pages."""

import streamlit as st

from lib.files.decode import FORMAT_NAMES
from lib.picture import ImageError, as_picture
from lib.ui import settings
from lib.ui.busy import busy
from lib.ui.page import working
from lib.ui.server import PIXEL_LIMIT
from lib.ui.source import Source
from lib.ui.text import escaped, literal
from lib.ui.widgets.uploads import take_uploads


def choose_image() -> Source:
    with st.sidebar:
        files = take_uploads(
            "image", "Your image", help=f"{FORMAT_NAMES}, up to {PIXEL_LIMIT / 1e6:g} megapixels."
        )
    with st.container():  # Always there, so that a message does not shift and rebuild the page.
        for source in accept_images(files):
            st.session_state["upload"] = source
    upload: Source | None = st.session_state.get("upload")
    with st.sidebar:
        if upload is None:
            return Source.sample(settings.SAMPLE.show())
        st.markdown(f"Showing {literal(upload.name)}")
        st.button("Back to the samples", on_click=st.session_state.pop, args=("upload", None))
        return upload


def choose_more_images(key: str, label: str) -> list[Source]:
    """Any number of uploads, kept until the user clears them."""
    kept: list[Source] = st.session_state.setdefault(f"{key}_images", [])
    kept += accept_images(take_uploads(key, label, accept_multiple_files=True))
    if kept:
        st.button(f"Remove the {len(kept)} uploaded", key=f"{key}_clear", on_click=kept.clear)
    return kept


def accept_images(files: list[tuple[str, bytes]]) -> list[Source]:
    """The files that decode. Each of the others gets a message."""
    accepted = []
    for name, data in files:
        try:
            source = Source.of(name, data)
        except ImageError as error:
            _refuse(name, error)
            continue
        with working(source), busy("Reading the image"):
            try:
                as_picture(source.picture())
                accepted.append(source)
            except ImageError as error:
                _refuse(name, error)
    return accepted


def _refuse(name: str, error: ImageError) -> None:
    st.error(f"{literal(name)} was not opened. {escaped(str(error))}", icon=":material/error:")


def describe_image(source: Source) -> None:
    picture = source.picture()
    height, width = picture.shape
    st.caption(escaped(" ".join([f"{width} × {height} pixels, all processed.", *picture.notes])))
