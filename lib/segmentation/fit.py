"""Fitting classes: k-means in RGB, by one of the table's methods."""

from dataclasses import replace
from time import perf_counter

import numpy as np

from lib.clustering.counts import ColorCounts
from lib.clustering.sample import is_enough, sample_step
from lib.clustering.settle import Fit, settle
from lib.color.spaces import RGB
from lib.color.srgb import to_bytes
from lib.mapping.adjustment import spread_in, tones_of
from lib.mapping.analysis import Analysis
from lib.mapping.reach import Reach
from lib.model.arguments import choose
from lib.model.palette import Palette, Swatch
from lib.model.picture import Picture
from lib.model.record import FitRecord, Stage
from lib.model.settings import Settings
from lib.segmentation.methods import METHODS


def fit_classes(analysis: Analysis, settings: Settings) -> Fit:
    """A large image is fitted on a sample, unless that may have missed a class.

    From the caller's own start every pixel counts, so that all methods take the same steps.
    """
    method, clusters = choose("method", settings.method, METHODS), int(settings.colors)
    # A method that samples reads only counts, and so serves a source of any size.
    picture = analysis.source.stated if method.samples else analysis.picture
    is_sampled = method.samples and not settings.init and sample_step(analysis.source.shape) > 1
    if is_sampled and len(sample := analysis.sample) > clusters:
        fit = _fit_counts(picture, sample, settings)
        if is_enough(sample, fit.record.stages[-1].objective[-1], clusters):
            return Fit(fit.palette, fit.record)
    return _fit_counts(picture, analysis.counts, settings)


def _fit_counts(picture: Picture, counts: ColorCounts, settings: Settings) -> Fit:
    method, clusters = choose("method", settings.method, METHODS), int(settings.colors)
    started = perf_counter() - counts.seconds
    stages: tuple[Stage, ...] = ()
    if len(counts) <= clusters:
        centers = counts.colors.T.astype(np.float64)
    else:
        start = np.array(settings.init) if settings.init else method.start(counts, clusters)
        stages = method.run(picture, counts, start)
        centers = stages[-1].last

    settled = settle(counts, RGB, centers, rounded=False)
    pairs = zip(to_bytes(settled.centers).tolist(), settled.centers.tolist(), strict=True)
    swatches = tuple(Swatch(color, centers=(center,)) for color, center in pairs)
    record = FitRecord(
        settled.centers,
        stages,
        method=settings.method,
        rule="given",
        reason="Each is the mean of its class.",
        seconds=perf_counter() - started,
    )
    palette = Palette(swatches, RGB.name, "photo")
    spread = round(spread_in(counts, palette), 2)
    reach = Reach.saved([tones_of(counts).needs()])
    return Fit(replace(palette, spread=spread, reach=reach), record, settled.labels)
