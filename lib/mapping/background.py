"""The background of an image: the class that holds most of its border."""

import numpy as np

from lib.model.palette import Palette
from lib.reading.blocks import Source

_ROWS, _COLUMNS = 18, 64  # So few pixels of the border cost little, even in a slide.


def with_background(palette: Palette, source: Source) -> Palette:
    height, width = source.shape
    columns = np.linspace(0, width - 1, _COLUMNS).astype(int)
    # The length of border that each point stands for.
    weights = np.zeros((_ROWS, _COLUMNS))
    weights[[0, -1]], weights[1:-1, [0, -1]] = width / _COLUMNS, height / (_ROWS - 2)
    colors = np.empty((_ROWS, _COLUMNS, 3), np.uint8)
    for place, y in enumerate(np.linspace(0, height - 1, _ROWS).astype(int).tolist()):
        row = source.read((slice(y, y + 1), slice(0, width)))
        colors[place] = row.rgb[0, columns]
        if row.alpha is not None:
            weights[place] *= row.alpha[0, columns] >= source.least_alpha
    lengths = np.bincount(palette.nearest(colors[weights > 0]), weights[weights > 0], len(palette))
    is_most = len(palette) > 1 and lengths.max() > height + width
    return palette.set_background(int(lengths.argmax())) if is_most else palette
