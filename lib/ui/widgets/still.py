"""Images with their true pixels. `st.image` would resample them and encode them as JPEG."""

from html import escape

import streamlit as st
from PIL import Image

from lib.model.notebook import file_url
from lib.writing.png import quick_png


def data_url(image: Image.Image) -> str:
    return file_url(quick_png(image))


def show_still(image: Image.Image, caption: str) -> None:
    st.html(
        f'<img src="{data_url(image)}" alt="{escape(caption)}" style="display: block; width: 100%; '
        'max-height: 60vh; object-fit: contain; object-position: left; image-rendering: pixelated">'
    )
    st.caption(caption)
