"""An input of each kind at any size, for the benchmarks of features and pages."""

from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.drawings import KINDS, draw
from benchmarks.learning import plants, strokes
from benchmarks.photos import scanned

_FRAMES = 20
_PLOT_SIDE = 250


def write_source(photo: Image.Image, kind: str, megapixels: float) -> Path:
    """A PNG in the working folder, in the photo's proportions. A clip's frames share the pixels."""
    pixels = megapixels * 1e6 / (_FRAMES if kind == "clip" else 1)
    zoom = (pixels / (photo.width * photo.height)) ** 0.5
    width, height = size = round(photo.width * zoom), round(photo.height * zoom)
    later = []
    if kind == "noise":
        generator = np.random.default_rng(0)
        image = Image.fromarray(generator.integers(256, size=(height, width, 3), dtype=np.uint8))
    elif kind in ("logo", "scan"):
        image = Image.fromarray(draw(next(iter(KINDS)), 200)[0]).resize(size)
        image = scanned(image) if kind == "scan" else image
    elif kind == "plants":
        plot, repeats = (
            plants(0, _PLOT_SIDE)[0],
            (height // _PLOT_SIDE + 1, width // _PLOT_SIDE + 1),
        )
        image = Image.fromarray(np.tile(plot, (*repeats, 1))[:height, :width])
    elif kind == "clip":  # A slow pan, in which every pixel moves.
        wide = photo.resize((width + _FRAMES, height))
        image, *later = (wide.crop((left, 0, left + width, height)) for left in range(_FRAMES))
    else:
        image = photo.resize(size)
    if kind == "alpha":
        image.putalpha(Image.radial_gradient("L").resize(size))
    path = Path(f"{kind}-{megapixels}.png")
    image.save(path, compress_level=1, save_all=bool(later), append_images=later, duration=100)
    return path


def plant_marks(shape: tuple[int, int]) -> np.ndarray:
    """Strokes on the soil and on the leaves of the first plot of the source "plants"."""
    marks = np.zeros(shape, np.uint8)
    marks[:_PLOT_SIDE, :_PLOT_SIDE] = strokes(plants(0, _PLOT_SIDE)[1], np.random.default_rng(0))
    return marks


def quarters(shape: tuple[int, int]) -> np.ndarray:
    """A mask of four regions."""
    rows, columns = (np.arange(side) >= side // 2 for side in shape)
    return (1 + 2 * rows.astype(np.uint8)[:, None] + columns).astype(np.uint8)
