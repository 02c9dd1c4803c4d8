"""Fewer pixels."""

import io
from dataclasses import replace

from PIL import Image, JpegImagePlugin

from lib.model.picture import Picture, as_picture, fitted_shape
from lib.reading.resampling import resampled


def resized(picture: Picture, longer_side: int | None) -> Picture:
    """The picture itself, if it is no larger than that."""
    if (shape := fitted_shape(picture.shape, longer_side)) == picture.shape:
        return picture
    small, factor = as_picture(resampled(picture, shape)), max(shape) / max(picture.shape)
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
