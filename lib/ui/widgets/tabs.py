"""Tabs of which only the open one is worked out."""

from collections.abc import Callable

import streamlit as st

from lib.ui import links
from lib.writing.names import safe_name


def lazy_tabs(key: str, panels: dict[str, Callable[[], None]]) -> None:
    titles = {safe_name(title).lower(): title for title in panels}
    if (wanted := links.take("tab")) in titles:
        st.session_state[key] = titles[wanted]
    tabs = st.tabs(list(panels), key=key, on_change="rerun")
    for tab, name in zip(tabs, titles, strict=True):
        if tab.open:
            links.record("tab", name)
            with tab:
                panels[titles[name]]()
