"""The papers' claims, tested on one image. Each verdict follows from the numbers beside it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from time import thread_time

import numpy as np

from lib.color.munsell import SIMILAR_NBS
from lib.color.spaces import MUNSELL
from lib.comparing import dong_table, ma_table
from lib.comparing.verdicts import (
    NBS,
    SPEED_MARGIN,
    SQUARED,
    Measure,
    Outcome,
    color_count,
    is_faster,
    is_less,
)
from lib.mapping.analysis import Analysis
from lib.model.picture import Picture
from lib.runtime.compiled import frozen
from lib.segmentation.conventional import nearest_centers
from lib.segmentation.lookup import labeler

# The papers put no numbers on these words, so the bars are ours. The page shows them.
_UNDAMAGED_SHARE = 0.9
_MUCH_FASTER = 2.0
_SAME_CLASSES = 0.995
_CLUSTERS = 4
_TIMED_PIXELS, _TIMINGS = 2**16, 100

_DONG_CLAIMS = (
    "The upper layer saves iterations on the full image.",
    "The lookup table makes an iteration faster.",
    "The method is significantly faster: 12 to 21 times in the paper.",
    "Its classes are almost identical to those of k-means.",
)


@dataclass(frozen=True)
class Claim:
    paper: str
    claim: str
    measurement: str
    verdict: Outcome


def check_ma(analysis: Analysis) -> list[Claim]:
    octree, fuzzy, kernel = ma_table.compare(analysis, "paper", ma_table.PAPER_METHODS)
    count = color_count(len(kernel.palette))

    def beats(claim: str, measure: Measure, rival: ma_table.MaEntry) -> Claim:
        if not (kernel.errors.squared or rival.errors.squared):
            return Claim("Ma", claim, f"Both are exact, at {count}", Outcome.UNTESTABLE)
        figures = f"{measure.text(kernel)} against {measure.text(rival)}, at {count}"
        return Claim("Ma", claim, figures, is_less(measure.loss(kernel), measure.loss(rival)))

    return [
        _looks_the_same(analysis, kernel),
        beats("The kernel method has less error (eq. 17) than the octree.", SQUARED, octree),
        beats("It has less error (eq. 17) than fuzzy c-means.", SQUARED, fuzzy),
        beats("It is closer to the eye (mean NBS) than fuzzy c-means.", NBS, fuzzy),
    ]


def check_dong(analysis: Analysis) -> list[Claim]:
    plain, pyramid = dong_table.compare_segmentations(analysis, _CLUSTERS, ("kmeans", "pyramid"))
    if plain.stages:
        findings = judge_dong(plain, pyramid, *_time_steps(analysis.picture, plain.stages[0].last))
    else:
        reason = f"With {color_count(len(analysis.counts))}, there is nothing to iterate on"
        findings = [(reason, Outcome.UNTESTABLE)] * len(_DONG_CLAIMS)
    return [
        Claim("Dong", claim, *found) for claim, found in zip(_DONG_CLAIMS, findings, strict=True)
    ]


def judge_dong(
    plain: dong_table.DongEntry,
    pyramid: dong_table.DongEntry,
    with_table: Sequence[float],
    without: Sequence[float],
) -> list[tuple[str, Outcome]]:
    """The measurement and verdict of each claim. Only the lookup table's rests on times."""
    assert pyramid.agreement is not None
    whole, lower = plain.stages[-1].iterations, pyramid.stages[-1].iterations
    saving = math.floor(10 * plain.passes / pyramid.passes) / 10
    return [
        (f"{lower} against {whole}, with {_CLUSTERS} clusters", is_less(lower, whole)),
        (
            f"{min(with_table):.2f} ns against {min(without):.2f} ns of CPU time a pixel, the "
            f"least of {len(without)} runs; a gain under {SPEED_MARGIN - 1:.0%} is a tie",
            # However little slower the table is, it is not faster.
            Outcome.NO if min(with_table) > min(without) > 0 else is_faster(with_table, without),
        ),
        (
            f"k-means reads the pixels {saving:.1f} times as often; the bar is {_MUCH_FASTER:g}",
            Outcome.YES if saving >= _MUCH_FASTER else Outcome.NO,
        ),
        (
            f"χ = {pyramid.agreement.percent}; the bar is {_SAME_CLASSES:.1%}",
            Outcome.YES if pyramid.agreement.share >= _SAME_CLASSES else Outcome.NO,
        ),
    ]


def _looks_the_same(analysis: Analysis, entry: ma_table.MaEntry) -> Claim:
    """A logo's small inks are few of its pixels, but it does not look the same without them."""
    alike = math.floor(1000 * entry.errors.nbs_shares[0]) / 1000
    measurement = (
        f"At {color_count(len(entry.palette))}, {alike:.1%} of pixels are within "
        f"{SIMILAR_NBS:g} NBS; the bar is {_UNDAMAGED_SHARE:.0%}"
    )
    lost = 0
    if artwork := analysis.verdict("auto").artwork:
        inks, kept = MUNSELL.from_rgb(artwork.palette), MUNSELL.from_rgb(entry.palette)
        lost = int((np.linalg.norm(inks[:, None] - kept, axis=2).min(axis=1) >= SIMILAR_NBS).sum())
        measurement += f". Inks lost: {lost} of {len(inks)}; the bar is none"
    return Claim(
        "Ma",
        "The threshold finds enough colors to leave the image looking the same.",
        measurement,
        Outcome.YES if alike >= _UNDAMAGED_SHARE and not lost else Outcome.NO,
    )


def _time_steps(picture: Picture, centers: np.ndarray) -> tuple[list[float], list[float]]:
    """Nanoseconds to class a pixel with the table and without it, in turns.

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
