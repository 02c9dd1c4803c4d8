"""Download buttons. A file is built only when it is asked for, at the end of a page run.

That run has taken in all that was typed before the click. It stops when its tab closes, and it may
wait its turn for as long as it must, neither of which holds for Streamlit's deferred downloads.
"""

import logging
import mimetypes
import re
import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st

from lib.model.byte_counts import size_text
from lib.model.result import Result
from lib.ui.busy import busy, computing, in_turn
from lib.ui.server.costs import download_cost
from lib.ui.server.internals import is_in_closed_menu
from lib.ui.source import Run
from lib.ui.text import escaped
from lib.ui.widgets.file_size import file_size


@dataclass(frozen=True)
class File:
    """`content` raises ValueError to refuse. `size` gives words for the button, if it has any."""

    name: str
    content: Callable[[], bytes]
    size: Callable[[], str] = str


@dataclass
class _Downloads:
    """A session's downloads, by their buttons' keys. They outlast a run that is interrupted."""

    clicked: set[str] = field(default_factory=set)
    wanted: dict[str, File] = field(default_factory=dict)
    ready: dict[str, tuple[str, bytes]] = field(default_factory=dict)
    visible: dict[str, File] = field(default_factory=dict)


def _downloads() -> _Downloads:
    return st.session_state.setdefault("downloads", _Downloads())


def download(
    label: str,
    ending: str,
    run: Run[Any],
    build: Callable[[Any], bytes],
    about_bytes: float | None = None,
    **style: Any,
) -> None:
    """`build` makes the file from the run's value. Its name is the image's, plus `ending`.

    To find the size, `build` is tried on samples of a `Result`. Give `about_bytes` instead if the
    file is made from something else, or if building it has an effect.
    """

    def content() -> bytes:
        value, source = run.value(), run.source
        cost = download_cost(value, ending) if isinstance(value, Result) else source.cost
        with computing(source.digest, cost):
            return build(value)

    def size() -> str:
        if about_bytes is not None:
            return size_text(about_bytes, is_exact=False)
        with suppress(ValueError):  # A click on the button tells why.
            if isinstance(value := run.value(), Result):
                return size_text(*file_size(value, ending, build))
        return ""

    offer(label, File(run.source.stem + ending, content, size), **style)


def offer(label: str, file: File, **style: Any) -> None:
    downloads = _downloads()
    key = "download_" + re.sub("[^A-Za-z0-9]", "_", label)
    on_click = partial(downloads.clicked.add, key)
    st.button(label, key=key, on_click=on_click, icon=":material/download:", **style)
    if style.get("disabled"):
        return
    if key in downloads.clicked:
        downloads.wanted[key] = file
        downloads.clicked.remove(key)
    if not is_in_closed_menu():
        downloads.visible[key] = file


def begin_downloads() -> None:
    """Call this before a page draws its buttons."""
    _downloads().visible.clear()


def finish_downloads() -> None:
    """Once the page is drawn, build the files that were asked for, and give each button a size."""
    downloads = _downloads()
    downloads.clicked.clear()
    with st.container(key="downloads", gap=None):
        ready, notices = st.container(key="ready_files"), st.container()
    for key in list(downloads.ready):
        _hand_over(ready, downloads, key)
    for key, file in list(downloads.wanted.items()):
        with notices:
            content = _built(file)
        del downloads.wanted[key]
        if content is not None:
            downloads.ready[name := f"ready_file_{secrets.token_hex(4)}"] = file.name, content
            _hand_over(ready, downloads, name)
    with notices, in_turn():
        for key, file in downloads.visible.items():
            # A button cannot be drawn twice in a run, so a style adds the size to its label.
            if size := file.size():
                st.html(f'<style>.st-key-{key} button p::after {{ content: " · {size}" }}</style>')


def _built(file: File) -> bytes | None:
    try:
        with in_turn(), busy(f"Making {escaped(file.name)}"):
            return file.content()
    except ValueError as error:
        reason = escaped(str(error))
    except Exception:  # Left to rise, it would stay wanted and break every later run.
        logging.getLogger(__name__).exception("A download failed.")
        reason = "Something went wrong on the server."
    st.error(f"{escaped(file.name)} was not made. {reason}")
    return None


def _hand_over(place: Any, downloads: _Downloads, key: str) -> None:
    """The browser clicks this hidden button once, and that tells the server to forget the file."""
    name, content = downloads.ready[key]
    mime = mimetypes.guess_type(name)[0] or "application/octet-stream"
    forget = partial(downloads.ready.pop, key, None)
    place.download_button("Save", content, name, mime, key=key, on_click=forget)
