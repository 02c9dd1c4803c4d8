"""A picture in another size."""

import numpy as np
from PIL import Image

from lib.model.picture import Picture


def resampled(picture: Picture, shape: tuple[int, int]) -> Picture:
    if shape == picture.shape:
        return picture
    image = Image.fromarray(picture.rgb)
    if picture.alpha is not None:
        # Pillow weights RGBA by its alpha, so that no hidden color bleeds into an edge.
        image.putalpha(Image.fromarray(picture.alpha))
    return picture_of(np.asarray(image.resize(shape[::-1], Image.Resampling.LANCZOS)))


def picture_of(pixels: np.ndarray) -> Picture:
    """Of RGB or RGBA. Unlike `as_picture` it takes a frame that is wholly transparent."""
    is_opaque = pixels.shape[2] == 3 or pixels[..., 3].min() == 255
    alpha = None if is_opaque else np.ascontiguousarray(pixels[..., 3])
    return Picture(np.ascontiguousarray(pixels[..., :3]), alpha)
