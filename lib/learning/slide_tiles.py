"""The marked tiles of a slide, stacked into one picture, so that they count as one image."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, zip_longest

import numpy as np

from lib.learning.canvas import Canvas
from lib.model.picture import ImageError, Picture, Window
from lib.model.polygons import Polygon
from lib.reading.blocks import Block, Source
from lib.runtime.progress import report
from lib.runtime.threads import spans

MARGIN = 128  # Pixels of context around a tile's marks.
MOST_TILES = 64  # With their margins they are 17 megapixels.
_SIDE = 256


def marked_tiles(canvas: Canvas) -> list[Window]:
    """In reading order. If there are too many, the classes take turns to draw one at random."""
    rows, columns = (spans(length, _SIDE) for length in canvas.shape)
    near = defaultdict[int, np.ndarray](lambda: np.zeros((len(rows), len(columns)), bool))
    for polygon, number in canvas.numbered:
        for part in polygon.parts if number else ():
            box = Polygon("", (part,)).window(canvas.shape)
            near[number][tuple(slice(p.start // _SIDE, -(-p.stop // _SIDE)) for p in box)] = True

    def with_class(number: int) -> Iterator[tuple[int, int]]:
        for row, column in np.random.default_rng(0).permutation(np.argwhere(near[number])).tolist():
            report("Finding the marks")
            if (canvas.marks((rows[row], columns[column])) == number).any():
                yield row, column

    chosen = set[tuple[int, int]]()
    for turn in islice(zip_longest(*map(with_class, sorted(near))), MOST_TILES):
        if len(chosen) >= MOST_TILES:
            break
        chosen.update(filter(None, turn))
    if not chosen:
        raise ImageError("No shape with a class covers a pixel of this slide.")
    return [(rows[row], columns[column]) for row, column in sorted(chosen)]


def stacked_picture(slide: Source, tiles: list[Window]) -> Picture:
    """Each tile has its margin, which is mirrored where the slide ends."""
    report("Reading the marked tiles")
    blocks = [Block(slide, tile, MARGIN) for tile in tiles]

    def stacked(planes: list[np.ndarray]) -> np.ndarray:
        pairs = zip(planes, blocks, strict=True)
        return np.concatenate([_padded(plane, block.core, "symmetric") for plane, block in pairs])

    pictures = [block.picture for block in blocks]
    alphas = [np.full(p.shape, 255, np.uint8) if p.alpha is None else p.alpha for p in pictures]
    samples = [p.shown_samples for p in pictures if p.shown_samples is not None]
    return replace(
        slide.stated,
        rgb=stacked([p.rgb for p in pictures]),
        alpha=stacked(alphas) if any(p.alpha is not None for p in pictures) else None,
        georeference=None,
        samples=None,
        shown_samples=stacked(samples) if samples else None,
    )


def stacked_marks(canvas: Canvas, tiles: list[Window]) -> np.ndarray:
    """The margins are unmarked, so that no pixel counts twice."""
    return np.concatenate([_padded(canvas.marks(t), np.s_[0:, 0:], "constant") for t in tiles])


def _padded(plane: np.ndarray, core: Window, mode: str) -> np.ndarray:
    widths = [
        (MARGIN - part.start, _SIDE + MARGIN + part.start - length)
        for part, length in zip(core, plane.shape, strict=False)
    ]
    return np.pad(plane, widths + [(0, 0)] * (plane.ndim - 2), mode)  # type: ignore[call-overload, no-any-return]
