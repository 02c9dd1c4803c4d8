"""A session's name in the store, and the clearing up when it leaves."""

import uuid

import streamlit as st

from lib.comparing.warm_up import warm_up_in_background
from lib.ui.server import STORE
from lib.ui.server.heap import trim_heaps


def session_owner() -> str:
    warm_up_in_background()  # A bare Streamlit server runs none of our code before a first visit.
    return _lease(st.session_state.setdefault("owner", uuid.uuid4().hex))


def _release(owner: str) -> None:
    STORE.forget(owner)
    trim_heaps()


@st.cache_resource(scope="session", on_release=_release, show_spinner=False)
def _lease(owner: str) -> str:
    return owner
