"""The one path from a source, settings and edits to a result: count, fit, edit, map.

The public functions, the command and the app all go through it.
"""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial

import numpy as np

from lib.clustering.settle import Fit
from lib.mapping.analysis import Analysis
from lib.mapping.background import with_background
from lib.mapping.labeler import Labeler
from lib.mapping.mapper import Mapper
from lib.measuring.agreement import count_confusion, with_agreement
from lib.measuring.areas import ROI, Row, area_rows, with_shares
from lib.measuring.drift import drift_cells
from lib.measuring.measurement import Measurement
from lib.measuring.numbered import numbered_outlines
from lib.measuring.object_table import objects_by_roi, with_object_counts
from lib.measuring.objects import ObjectOptions, Objects
from lib.measuring.overlay import class_colors, overlay
from lib.measuring.rois import Rois, place_rois
from lib.measuring.tallies import tally
from lib.measuring.uneven import mean_pixels, uneven_areas
from lib.model.palette import MAX_COLORS, Palette, as_color
from lib.model.picture import ImageError, Picture, whole_window
from lib.model.record import FitRecord
from lib.model.result import Result
from lib.model.settings import Edit, Settings
from lib.quantization.fit import fit_colors
from lib.quantization.refit import refit_palette
from lib.reading.channels import Channels
from lib.reading.projecting import reprojected
from lib.segmentation.fit import fit_classes
from lib.segmentation.methods import METHODS
from lib.writing.geojson import ObjectOutlines
from lib.writing.png import quick_png

# For a list of colors, which does not say. Classes go by color alone, alike in every image.
_DEFAULT_KINDS = {"quantize": "auto", "segment": "photo"}


def reduce_image(analysis: Analysis, settings: Settings, edits: Sequence[Edit] = ()) -> Result:
    """Each step is cached in the `analysis`, so a change repeats only the steps that it affects."""
    fit = edited_fit(analysis, settings, edits)
    labeling, record = Mapper(fit.palette).label(analysis, fit.color_labels), fit.record
    if labeling.is_traced and record.rule == "palette":
        record = replace(record, reason="The palette is yours, with the artwork's edges traced.")
    return Result(fit.palette, labeling, record, analysis.picture)


def needs_whole(settings: Settings, refits: bool = False) -> str | None:
    """What these settings of `segment` ask for that cannot be done by blocks."""
    if (palette := settings.palette) is None and not METHODS[settings.method].samples:
        return f"--method {settings.method}"
    if refits:
        return "--lock or --refit"
    if palette and palette.paper is not None:
        return "a palette that has a paper"
    if palette and palette.kind and Mapper(settings.applied_to(palette)).may_trace:
        return 'a palette that traces artwork. Set "kind": "photo" in its file'
    return None


def edited_fit(analysis: Analysis, settings: Settings, edits: Sequence[Edit] = ()) -> Fit:
    """The palette to map to, and how it was reached."""
    fit, palette = fit_image(analysis, settings), _edited_palette(analysis, settings, edits)
    if settings.palette is None and _centers(palette) == _centers(fit.palette):
        return replace(fit, palette=palette)
    return Fit(palette, _given_record(palette))


def fit_image(analysis: Analysis, settings: Settings) -> Fit:
    """The palette before any edit: the user's own, or else one fitted to the picture."""
    if given := settings.palette:
        kind = settings.kind or given.kind or _DEFAULT_KINDS[settings.task]
        return Fit(given.updated(kind=kind), _given_record(given))
    asked = settings.for_fit()
    return analysis.cached(("fit", asked), partial(_fit, analysis, asked))


def _fit(analysis: Analysis, settings: Settings) -> Fit:
    if settings.task == "quantize":
        return fit_colors(analysis, settings)
    fit = fit_classes(analysis, settings)
    return replace(fit, palette=with_background(fit.palette, analysis.source))


def _edited_palette(analysis: Analysis, settings: Settings, edits: Sequence[Edit]) -> Palette:
    picture = analysis.source.stated
    own_scale, scale = picture.scale, settings.source_scale
    if own_scale and scale and tuple(own_scale) != scale:
        raise ValueError(
            "The palette is for another scale: load the image with scale=palette.scale."
        )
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
    draws: bool = False,
    reference: np.ndarray | None = None,
    regions: Rois | None = None,
    percent_of: tuple[int, ...] = (),
    channels: Channels | None = None,
    outlines: bool = False,
) -> Measurement:
    """The areas of one image, and its `objects` if they are asked for.

    If it `draws`, it also gives an overlay. With (H, W) marks as a `reference`, each class is
    scored against them. Both need a whole picture.

    Each of the `regions` gets rows in place of the whole image's. Objects are found in the whole
    image, and belong where their centroid lies. `percent_of` has the classes, from 0, that make a
    whole. `channels` is the image's file, for the mean and the sum of each of its channels.
    With `outlines`, the objects are also traced.
    """
    stated, settings = analysis.source.stated, Settings("segment", palette=palette)
    palette = edited_fit(analysis, settings).palette
    labeler = Labeler(analysis, palette, sampled=palette.spread is not None)
    shape, area_at = analysis.source.shape, uneven_areas(stated)
    rois = place_rois(regions, stated, shape)
    found = Objects(labeler.strips, objects, palette.background) if objects else None
    by_blocks, names = not isinstance(analysis.source, Picture), palette.class_names
    with channels.open(shape, by_blocks) if channels else nullcontext() as reader:
        tallies = tally(labeler, list(rois.values()), reader, area_at)
        table, extras = objects_by_roi(found, names, rois, shape, reader) if found else ([], [])
    if not any(own.totals.visible for own in tallies):
        raise ImageError("No region of interest holds a pixel of the image.")

    result = reduce_image(analysis, settings) if draws or reference is not None else None
    seen, rows, ground = labeler.seen, list[Row](), list[float]()
    drift = drift_cells(palette, seen.sample, analysis.source)
    for (name, roi), own in zip(rois.items(), tallies, strict=True):
        some = area_rows(palette, own.totals, seen.clipped)
        if found:
            some = with_object_counts(some, found, palette, roi, shape)
        if result and reference is not None:
            some = with_agreement(some, count_confusion(result, reference, roi))
        if percent_of:
            some = with_shares(some, percent_of)
        place = {ROI: name} if roi else {}
        for label, row in zip([*range(len(palette)), MAX_COLORS], some, strict=False):
            rows.append(row | drift | place | (own.channels.cells(label) if own.channels else {}))
            ground.append(own.ground[label])
    return Measurement(
        rows,
        table,
        overlay=_overlay_png(result, found) if result and draws else None,
        notes=seen.notes,
        scale=stated.scale,
        pixel_size=stated.pixel_size or palette.pixel_size_at(stated.downsample),
        mean_pixels=mean_pixels(area_at, shape, rows, ground, table) if area_at else None,
        object_extras=extras,
        outlines=ObjectOutlines.of(found, stated, shape) if found and outlines else None,
    )


def _overlay_png(result: Result, objects: Objects | None) -> bytes:
    window, colors = whole_window(result.shape), class_colors(result.model)
    image = overlay(result.picture, result, window, colors)
    if objects:
        image = numbered_outlines(result, objects.map(result.shape), window, colors, image)
    return quick_png(image)


def _centers(palette: Palette) -> list[tuple[tuple[float, ...], ...]]:
    return [swatch.centers for swatch in palette.swatches]


def _given_record(palette: Palette) -> FitRecord:
    return FitRecord(np.array([centers[0] for centers in _centers(palette)]))
