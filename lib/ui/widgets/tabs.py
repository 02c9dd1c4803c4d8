"""Tabs of which only the open one is worked out."""

from collections.abc import Callable

import streamlit as st


def lazy_tabs(key: str, panels: dict[str, Callable[[], None]]) -> None:
    tabs = st.tabs(list(panels), key=key, on_change="rerun")
    for tab, panel in zip(tabs, panels.values(), strict=True):
        if tab.open:
            with tab:
                panel()
