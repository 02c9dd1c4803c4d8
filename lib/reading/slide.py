"""A TIFF that is read by blocks, each as it would be in the whole picture."""

import math
import threading
import weakref
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from lib.model.arguments import Scale
from lib.model.picture import NO_COLORS, ImageError, Picture, Window
from lib.model.projection import SHOWN_BANDS
from lib.reading.bands import (
    WHOLE,
    Selection,
    empty_bands,
    project,
    render_selected,
    without_empty_bands,
)
from lib.reading.blocks import Block, map_blocks
from lib.reading.depth import SCALE_NOTE, UNIT_SCALE, find_scale, is_mask_scale
from lib.reading.load import upright_srgb
from lib.reading.raster import Raster, Tags, render
from lib.reading.readers import Reader, open_reader
from lib.reading.stamps import Stamp, stamp_of, unchanged
from lib.runtime.progress import report
from lib.runtime.threads import spans

BLOCK_BYTES = 3 * 2**22
_LEAST_ROWS = 256
_LEAST_ROWS_WITH_HALO = 1024
_MOST_PIECE_PIXELS = 50_000_000
_CORNER = slice(0, 1), slice(0, 1)

_this_thread = threading.local()


@dataclass(frozen=True)
class _File:
    """A file as it was when the work began. It can be sent to another machine."""

    path: Path
    stamp: Stamp
    plane: int | None

    @classmethod
    def of(cls, path: Path, asked: Selection) -> "_File":
        return cls(path.absolute(), stamp_of(path), asked.plane)

    def read(self, window: Window) -> tuple[Raster, Tags]:
        with unchanged(self.path, self.stamp):
            return self.image().read(window)

    def image(self) -> Reader:
        """Each thread keeps its last file open, since a slide's header lists every tile."""
        if getattr(_this_thread, "file", None) != self:
            stream = self.path.open("rb")
            _this_thread.image, _this_thread.file = open_reader(stream, self.plane), self
            weakref.finalize(_this_thread.image, stream.close)
        return _this_thread.image


@dataclass(frozen=True, eq=False)
class Slide:
    """A source that holds no pixels but its first, and can be pickled."""

    file: _File
    asked: Selection
    shape: tuple[int, int]
    grid: tuple[list[slice], list[slice]]
    stated: Picture
    may_be_clear: bool  # Whether the file has a way to make pixels transparent.
    least_alpha: int = 128

    @property
    def scale(self) -> Scale | None:
        return self.stated.scale

    def with_tall_blocks(self) -> "Slide":
        """For a step with a wide halo, which would be most of a low block."""
        return replace(self, grid=_grid(self.file.image(), _LEAST_ROWS_WITH_HALO))

    def read(self, window: Window) -> Picture:
        picture = _picture(self.file, self.asked, window, self.scale)
        # The note on the scale would give the range of this window alone.
        notes = tuple(note for note in picture.notes if note.code != SCALE_NOTE)
        return replace(picture, notes=notes, samples=None)


def obstacle_in(path: Path, asked: Selection) -> str | None:
    """What keeps this file from being read by blocks."""
    image = _File.of(path, asked).image()
    height, width = image.piece
    if height * width > _MOST_PIECE_PIXELS or image.piece == image.shape:
        return f"compressed pieces of {width} × {height} pixels. Save it with smaller tiles"
    if image.tags.orientation in range(2, 9):
        return "an orientation tag that turns the image"
    raster = image.read(_CORNER)[0]
    bands = len(asked.bands) if asked.bands else raster.samples.shape[2] * (raster.model == "bands")
    if bands > SHOWN_BANDS and not asked.projection:
        return f"a new projection of {bands} bands. Give a --palette for them, or three --bands"
    return None


def open_slide(path: Path, scale: Scale | None = None, asked: Selection = WHOLE) -> Slide:
    """A deep file is read once for its scale, and any as far as its first opaque pixel."""
    file = _File.of(path, asked)
    image = file.image()
    grid, (raster, tags) = _grid(image), image.read(_CORNER)
    may_be_clear = image.has_gaps or raster.alpha is not None or raster.samples.dtype.kind == "f"
    empty = _empty_bands(image, grid)
    asked, tags = without_empty_bands(raster, replace(tags, notes=[]), asked, empty)
    is_deep = raster.samples.dtype != np.uint8  # Its scale is found below, from all the blocks.
    first = _picture(file, asked, _CORNER, scale or (UNIT_SCALE if is_deep else None))
    notes = (*tags.notes, *first.notes)
    first = replace(first, alpha=None, notes=notes, empty_bands=tags.empty_bands)
    slide = Slide(file, asked, image.shape, grid, first, may_be_clear)
    if first.scale:
        raster = (
            project(raster, tags, replace(asked, projection=first.projection))
            if first.projection
            else raster
        )
        slide = _with_scale(slide, raster, tags, scale)
    elif is_mask_scale(scale):
        raise ImageError("A deeper mask's scale cannot be applied to an 8-bit image by tiles.")
    return _with_least_alpha(slide) if may_be_clear else slide


def _grid(image: Reader, least_rows: int = _LEAST_ROWS) -> tuple[list[slice], list[slice]]:
    """Blocks of whole pieces. They are low, so that a strip of labels across the image is small."""
    (height, width), pixels = image.piece, BLOCK_BYTES // image.pixel_bytes
    across = min(max(pixels // (max(height, least_rows) * width), 1) * width, image.shape[1])
    down = max(pixels // (across * height), 1) * height
    return spans(image.shape[0], down), spans(image.shape[1], across)


def _empty_bands(image: Reader, grid: tuple[list[slice], list[slice]]) -> set[int]:
    """The file is read only until each band has shown some data."""
    empty, windows = empty_bands(image.read(_CORNER)[0]), product(*grid)
    while empty and (window := next(windows, None)):
        report("Looking for data in each band")
        empty &= empty_bands(image.read(window)[0])
    return empty


def _picture(file: _File, asked: Selection, window: Window, scale: Scale | None) -> Picture:
    return upright_srgb(render_selected(*file.read(window), scale, asked))


def _with_scale(slide: Slide, raster: Raster, tags: Tags, given: Scale | None) -> Slide:
    def scan(function: Callable[..., Any], overlap: bool) -> Iterator[Any]:
        return map_blocks(slide, partial(_scan, slide, function), "Finding the scale", int(overlap))

    dtype, fixed = raster.samples.dtype, raster.fixed_scale(tags)
    scale, note = find_scale(scan, dtype, raster.bits, given, raster.origin, fixed)
    notes = (*(own for own in slide.stated.notes if own.code != SCALE_NOTE), note)
    return replace(slide, stated=replace(slide.stated, scale=scale, notes=notes))


def _scan(slide: Slide, function: Callable[..., Any], block: Block) -> Any:
    raster, tags = slide.file.read(block.outer)
    if projection := slide.stated.projection:
        raster = project(raster, tags, replace(slide.asked, projection=projection))
    # Rendering undoes a premultiplied alpha, and finds the transparent pixels on any scale.
    alpha = render(raster, replace(tags, profile=None), UNIT_SCALE).alpha
    return function(raster.samples, alpha)


def _with_least_alpha(slide: Slide) -> Slide:
    highest = 0
    for found in map_blocks(slide, _highest_alpha, "Reading the opacity"):
        if (highest := max(highest, found)) == 255:
            break
    if not highest:
        raise ImageError(NO_COLORS)
    return replace(slide, least_alpha=math.ceil(highest / 2))


def _highest_alpha(block: Block) -> int:
    alpha = block.picture.alpha
    return 255 if alpha is None else int(alpha.max())
