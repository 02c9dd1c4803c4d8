"""What a quantization method is fitted to."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from lib.clustering.counts import ColorCounts
from lib.clustering.points import Points, bins
from lib.color.spaces import VISUAL, Space
from lib.model.picture import Picture
from lib.quantization.accents import count_border
from lib.quantization.details import SIDE, typical_windows
from lib.quantization.masking import Visibility
from lib.quantization.threshold import Survey


@dataclass(eq=False)
class TrainingSet:
    """The colors of one picture or of several. It keeps what fits at several counts can share.

    Attributes
    ----------
    border : how many pixels on the pictures' borders are white, are black, and there are in all
    picture : the picture itself, if there is only one
    visibility : how much an error shows in each color; measured when needed, if there is a picture
    windows : (M, 5, 5, 3) pixels that stand in for the pictures, once those are gone
    """

    counts: ColorCounts
    border: np.ndarray
    picture: Picture | None = None
    visibility: Visibility | None = None
    windows: np.ndarray = field(default_factory=lambda: np.empty((0, SIDE, SIDE, 3), np.uint8))
    _points: dict[tuple[str, int], Points] = field(default_factory=dict)
    _bins: dict[int, tuple[np.ndarray, np.ndarray]] = field(default_factory=dict)

    @classmethod
    def of(cls, picture: Picture, counts: ColorCounts) -> "TrainingSet":
        return cls(counts, count_border(picture), picture)

    def __add__(self, other: "TrainingSet") -> "TrainingSet":
        visibility = self.measured_visibility() + other.measured_visibility()
        counts, border = self.counts + other.counts, self.border + other.border
        both = np.concatenate([self.without_picture().windows, other.without_picture().windows])
        windows = typical_windows(_side_by_side(both)) if len(both) else both
        return TrainingSet(counts, border, None, visibility, windows)

    def without_picture(self) -> "TrainingSet":
        windows = self.windows if self.picture is None else typical_windows(self.picture)
        return TrainingSet(self.counts, self.border, None, self.measured_visibility(), windows)

    def details(self) -> Picture | None:
        """The picture, or else what is kept of the pictures' windows."""
        if self.picture is None and len(self.windows):
            return _side_by_side(self.windows)
        return self.picture

    def has_at_most(self, count: int) -> bool:
        """Whether there are so few RGBA colors. Clear pixels are one, whatever they hide."""
        if len(self.counts) > count or self.picture is None or self.picture.alpha is None:
            return len(self.counts) <= count
        labels = self.counts.paint(self.picture, np.arange(len(self.counts), dtype=np.uint8))
        is_used = np.zeros((256, 256), bool)
        is_used[labels, self.picture.alpha] = True
        return bool(np.count_nonzero(is_used) <= count)

    def measured_visibility(self) -> Visibility:
        if self.visibility is None:
            assert self.picture is not None
            self.visibility = Visibility.of(self.picture, self.counts.total)
        return self.visibility

    @cached_property
    def survey(self) -> Survey:
        return Survey.of(self.counts)

    def points(self, space: Space, most: int) -> Points:
        """The colors in at most `most` bins."""
        key = space.name, len(self._binned(most)[1])  # Two limits may give the same bins.
        if key not in self._points:
            self._points[key] = Points.of(*self._binned(most), space)
        return self._points[key]

    def visible_points(self, most: int) -> Points:
        """In the visual space, with each bin's pixels weighted by how much its errors show."""
        colors, weights = self._binned(most)
        weights = weights * self.measured_visibility().at(colors)
        return Points(self.points(VISUAL, most).coordinates, weights)

    def _binned(self, most: int) -> tuple[np.ndarray, np.ndarray]:
        if most not in self._bins:
            self._bins[most] = bins(self.counts, most)
        return self._bins[most]

    def sample(self, most: int) -> np.ndarray:
        """(N, 3) colors of at most `most` pixels, by weight, and the same ones on every run."""
        if self.picture is not None and self.picture.alpha is None:
            return self.picture.flat()[0][self.picture.sample(most)]
        size = min(most, int(np.ceil(self.counts.total)))
        ranks = (np.arange(size) + 0.5) * (self.counts.total / size)
        return self.counts.colors.T[np.searchsorted(np.cumsum(self.counts.weights), ranks)]


def _side_by_side(windows: np.ndarray) -> Picture:
    return Picture(np.ascontiguousarray(windows.swapaxes(0, 1)).reshape(SIDE, -1, 3))
