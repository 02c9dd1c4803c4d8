"""Links and buttons act on what was typed before them.

A field sends its text when it is left, and a click could overtake that. So the browser holds back a
click that follows typing, and sends the text with a number in one message. The click goes on when
the page run that received the number has ended. No step depends on how long another takes.
"""

import streamlit as st

from lib.ui.widgets.component import encode, mount

_KEY = "actions"


def order_actions() -> None:
    """Call this once on every page. The component also saves the downloads that are ready."""
    received = st.session_state.get(_KEY, {}).get("sent") or 0
    mount("actions", encode({"received": received}), key=_KEY, on_sent_change=lambda: None)
