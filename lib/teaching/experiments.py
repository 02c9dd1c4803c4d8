"""The small copy of an image that the lessons' experiments work on."""

import numpy as np
from PIL import Image

from lib.clustering.nearest import label_colors
from lib.color.spaces import RGB, Space
from lib.color.srgb import to_bytes
from lib.mapping.analysis import Analysis
from lib.model.picture import Picture, as_picture
from lib.runtime.threads import parallel_map, spans
from lib.writing.save import labeled_image

THUMBNAIL_SIDE = 320
_ROWS_PER_TASK = 8  # Of the small copy. Pillow's copy of a whole image would double its memory.


def thumbnail(picture: Picture, side: int = THUMBNAIL_SIDE) -> Picture:
    """Each pixel is the mean of a block, because skipping pixels would change small letters."""
    step = picture.window(side)[0].step

    def averaged(rows: slice) -> np.ndarray:
        strip = Image.fromarray(picture.rgb[rows])
        if picture.alpha is not None:
            strip.putalpha(Image.fromarray(picture.alpha[rows]))
        return np.asarray(strip.reduce(step))

    pixels = np.vstack(parallel_map(averaged, spans(picture.shape[0], step * _ROWS_PER_TASK)))
    if picture.alpha is not None and not pixels[..., 3].any():  # All that is visible is too thin.
        pixels = picture.flat()[0][picture.sample(side)][None]
    return as_picture(pixels)


def drawn_in(layer: Analysis, centers: np.ndarray, space: Space = RGB) -> Image.Image:
    """The picture with each pixel in the color of its nearest center."""
    labels = layer.counts.paint(layer.picture, label_colors(layer.counts, space, centers)[0])
    return labeled_image(labels, to_bytes(centers), layer.picture.alpha)
