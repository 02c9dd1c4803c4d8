"""The smaller copies of its image that a TIFF may hold: Aperio's, OME's, or GDAL's overviews."""

from dataclasses import replace

from tifffile import TiffPage, TiffPageSeries

from lib.model.notes import Note
from lib.reading.raster import Tags

_ROUNDING = 2  # A level's side is rounded at each halving, which adds up to less than this.


def fitting_level(full: TiffPage, limit: int) -> TiffPage:
    """The largest level of at most `limit` pixels. If none fits, it is the full image."""
    if _pixels(full) <= limit:
        return full
    file = full.parent
    series = series_of(full)
    levels = [level.keyframe for level in series.levels] if series else []
    # tifffile knows only steps of 2 to 4. A reduced page in strips may be a mere thumbnail.
    others = [page.aspage() for page in (*(full.pages or ()), *file.pages)]
    levels += [page for page in others if page.is_reduced and page.is_tiled]
    fitting = [page for page in levels if _pixels(page) <= limit and _is_copy(page, full)]
    return max(fitting, key=_pixels, default=full)


def series_of(page: TiffPage) -> TiffPageSeries | None:
    """The channels and planes that start at this page, in whichever level it is."""
    levels = (level for series in page.parent.series for level in series.levels)
    return next((level for level in levels if level.keyframe.offset == page.offset), None)


def level_tags(tags: Tags, full: tuple[int, int], level: tuple[int, int]) -> Tags:
    """What the full image's tags mean for a level, whose own say little or repeat them."""
    if level == full:
        return tags
    across, down = full[1] / level[1], full[0] / level[0]
    note = (
        f"The full image, of {full[1]} × {full[0]} pixels, is too large to open. "
        f"This is its level of {level[1]} × {level[0]}, "
        f"whose pixels are {across:.3g} times as wide"
    )
    size = tags.pixel_size and tags.pixel_size.coarser(across, down)
    note += f": {size.width:.4g} {size.unit}." if size else "."
    return replace(
        tags,
        dpi=tags.dpi and (tags.dpi[0] / across, tags.dpi[1] / down),
        notes=[*tags.notes, Note("level", note)],
        pixel_size=size,
        georeference=tags.georeference and tags.georeference.coarser(across, down),
        downsample=(across * down) ** 0.5,
    )


def _pixels(page: TiffPage) -> int:
    return page.imagewidth * page.imagelength


def _is_copy(page: TiffPage, full: TiffPage) -> bool:
    """A slide's label and the photo of its glass are reduced pages too, but of other shapes."""
    width, height = full.imagewidth, full.imagelength
    skew = abs(page.imagewidth * height - page.imagelength * width) / max(width, height)
    is_alike = (page.samplesperpixel, page.dtype) == (full.samplesperpixel, full.dtype)
    return is_alike and not page.is_mask and _pixels(page) > 0 and skew < _ROUNDING
