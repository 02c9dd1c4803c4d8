"""The features of a sample of an image's marked pixels, which a network learns from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lib.mapping.features import HALO, features_at, pyramid
from lib.model.network import DEPTH, FEATURES
from lib.model.picture import Picture, Window

BORDER = -1  # In place of a class, for a pixel of the image's border
MOST_PIXELS = 36_000  # Of all images together
_IMAGE_PIXELS = 12_000
_BORDER_PIXELS = 128
_TILE_SIDE = 1024


@dataclass(frozen=True, eq=False)
class Sample:
    """Pixels in random order.

    Attributes
    ----------
    rows, columns, classes, blocks : (N,), where each lies, its class from 0 and its block of marks
    weights : (N,), the pixels that each stands for
    cells : on each level, the cells that hold a mark. About so many examples are independent.
    """

    rows: np.ndarray
    columns: np.ndarray
    classes: np.ndarray
    blocks: np.ndarray
    weights: np.ndarray
    cells: np.ndarray

    @classmethod
    def of(
        cls, picture: Picture, marks: np.ndarray, windows: dict[tuple[int, int], Window]
    ) -> "Sample":
        """`windows` holds the slab of each (class, block) that has marks."""
        generator, (height, width) = np.random.default_rng(0), marks.shape
        parts = []

        def add(rows: np.ndarray, columns: np.ndarray, *constants: float) -> None:
            parts.append(np.array(np.broadcast_arrays(rows, columns, *constants), float))

        for (index, block), window in windows.items():
            is_marked = marks[window] == index + 1
            places = np.flatnonzero(is_marked)
            count = min(len(places), _IMAGE_PIXELS // len(windows))
            rows, columns = np.divmod(generator.choice(places, count, False), is_marked.shape[1])
            top, left = (part.start or 0 for part in window)
            add(rows + top, columns + left, index, block, len(places) / count)
        along = np.linspace(0, 2 * (height + width), _BORDER_PIXELS, endpoint=False)
        corners = np.cumsum([0, width, height, width, height])
        rows = np.interp(along, corners, [0, 0, height - 1, height - 1, 0]).astype(int)
        columns = np.interp(along, corners, [0, width - 1, width - 1, 0, 0]).astype(int)
        if picture.alpha is not None:
            is_solid = picture.alpha[rows, columns] >= picture.least_alpha
            rows, columns = rows[is_solid], columns[is_solid]
        add(rows, columns, BORDER, 0, 1)
        table = generator.permutation(np.hstack(parts), axis=1)
        rows, columns, classes, blocks = table[:4].astype(np.int32)
        return cls(rows, columns, classes, blocks, table[4].copy(), _marked_cells(marks))

    def features(self, shape: tuple[int, int], read: Callable[[Window], Picture]) -> np.ndarray:
        """(N, FEATURES), a tile at a time, so that a large image needs no large pyramid."""
        found = np.empty((len(self.rows), FEATURES), np.float32)
        tiles = self.rows // _TILE_SIDE * shape[1] + self.columns // _TILE_SIDE
        for tile in np.unique(tiles).tolist():
            rows, columns = (
                slice(max(_TILE_SIDE * place - HALO, 0), min(_TILE_SIDE * (place + 1) + HALO, side))
                for place, side in zip(divmod(tile, shape[1]), shape, strict=True)
            )
            inside, levels = tiles == tile, pyramid(read((rows, columns)))
            found[inside] = features_at(
                levels, self.rows[inside] - rows.start, self.columns[inside] - columns.start
            )
        return found


@dataclass(frozen=True, eq=False)
class Surroundings:
    """The `features` (N, FEATURES) of a sample, and the `light_needs` of its whole image."""

    sample: Sample
    features: np.ndarray
    needs: np.ndarray

    def thinned(self, images: int) -> "Surroundings":
        """This image's share of the pixels, so that memory does not grow with the images."""
        own = self.sample
        classes = [np.flatnonzero(own.classes == index) for index in np.unique(own.classes)]
        most = max(MOST_PIXELS // (images * max(len(classes) - 1, 1)), 1)
        kept = np.concatenate([places[:most] for places in classes])
        weights = [own.weights[p[:most]] * len(p) / len(p[:most]) for p in classes]
        arrays = (part[kept] for part in (own.rows, own.columns, own.classes, own.blocks))
        rows, columns, indices, blocks = arrays
        sample = Sample(rows, columns, indices, blocks, np.concatenate(weights), own.cells)
        return replace(self, sample=sample, features=self.features[kept])


def stacked(images: Sequence[Surroundings], name: str) -> np.ndarray:
    """One field of all the images' samples."""
    return np.concatenate([getattr(image.sample, name) for image in images])


def _marked_cells(marks: np.ndarray) -> np.ndarray:
    cells, held = np.zeros(DEPTH), marks > 0
    for level in range(DEPTH):
        cells[level] = np.count_nonzero(held)
        held = np.pad(held, [(0, side % 2) for side in held.shape])
        held = held[::2] | held[1::2]
        held = held[:, ::2] | held[:, 1::2]
    return cells
