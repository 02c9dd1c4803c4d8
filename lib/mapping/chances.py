"""How likely each class is at each pixel, and where the classes are unsure."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

import numpy as np

from lib.clustering.nearest import assign
from lib.clustering.points import Points
from lib.color.spaces import SPACES
from lib.mapping.adjustment import Adjustment
from lib.mapping.analysis import Analysis
from lib.mapping.context import ALIGNMENT, HALO
from lib.mapping.mapper import Mapper
from lib.mapping.scoring import Scorer
from lib.model.palette import Palette
from lib.model.picture import Picture, Window
from lib.model.result import Result
from lib.reading.blocks import Block, map_blocks
from lib.runtime.threads import spans

Chances = Callable[[Picture, Window], np.ndarray]  # It gives (h, w, K) float32.

_VALUES_AT_ONCE = 2**23
_LEAST_SQUARE = 1e-6  # A pixel may lie on a center.


def chances_for(palette: Palette, analysis: Analysis) -> Chances:
    """What gives the probabilities in a window of this source. It can be pickled."""
    if palette.has_context:
        return Scorer.of(palette, analysis).probabilities
    return partial(_by_distance, Mapper(palette).adjustment_for(analysis))


def probability_strips(analysis: Analysis, palette: Palette) -> Iterator[np.ndarray]:
    """(rows, W, K) float32, from the top down. A pixel that is in no area has only zeros."""
    source = analysis.source
    step = partial(_of_block, chances_for(palette, analysis), source.least_alpha)
    margin = (HALO, ALIGNMENT) if palette.has_context else (0, 1)
    blocks = map_blocks(source, step, "Finding probabilities", *margin)
    while row := list(islice(blocks, len(source.grid[1]))):
        yield row[0] if len(row) == 1 else np.hstack(row)


def unsure(result: Result, window: Window) -> np.ndarray:
    """(h, w) float32: 1 where the two likeliest classes tie, and 0 where one is certain.

    The window may be in steps. Pixels that are in no area have 0.
    """
    picture = result.picture
    rows, columns = (range(side)[part] for part, side in zip(window, picture.shape, strict=True))
    doubt = np.zeros((len(rows), len(columns)), np.float32)
    if len(result.model) == 1 or not doubt.size:
        return doubt
    chances = chances_for(result.model, Analysis(picture))
    across = slice(columns[0], columns[-1] + 1)
    row_values = (across.stop - across.start) * rows.step * len(result.model)
    for run in spans(len(rows), max(_VALUES_AT_ONCE // row_values, 1)):
        down = slice(rows[run][0], rows[run][-1] + 1)
        shares = np.sort(chances(picture, (down, across))[:: rows.step, :: columns.step])
        doubt[run] = 1 - (shares[..., -1] - shares[..., -2])
    return doubt if result.labeling.solid is None else doubt * result.labeling.solid[window]


def _of_block(chances: Chances, least_alpha: int, block: Block) -> np.ndarray:
    shares = chances(block.picture, block.core)
    if (alpha := block.picture.alpha) is not None:
        shares[alpha[block.core] < least_alpha] = 0
    return shares


def _by_distance(adjustment: Adjustment, picture: Picture, window: Window) -> np.ndarray:
    """Fuzzy c-means memberships with m = 2, from the nearest center of each class."""
    palette, part = adjustment.palette, adjustment.apply(picture.crop(window))
    space, (centers, owners), colors = SPACES[palette.space], palette.centers(), part.flat()[0]
    shares = np.empty((part.size, len(palette)), np.float32)
    for run in spans(part.size, _VALUES_AT_ONCE // max(len(palette), 8)):
        points = Points.of(colors[run].T, np.ones(len(colors[run])), space)
        for index in range(len(palette)):
            squares = assign(points, space.from_rgb(centers[owners == index])).squares
            shares[run, index] = 1 / np.maximum(squares, _LEAST_SQUARE)
        shares[run] /= shares[run].sum(axis=1, keepdims=True)
    return shares.reshape(*part.shape, -1)
