"""Mounts a browser component from its HTML, CSS and JavaScript files."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

_UI = Path(__file__).parents[1]
_WEB_FILES = {
    path.name: path
    for folder in ("widgets/web", "server/internals")
    for path in (_UI / folder).iterdir()
}


def encode(data: dict[str, Any]) -> bytes:
    """Given a dictionary, Streamlit would import pandas and pyarrow, which cost 70 MB."""
    return json.dumps(data).encode()


def mount(
    name: str,
    data: bytes,
    *,
    scripts: Sequence[str] = (),
    styles: Sequence[str] = (),
    **arguments: Any,
) -> None:
    """`scripts` and `styles` name the shared files that the component's own build on."""
    html, css, js = (web_file(f"{name}.{kind}") for kind in ("html", "css", "js"))
    component = st.components.v2.component(
        f"fewhue_{name}",
        html=html,
        css="".join(map(web_file, ["controls.css", *styles])) + css,
        js="".join(map(web_file, scripts)) + js,
    )
    component(data=data, **arguments)


@cache
def web_file(file_name: str) -> str:
    return _WEB_FILES[file_name].read_text(encoding="utf-8")
