"""One set of results, and its tables. The page, its files and the command all show these."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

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
from lib.mapping.analysis import Analysis
from lib.measuring.errors import Errors
from lib.quantization.methods import METHODS as QUANTIZERS
from lib.reading.series import distinct_names
from lib.segmentation.methods import METHODS as SEGMENTERS
from lib.writing.png import quick_png

Columns = dict[str, list[str]]
Comparison = Mapping[str, Sequence[ma_table.MaEntry]]  # By the image's name.

BEST = "\xa0★"  # A no-break space keeps a mark or a unit on its number's line.
COUNT_TITLES = {"paper": "Ma's rule", "auto": "Automatic"}
MEASURES_TITLE = "Every method, by every measure"
TABLE_ONE_TITLE = "Ma's Table 1: squared error"
CURVE_TITLE = "Error against the number of colors"
SIZE_TITLE = "Time against image size"
TABLE_ONE_NOTE = (
    "The squared error is Ma's eq. 17. Lower is better, and ★ marks the best of the three."
)
MEASURES_NOTE = (
    "Arrows point to better, and ★ marks the best. Every pixel is measured, and values that print "
    "alike are a tie. Time has no winner, because one run's time changes from run to run."
)
DONG_NOTE = (
    "All methods begin at the same k-means++ centers. χ is the share of pixels that get the class "
    "that conventional k-means gives them. Passes count how often a method reads the pixels, and "
    "are alike in every run. Times run from pixels to labels, without compilation, and the least "
    f"counts. A gap under {SPEED_MARGIN - 1:.0%}, or one that most runs do not show, is a tie."
)
SIZE_NOTE = (
    f"The first image, resized and without transparency, in {dong_table.PAPER_CLUSTERS[-1]} "
    f"clusters. Each time is the least of {dong_table.REPEATS} runs."
)
CURVE_NOTE = f"On a sample of up to {ma_table.CURVE_PIXELS:,} pixels of the first image."
_NAME_ENDS = 12


@dataclass(frozen=True, eq=False)
class Study:
    """Every quantization method on one image.

    Attributes
    ----------
    shape, scale : The image's own.
    pictures : The original and each result as a PNG of every `step`th pixel, by its caption.
    """

    entries: Sequence[ma_table.MaEntry]
    shape: tuple[int, int]
    scale: tuple[float, float] | None
    pictures: dict[str, bytes]
    step: int


@dataclass(frozen=True, eq=False)
class Scoreboard:
    """All that a comparison found.

    Attributes
    ----------
    colors : The count, or the rule for it, that was asked for.
    studies : By the image's name.
    curves : The first image's `error_curves`, if they were run.
    segmentations : Each image's `paper_tables`, if they were run.
    times : The first image's `time_against_size`, with them.
    """

    colors: int | str
    studies: Mapping[str, Study]
    curves: Mapping[str, Sequence[Errors]] = field(default_factory=dict)
    segmentations: Mapping[str, Mapping[int, Sequence[dong_table.DongEntry]]] = field(
        default_factory=dict
    )
    times: Mapping[str, Sequence[float]] = field(default_factory=dict)

    @property
    def comparison(self) -> Comparison:
        return {name: study.entries for name, study in self.studies.items()}

    def lines(self, measure: str) -> dict[str, list[float]]:
        """The curves of one of `CURVE_MEASURES`, by the methods' titles."""
        return {
            QUANTIZERS[method].title: [getattr(point, measure) for point in curve]
            for method, curve in self.curves.items()
        }


def study(analysis: Analysis, colors: int | str) -> Study:
    picture, entries = analysis.picture, ma_table.compare(analysis, colors)
    pictures = {"Original": quick_png(ma_table.original_preview(picture))}
    pictures |= {_caption(entry): quick_png(entry.image()) for entry in entries}
    step = picture.window(ma_table.PREVIEW_SIDE)[0].step
    return Study(entries, picture.shape, picture.scale, pictures, step)


def records(entries: Sequence[ma_table.MaEntry]) -> list[dict[str, str | int | float | None]]:
    """The rows of a CSV or JSON file. `best_by` lists the measures in which a method has the ★.

    None stands for the PSNR of an exact result, and the SSIM of too small an image.
    """
    return [
        {
            "method": entry.method,
            "colors": len(entry.palette),
            **{m.key: value if math.isfinite(value := m.value(entry)) else None for m in MEASURES},
            "seconds": entry.seconds,
            "best_by": " ".join(m.key for m in MEASURES if entry in m.winners(entries)),
        }
        for entry in entries
    ]


def table_one(comparison: Comparison) -> Columns:
    rows = []
    for name, entries in zip(_short_names(comparison), comparison.values(), strict=True):
        three = paper_entries(entries)
        titles = [QUANTIZERS[entry.method].title for entry in three]
        rows.append(
            {"Image": name, "Colors": str(max(len(entry.palette) for entry in three))}
            | dict(zip(titles, _marked(SQUARED, three), strict=True))
            | {"Order holds?": str(paper_order(entries))}
        )
    return {title: [row[title] for row in rows] for title in rows[0]}


def all_measures(comparison: Comparison) -> Columns:
    """Each image has its own best values."""
    columns: Columns = {}
    for name, entries in zip(_short_names(comparison), comparison.values(), strict=True):
        part = {
            "Image": [name] * len(entries),
            "Method": [QUANTIZERS[entry.method].title for entry in entries],
            "Colors": [str(len(entry.palette)) for entry in entries],
            **{measure.heading: _marked(measure, entries) for measure in MEASURES},
            "Time": [_milliseconds(entry.seconds) for entry in entries],
        }
        for title, cells in part.items():
            columns.setdefault(title, []).extend(cells)
    if len(comparison) == 1:
        del columns["Image"]
    return columns


def dong_columns(entries: Sequence[dong_table.DongEntry]) -> Columns:
    baseline = next((entry for entry in entries if entry.method == dong_table.BASELINE), None)
    rows = ["Centers v (R, G, B)", "Iterations b", "Passes over the pixels", "Time t"]
    columns = {"Measure": [*rows, "Speed against k-means", "Agreement χ"]}
    for entry in entries:
        if baseline is None or entry is baseline:
            against = ["The baseline" if baseline else "k-means has not run"] * 2
        else:
            against = [_speed(entry, baseline), _agreement(entry)]
        slowest = f"\nSlowest run: {_milliseconds(max(entry.times))}" if entry.times[1:] else ""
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
        Outcome.YES: "saves work",
        Outcome.NO: "costs more work",
        Outcome.TIE: "ties with k-means",
    }[is_less(round(pyramid.passes, 1), plain.passes)]
    return (
        f"The pyramid {outcome}: it makes {pyramid.passes:.1f} passes over the pixels, and k-means "
        f"makes {plain.passes:.1f}. Their agreement χ is {_agreement(pyramid)}."
    )


def dong_title(clusters: int) -> str:
    return f"Dong's Table {dong_table.PAPER_CLUSTERS.index(clusters) + 1}: {clusters} clusters"


def _caption(entry: ma_table.MaEntry) -> str:
    return f"{QUANTIZERS[entry.method].title}, {color_count(len(entry.palette))}"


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
    return f"{seconds * 1000:,.1f}\xa0ms"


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
