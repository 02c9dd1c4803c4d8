"""Fitting a palette: settle the number of colors by one of the rules, and run the method."""

from collections.abc import Iterable
from dataclasses import replace
from time import perf_counter

import numpy as np

from lib.artwork.artwork import Artwork
from lib.artwork.inks import MAX_INKS
from lib.clustering.counts import ColorCounts
from lib.clustering.settle import Fit
from lib.color.srgb import to_bytes
from lib.mapping.analysis import Analysis
from lib.model.arguments import choose
from lib.model.palette import Palette
from lib.model.picture import Picture
from lib.model.projection import Projection
from lib.model.record import FitRecord
from lib.model.settings import Settings
from lib.quantization.inks import Inks
from lib.quantization.methods import METHODS
from lib.quantization.photo_rule import fit_count, keep_details, search_count
from lib.quantization.training import TrainingSet
from lib.reading.projecting import reprojected

_FILLED_SHARE = 2 / 3


def fit_colors(analysis: Analysis, settings: Settings) -> Fit:
    """The palette of one picture."""
    choose("method", settings.method, METHODS)
    counts = analysis.counts
    started = perf_counter() - counts.seconds
    verdict = analysis.verdict(_kind(settings) if _inks_matter(counts, settings) else "photo")
    inks = _inks(analysis, verdict.artwork, settings)
    fit = _fit(TrainingSet.of(analysis.picture, counts), inks, settings, verdict.reason)
    record = replace(fit.record, seconds=perf_counter() - started)
    if isinstance(settings.colors, int):
        record = replace(record, asked=settings.colors)
    return replace(fit, record=record)


def fit_shared_colors(pictures: Iterable[Picture], settings: Settings) -> Palette:
    """One palette for several pictures, of which none is kept once it is counted.

    If all are flat artwork, it is made from the inks of them all.
    """
    choose("method", settings.method, METHODS)
    training, kind, scales = None, _kind(settings), set()
    found: list[Inks] = []
    projection: Projection | None = None
    for picture in pictures:
        if training is None:
            projection = picture.projection
        picture = reprojected(picture, projection)
        if picture.projection != projection:
            raise ValueError("The images have different bands. Load them all with the same.")
        analysis = Analysis(picture)
        part = TrainingSet.of(analysis.picture, analysis.counts).without_picture()
        training = part if training is None else training + part
        if inks := _inks(analysis, analysis.verdict(kind).artwork, settings):
            found.append(inks)
        else:
            kind = "photo"
        scales |= {picture.scale} - {None}
        del picture, analysis  # Otherwise they would stay while the next one is decoded.
    if training is None:
        raise ValueError("There are no images to fit a palette to.")
    if len(scales) > 1:
        raise ValueError("The images are on different scales. Load them all with one `scale`.")
    shared = Inks.shared(found) if kind != "photo" else None
    shared = shared if shared and len(shared) <= MAX_INKS else None
    fit = _fit(training, shared, settings, "no few inks explain every image")
    return replace(fit.palette, scale=scales.pop() if scales else None, projection=projection)


def _kind(settings: Settings) -> str:
    """Ma's rule, and a count with any method but `perceptual`, stay literal unless told."""
    kind = settings.kind or "auto"
    is_free = settings.colors == "auto" or settings.method == "perceptual"
    return kind if settings.colors != "paper" and (is_free or kind != "auto") else "photo"


def _inks_matter(counts: ColorCounts, settings: Settings) -> bool:
    """With more colors than artwork has inks, finding them serves only to keep exact fills.

    The search takes longer than the fit, so a picture that has few such fills is spared it.
    """
    if _kind(settings) != "auto" or not isinstance(settings.colors, int):
        return True
    if min(settings.colors, len(counts)) <= MAX_INKS:
        return True
    commonest = np.partition(counts.weights, -MAX_INKS)[-MAX_INKS:]
    return bool(commonest.sum() >= _FILLED_SHARE * counts.total)


