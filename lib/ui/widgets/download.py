"""A download that is built when it is clicked."""

import mimetypes
from collections.abc import Callable
from typing import Any

import streamlit as st

from lib.ui.server import TURNSTILE
from lib.ui.source import Run


def download(label: str, ending: str, run: Run[Any], build: Callable[[Any], bytes]) -> None:
    """`build` makes the file from the run's value. Its name is the image's, plus `ending`."""

    def content() -> bytes:
        with TURNSTILE.turn(run.source.pixels):
            return build(run.value())

    st.download_button(
        label,
        content,
        file_name=run.source.stem + ending,
        mime=mimetypes.guess_type("file" + ending)[0] or "application/octet-stream",
        on_click="ignore",
        icon=":material/download:",
    )
