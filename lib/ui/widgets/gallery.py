"""An original among its results, with one zoom for all. The browser draws the differences.

The browser spells its view as a short text, which the link and the tab keep.
"""

import re
from dataclasses import dataclass

import streamlit as st

from lib.comparing.scoreboard import Study
from lib.model.notebook import file_url
from lib.ui import links, tab
from lib.ui.widgets.component import encode, mount

_VIEW = re.compile(r"[\w.-]{0,120}")


@dataclass
class _Sent:
    """What the browser was last given. It takes the `view` at its start, and on a new `serial`."""

    view: str = ""
    serial: int = 0
    heard: object = None


def show_gallery(name: str, study: Study) -> None:
    """`name` is that of its view in the link."""
    key, saved = f"gallery_{name}", f"gallery.{name}"
    sent: _Sent = st.session_state.setdefault(f"{key}_sent", _Sent())
    moved = (st.session_state.get(key) or {}).get("moved")
    if (linked := links.take(name)) is not None:
        view = sent.view = _checked(linked)
        sent.serial += 1
    elif moved and moved != sent.heard:
        view = _checked(moved.get("view"))  # Data that stay the same are not sent again.
    else:
        view = sent.view = _checked(tab.load(saved))
    sent.heard = moved
    tab.save(saved, view or None)
    if view:
        links.record(name, view)

    height, width = (-(-side // study.step) for side in study.shape)
    pictures = [{"title": title, "url": file_url(png)} for title, png in study.pictures.items()]
    data = {"width": width, "height": height, "step": study.step, "pictures": pictures}
    data |= {"view": sent.view, "serial": sent.serial}
    mount("gallery", encode(data), key=key, on_moved_change=lambda: None)


def _checked(view: object) -> str:
    return view if isinstance(view, str) and _VIEW.fullmatch(view) else ""
