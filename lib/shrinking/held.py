"""An animation as a small PNG or WebP: one palette, and pixels held until their source moves."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from lib.model.animation import Clip
from lib.model.palette import MAX_COLORS
from lib.shrinking.entries import exact_colors, fit_centers, places_in
from lib.shrinking.error import bit_price, masking_weights, to_colors, to_points
from lib.shrinking.paths import FREE, Costs, Strip, choose_labels
from lib.writing.animated import EXACT_WRITERS, packed, unpacked
from lib.writing.gif import bounding_box

_SAMPLE_PIXELS = 2**17
_MOST_FILLS = 64
_LITERAL_BITS = 7
_HELD_BITS = 2  # About what a pixel saves by staying as it is.


class Held:
    """A clip, with its palette fitted once for every quality."""

    def __init__(self, clip: Clip) -> None:
        self._clip, generator = clip, np.random.default_rng(0)
        fills, own, points, weights, moved = Counter[int](), np.zeros(1, np.uint32), [], [], 0
        before = np.zeros(clip.shape, np.uint32)
        for frame in clip.frames():
            codes = packed(frame.picture)
            places, before = np.flatnonzero((codes != before) & (codes != 0)), codes
            fills.update(exact_colors(codes).tolist())
            if len(own) <= MAX_COLORS:
                own = np.union1d(own, codes.ravel()[places])
            count = min(len(places), _SAMPLE_PIXELS // clip.count + 1)
            chosen, all_points = generator.choice(places, count, False), to_points(unpacked(codes))
            points.append(all_points.reshape(4, -1)[:, chosen])
            weights.append(masking_weights(all_points).ravel()[chosen] * len(places) / (count or 1))
            moved += len(places)
        # Clear is always an entry, and the first: it also stands for a pixel that is held.
        self._fills = np.unique(np.array([0, *dict(fills.most_common(_MOST_FILLS))], np.uint32))
        self._has_few_colors = len(own) <= MAX_COLORS
        self._colors, self._error = own, 0.0
        if not self._has_few_colors:
            fixed = to_points(unpacked(self._fills))
            centers, error = fit_centers(np.hstack(points), np.hstack(weights), fixed, FREE)
            fitted = to_colors(centers[:, len(self._fills) :]).view(np.uint32)
            self._colors, self._error = np.union1d(self._fills, fitted), error / moved

    def encode(self, quality: float, format: str) -> bytes:
        """A clip that has few colors keeps every pixel, unless holding some makes it smaller."""
        canvases = [self._canvases(bit_price(quality, self._error))]
        if self._has_few_colors:
            canvases.insert(0, ((packed(f.picture), f.seconds) for f in self._clip.frames()))
        write = EXACT_WRITERS[format]
        return min((write(each, self._colors, self._clip.plays) for each in canvases), key=len)

    def _canvases(self, price: float) -> Iterator[tuple[np.ndarray, float]]:
        bits = np.full(len(self._colors), _LITERAL_BITS, np.float32)
        costs = Costs(to_points(unpacked(self._colors)), bits, price)
        canvas = np.zeros(self._clip.shape, np.uint32)
        # Each pixel's source when it was last drawn. Judged against that, no ghost builds up.
        drawn = to_points(unpacked(canvas))
        for frame in self._clip.frames():
            codes = packed(frame.picture)
            points, is_fill = to_points(unpacked(codes)), places_in(self._fills, codes) != FREE
            weights = masking_weights(points)
            stale = weights * np.square(points - drawn).sum(axis=0) > _HELD_BITS * price
            stale = np.where(is_fill, codes != canvas, stale | (points[3] != drawn[3]))
            box = bounding_box(stale)
            own = np.where(is_fill[box], np.searchsorted(self._colors, codes[box]), FREE)
            pins = (own * stale[box]).astype(np.uint8)
            parts = codes[box] * stale[box], points[:, *box], weights[box], pins
            labels = choose_labels(Strip(*map(np.ascontiguousarray, parts)), costs).labels
            canvas = canvas.copy()
            np.copyto(canvas[box], self._colors[labels], where=stale[box])
            np.copyto(canvas, codes, where=is_fill)
            np.copyto(drawn, points, where=stale)
            yield canvas, frame.seconds
