"""A source, with what fitting and mapping both need to know about it."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, TypeVar

import numpy as np

from lib.artwork.artwork import Artwork, Verdict, read_artwork
from lib.clustering.counts import ColorCounts, count_colors
from lib.clustering.sample import count_sample
from lib.mapping.silhouette import silhouette
from lib.mapping.specks import remove_specks
from lib.model.picture import Picture, as_picture
from lib.reading.blocks import Block, Source, map_blocks

Value = TypeVar("Value")
Cache = Callable[[Hashable, Callable[[], Any]], Any]  # From a key and a function, to its value.

_FRINGE_PIXELS = 14  # The largest sliver that the heaviest JPEG compression leaves along an edge.


class Analysis:
    """Each part is worked out when it is first needed, and then kept.

    The app passes its bounded store as the `cache`, so that the parts outlast a page run.
    """

    def __init__(self, source: Source, cache: Cache | None = None) -> None:
        self.source = as_picture(source) if isinstance(source, Picture | np.ndarray) else source
        self._cache = cache or partial(_remember, {})

    def cached(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        return self._cache(key, compute)

    @property
    def picture(self) -> Picture:
        """For the steps that `needs_whole` names."""
        assert isinstance(self.source, Picture)
        return self.source

    @property
    def counts(self) -> ColorCounts:
        return self.cached("counts", partial(self._count, _counts_of, "Counting colors"))

    @property
    def sample(self) -> ColorCounts:
        """The counts of an even sample, or of every pixel of a small image."""
        return self.cached("sample", partial(self._count, sample_of, "Sampling colors"))

    def _count(self, step: Callable[[Block], ColorCounts], activity: str) -> ColorCounts:
        counts = map_blocks(self.source, step, activity)
        return sum(counts, next(counts))

    def afresh(self) -> "Analysis":
        """One that knows only the counts, for timing a method without keeping its labels."""
        return Analysis(self.picture, partial(_remember, {"counts": self.counts}))

    def verdict(self, kind: str) -> Verdict:
        """Whether the picture is flat artwork, where `kind` may force either answer."""
        if kind == "photo":
            return Verdict(None, "you asked for it")
        read = (
            self._as_inks if kind == "artwork" else lambda: read_artwork(self.picture, self.counts)
        )
        return self.cached(("verdict", kind), read)

    def _as_inks(self) -> Verdict:
        verdict = self.verdict("auto")
        if not verdict.artwork:
            verdict = read_artwork(self.picture, self.counts, forced=True)
        artwork = verdict.artwork
        if artwork is None or not artwork.may_have_shades:
            return verdict
        return Verdict(
            artwork.joined(self.picture, self.ink_labels(artwork), self.solid("artwork"))
        )

    def solid(self, kind: str | None) -> np.ndarray | None:
        """The pixels that are printed and counted; None when every pixel is."""
        if kind != "artwork":
            return self.picture.solid()
        return self.cached("silhouette", lambda: silhouette(self.picture))

    def ink_labels(self, artwork: Artwork) -> np.ndarray:
        """(H, W) indices into the artwork's inks, with its edges traced."""

        def trace() -> np.ndarray:
            labels = artwork.label(self.picture, self.counts)
            # A sliver between two other inks is JPEG's ripple. A speck that lies on a single ink
            # may be the dot of an i, so it stays.
            size = round(_FRINGE_PIXELS * artwork.noise)
            remove_specks(labels, self.picture.solid(), size, borders=2)
            return labels

        return self.cached(("inks", artwork.inks.tobytes(), artwork.slack, artwork.is_exact), trace)


def sample_of(block: Block) -> ColorCounts:
    return count_sample(block.picture, block.source.shape, block.corner)


def _counts_of(block: Block) -> ColorCounts:
    return count_colors(block.picture)


def _remember(known: dict[Hashable, Any], key: Hashable, compute: Callable[[], Any]) -> Any:
    if key not in known:
        known[key] = compute()
    return known[key]
