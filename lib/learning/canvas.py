"""Polygons as class numbers, in any window of their image."""

from collections.abc import Sequence

import numpy as np

from lib.model.picture import Window
from lib.model.polygons import Polygon


class Canvas:
    """Smaller polygons lie on top, as a nucleus does in its tissue. Around them is `ground`."""

    def __init__(
        self, numbered: Sequence[tuple[Polygon, int]], shape: tuple[int, int], ground: int
    ) -> None:
        self.numbered, self.shape, self._ground = numbered, shape, ground
        windows = (polygon.window(shape) for polygon, _ in numbered)
        ends = np.array([(r.start, c.start, r.stop, c.stop) for r, c in windows], int)
        self._starts, self._stops = np.hsplit(ends.reshape(-1, 4), 2)
        self._order = np.argsort(-(self._stops - self._starts).prod(axis=1), kind="stable")

    def marks(self, window: Window) -> np.ndarray:
        corner, end = np.transpose([(part.start, part.stop) for part in window])
        starts, stops = np.maximum(self._starts, corner), np.minimum(self._stops, end)
        marks = np.full(end - corner, self._ground, np.uint16)
        for index in self._order[(starts < stops).all(axis=1)[self._order]]:
            (polygon, number), (rows, columns) = (
                self.numbered[index],
                map(slice, starts[index], stops[index]),
            )
            inside = tuple(map(slice, starts[index] - corner, stops[index] - corner))
            marks[inside][polygon.mask((rows, columns))] = number
        return marks
