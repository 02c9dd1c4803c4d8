"""Images, and plain NumPy versions of what the library computes."""

import io
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from lib import load_image, rgb_to_munsell
from lib.cli import main
from lib.learning.marks import Marks
from lib.model.picture import Picture
from lib.reading.samples import sample_bytes

ROOT = Path(__file__).parents[2]


@cache
def photo(name="astronaut", step=2):
    return load_image(sample_bytes(name)).rgb[::step, ::step]


def noise(height, width, seed=0, levels=256):
    return np.random.default_rng(seed).integers(levels, size=(height, width, 3), dtype=np.uint8)


def numbers_in(*sources, **options):
    """The class numbers of the last of these masks, for an image that is on no map."""
    return Marks(sources, **options).of(len(sources) - 1, Picture(np.zeros((1, 1, 3), np.uint8)))


def encoded(pixels, kind="PNG", **options):
    stream = io.BytesIO()
    image = pixels if isinstance(pixels, Image.Image) else Image.fromarray(pixels)
    image.save(stream, kind, **options)
    return stream.getvalue()


def nbs_points(rgb):
    hue, value, chroma = np.moveaxis(rgb_to_munsell(rgb), -1, 0)
    angle = 2 * np.pi * hue / 100
    return 1.2 * np.stack([chroma * np.cos(angle), chroma * np.sin(angle), 4 * value], axis=-1)


def squared_distances(points, centers):
    return sum((points[:, [axis]].astype(float) - centers[:, axis]) ** 2 for axis in range(3))


def color_set(rgb):
    return set(map(tuple, np.reshape(rgb, (-1, 3)).tolist()))


def run(line):
    """The exit status of a `fewhue` command."""
    try:
        return main(line.split())
    except SystemExit as stop:
        return stop.code
