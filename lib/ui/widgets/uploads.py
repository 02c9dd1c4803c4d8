"""An uploader that hands each file over once."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from lib.ui.server.spool import Spool

Upload = tuple[str, Callable[[], bytes]]  # A file's name, and a function that reads it.


def take_uploads(key: str, label: str, **options: Any) -> list[Upload]:
    """The files that have arrived. The caller removes each from the list when it has dealt with it.

    Streamlit's own list would be lost on a page switch, and would stay in memory.
    """
    turn = st.session_state.setdefault(f"{key}_turn", 0)
    arrived: list[Upload] = st.session_state.setdefault(f"{key}_arrived", [])

    def receive() -> None:
        value, spool = st.session_state[f"{key}_{turn}"], Spool()
        for file in value if isinstance(value, list) else [value] if value else []:
            arrived.append((file.name, spool.keep(file.getvalue())))
            _release(file.file_id)
            file.close()
        st.session_state[f"{key}_turn"] += 1  # A new key is a new, empty widget.

    st.file_uploader(label, key=f"{key}_{turn}", on_change=receive, **options)
    return arrived


def _release(file_id: str) -> None:
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)
