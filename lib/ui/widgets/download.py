"""A download that is built when it is clicked."""

import mimetypes
from collections.abc import Callable
from typing import Any

import streamlit as st

from lib.ui.server import TURNSTILE
from lib.ui.source import Run
from lib.ui.widgets.component import encode, mount
from lib.writing.names import safe_name


def download(
    label: str, ending: str, run: Run[Any], build: Callable[[Any], bytes], **style: Any
) -> None:
    """`build` makes the file from the run's value. Its name is the image's, plus `ending`."""

    def content() -> bytes:
        with TURNSTILE.turn(run.source.cost):
            return build(run.value())

    st.download_button(
        label,
        content,
        file_name=run.source.stem + ending,
        mime=mimetypes.guess_type("file" + ending)[0] or "application/octet-stream",
        key=f"download_{safe_name(label)}",
        on_click="ignore",
        icon=":material/download:",
        **style,
    )


def hold_downloads() -> None:
    """Make the page's downloads wait for what was typed just before the click.

    It serves every download button whose key starts with "download".
    """
    answer = st.session_state.get("held_downloads", {}).get("question")
    data = encode({"answer": answer or 0})
    mount("downloads", data, key="held_downloads", on_question_change=lambda: None)
