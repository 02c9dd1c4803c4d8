"""Tables in plain HTML, which can show swatches and which screen readers can read."""

from collections.abc import Mapping
from html import escape
from typing import Any

import numpy as np
import streamlit as st

from lib.color.srgb import to_hex

_STYLE = """<style>
.fewhue-table { overflow: auto; }
.fewhue-table table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
.fewhue-table th, .fewhue-table td { padding: .25rem .5rem; text-align: left; font-size: .9rem;
  border-bottom: 1px solid #8884; vertical-align: top; }
.fewhue-table i { display: inline-block; width: 2rem; height: 1.2rem; margin-right: .5rem;
  border-radius: 4px; outline: 1px solid #8888; vertical-align: text-bottom; }
</style>"""


def show_table(
    label: str, columns: Mapping[str, Any], height: int = 480, *, wrap: bool = False
) -> None:
    """A cell that is an RGB array is shown as a swatch and its hex code. All else stays text."""
    head = "".join(f'<th scope="col">{escape(title)}</th>' for title in columns)
    rows = zip(*columns.values(), strict=True)
    body = "".join(
        "<tr>" + "".join(f"<td>{_cell(cell)}</td>" for cell in row) + "</tr>" for row in rows
    )
    st.html(
        f'{_STYLE}<div class="fewhue-table" style="max-height: {height}px" tabindex="0" '
        f'role="region" aria-label="{escape(label)}">'
        f'<table style="white-space: {"normal" if wrap else "pre"}">'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def _cell(value: object) -> str:
    if isinstance(value, np.ndarray):
        return f'<i style="background: {to_hex(value)}"></i>{to_hex(value)}'
    return escape(str(value))
