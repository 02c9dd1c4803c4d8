"""Mounts a browser component from its HTML, CSS and JavaScript files.

A component NAME is the folder `lib/ui/web/NAME`, which holds `NAME.js` and, if it draws anything,
`NAME.html` and `NAME.css`. The script is an ES module:

    import { component, find } from "../shared/component.js";
    import { draw } from "./draw.js";

    export default component((root) => {
      const canvas = find(root, "canvas", HTMLCanvasElement);  // Runs once.
      return (data, { setStateValue }) => draw(canvas, data);  // Runs when the data changes.
    });

Python shows it with `mount("NAME", encode({...}), key=...)`.

Imports are static, relative, in double quotes and not circular. Modules that several components
use lie in `lib/ui/web/shared`. The browser loads each module once, so its variables are shared by
all that import it. A style sheet takes in another with `@import "../shared/other.css";`, and all
start from `controls.css`. There is no build step. `make lint` runs Biome and `tsc` on these
folders, and `npm run format` formats them.
"""

import base64
import json
import re
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

_UI = Path(__file__).parents[1]
_MODULES = _UI / "web"
_IMPORT = re.compile(r'^((?:import|export|\}) (?:[^"\n]*from )?)"(\.\.?/[^"]+)";', re.MULTILINE)
_STYLE_IMPORT = re.compile(r'^@import "([^"]+)";', re.MULTILINE)
_WEB_FILES = {
    path.name: path
    for folder in ("widgets/web", "server/internals")
    for path in (_UI / folder).iterdir()
}


def encode(data: dict[str, Any]) -> bytes:
    """Given a dictionary, Streamlit would import pandas and pyarrow, which cost 70 MB."""
    return json.dumps(data).encode()


def mount(name: str, data: bytes, *, script: str = "", **arguments: Any) -> Any:
    """Returns the component's state. `script` names another module of its folder to run."""
    html, css, js = _files(name, script or name)
    component = st.components.v2.component(f"fewhue_{script or name}", html=html, css=css, js=js)
    return component(data=data, **arguments)


@cache
def _files(name: str, script: str) -> tuple[str | None, str, str]:
    html, css = (_MODULES / name / f"{name}.{kind}" for kind in ("html", "css"))
    sheets = [_MODULES / "shared" / "controls.css", *[css] * css.exists()]
    return (
        html.read_text(encoding="utf-8") if html.exists() else None,
        "".join(map(_style_sheet, sheets)),
        _module(_MODULES / name / f"{script}.js"),
    )


def _module(path: Path) -> str:
    """Streamlit takes a script as text, so each import's path becomes a `data:` URL of its file."""

    def linked(match: re.Match[str]) -> str:
        source = base64.b64encode(_module((path.parent / match[2]).resolve()).encode()).decode()
        return f'{match[1]}"data:text/javascript;base64,{source}";'

    source = _IMPORT.sub(linked, path.read_text(encoding="utf-8"))
    return f"{source}//# sourceURL={path.parent.name}/{path.name}\n"


def _style_sheet(path: Path) -> str:
    text = path.read_text(encoding="utf-8")
    return _STYLE_IMPORT.sub(lambda match: _style_sheet(path.parent / match[1]), text)


@cache
def web_file(file_name: str) -> str:
    return _WEB_FILES[file_name].read_text(encoding="utf-8")
