"""Where a picture lies on a map."""

from dataclasses import dataclass, replace

import numpy as np

UNEVEN_NOTE = "uneven-pixels"  # The code of the note on a map that no one pixel size suits.
_MOST_SHIFT = 0.25  # Of a pixel. A grid that mistakes centers for corners is off by a half.


@dataclass(frozen=True)
class Georeference:
    """A grid's reference system, and its transform or else its control points.

    Attributes
    ----------
    shape : the grid's height and width
    system : as WKT. It is empty if the file states none, as with a world file alone.
    transform : a to f of x = a·column + b·row + c and y = d·column + e·row + f, from the corner
    control_points : each a row, a column, x, y and z
    """

    shape: tuple[int, int]
    system: str = ""
    transform: tuple[float, ...] = ()
    control_points: tuple[tuple[float, ...], ...] = ()

    def coarser(self, across: float, down: float) -> "Georeference":
        """The same ground, in pixels that are so many times as wide and as high."""
        transform = np.reshape(self.transform, (-1, 3)) * (across, down, 1)
        points = np.reshape(self.control_points, (-1, 5)) / (down, across, 1, 1, 1)
        return replace(
            self,
            shape=(round(self.shape[0] / down), round(self.shape[1] / across)),
            transform=tuple(transform.ravel().tolist()),
            control_points=tuple(map(tuple, points.tolist())),
        )

    def lies_with(self, other: "Georeference") -> bool:
        """Whether both have one grid in one system. A system that is not stated may be any."""
        from rasterio.crs import CRS  # noqa: PLC0415 (It is slow to import.)

        if self.system and other.system and CRS.from_wkt(self.system) != CRS.from_wkt(other.system):
            return False
        if not (self.transform and other.transform):
            return replace(self, system="") == replace(other, system="")
        ours, theirs = np.reshape(self.transform, (2, 3)), np.reshape(other.transform, (2, 3))
        height, width = self.shape
        corners = np.array([[0, width, 0, width], [0, 0, height, height], [1, 1, 1, 1]])
        shifts = np.linalg.solve(ours[:, :2], (theirs - ours) @ corners)
        return self.shape == other.shape and bool(np.abs(shifts).max() <= _MOST_SHIFT)
