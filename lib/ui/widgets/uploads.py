"""An uploader that hands each file over once."""

from typing import Any

import streamlit as st


def take_uploads(key: str, label: str, **options: Any) -> list[tuple[str, bytes]]:
    """The names and contents of the files that have just arrived. The widget is then empty again.

    Streamlit's own list would be lost on a page switch, so the caller keeps what it needs.
    """
    turn = st.session_state.setdefault(f"{key}_turn", 0)

    def receive() -> None:
        value = st.session_state[f"{key}_{turn}"]
        files = value if isinstance(value, list) else [value] if value else []
        st.session_state[f"{key}_arrived"] = [(file.name, file.getvalue()) for file in files]
        st.session_state[f"{key}_turn"] += 1

    st.file_uploader(label, key=f"{key}_{turn}", on_change=receive, **options)
    return st.session_state.pop(f"{key}_arrived", [])
