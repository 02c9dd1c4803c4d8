"""The HTML that shows a palette or a result in a notebook."""

import base64
import io
from collections.abc import Iterable
from html import escape

import numpy as np
from PIL import Image


def file_url(content: bytes, kind: str = "png") -> str:
    """An image's file as an address."""
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


def swatches_html(swatches: Iterable[tuple[str, str]]) -> str:
    """From each swatch's hex code and caption."""
    tiles = "".join(
        f'<div style="width:5em"><div style="height:2em;border:1px solid gray;background:{code}">'
        f"</div>{code}<br>{escape(caption)}</div>"
        for code, caption in swatches
    )
    return f'<div style="display:flex;flex-wrap:wrap;gap:.3em;font-size:small">{tiles}</div>'


def picture_html(pixels: np.ndarray, description: str) -> str:
    stream = io.BytesIO()
    Image.fromarray(pixels).save(stream, "PNG")
    return (
        f'<img alt="{escape(description)}" style="max-width:100%;image-rendering:pixelated" '
        f'src="{file_url(stream.getvalue())}">'
    )