def _inks(analysis: Analysis, artwork: Artwork | None, settings: Settings) -> Inks | None:
    """A photo that was forced to be artwork has no inks to choose from: a count is fitted to it."""
    if artwork is None or (artwork.is_photo and settings.colors != "auto"):
        return None
    return Inks.of(analysis, artwork, _kind(settings))


def _fit(training: TrainingSet, inks: Inks | None, settings: Settings, why_no_inks: str) -> Fit:
    kind, space = _kind(settings), METHODS[settings.method].space
    if inks is None:
        return _fit_photo(training, settings, why_no_inks)
    count = settings.colors if isinstance(settings.colors, int) else len(inks)
    if settings.colors != "auto" and kind != "artwork" and len(training.counts) <= count:
        return _fit_photo(training, settings, why_no_inks)  # It then comes back unchanged.
    if count > len(inks) and kind != "artwork":
        fit, rule = inks.with_blends(training, count), "given"
        reason = f"The artwork's {_inks_in_words(len(inks))}, and colors that smooth the edges."
    else:
        colors = inks.best(count, space)
        palette = replace(Palette.of(colors), space=space.name, kind=kind)
        fit, rule = Fit(palette, FitRecord(colors.astype(np.float64))), "artwork"
        reason = _artwork_reason(count, len(inks), kind)
    return replace(
        fit, record=replace(fit.record, method=settings.method, rule=rule, reason=reason)
    )


def _fit_photo(training: TrainingSet, settings: Settings, why_no_artwork: str) -> Fit:
    method = METHODS[settings.method]
    if isinstance(settings.colors, int):
        record, settled = fit_count(training, method, settings.colors, settings)
        rule, reason = "given", _given_reason(settings.colors, training)
    elif settings.colors == "paper":
        count = len(training.survey.paper_seeding().accepted)
        record, settled = fit_count(training, method, count, settings)
        rule, reason = "paper", _paper_reason(training.survey.aver)
    else:
        trial = search_count(training, method, settings)
        record = trial.record
        settled = keep_details(training, method.space, trial.settled, settings.tolerance)
        added = len(settled.centers) - len(trial.settled.centers)
        rule = "photo"
        reason = _photo_reason(why_no_artwork, trial.error, settings.tolerance, added)
    record = replace(
        record,
        centers=settled.centers,
        method=settings.method,
        rule=rule,
        reason=reason,
        aver=training.survey.aver if record.seeding or rule == "paper" else None,
    )
    palette = Palette.of(to_bytes(settled.centers).tolist())
    return Fit(replace(palette, space=method.space.name, kind="photo"), record, settled.labels)


def _artwork_reason(asked: int, found: int, kind: str) -> str:
    why = "" if kind == "artwork" else ", because it is made of flat areas and their edges"
    which = f"the best {asked} of its" if asked < found else "its"
    more = " It has no more." if asked > found else ""
    return f"Artwork rule{why}: the palette is {which} {_inks_in_words(found)}.{more}"


def _inks_in_words(count: int) -> str:
    return f"{count} ink{'s' * (count > 1)}"


def _given_reason(asked: int, training: TrainingSet) -> str:
    if training.has_at_most(asked):
        return "The image has no more colors than you asked for, so it is unchanged."
    return "You chose the number of colors."


def _paper_reason(aver: float | None) -> str:
    if aver is None:
        return "Ma's rule: no two colors are more than 3 NBS apart, so one color is enough."
    return f"Ma's rule: the seeds are at least Aver = {aver:.1f} NBS apart."


def _photo_reason(why: str, error: float, tolerance: float, added: int) -> str:
    if error > tolerance:
        return f"Photo rule, because {why}: even 256 colors leave over 1% beyond {tolerance:g} NBS."
    aim = f"keep 99% of its pixels within {tolerance:g} NBS"
    more = f", and {added} more for small details" if added else ""
    return f"Photo rule, because {why}: about the fewest colors that {aim}{more}."
