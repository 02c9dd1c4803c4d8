"""Shows that long work is going on, and which step it has reached."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

import streamlit as st

from lib.progress import listening

_SECONDS_BETWEEN_LINES = 0.5


@contextmanager
def busy(activity: str) -> Iterator[None]:
    """Writing to the page also gives Streamlit the chance to stop work that is outdated."""
    shown = monotonic()

    def show(step: str) -> None:
        nonlocal shown
        if monotonic() - shown > _SECONDS_BETWEEN_LINES:
            line.caption(step)
            shown = monotonic()

    with st.spinner(activity, show_time=True):
        line = st.empty()
        with listening(show):
            yield
        line.empty()
