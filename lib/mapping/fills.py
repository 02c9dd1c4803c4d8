"""Flat fills, which dithering leaves solid."""

import numpy as np

from lib.clustering.counts import ColorCounts
from lib.clustering.grids import box_sums
from lib.clustering.nearest import label_colors
from lib.color.spaces import RGB
from lib.model.picture import Picture

_FILL_PIXELS = 16
_FILL_SHARE = 0.4  # Of the pixels within about 6 levels. A step of a gradient has under a tenth.
_FILL_RIPPLE = 6.0  # In RGB. What is this near to a fill's color is the fill, with JPEG's ripple.
_MOST_FILLS = 256

_INDEXED_COLORS = 256
_SAMPLE_PIXELS = 2**17
_REACH = 2  # Pixels to a neighbor, which is past an anti-aliased edge.
_GENTLE_STEP = 40.0  # In RGB. Neighboring colors of an indexed photo are nearer than this.
_LEAST_FLAT = 0.6  # The share of a fill's neighbors that have its color.


def fill_colors(picture: Picture, counts: ColorCounts) -> np.ndarray:
    """True for each counted color that belongs to a fill: one far commoner than those near it."""
    bounds, sums = counts.cubes(4)
    grid = np.zeros((64, 64, 64), np.float32)
    grid[tuple(counts.colors[:, bounds[:-1]] // 4)] = sums[3]
    common = np.flatnonzero(counts.weights >= _FILL_PIXELS)
    around = box_sums(grid, 1, axes=3)[tuple(counts.colors[:, common] // 4)]
    fills = common[counts.weights[common] >= _FILL_SHARE * around]
    if len(counts) <= _INDEXED_COLORS:  # In a GIF every color stands alone, even a photo's.
        fills = fills[_is_shape(picture, counts)[fills]]
    fills = fills[np.argsort(counts.weights[fills], kind="stable")[-_MOST_FILLS:]]
    if not len(fills):
        return np.zeros(len(counts), bool)
    squares = np.empty(len(counts), np.float32)
    label_colors(counts, RGB, counts.colors[:, fills].T, squares)
    return squares <= _FILL_RIPPLE**2


def _is_shape(picture: Picture, counts: ColorCounts) -> np.ndarray:
    """Whether each color lies in flat areas with sharp borders, not in texture or a gradient."""
    indices = counts.paint(picture, np.arange(len(counts), dtype=np.uint8))
    rows, columns = np.divmod(picture.sample(_SAMPLE_PIXELS), picture.shape[1])
    steps = _REACH * np.array([[0, 0, 1, -1], [1, -1, 0, 0]])[..., None]
    around = (
        np.clip(rows + steps[0], 0, picture.shape[0] - 1),
        np.clip(columns + steps[1], 0, picture.shape[1] - 1),
    )
    own = np.broadcast_to(indices[rows, columns], around[0].shape)
    shown = np.ones(own.shape, bool) if picture.alpha is None else picture.alpha[around] > 0
    colors = counts.colors.T.astype(np.float32)
    gaps = np.linalg.norm(colors[:, None] - colors, axis=2)[own, indices[around]]

    def tally(chosen: np.ndarray) -> np.ndarray:
        return np.bincount(own[chosen & shown], minlength=len(counts))

    same, gentle = tally(gaps == 0), tally((gaps > 0) & (gaps < _GENTLE_STEP))
    sharp = tally(gaps >= _GENTLE_STEP)
    return (same >= _LEAST_FLAT * (same + gentle + sharp)) & (sharp >= gentle)
