"""What a browser tab remembers: JSON values by name.

They are mirrored in the tab's sessionStorage, from which a new session takes them up after a
reload, an expired connection or a restart of the server.
"""

import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from lib.ui.widgets.component import encode, web_file

_COMPONENT = "tab_component"


@dataclass
class _Tab:
    texts: dict[str, str] = field(default_factory=dict)
    is_restored: bool = False
    mirror: Any = None
    page: str = ""
    run: int = 0


_ENTERED = ContextVar[_Tab | None]("tab", default=None)


def _tab() -> _Tab:
    return _ENTERED.get() or st.session_state.setdefault("tab_memory", _Tab())


def current() -> _Tab:
    """For `entered`."""
    return _tab()


@contextmanager
def entered(tab: _Tab) -> Iterator[None]:
    """Let a download, which has no session, use a tab. The browser is told in the next run."""
    token = _ENTERED.set(tab)
    try:
        yield
    finally:
        _ENTERED.reset(token)


def names() -> list[str]:
    return list(_tab().texts)


def open_tab(title: str) -> bool:
    """Begin a page run. False until the browser has said what it remembers, which runs it again."""
    tab = _tab()
    tab.run += 1
    tab.page = title
    if not is_browser():
        return True
    script = "".join(map(web_file, ["uploads.js", "tab.js"]))
    answer = st.components.v2.component("fewhue_tab", js=script)(
        data=encode({"asking": 0 if tab.is_restored else tab.run}),
        key=_COMPONENT,
        on_memory_change=lambda: None,
        on_chosen_change=lambda: None,
    )
    if not tab.is_restored and answer.get("memory") is not None:
        with suppress(ValueError, AttributeError):
            remembered = json.loads(answer["memory"])
            tab.texts = {name: json.dumps(value) for name, value in remembered.items()}
        tab.is_restored = True
    if tab.is_restored:
        tab.mirror = st.empty()
        _write(tab)
    return tab.is_restored


def is_browser() -> bool:
    """Every browser tells its time zone. Other clients run no JavaScript."""
    return st.context.timezone is not None


def page() -> str:
    return _tab().page


def load(name: str, default: Any = None) -> Any:
    """A copy of what was saved under `name`. The browser may have changed it, so check it."""
    text = _tab().texts.get(name)
    return default if text is None else json.loads(text)


def save(name: str, value: Any) -> None:
    """Saving None forgets the name."""
    tab, text = _tab(), None if value is None else json.dumps(value)
    if text == tab.texts.get(name):
        return
    if text is None:
        del tab.texts[name]
    else:
        tab.texts[name] = text
    _write(tab)


def secret() -> str:
    """The name under which the server keeps this tab's uploads. It is in no address or cookie."""
    if not isinstance(known := load("secret"), str):
        save("secret", known := secrets.token_urlsafe())
    return known


def chosen_files(uploader: str) -> dict[str, Any]:
    """The `files` (name and size) given to an uploader, if any failed, and `all_failed`."""
    return ((st.session_state.get(_COMPONENT) or {}).get("chosen") or {}).get(uploader, {})


def _write(tab: _Tab) -> None:
    if tab.mirror is not None and _ENTERED.get() is None:
        pairs = ",".join(f"{json.dumps(name)}:{text}" for name, text in tab.texts.copy().items())
        quoted = json.dumps(f"{{{pairs}}}").replace("<", r"\u003c")  # No text may end the script.
        tab.mirror.html(f"<script>fewhueTab.keep({quoted})</script>", unsafe_allow_javascript=True)
