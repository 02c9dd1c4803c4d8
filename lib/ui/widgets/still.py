"""Images with their true pixels. `st.image` would resample them and encode them as JPEG."""

import base64
from html import escape

import streamlit as st
from PIL import Image

from lib.writing.png import quick_png


def data_url(image: Image.Image) -> str:
    return "data:image/png;base64," + base64.b64encode(quick_png(image)).decode()


def show_still(image: Image.Image, caption: str) -> None:
    st.html(
        f'<img src="{data_url(image)}" alt="{escape(caption)}" style="display: block; width: 100%; '
        'max-height: 60vh; object-fit: contain; object-position: left; image-rendering: pixelated">'
    )
    st.caption(caption)
