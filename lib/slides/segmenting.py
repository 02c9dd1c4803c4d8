"""Fitting classes to a slide, and writing its labels and its picture."""

from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

import numpy as np

from lib.clustering.settle import Fit
from lib.mapping.analysis import Analysis
from lib.model.palette import Palette
from lib.model.result import Result
from lib.model.settings import Settings
from lib.reading.geotiff import geo_tags, label_options, palette_options
from lib.segmentation.fit import fit_counts, fit_sample
from lib.slides.labeling import Labeler, count_slide
from lib.slides.slide import Slide
from lib.slides.writing import TileWriter
from lib.writing.atomic import drafting
from lib.writing.save import class_numbers


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SlideResult(Result):
    """A slide's palette and totals. Its labels and picture are those of the first pixel alone."""

    labeler: Labeler

    @property
    def counts(self) -> np.ndarray:
        return self.labeler.counts[: len(self.model)]

    @property
    def visible(self) -> int:
        return self.labeler.visible

    @property
    def shape(self) -> tuple[int, int]:
        return self.labeler.slide.shape


def analyze_slide(slide: Slide, settings: Settings) -> Analysis:
    """An analysis of the first pixel that knows the slide's fit, for the workflow to edit."""
    analysis = Analysis(slide.corner)
    if settings.palette is None:
        asked = settings.for_fit()
        sample = partial(count_slide, slide, sampled=True)
        fit = fit_sample(slide.corner, slide.shape, sample, asked)
        fit = fit or fit_counts(slide.corner, count_slide(slide), asked)
        analysis.cached(("fit", asked), lambda: Fit(fit.palette, fit.record))
    return analysis


def segment_slide(
    slide: Slide,
    first: Result,
    image: Path | None,
    labels: Path | None,
    others: Iterable[tuple[Path, bytes]] = (),
) -> SlideResult:
    """Label the slide with the palette of its `first` pixel. All files are written, or none."""
    palette, corner = first.model, slide.corner
    labeler = Labeler(slide, palette)
    is_rgba = slide.may_be_clear or palette.max_distance is not None
    number = class_numbers(first).dtype.type
    with drafting() as draft:
        with ExitStack() as stack:
            drawn = numbered = None
            if image:
                drawn = _picture_writer(stack.enter_context(draft(image)), slide, palette, is_rgba)
            if labels:
                stream = stack.enter_context(draft(labels))
                options = label_options(palette.colors, corner.georeference)
                numbered = TileWriter(stream, slide.shape, number, resolution=corner.dpi, **options)
            if not (drawn or numbered):
                labeler.count()
            else:
                for band in labeler.counted_bands(bool(drawn) and slide.may_be_clear):
                    part = replace(first, labeling=band.labeling, picture=band.picture or corner)
                    if drawn:
                        drawn.add(_rgba(part) if is_rgba else part.labels)
                    if numbered:
                        numbered.add(class_numbers(part))
            for writer in filter(None, (drawn, numbered)):
                writer.finish()
        for path, content in others:
            with draft(path) as stream:
                stream.write(content)
    picture = replace(corner, notes=labeler.notes)
    return SlideResult(palette, first.labeling, first.record, picture, labeler=labeler)


def _picture_writer(stream: BinaryIO, slide: Slide, palette: Palette, is_rgba: bool) -> TileWriter:
    shape, options = (*slide.shape, 4), {"photometric": "rgb", "extrasamples": ["unassalpha"]}
    tags = {"resolution": slide.corner.dpi, "extratags": geo_tags(slide.corner.georeference)}
    if is_rgba:
        return TileWriter(stream, shape, np.uint8, **options, **tags)
    return TileWriter(stream, slide.shape, np.uint8, **palette_options(palette.colors), **tags)


def _rgba(part: Result) -> np.ndarray:
    alpha = part.shown_alpha()
    opaque = np.broadcast_to(np.uint8(255), part.labels.shape)
    return np.dstack([part.to_rgb(), opaque if alpha is None else alpha])
