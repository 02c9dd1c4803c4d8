"""The page's address holds its settings, so that one link opens the same result for everyone."""

from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from lib.ui import tab
from lib.ui.server.internals import may_be_back_or_forward
from lib.ui.widgets.component import encode, mount

UPLOAD = "upload-"  # In place of a sample's name, and followed by its number in the tab.


@dataclass
class _Link:
    """`incoming` is an address not yet applied in full. The rest belongs to one page run."""

    incoming: dict[str, str] = field(default_factory=dict)
    taken: set[str] = field(default_factory=set)
    values: dict[str, str] = field(default_factory=dict)
    place: Any = None
    page: str = ""


def _link() -> _Link:
    return st.session_state.setdefault("link", _Link())


def read_address(place: Any) -> None:
    """`place` is the container in which the link will be offered."""
    link, address = _link(), st.query_params.to_dict()
    # Otherwise a browser's address is our own, which may lag behind what the user has changed.
    may_be_new = link.page != tab.page() or may_be_back_or_forward() or not tab.is_browser()
    seen = [tab.page(), address]
    if not address or (may_be_new and tab.load("address") != seen):
        link.incoming, link.taken = address, set()
        tab.save("address", seen)
    link.values, link.place, link.page = {}, place, tab.page()


def take(name: str) -> str | None:
    """What a new address says about a setting, once. It is "" for one left at its default.

    An address that names no sample leaves the image as it is.
    """
    link = _link()
    if not link.incoming or name in link.taken:
        return None
    link.taken.add(name)
    return link.incoming.get(name, None if name == "sample" else "")


def record(name: str, value: object) -> None:
    _link().values[name] = spelled(value)


def write_address() -> None:
    """Every address holds all of its page's settings, so that Back finds them."""
    link = _link()
    link.incoming = {}
    if st.query_params.to_dict() != link.values:
        st.query_params.from_dict(link.values)
    tab.save("address", [tab.page(), link.values])


def show_link() -> None:
    values, place = dict(_link().values), _link().place or st.container()
    if values.get("sample", "").startswith(UPLOAD):
        del values["sample"]
    with place.popover("Share a link", icon=":material/link:", type="tertiary"):
        # The copy button of `st.code` does nothing on a classroom's plain HTTP.
        url = f"{st.context.url or ''}?{urlencode(values)}"
        mount("link", encode({"url": url}), key="shared_link")
        st.caption(
            "It holds the sample and every setting. Uploads and palette edits stay with you."
        )


def spelled(value: object) -> str:
    if isinstance(value, list):
        return ",".join(map(str, value))
    return f"{value:.15g}" if isinstance(value, float) else str(value)
