"""Labeling a source block by block, as its whole picture would be labeled."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import TypeVar

import numpy as np

from lib.clustering.counts import ColorCounts
from lib.mapping.analysis import Analysis, sample_of
from lib.mapping.context import ALIGNMENT, HALO
from lib.mapping.mapper import Mapper
from lib.mapping.scoring import Scorer
from lib.mapping.strips import Strip, check_speck_size, despeckled_strips, side_by_side
from lib.model.labels import Labeling
from lib.model.notes import Note
from lib.model.palette import Palette
from lib.model.picture import Picture
from lib.reading.blocks import Block, map_blocks
from lib.reading.slide import Slide

Value = TypeVar("Value")


@dataclass(frozen=True, eq=False)
class Seen:
    """What reading some blocks showed: the notes, the share of the `shown` pixels that was
    `clipped`, and a `sample` of the colors if one was asked for."""

    notes: tuple[Note, ...]
    shown: int = 0
    clipped: float = 0.0
    sample: ColorCounts | None = None

    def __add__(self, other: "Seen") -> "Seen":
        shown, ours, theirs = self.shown + other.shown, self.sample, other.sample
        return Seen(
            tuple(dict.fromkeys(self.notes + other.notes)),
            shown,
            self.clipped + (other.clipped - self.clipped) * (other.shown / max(shown, 1)),
            theirs if ours is None else ours if theirs is None else ours + theirs,
        )


class Labeler:
    """It can go over the source any number of times. After each, `seen` is about all of it.

    Attributes
    ----------
    speck_size : of the specks that are still in the blocks' labels, and that `strips` removes
    """

    def __init__(self, analysis: Analysis, palette: Palette, sampled: bool = False) -> None:
        self.source, self._sampled = analysis.source, sampled
        self.seen = Seen(self.source.stated.notes)
        self._label: Callable[[Block], Labeling]
        self._margin = 0, 1  # The blocks' halo and alignment
        self._known_sample: ColorCounts | None = None
        if isinstance(self.source, Picture):  # Its labels may be traced, or in the cache already.
            self._label, self.speck_size = lambda _: Mapper(palette).label(analysis), 0
            return
        self.speck_size = check_speck_size(palette.despeckle, self.source.shape)
        if palette.has_context:
            assert isinstance(self.source, Slide)
            self._label = partial(_by_context, Scorer.of(palette, analysis))
            self.source, self._margin = self.source.with_tall_blocks(), (HALO, ALIGNMENT)
            # The scorer has taken the sample already, to read the light.
            self._known_sample, self._sampled = analysis.sample, False
            return
        mapper = Mapper(replace(palette, despeckle=0))
        mapper = replace(mapper, adjustment=mapper.adjustment_for(analysis))
        self._label = partial(_by_color, mapper)

    def rows(self, step: Callable[[Labeling, Picture], Value]) -> Iterator[list[Value]]:
        """What `step` makes of each block, a row of blocks at a time. It runs where they do."""

        def values() -> Iterator[Value]:
            task = partial(_on_block, self._label, step, self._sampled)
            self.seen = Seen(self.source.stated.notes, sample=self._known_sample)
            for value, seen in map_blocks(self.source, task, "Labeling", *self._margin):
                self.seen += seen  # At once, since each sample has tables of 3 MB.
                yield value
            self._known_sample, self._sampled = self.seen.sample, False

        waiting = values()
        while row := list(islice(waiting, len(self.source.grid[1]))):
            yield row

    def strips(self, pictures: bool = False) -> Iterator[Strip]:
        """The final labels, from the top down, and with `pictures` their pixels too."""
        strips = map(side_by_side, self.rows(Strip if pictures else _labels_alone))
        return despeckled_strips(strips, self.speck_size, self.source.shape[1])


def _labels_alone(labeling: Labeling, _: Picture) -> Strip:
    return Strip(labeling)


def _by_color(mapper: Mapper, block: Block) -> Labeling:
    return mapper.label_tile(block.picture, block.source.least_alpha)


def _by_context(scorer: Scorer, block: Block) -> Labeling:
    if block.picture.alpha is None:
        return Labeling(scorer.labels(block.picture, block.core))
    alpha = block.picture.alpha[block.core]
    labels = scorer.labels(block.picture, block.core) if alpha.any() else np.uint8(0)
    return Labeling(labels * (alpha > 0), alpha >= block.source.least_alpha)


def _on_block(
    label: Callable[[Block], Labeling],
    step: Callable[[Labeling, Picture], Value],
    sampled: bool,
    block: Block,
) -> tuple[Value, Seen]:
    picture = block.picture
    if block.halo:
        core = picture.crop(block.core)
        picture = replace(picture, rgb=core.rgb, alpha=core.alpha, shown_samples=None)
    shown = picture.size if picture.alpha is None else int(np.count_nonzero(picture.alpha))
    seen = Seen(picture.notes, shown, picture.clipped, sample_of(block) if sampled else None)
    return step(label(block), picture), seen
