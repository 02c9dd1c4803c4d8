"""Weighted colors in a color space: what the clustering steps work on."""

from dataclasses import dataclass

import numpy as np

from lib.clustering.counts import ColorCounts
from lib.color.spaces import Space


@dataclass(frozen=True, eq=False)
class Points:
    """`coordinates` is (3, N) float32, so that inner loops vectorize. `weights` counts pixels."""

    coordinates: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, rgb: np.ndarray, weights: np.ndarray, space: Space) -> "Points":
        """From (3, N) RGB colors."""
        return cls(np.array(space.forward(rgb), np.float32, order="C"), weights.astype(np.float64))

    def __len__(self) -> int:
        return len(self.weights)

    def at(self, indices: np.ndarray | list[int]) -> np.ndarray:
        """Some of the points, as (K, 3) centers."""
        return np.ascontiguousarray(self.coordinates[:, indices].T, np.float64)

    def where(self, chosen: np.ndarray) -> "Points":
        return Points(self.coordinates.compress(chosen, axis=1), self.weights[chosen])

    def squares_to(self, center: np.ndarray) -> np.ndarray:
        """Each point's squared distance to one center."""
        return np.square(self.coordinates - center.astype(np.float32)[:, None]).sum(axis=0)


def binned(counts: ColorCounts, space: Space, most: int) -> Points:
    """The colors themselves if there are at most `most`; else the means of the finest cubes."""
    return Points.of(*bins(counts, most), space)


def bins(counts: ColorCounts, most: int) -> tuple[np.ndarray, np.ndarray]:
    """The same as (3, N) RGB colors, and their weights."""
    side = counts.finest_side(most)
    if side == 1:
        return counts.colors, counts.weights
    sums = counts.cubes(side)[1]
    return (sums[:3] / sums[3]).astype(np.float32), sums[3]


def weighted_median(channels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Of (3, N) values, each channel by itself."""
    # np.quantile gives the same, in ten times the time on the few values that are usual here.
    order, rows = channels.argsort(axis=1), np.arange(len(channels))
    totals = weights[order].cumsum(axis=1)
    return channels[rows, order[rows, (2 * totals >= totals[:, -1:]).argmax(axis=1)]]
