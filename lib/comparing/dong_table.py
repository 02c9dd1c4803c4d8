"""Dong's Tables 1 and 2, measured: the segmentation methods from one start."""

from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from lib.comparing.warm_up import warm_up_segment
from lib.mapping.analysis import Analysis
from lib.model.picture import Picture, Window
from lib.model.record import Stage
from lib.model.result import Result
from lib.model.settings import Settings
from lib.runtime.progress import report
from lib.runtime.threads import spans
from lib.segmentation.methods import METHODS
from lib.segmentation.pyramid import SHRINK
from lib.segmentation.start import plain_start
from lib.workflow import reduce_image

BASELINE = "kmeans"
PAPER_CLUSTERS = 3, 4  # Of Table 1 and Table 2.
REPEATS = 3
MEGAPIXELS = 0.125, 0.25, 0.5, 1.0, 2.0
_PIXELS_PER_RUN = 2**18
_PREVIEW_SIDE = 1024


@dataclass(frozen=True, eq=False)
class Agreement:
    """How a method's classes compare with those of conventional k-means.

    Attributes
    ----------
    share : χ of Dong eq. 11, from 0 to 1
    differing : the number of pixels that are classed differently
    differs : a small bool image, True where any pixel of a block is classed differently
    """

    share: float
    differing: int
    differs: np.ndarray

    @property
    def percent(self) -> str:
        """Rounded down, so that 100% means every pixel."""
        return f"{np.floor(self.share * 10_000) / 100:.2f}%" if self.differing else "100%"


@dataclass(frozen=True, eq=False)
class DongEntry:
    """One method's run. It has no `agreement` if it is the baseline, or if that has not run."""

    method: str
    stages: tuple[Stage, ...]
    times: tuple[float, ...]
    agreement: Agreement | None

    @property
    def seconds(self) -> float:
        """Other work only ever adds time, so the least is the best estimate."""
        return min(self.times)

    @property
    def passes(self) -> float:
        """How often the fit reads the image's pixels. Unlike a time, it is alike in every run."""
        steps = [stage.iterations for stage in self.stages]
        if not steps or METHODS[self.method].samples:
            return 1.0  # To count the colors.
        if self.method == "pyramid":
            return 1 + steps[0] / SHRINK**2 + steps[1]  # One pass makes the upper layer.
        return float(sum(steps))


def table_settings(analysis: Analysis, clusters: int, method: str) -> Settings:
    """The run that the table reports, with the start that all methods share."""
    counts, count = analysis.counts, min(clusters, len(analysis.counts))
    start = analysis.cached(("plain start", count), lambda: plain_start(counts, count))
    return Settings("segment", method=method, init=tuple(map(tuple, start)))


def compare_segmentations(
    analysis: Analysis, clusters: int, methods: tuple[str, ...] = tuple(METHODS), repeats: int = 1
) -> list[DongEntry]:
    """The baseline, if it is among the `methods`, comes first. Repeats take turns."""
    window = analysis.picture.window(_PREVIEW_SIDE)
    baseline: Result | None = None
    entries = []
    for method in sorted(methods, key=lambda method: method != BASELINE):
        result = _run(analysis, clusters, method)
        agreement = None if baseline is None else _agreement(baseline, result, window)
        if method == BASELINE:
            baseline = result
        entries.append(DongEntry(method, result.stages, (result.seconds,), agreement))
    for _ in range(repeats - 1):
        entries = [
            replace(entry, times=(*entry.times, _run(analysis, clusters, entry.method).seconds))
            for entry in entries
        ]
    return entries


def paper_tables(analysis: Analysis) -> dict[int, list[DongEntry]]:
    """By the number of clusters."""
    return {k: compare_segmentations(analysis, k, repeats=REPEATS) for k in PAPER_CLUSTERS}


def time_against_size(picture: Picture) -> dict[str, list[float]]:
    """Each method's least milliseconds on the picture's colors, resized to each of `MEGAPIXELS`."""
    original = Image.fromarray(picture.rgb)
    curves: dict[str, list[float]] = {method.title: [] for method in METHODS.values()}
    for megapixels in MEGAPIXELS:
        report(f"Timing {megapixels:g} megapixels")
        height = max(round(original.height * np.sqrt(megapixels * 1e6 / picture.size)), 1)
        size = max(round(megapixels * 1e6 / height), 1), height
        analysis = Analysis(Picture(np.asarray(original.resize(size, Image.Resampling.BILINEAR))))
        rounds = [
            [_run(analysis, PAPER_CLUSTERS[-1], method).seconds for method in METHODS]
            for _ in range(REPEATS)
        ]
        for curve, seconds in zip(curves.values(), np.min(rounds, axis=0), strict=True):
            curve.append(1000 * float(seconds))
    return curves


def _run(analysis: Analysis, clusters: int, method: str) -> Result:
    warm_up_segment(method)
    return reduce_image(analysis.afresh(), table_settings(analysis, clusters, method))


def _agreement(baseline: Result, result: Result, window: Window) -> Agreement:
    share, partners = match_classes(baseline, result)
    pixels = baseline.labels.size if baseline.mask is None else np.count_nonzero(baseline.mask)
    differs = _differences(baseline, result, partners, window)
    return Agreement(share, round((1 - share) * int(pixels)), differs)


def match_classes(first: Result, second: Result) -> tuple[float, np.ndarray]:
    """χ under the best pairing of classes, and the partner in `second` of each class of `first`."""
    count = max(len(first.palette), len(second.palette))
    ours, theirs = first.labels.reshape(-1), second.labels.reshape(-1)
    shared = np.zeros(count * count, np.int64)
    for run in spans(len(ours), _PIXELS_PER_RUN):
        pairs = ours[run].astype(np.intp) * count + theirs[run]
        if first.mask is not None:
            pairs = pairs[first.mask.reshape(-1)[run]]
        shared += np.bincount(pairs, None, len(shared))
    return match_labels(shared.reshape(count, count))


def match_labels(table: np.ndarray) -> tuple[float, np.ndarray]:
    """The same, from the number of pixels that have each pair of labels."""
    from scipy.optimize import linear_sum_assignment  # noqa: PLC0415  (slow to import)

    classes, partners = linear_sum_assignment(table, maximize=True)
    return float(table[classes, partners].sum() / table.sum()), partners.astype(np.uint8)


def _differences(first: Result, second: Result, partners: np.ndarray, window: Window) -> np.ndarray:
    height, width = first.labels.shape
    step = window[0].step
    strips = []
    for rows in spans(height, step):
        differs = partners.take(first.labels[rows]) != second.labels[rows]
        if first.mask is not None:
            differs &= first.mask[rows]
        strips.append(np.logical_or.reduceat(differs.any(axis=0), np.arange(0, width, step)))
    return np.array(strips)
