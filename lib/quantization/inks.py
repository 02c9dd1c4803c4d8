"""Palettes of flat artwork: its inks, or as many of them as were asked for."""

from dataclasses import dataclass, replace

import numpy as np

from lib.artwork.artwork import Artwork
from lib.clustering.lloyd import Lloyd
from lib.clustering.nearest import assign
from lib.clustering.settle import Fit, settle
from lib.clustering.split import split_centers
from lib.color.spaces import VISUAL, Space
from lib.color.srgb import luminance, to_bytes
from lib.mapping.analysis import Analysis
from lib.mapping.mapper import SAME_INK
from lib.model.labels import count_labels
from lib.model.palette import Palette
from lib.model.record import FitRecord
from lib.quantization.training import TrainingSet

# An ink weighs its pixels to this power, so that a small bright mark outlasts a second dark gray.
_TEMPERING = 0.5
_RIPPLE = 12.0  # In visual units: how far the heaviest compression scatters a flat ink.
_BINS, _STEPS, _TOLERANCE = 2**15, 20, 0.05


@dataclass(frozen=True, eq=False)
class Inks:
    """(K, 3) uint8 `colors` from dark to light, the `pixels` of each, and the picture's `noise`."""

    colors: np.ndarray
    pixels: np.ndarray
    noise: float

    @classmethod
    def of(cls, analysis: Analysis, artwork: Artwork, kind: str) -> "Inks":
        """Those that tracing gives any pixels to."""
        labels = analysis.ink_labels(artwork)
        pixels = count_labels(labels, analysis.solid(kind), len(artwork.inks))
        pixels = np.bincount(artwork.owners or range(len(pixels)), pixels, len(pixels))
        return cls(artwork.palette[pixels > 0], pixels[pixels > 0], artwork.noise)

    @classmethod
    def shared(cls, found: list["Inks"]) -> "Inks":
        """Where pictures share an ink, it is taken from the one that has the most of it."""
        colors = np.concatenate([inks.colors for inks in found])
        pixels = np.concatenate([inks.pixels for inks in found])
        sources = np.arange(len(found)).repeat([len(inks) for inks in found])
        kept: list[int] = []
        for ink in np.argsort(-pixels, kind="stable"):
            gaps = np.linalg.norm(colors[kept] - colors[ink].astype(float), axis=1)
            if not ((gaps <= SAME_INK) & (sources[kept] != sources[ink])).any():
                kept.append(ink)
        order = np.array(kept)[np.argsort(luminance(colors[kept]), kind="stable")]
        return cls(colors[order], pixels[order], max(inks.noise for inks in found))

    def __len__(self) -> int:
        return len(self.colors)

    def best(self, count: int, space: Space) -> np.ndarray:
        """Drop the ink that is missed least, until `count` are left. None is moved or mixed."""
        points = space.from_rgb(self.colors)
        squares = np.square(points[:, None] - points).sum(axis=2)
        weights, kept = self.pixels**_TEMPERING, list(range(len(self)))
        while len(kept) > count:
            losses = [
                weights @ np.delete(squares[:, kept], i, 1).min(axis=1) for i in range(len(kept))
            ]
            del kept[int(np.argmin(losses))]
        return self.colors[kept]

    def with_blends(self, training: TrainingSet, count: int) -> Fit:
        """The inks, exact, and up to `count` with colors for the pixels along their edges."""
        points, inks = training.points(VISUAL, _BINS), VISUAL.from_rgb(self.colors)
        # An entry spent on the ripple around an ink would only make its fill grainy.
        edges = points.where(assign(points, inks).squares > (_RIPPLE * self.noise) ** 2)
        edges = edges if len(edges) >= count else points
        start = np.vstack([inks, split_centers(edges, count - len(inks))])
        lloyd = Lloyd(edges, fixed=len(inks), relaxation=1)
        stage = lloyd.run("Edges", start, _TOLERANCE, _STEPS)
        # Should the edges have too few colors, `settle` finds others for the repeats.
        centers = np.vstack([self.colors, VISUAL.to_rgb(stage.last[len(inks) :])])
        settled = settle(training.counts, VISUAL, np.resize(centers, (count, 3)), rounded=True)
        palette = replace(Palette.of(to_bytes(settled.centers)), space=VISUAL.name, kind="photo")
        return Fit(palette, FitRecord(settled.centers, (stage,)), settled.labels)
