"""The papers' claims, tested on one image, in the words and by the limits of the lessons.

Each verdict follows from the numbers beside it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from time import thread_time

import numpy as np
from PIL import Image

from lib.color.munsell import SIMILAR_NBS
from lib.color.spaces import MUNSELL
from lib.comparing import dong_table, ma_table
from lib.comparing.verdicts import NBS, SQUARED, Measure, Outcome, color_count, is_faster, is_less
from lib.mapping.analysis import Analysis
from lib.model.picture import Picture
from lib.quantization.photo_rule import COVERED_SHARE
from lib.runtime.compiled import frozen
from lib.segmentation.conventional import nearest_centers
from lib.segmentation.lookup import labeler
from lib.teaching.experiments import drawn_in, thumbnail
from lib.teaching.limits import MUCH_FASTER, SAME_AGREEMENT

_CLUSTERS = 4
_TIMED_PIXELS, _TIMINGS = 2**16, 100
_OCTREE, _FUZZY, _KERNEL = "the octree", "fuzzy clustering", "kernel clustering"
_PLAIN, _PYRAMID = "plain k-means", "Dong's method"

_DONG_CLAIMS = (
    "The pyramid saves steps on the lower layer.",
    "The lookup table makes a step faster.",
    "Dong's method is much faster than plain k-means.",
    "Their results are almost the same.",
)


@dataclass(frozen=True)
class Claim:
    claim: str
    measurement: str
    verdict: Outcome


@dataclass(frozen=True)
class Findings:
    """A paper's claims, and by their captions the pictures that were judged."""

    claims: list[Claim]
    pictures: dict[str, Image.Image]


def check_ma(analysis: Analysis) -> Findings:
    octree, fuzzy, kernel = ma_table.compare(analysis, "paper", ma_table.PAPER_METHODS)
    names = {octree: _OCTREE, fuzzy: _FUZZY, kernel: _KERNEL}

    def beats(title: str, measure: Measure, rival: ma_table.MaEntry, unit: str = "") -> Claim:
        claim = f"Kernel clustering has a lower {title} than {names[rival]}."
        if not (kernel.errors.squared or rival.errors.squared):
            return Claim(claim, "Neither has any error.", Outcome.UNTESTABLE)
        ours, theirs = (f"{names[one]} has {measure.text(one)}{unit}" for one in (kernel, rival))
        verdict = is_less(measure.loss(kernel), measure.loss(rival))
        return Claim(claim, f"{_capitalized(ours)}, and {theirs}.", verdict)

    claims = [
        _looks_the_same(analysis, kernel),
        beats("squared error", SQUARED, octree),
        beats("squared error", SQUARED, fuzzy),
        beats("mean error", NBS, fuzzy, " NBS"),
    ]
    pictures = {
        f"{_capitalized(name)}, in {color_count(len(entry.palette))}": entry.image()
        for entry, name in names.items()
    }
    return Findings(
        claims, {"The original": ma_table.original_preview(analysis.picture)} | pictures
    )


def check_dong(analysis: Analysis) -> Findings:
    plain, pyramid = dong_table.compare_segmentations(
        analysis, _CLUSTERS, ("kmeans", "pyramid"), dong_table.REPEATS
    )
    if not plain.stages:
        reason = f"With only {color_count(len(analysis.counts))}, k-means has no step to take."
        return Findings([Claim(claim, reason, Outcome.UNTESTABLE) for claim in _DONG_CLAIMS], {})
    findings = judge_dong(plain, pyramid, *_time_steps(analysis.picture, plain.stages[0].last))
    small = Analysis(thumbnail(analysis.picture))
    pictures = {
        f"{_capitalized(name)}, with K = {_CLUSTERS}": drawn_in(small, stage.last)
        for name, stage in ((_PLAIN, plain.stages[-1]), (_PYRAMID, pyramid.stages[-1]))
    }
    claims = [Claim(claim, *found) for claim, found in zip(_DONG_CLAIMS, findings, strict=True)]
    return Findings(claims, pictures)


def judge_dong(
    plain: dong_table.DongEntry,
    pyramid: dong_table.DongEntry,
    with_table: Sequence[float],
    without: Sequence[float],
) -> list[tuple[str, Outcome]]:
    """The measurement and verdict of each claim. Only the clock can say what is faster."""
    assert pyramid.agreement is not None
    whole, lower = plain.stages[-1].iterations, pyramid.stages[-1].iterations
    speed = is_faster(pyramid.times, plain.times)
    if speed is Outcome.YES and plain.seconds < MUCH_FASTER * pyramid.seconds:
        speed = Outcome.NO
    return [
        (f"{_PYRAMID} takes {lower}, and {_PLAIN} takes {whole}.", is_less(lower, whole)),
        (
            f"A pixel takes {min(with_table):.2f} billionths of a second with the lookup table, "
            f"and {min(without):.2f} without it.",
            is_faster(with_table, without),
        ),
        (
            f"{_PYRAMID} takes {1000 * pyramid.seconds:.1f} thousandths of a second, and {_PLAIN} "
            f"takes {1000 * plain.seconds:.1f}. Much faster means {MUCH_FASTER:g} times as fast.",
            speed,
        ),
        (
            f"Their agreement is {pyramid.agreement.percent}. Almost the same means "
            f"{SAME_AGREEMENT:.1%}.",
            Outcome.YES if pyramid.agreement.share >= SAME_AGREEMENT else Outcome.NO,
        ),
    ]


def _looks_the_same(analysis: Analysis, entry: ma_table.MaEntry) -> Claim:
    """A logo's small inks are few of its pixels, but it does not look the same without them."""
    alike = math.floor(1000 * entry.errors.nbs_shares[0]) / 1000
    measurement = (
        f"With {color_count(len(entry.palette))}, {alike:.1%} of the pixels are within the "
        f"tolerance of {SIMILAR_NBS:g} NBS. Looking the same takes {COVERED_SHARE:.0%}."
    )
    lost = 0
    if artwork := analysis.verdict("auto").artwork:
        inks, kept = MUNSELL.from_rgb(artwork.palette), MUNSELL.from_rgb(entry.palette)
        lost = int((np.linalg.norm(inks[:, None] - kept, axis=2).min(axis=1) >= SIMILAR_NBS).sum())
        measurement += f" The palette has lost {lost} of the image's {len(inks)} flat colors."
    return Claim(
        "Ma's rule finds enough colors to leave the image looking the same.",
        measurement,
        Outcome.YES if alike >= COVERED_SHARE and not lost else Outcome.NO,
    )


def _capitalized(words: str) -> str:
    return words[0].upper() + words[1:]


def _time_steps(picture: Picture, centers: np.ndarray) -> tuple[list[float], list[float]]:
    """Nanoseconds to assign a pixel with the table and without it, in turns.

    This thread's CPU time leaves out whatever else the server is doing.
    """
    sample = picture.flat()[0][picture.sample(_TIMED_PIXELS)]
    pixels = frozen(np.resize(sample, (_TIMED_PIXELS, 3)))
    narrow = centers.astype(np.float32)
    steps = labeler(centers), lambda colors: nearest_centers(colors, narrow)
    times: tuple[list[float], list[float]] = [], []
    for _ in range(_TIMINGS):
        for step, taken in zip(steps, times, strict=True):
            started = thread_time()
            step(pixels)
            taken.append((thread_time() - started) * 1e9 / _TIMED_PIXELS)
    return times
