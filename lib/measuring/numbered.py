"""A picture with its objects outlined, and numbered as in the table of objects."""

import numpy as np
from PIL import Image

from lib.measuring.objects import ObjectMap
from lib.model.picture import Window
from lib.model.result import Result
from lib.runtime.threads import SLOW_IMPORTS

_MOST_NUMBERS = 1000  # In one window. More would hide the picture; zooming in shows the rest.
_LEAST_PIXELS_SHOWN = 30
_PIXELS_PER_LINE_WIDTH = 700


def numbered_outlines(
    result: Result,
    objects: ObjectMap,
    window: Window,
    colors: np.ndarray,
    under: Image.Image,
) -> Image.Image:
    """In their classes' `colors`, on a drawing of the window that lies `under` them."""
    with SLOW_IMPORTS:
        from PIL import ImageDraw, ImageFont  # noqa: PLC0415
        from scipy import ndimage  # noqa: PLC0415

    serials, labels = objects.serials[window], result.labels[window]
    width = 1 + max(serials.shape) // _PIXELS_PER_LINE_WIDTH
    lowest = ndimage.minimum_filter(serials, 2 * width + 1)
    is_edge = (serials > 0) & (lowest != ndimage.maximum_filter(serials, 2 * width + 1))
    pixels = np.array(under)
    pixels[is_edge, :3] = colors[labels[is_edge]]

    image = Image.fromarray(pixels)
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(3 + 8 * width)
    sizes = np.bincount(serials.ravel())
    sizes[0] = 0
    shown = np.argsort(-sizes)[:_MOST_NUMBERS]
    ranks = np.zeros(len(sizes), np.int32)
    ranks[shown] = np.arange(1, len(shown) + 1) * (sizes[shown] >= _LEAST_PIXELS_SHOWN)
    # A number stands deepest inside its object, since a ring's center lies in another.
    depth = ndimage.distance_transform_cdt(np.pad(~is_edge, 1))[1:-1, 1:-1]
    for serial, box in zip(shown, ndimage.find_objects(ranks[serials]), strict=False):
        inside = (depth[box] + 1) * (serials[box] == serial)
        y, x = np.unravel_index(inside.argmax(), inside.shape)
        place, text = (box[1].start + x, box[0].start + y), str(objects.numbers[serial])
        draw.text(place, text, "white", font, "mm", stroke_width=width, stroke_fill="black")
    return image
