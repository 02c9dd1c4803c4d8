"""The true color of thin lettering.

Shrinking and JPEG smear a thin mark into the ground, but keep the mean of each block. So on a
single ground, the mean gives the ink's direction, and the darkest or lightest pixel how far to go.
"""

import numpy as np

from lib.artwork.evidence import CREST, FLAT, Evidence, Terrain
from lib.artwork.scene import CELL, from_ycc

_WINDOW = 3 * CELL
_MOST_WINDOWS = 600
_LEAST_CRESTS, _LEAST_GROUND = 7, 0.05  # Pixels of the middle cell, and a share of the window
_LEAST_WASH, _LEAST_DEPTH = 6, 40  # Of luma. A fainter mark gives no reliable direction.
_MOST_SCATTER = 24  # Of chroma. With more, the window holds marks of several inks.
_GAMUT_SLACK = 20


def lettering(terrain: Terrain, inks: np.ndarray) -> Evidence:
    """One restored crest for each window that holds thin marks of one color on one of `inks`."""
    width = terrain.kinds.shape[1]
    rows, columns = np.nonzero(terrain.kinds == CREST)
    cells, crests = np.unique(rows // CELL * width + columns // CELL, return_counts=True)
    cells = cells[crests >= _LEAST_CRESTS]
    cells = cells[:: len(cells) // _MOST_WINDOWS + 1]
    return _restore(terrain, *np.divmod(cells, width), inks.astype(np.float32))


def _restore(terrain: Terrain, rows: np.ndarray, columns: np.ndarray, inks: np.ndarray) -> Evidence:
    height, width = terrain.kinds.shape
    steps = np.arange(_WINDOW) - CELL
    down = np.clip(rows[:, None] * CELL + steps, 0, height - 1)
    across = np.clip(columns[:, None] * CELL + steps, 0, width - 1)
    places = (down[:, :, None] * width + across[:, None]).reshape(len(rows), _WINDOW**2)
    colors = terrain.scene.ycc.reshape(-1, 3).take(places, axis=0).astype(np.float32)
    flat = terrain.kinds.take(places) == FLAT

    ground = inks[np.square(_mean(colors, flat)[:, None] - inks).sum(axis=2).argmin(axis=1)]
    offsets = colors - ground[:, None]
    tolerances = terrain.flat_tolerances[rows, columns][:, None, [0, 1, 1]]
    other_ground = flat & (np.abs(offsets) > 1.5 * tolerances).any(axis=2)
    wash = offsets.mean(axis=1)
    depths = offsets[..., 0] * np.sign(wash[:, :1])
    depth = np.quantile(depths, 0.99, axis=1)
    strong = depths > depth[:, None] / 2
    variances = _mean(np.square(offsets - _mean(offsets, strong)[:, None]), strong)
    gain = depth / np.maximum(np.abs(wash[:, 0]), _LEAST_WASH)
    mark = wash * gain[:, None]

    usable = (
        terrain.scene.known.take(places).all(axis=1)
        & (flat.mean(axis=1) > _LEAST_GROUND)
        & (other_ground.sum(axis=1) <= 2)
        & (np.abs(wash[:, 0]) > _LEAST_WASH)
        & (depth > _LEAST_DEPTH)
        & (variances[:, 1:].sum(axis=1) < _MOST_SCATTER**2)
        & (np.abs(from_ycc(ground + mark) - 127.5) < 127.5 + _GAMUT_SLACK).all(axis=1)
    )
    chroma_tolerance = 1 + 0.3 * gain + 0.07 * np.hypot(mark[:, 1], mark[:, 2])
    return Evidence(
        np.full(len(gain), CREST, np.uint8),
        np.stack([ground + mark, ground, ground], axis=1).astype(np.float32),
        np.column_stack([4 + 0.15 * depth, chroma_tolerance]).astype(np.float32),
    )[usable]


def _mean(values: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """Over the chosen pixels of each window."""
    return np.einsum("wpc,wp->wc", values, chosen) / np.maximum(chosen.sum(axis=1), 1)[:, None]
