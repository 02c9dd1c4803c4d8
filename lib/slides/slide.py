"""A TIFF that is read by blocks, each as it would be in the whole picture."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from lib.model.arguments import Scale
from lib.model.picture import ImageError, Picture, Window
from lib.model.projection import SHOWN_BANDS
from lib.reading.bands import (
    WHOLE,
    Selection,
    empty_bands,
    project,
    render_selected,
    without_empty_bands,
)
from lib.reading.depth import UNIT_SCALE, find_scale, is_mask_scale
from lib.reading.limits import pixel_limit
from lib.reading.load import explaining_failures, upright_srgb
from lib.reading.raster import Raster, render
from lib.reading.tiff import mask_page
from lib.runtime.batch import PIXELS_AT_ONCE
from lib.runtime.progress import report
from lib.runtime.threads import WORKERS
from lib.slides.blocks import Source, block_grid, piece_shape
from lib.slides.scheduling import map_tiles

Value = TypeVar("Value")

_CORNER = slice(0, 1), slice(0, 1)
_SCALE_NOTE = "Values were scaled from"
_BLOCKS_AT_ONCE = 4 * WORKERS


@dataclass(frozen=True, eq=False)
class Slide:
    """It holds no pixels but one, and can be pickled.

    Attributes
    ----------
    grid : the rows and the columns of its blocks
    corner : its first pixel, made opaque, with the whole picture's notes, scale and tags
    may_be_clear : whether the file has a way to make pixels transparent
    least_alpha : as the whole `Picture`'s
    """

    source: Source
    shape: tuple[int, int]
    grid: tuple[list[slice], list[slice]]
    corner: Picture
    may_be_clear: bool
    least_alpha: int = 128

    def picture(self, window: Window) -> Picture:
        return replace(_picture(self.source, window, self.corner.scale), samples=None)

    def map(self, task: Callable[[Window], Value], activity: str) -> Iterator[Value]:
        """What `task` gives for each block, in reading order."""
        total = len(self.grid[0]) * len(self.grid[1])
        report(f"{activity}: 0 of {total} tiles")
        for done, value in enumerate(map_tiles(task, product(*self.grid), _BLOCKS_AT_ONCE), 1):
            report(f"{activity}: {done} of {total} tiles")
            yield value


def goes_by_tiles(path: Path, asked: Selection, obstacle: str | None) -> bool:
    """Whether a large TIFF is worked on by tiles, given what was asked that cannot be.

    With such an `obstacle`, it is read whole if it is within the pixel limit, and else refused.
    """
    source = Source.of(path, asked)
    with explaining_failures():
        page = source.page()
        obstacle = obstacle or _obstacle_in(source)
    width, height, limit = page.imagewidth, page.imagelength, pixel_limit()
    if obstacle and width * height > limit:
        raise ImageError(
            f"The image has {width} × {height} pixels, over the limit of {limit / 1e6:g} "
            f"megapixels, so it is read by tiles. That cannot be done with {obstacle}."
        )
    return not obstacle


def open_slide(path: Path, scale: Scale | None = None, asked: Selection = WHOLE) -> Slide:
    """A deep file is read once for its scale, and any as far as its first opaque pixel."""
    source = Source.of(path, asked)
    with explaining_failures():
        page, (raster, tags) = source.page(), source.read(_CORNER)
        has_mask = mask_page(page) is not None
    may_be_clear = has_mask or raster.alpha is not None or "GDAL_NODATA" in page.tags
    may_be_clear |= raster.samples.dtype.kind == "f"
    asked, tags = without_empty_bands(raster, replace(tags, notes=[]), asked, _empty_bands(source))
    source = replace(source, asked=asked)
    is_deep = raster.samples.dtype != np.uint8  # Its scale is found below, from all the blocks.
    corner = _picture(source, _CORNER, scale or (UNIT_SCALE if is_deep else None))
    corner = replace(
        corner, alpha=None, notes=(*tags.notes, *corner.notes), empty_bands=tags.empty_bands
    )
    slide = Slide(
        source, (page.imagelength, page.imagewidth), block_grid(page), corner, may_be_clear
    )
    if corner.scale:
        raster = project(raster, corner.projection) if corner.projection else raster
        is_color = raster.model == "cmyk" or (tags.profile and raster.model != "bands")
        slide = _with_scale(slide, raster, scale or (raster.full_range if is_color else None))
    elif is_mask_scale(scale):
        raise ImageError("A deeper mask's scale cannot be applied to an 8-bit image by tiles.")
    return _with_least_alpha(slide) if may_be_clear else slide


def own_notes(block: Picture) -> tuple[str, ...]:
    """Without the note on the scale, which gives the range of the block alone."""
    return tuple(note for note in block.notes if not note.startswith(_SCALE_NOTE))


def _obstacle_in(source: Source) -> str | None:
    page, asked = source.page(), source.asked
    height, width = piece_shape(page)
    if height * width > PIXELS_AT_ONCE:
        return f"compressed pieces of {width} × {height} pixels. Save it with smaller tiles"
    if page.tags.valueof("Orientation", 1) in range(2, 9):
        return "an orientation tag that turns the image"
    if page.is_imagej and page.parent.series[0].is_truncated:
        return "an ImageJ stack of over 4 GB. Save it as an OME-TIFF"
    if page.imagedepth > 1 and (asked.plane or 1) > 1:
        return "--plane in a volume"
    raster = source.read(_CORNER)[0]
    bands = len(asked.bands) if asked.bands else raster.samples.shape[2] * (raster.model == "bands")
    if bands > SHOWN_BANDS and not asked.projection:
        return f"a new projection of {bands} bands. Give a --palette for them, or three --bands"
    return None


def _empty_bands(source: Source) -> set[int]:
    """The file is read only until each band has shown some data."""
    with explaining_failures():
        empty = empty_bands(source.read(_CORNER)[0])
        for window in product(*block_grid(source.page())):
            if not empty:
                break
            report("Looking for data in each band")
            empty &= empty_bands(source.read(window)[0])
    return empty


def _picture(source: Source, window: Window, scale: Scale | None) -> Picture:
    with explaining_failures():
        raster, tags = source.read(window)
        is_plain = raster.model == "rgb" and raster.bits == 8 and raster.samples.dtype == np.uint8
        is_opaque = raster.alpha is None and raster.gaps() is None
        if is_plain and is_opaque and not tags.profile and source.asked == WHOLE:
            # The pixels go around Pillow, which would copy them three times.
            first = render(replace(raster, samples=raster.samples[:1, :1]), tags, scale)
            return replace(upright_srgb(first), rgb=np.ascontiguousarray(raster.samples))
        return upright_srgb(render_selected(raster, tags, scale, source.asked))


def _with_scale(slide: Slide, raster: Raster, given: Scale | None) -> Slide:
    def scan(function: Callable[..., Any], overlap: bool) -> Iterator[Any]:
        task = partial(_scan_block, slide, function, overlap)
        return slide.map(task, "Finding the scale")

    scale, note = find_scale(scan, raster.samples.dtype, raster.bits, given, raster.origin)
    rgb, notes = _picture(slide.source, _CORNER, scale).rgb, (*own_notes(slide.corner), note)
    return replace(slide, corner=replace(slide.corner, rgb=rgb, scale=scale, notes=notes))


def _scan_block(
    slide: Slide,
    function: Callable[..., Any],
    overlap: bool,
    window: Window,
) -> Any:
    rows, columns = (
        slice(part.start, min(part.stop + overlap, length))
        for part, length in zip(window, slide.shape, strict=True)
    )
    with explaining_failures():
        raster, tags = slide.source.read((rows, columns))
        if projection := slide.corner.projection:
            raster = project(raster, projection)
        # Rendering undoes a premultiplied alpha, and finds the transparent pixels on any scale.
        alpha = render(raster, replace(tags, profile=None), UNIT_SCALE).alpha
    return function(raster.samples, alpha)


def _with_least_alpha(slide: Slide) -> Slide:
    highest = 0
    for found in slide.map(partial(_highest_alpha, slide), "Reading the opacity"):
        if (highest := max(highest, found)) == 255:
            break
    if not highest:
        raise ImageError("Every pixel of this image is transparent, so it has no colors.")
    return replace(slide, least_alpha=(highest + 1) // 2)


def _highest_alpha(slide: Slide, window: Window) -> int:
    alpha = slide.picture(window).alpha
    return 255 if alpha is None else int(alpha.max())
