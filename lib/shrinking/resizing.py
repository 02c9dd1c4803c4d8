"""Fewer pixels."""

import io
from dataclasses import replace

import numpy as np
from PIL import Image, JpegImagePlugin

from lib.model.picture import Picture, as_picture


def resized(picture: Picture, longer_side: int | None) -> Picture:
    """The picture itself, if it is no larger than that."""
    if longer_side is None or max(picture.shape) <= longer_side:
        return picture
    factor = longer_side / max(picture.shape)
    height, width = (max(round(side * factor), 1) for side in picture.shape)
    image = Image.fromarray(picture.rgb)
    if picture.alpha is not None:
        # Pillow weights RGBA by its alpha, so that no hidden color bleeds into an edge.
        image.putalpha(Image.fromarray(picture.alpha))
    small = as_picture(np.asarray(image.resize((width, height), Image.Resampling.LANCZOS)))
    return replace(small, dpi=picture.dpi and (picture.dpi[0] * factor, picture.dpi[1] * factor))


def jpeg_like(original: bytes, picture: Picture) -> bytes:
    """The picture as a JPEG with the original's quantization tables, and so at its quality."""
    model, stream = JpegImagePlugin.JpegImageFile(io.BytesIO(original)), io.BytesIO()
    Image.fromarray(picture.rgb).convert("L" if model.mode == "L" else "RGB").save(
        stream,
        "JPEG",
        qtables=model.quantization,
        subsampling=JpegImagePlugin.get_sampling(model),
        optimize=True,
        dpi=picture.dpi or (0, 0),
    )
    return stream.getvalue()
