"""The comparisons as tables of text, which the pages and the report both show."""

from collections.abc import Mapping, Sequence

import numpy as np

from lib.color.srgb import luminance
from lib.comparing import dong_table, ma_table
from lib.comparing.verdicts import (
    MEASURES,
    SPEED_MARGIN,
    SQUARED,
    Measure,
    Outcome,
    color_count,
    is_faster,
    is_less,
    paper_entries,
    paper_order,
)
from lib.quantization.methods import METHODS as QUANTIZERS
from lib.reading.series import distinct_names
from lib.segmentation.methods import METHODS as SEGMENTERS

Columns = dict[str, list[str]]
Comparison = Mapping[str, Sequence[ma_table.MaEntry]]  # By the image's name.

BEST = " ★"
COUNT_TITLES = {"paper": "Ma's rule", "auto": "Automatic"}
TABLE_ONE_NOTE = (
    "Eq. 17; lower is better, and ★ marks the best of the three. Every method gets the same "
    "number of colors."
)
MEASURES_NOTE = (
    "Arrows point to better, and ★ marks the best of each column. Times are of one run, so those "
    f"within {SPEED_MARGIN - 1:.0%} of the least share the mark. Errors cover every pixel."
)
DONG_NOTE = (
    "All methods begin at the same k-means++ centers. χ is the share of pixels that get the class "
    "that conventional k-means gives them. Passes count how often a method reads the pixels, and "
    "are alike in every run. Times run from pixels to labels, without compilation; the least "
    f"counts, and within {SPEED_MARGIN - 1:.0%} is a tie."
)
SIZE_NOTE = (
    f"The first image, resized and without transparency, in {dong_table.PAPER_CLUSTERS[-1]} "
    f"clusters. Each time is the least of {dong_table.REPEATS} runs."
)
CURVE_NOTE = f"On a sample of up to {ma_table.CURVE_PIXELS:,} pixels of the first image."
_NAME_ENDS = 12


def table_one(comparison: Comparison) -> Columns:
    rows = []
    for name, entries in zip(_short_names(comparison), comparison.values(), strict=True):
        three = paper_entries(entries)
        titles = [QUANTIZERS[entry.method].title for entry in three]
        rows.append(
            {"Image": name, "Colors": str(max(len(entry.palette) for entry in three))}
            | dict(zip(titles, _marked(SQUARED, three), strict=True))
            | {"Order held?": str(paper_order(entries))}
        )
    return {title: [row[title] for row in rows] for title in rows[0]}


def all_measures(comparison: Comparison) -> Columns:
    """Each image has its own best values."""
    columns: Columns = {}
    for name, entries in zip(_short_names(comparison), comparison.values(), strict=True):
        least = min(entry.seconds for entry in entries)
        part = {
            "Image": [name] * len(entries),
            "Method": [QUANTIZERS[entry.method].title for entry in entries],
            "Colors": [str(len(entry.palette)) for entry in entries],
            **{measure.heading: _marked(measure, entries) for measure in MEASURES},
            "Time ↓": [
                _milliseconds(entry.seconds) + BEST * (entry.seconds < least * SPEED_MARGIN)
                for entry in entries
            ],
        }
        for title, cells in part.items():
            columns.setdefault(title, []).extend(cells)
    return columns


def caption(entry: ma_table.MaEntry) -> str:
    return f"{QUANTIZERS[entry.method].title}, {color_count(len(entry.palette))}"


def dong_columns(entries: Sequence[dong_table.DongEntry]) -> Columns:
    baseline = next((entry for entry in entries if entry.method == dong_table.BASELINE), None)
    rows = ["Centers v (R, G, B)", "Iterations b", "Passes over the pixels", "Time t"]
    columns = {"Measure": [*rows, "Speed against k-means", "Agreement χ"]}
    for entry in entries:
        if baseline is None or entry is baseline:
            against = ["The baseline" if baseline else "k-means has not run"] * 2
        else:
            against = [_speed(entry, baseline), _agreement(entry)]
        slowest = f" (up to {_milliseconds(max(entry.times))})" if entry.times[1:] else ""
        columns[SEGMENTERS[entry.method].title] = [
            _centers(entry) or "The image's own colors",
            _iterations(entry),
            f"{entry.passes:.1f}",
            _milliseconds(entry.seconds) + slowest,
            *against,
        ]
    return columns


def dong_sentence(entries: Sequence[dong_table.DongEntry]) -> str:
    """From counted work, so that it is the same in every run."""
    plain, pyramid = entries[:2]
    if not plain.stages:
        return "The image has too few colors to iterate on, so the pyramid cannot be tested here."
    outcome = {
        Outcome.YES: "saved work",
        Outcome.NO: "cost more work",
        Outcome.TIE: "tied with k-means",
    }[is_less(round(pyramid.passes, 1), plain.passes)]
    return (
        f"The pyramid {outcome}: {pyramid.passes:.1f} passes over the pixels against "
        f"{plain.passes:.1f}, with χ = {_agreement(pyramid)}."
    )


def dong_title(clusters: int) -> str:
    return f"Dong's Table {dong_table.PAPER_CLUSTERS.index(clusters) + 1}: {clusters} clusters"


def _marked(measure: Measure, entries: Sequence[ma_table.MaEntry]) -> list[str]:
    winners = measure.winners(entries)
    return [measure.text(entry) + BEST * (entry in winners) for entry in entries]


def _short_names(comparison: Comparison) -> list[str]:
    """A long name loses its middle, so that it pushes no number out of sight."""
    return distinct_names(
        [
            f"{name[:_NAME_ENDS]}…{name[-_NAME_ENDS:]}" if len(name) > 2 * _NAME_ENDS + 1 else name
            for name in comparison
        ]
    )


def _milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.1f} ms"


def _speed(entry: dong_table.DongEntry, baseline: dong_table.DongEntry) -> str:
    verdict = is_faster(entry.times, baseline.times) if baseline.stages else Outcome.UNTESTABLE
    if verdict is not Outcome.UNTESTABLE and len(entry.times) < dong_table.REPEATS:
        return "Needs repeated runs"
    if verdict in (Outcome.TIE, Outcome.UNTESTABLE):
        return str(verdict)
    low, high = sorted([entry.seconds, baseline.seconds])
    return f"{high / low:.1f}× {'faster' if verdict is Outcome.YES else 'slower'}"


def _agreement(entry: dong_table.DongEntry) -> str:
    assert entry.agreement is not None
    percent, count = entry.agreement.percent, entry.agreement.differing
    if not count:
        return percent
    return f"{percent} ({count:,} {'pixel differs' if count == 1 else 'pixels differ'})"


def _iterations(entry: dong_table.DongEntry) -> str:
    lines = [f"{stage.name}: {stage.iterations}" for stage in entry.stages]
    if len(lines) > 1:
        lines.append(f"In all: {sum(stage.iterations for stage in entry.stages)}")
    return "\n".join(lines) or "0"


def _centers(entry: dong_table.DongEntry) -> str:
    lines = []
    for stage in entry.stages:
        if len(entry.stages) > 1:
            lines.append(f"{stage.name}:")
        for center in stage.last[np.argsort(luminance(entry.stages[-1].last))]:
            lines.append("({:.2f}, {:.2f}, {:.2f})".format(*center))
    return "\n".join(lines)
