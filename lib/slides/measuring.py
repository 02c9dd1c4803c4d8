"""Measuring a slide by tiles."""

from dataclasses import replace
from pathlib import Path

from lib.mapping.adjustment import spread_in
from lib.mapping.analysis import Analysis
from lib.measuring.areas import area_rows
from lib.measuring.drift import with_drift
from lib.measuring.measurement import Measurement
from lib.measuring.objects import ObjectOptions, with_class_names, with_object_counts
from lib.model.arguments import Scale
from lib.model.palette import Palette
from lib.model.pixel_size import PixelSize
from lib.model.settings import Settings
from lib.reading.bands import WHOLE, Selection
from lib.slides.labeling import Labeler, palette_obstacle
from lib.slides.objects import slide_object_rows
from lib.slides.size import is_large_tiff
from lib.slides.slide import goes_by_tiles, open_slide
from lib.workflow import edited_palette, measure_file


def measure_any_file(path: Path, palette: Palette) -> Measurement:
    """By tiles if the file is a large TIFF, and else whole."""
    asked = Selection(projection=palette.projection)
    is_tiled = is_large_tiff(path) and goes_by_tiles(path, asked, palette_obstacle(palette))
    return (measure_slide if is_tiled else measure_file)(path, palette.scale, palette)


def measure_slide(
    path: Path,
    scale: Scale | None,
    palette: Palette,
    objects: ObjectOptions | None = None,
    asked: Selection = WHOLE,
) -> Measurement:
    """What `measure_file` would give if the full level fitted in memory."""
    slide = open_slide(path, scale, replace(asked, projection=palette.projection))
    palette = edited_palette(Analysis(slide.corner), Settings("segment", palette=palette), ())
    labeler = Labeler(slide, palette, with_regions=True, with_colors=palette.spread is not None)
    labeler.count()
    counts, regions = labeler.counts[: len(palette)], labeler.regions.counts
    rows = area_rows(palette, counts, regions, labeler.visible, labeler.clipped)
    spread = spread_in(labeler.colors, palette) if labeler.colors else None
    rows, found = with_drift(rows, palette, spread), []
    if objects:
        found = with_class_names(
            slide_object_rows(labeler.bands, objects), [swatch.name for swatch in palette.swatches]
        )
        rows = with_object_counts(rows, found)
    size = slide.corner.pixel_size
    if size is None and palette.pixel_size:
        size = PixelSize(palette.pixel_size, palette.pixel_size, palette.unit)
    return Measurement(rows, found, None, labeler.notes, slide.corner.scale, size)
