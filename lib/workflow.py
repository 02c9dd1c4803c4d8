"""The one path from a picture, settings and edits to a result: count, fit, edit, map.

The public functions, the command and the app all go through it.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from lib.clustering.settle import Fit
from lib.learning.references import References
from lib.mapping.adjustment import spread_in
from lib.mapping.analysis import Analysis
from lib.mapping.mapper import Mapper
from lib.measuring.agreement import count_confusion, with_agreement
from lib.measuring.areas import class_areas
from lib.measuring.drift import with_drift
from lib.measuring.measurement import Measurement
from lib.measuring.numbered import numbered_outlines
from lib.measuring.objects import (
    ObjectMap,
    ObjectOptions,
    map_objects,
    object_rows,
    with_object_counts,
)
from lib.measuring.overlay import overlay
from lib.model.arguments import Scale
from lib.model.palette import Palette, as_color
from lib.model.pixel_size import PixelSize
from lib.model.record import FitRecord
from lib.model.result import Result
from lib.model.settings import Edit, Settings
from lib.quantization.fit import fit_colors
from lib.quantization.refit import refit_palette
from lib.reading.bands import WHOLE, Selection
from lib.reading.load import load_image
from lib.reading.projecting import reprojected
from lib.segmentation.fit import fit_classes
from lib.segmentation.sample import count_sample
from lib.writing.png import quick_png

_FITS = {"quantize": fit_colors, "segment": fit_classes}
# For a list of colors, which does not say. Classes go by color alone, alike in every image.
_DEFAULT_KINDS = {"quantize": "auto", "segment": "photo"}


def reduce_image(analysis: Analysis, settings: Settings, edits: Sequence[Edit] = ()) -> Result:
    """Each step is cached in the `analysis`, so a change repeats only the steps that it affects."""
    picture, fit = analysis.picture, fit_image(analysis, settings)
    palette = edited_palette(analysis, settings, edits)
    is_as_fitted = settings.palette is None and _centers(palette) == _centers(fit.palette)
    labeling = Mapper(palette).label(analysis, fit.color_labels if is_as_fitted else None)
    record = fit.record
    if not is_as_fitted:
        record = _given_record(palette)
        if labeling.is_traced:
            reason = "The palette is yours, with the artwork's edges traced."
            record = replace(record, reason=reason)
    return Result(palette, labeling, record, picture)


def fit_image(analysis: Analysis, settings: Settings) -> Fit:
    """The palette before any edit: the user's own, or else one fitted to the picture."""
    if given := settings.palette:
        kind = settings.kind or given.kind or _DEFAULT_KINDS[settings.task]
        return Fit(given.updated(kind=kind), _given_record(given))
    asked = settings.for_fit()
    return analysis.cached(("fit", asked), partial(_FITS[settings.task], analysis, asked))


def edited_palette(analysis: Analysis, settings: Settings, edits: Sequence[Edit]) -> Palette:
    own_scale, scale = analysis.picture.scale, settings.source_scale
    if own_scale and scale and tuple(own_scale) != scale:
        raise ValueError(
            "The palette is for another scale: load the image with scale=palette.scale."
        )
    picture = analysis.picture
    if settings.palette and reprojected(picture, settings.projection) is not picture:
        raise ValueError(
            "The palette has another projection: load the image with projection=palette.projection."
        )
    palette = settings.applied_to(fit_image(analysis, settings).palette)
    palette = palette.updated(scale=scale or own_scale, projection=picture.projection)
    for edit in edits:
        if edit.action == "refit":
            palette = analysis.cached(("refit", palette), partial(refit_palette, analysis, palette))
        elif edit.action == "teach":  # Its color is the picture's, and centers are adjusted ones.
            index, color = edit.arguments
            seen = Mapper(palette).adjustment_for(analysis).color(as_color(color))
            palette = palette.teach(index, seen)
        else:
            palette = getattr(palette, edit.action)(*edit.arguments)
    return palette


def measure_image(
    analysis: Analysis,
    palette: Palette,
    *,
    objects: ObjectOptions | None = None,
    overlay_side: int | None = None,
    reference: np.ndarray | None = None,
) -> Measurement:
    """The areas of one image, and its `objects` if they are asked for.

    With `overlay_side`, the classes are also drawn, at most that many pixels wide and high. With
    (H, W) marks as a `reference`, each class is scored against them.
    """
    picture, size, spread = analysis.picture, analysis.picture.pixel_size, None
    result = reduce_image(analysis, Settings("segment", palette=palette))
    if palette.spread is not None:
        spread = spread_in(count_sample(picture, picture.shape), palette)
    rows = with_drift(class_areas(result, picture.clipped), palette, spread)
    if reference is not None:
        rows = with_agreement(rows, count_confusion(result, reference))
    found = []
    mapped = map_objects(result, objects) if objects and overlay_side else None
    if objects:
        found = object_rows(result, objects, mapped)
        rows = with_object_counts(rows, found)
    if size is None and palette.pixel_size:
        side = palette.pixel_size * picture.downsample  # A palette's is that of the full image.
        size = PixelSize(side, side, palette.unit)
    drawn = _overlay_png(result, overlay_side, mapped) if overlay_side else None
    return Measurement(rows, found, drawn, picture.notes, picture.scale, size)


def measure_file(
    path: Path,
    scale: Scale | None,
    palette: Palette,
    objects: ObjectOptions | None = None,
    draw: bool = False,
    references: References | None = None,
    asked: Selection = WHOLE,
) -> Measurement:
    """One task of a batch. Its arguments and its value can be pickled, and it writes nothing."""
    asked = replace(asked, projection=palette.projection)
    analysis = Analysis(load_image(path, scale=scale, any_level=False, **vars(asked)))
    marks = references.of(path) if references else None
    side = max(analysis.picture.shape) if draw else None
    return measure_image(analysis, palette, objects=objects, overlay_side=side, reference=marks)


def _overlay_png(result: Result, side: int, objects: ObjectMap | None) -> bytes:
    window = result.picture.window(side)
    image = overlay(result.picture, result, window)
    if objects:
        image = numbered_outlines(result, objects, window, under=image)
    return quick_png(image)


def _centers(palette: Palette) -> list[tuple[tuple[float, ...], ...]]:
    return [swatch.centers for swatch in palette.swatches]


def _given_record(palette: Palette) -> FitRecord:
    return FitRecord(np.array([centers[0] for centers in _centers(palette)]))
