"""Mounts a browser component whose HTML, CSS and JavaScript lie beside this file."""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st


def mount(name: str, **arguments: Any) -> None:
    html, css, js = (_read(f"{name}.{kind}") for kind in ("html", "css", "js"))
    component = st.components.v2.component(
        f"fewhue_{name}", html=html, css=_read("controls.css") + css, js=js
    )
    component(**arguments)


@cache
def _read(file_name: str) -> str:
    return (Path(__file__).parent / "web" / file_name).read_text(encoding="utf-8")
