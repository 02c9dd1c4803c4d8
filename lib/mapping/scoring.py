"""Applying a palette's network to a picture or a block, in tiles of bounded memory."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from lib.clustering.counts import ColorCounts
from lib.clustering.sample import sample_step
from lib.mapping.analysis import Analysis
from lib.mapping.context import ALIGNMENT, HALO, Light, best, scores
from lib.mapping.magnification import check_pixel_size
from lib.model.labels import relabel
from lib.model.network import Network
from lib.model.palette import Palette
from lib.model.picture import Picture, Window
from lib.reading.blocks import Block
from lib.runtime.threads import parallel_map, spans

TILE_BYTES = 2**27
_PYRAMID_BYTES = 100  # For each pixel, beside its scores


@dataclass(frozen=True, eq=False)
class Scorer:
    """A palette's network, made ready for one image. It can be pickled.

    Attributes
    ----------
    network : without the outputs of deleted classes, whose pixels go to the runner-up
    owners : the swatch that owns each of its outputs
    """

    network: Network
    owners: tuple[int, ...]
    light: Light

    @classmethod
    def of(cls, palette: Palette, analysis: Analysis) -> "Scorer":
        check_pixel_size(palette, analysis.source.stated)
        is_small = isinstance(analysis.source, Picture) and sample_step(analysis.source.shape) == 1
        return cls.lit_as(palette, analysis.picture if is_small else analysis.sample)

    @classmethod
    def lit_as(cls, palette: Palette, colors: ColorCounts | Picture) -> "Scorer":
        network, swatches = palette.network, enumerate(palette.swatches)
        assert network is not None
        pairs = sorted((output, k) for k, swatch in swatches for output in swatch.outputs)
        outputs, owners = zip(*pairs, strict=True)
        if len(outputs) < network.outputs:
            second = tuple(tuple(row[k] for k in outputs) for row in network.second)
            bias = tuple(network.second_bias[k] for k in outputs)
            network = replace(network, second=second, second_bias=bias)
        return cls(network, owners, Light.of(colors, network))

    def labels(self, picture: Picture, window: Window) -> np.ndarray:
        """(h, w) uint8. The picture is the image, or a part of it that is aligned and has halos."""
        return self._by_tiles(picture, window, self._labels)

    def probabilities(self, picture: Picture, window: Window) -> np.ndarray:
        """(h, w, K) float32. A merged class has the sum of its outputs'."""
        return self._by_tiles(picture, window, self._probabilities)

    def leads(self, tile: Picture, step: int, least_alpha: int) -> np.ndarray:
        """(K, N), how far each class scores above the best other, on a grid of solid pixels."""
        found, owners = scores(tile, self.network, self.light), np.array(self.owners)
        own = np.array([found[owners == k, ::step, ::step].max(axis=0) for k in np.unique(owners)])
        if tile.alpha is not None:
            own = own[:, tile.alpha[::step, ::step] >= least_alpha]
        top, second = own[0], np.full_like(own[0], -np.inf)
        for plane in own[1:]:
            top, second = np.maximum(top, plane), np.maximum(second, np.minimum(top, plane))
        return (own - np.where(own == top, second, top)).reshape(len(own), -1)

    def _labels(self, tile: Picture) -> np.ndarray:
        outputs = best(tile, self.network, self.light)
        is_merged = self.owners != tuple(range(len(self.owners)))
        return relabel(outputs, np.array(self.owners)) if is_merged else outputs

    def _probabilities(self, tile: Picture) -> np.ndarray:
        found = scores(tile, self.network, self.light)
        found -= found.max(axis=0)
        shares = np.zeros((max(self.owners) + 1, *tile.shape), np.float32)
        for owner, plane in zip(self.owners, np.exp(found, out=found), strict=True):
            shares[owner] += plane
        shares /= shares.sum(axis=0)
        return np.moveaxis(shares, 0, -1)

    def _by_tiles(
        self, picture: Picture, window: Window, step: Callable[[Picture], np.ndarray]
    ) -> np.ndarray:
        def tile(part: Window) -> np.ndarray:
            block = Block(picture, part, HALO, alignment=ALIGNMENT)
            return step(block.picture)[block.core]

        side = math.isqrt(TILE_BYTES // (_PYRAMID_BYTES + 4 * len(self.owners)))
        rows, columns = (_even_parts(part, side) for part in window)
        tiles = parallel_map(tile, list(product(rows, columns)))
        if len(tiles) == 1:
            return np.ascontiguousarray(tiles[0])
        return np.vstack([np.hstack(tiles[row]) for row in spans(len(tiles), len(columns))])


def _even_parts(part: slice, most: int) -> list[slice]:
    length = part.stop - part.start
    runs = spans(length, math.ceil(length / math.ceil(length / most)))
    return [slice(part.start + run.start, part.start + run.stop) for run in runs]
