"""A small picture with a caption."""

from html import escape

import streamlit as st

from lib.model.notebook import file_url

_IMAGE = "display: block; width: 100%; height: 120px; object-fit: contain"
_CAPTION = "font-size: .875rem; overflow-wrap: anywhere"


def show_thumbnail(png: bytes, caption: str) -> None:
    """The caption stays text."""
    st.html(
        f'<figure style="margin: 0"><img alt="{escape(caption)}" style="{_IMAGE}" '
        f'src="{file_url(png)}">'
        f'<figcaption style="{_CAPTION}">{escape(caption)}</figcaption></figure>'
    )
