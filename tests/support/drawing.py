"""Artwork that the tests draw."""

import numpy as np
from PIL import Image, ImageDraw


def smooth(paint, size=(300, 200), ground="white", mode="RGB"):
    """Anti-aliased; `paint` draws at four times the size."""
    image = Image.new(mode, (4 * size[0], 4 * size[1]), ground)
    paint(ImageDraw.Draw(image))
    return np.array(image.reduce(4))
