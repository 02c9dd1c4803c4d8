"""Charts of distances, errors, areas and convergence."""

from collections.abc import Mapping, Sequence

import numpy as np

from lib.color.munsell import DIFFERENT_NBS, SIMILAR_NBS
from lib.measuring.errors import Errors
from lib.model.record import Stage
from lib.quantization.threshold import Survey
from lib.ui.charts.frame import NEUTRAL, Figure, figure, hexes, marks, series

_PERCENT = {"tickformat": ".0%"}


def pair_distances(survey: Survey) -> Figure:
    distances, weights = survey.pairs()
    edges = np.arange(max(distances.max(initial=0), DIFFERENT_NBS) + 2)
    shares = np.histogram(distances, edges, weights=weights)[0] / max(weights.sum(), 1)
    places = {"3": SIMILAR_NBS, "6": DIFFERENT_NBS}
    if survey.aver is not None:
        places[f"Aver = {survey.aver:.1f}"] = survey.aver
    return figure(
        [{"type": "bar", "x": edges[:-1] + 0.5, "y": shares}],
        "NBS distance between two colors",
        {"title": "Weighted share of pairs"} | _PERCENT,
        **marks(places),
    )


def error_shares(errors: Errors) -> Figure:
    bar = {
        "type": "bar",
        "x": ["Under 3: alike", "3 to 6: noticeable", "Over 6: different"],
        "y": errors.nbs_shares,
        "text": [f"{share:.1%}" for share in errors.nbs_shares],
    }
    return figure([bar], "NBS error of a pixel", {"title": "Share of pixels"} | _PERCENT)


def objective_curve(stages: Sequence[Stage]) -> Figure:
    return _by_step(stages, [stage.objective for stage in stages], {"title": "Objective per pixel"})


def movement_curve(stages: Sequence[Stage], unit: str) -> Figure:
    axis = {"title": f"Largest move ({unit})", "type": "log"}
    return _by_step(stages, [stage.moves for stage in stages], axis)


def _by_step(stages: Sequence[Stage], values: list[np.ndarray], axis: Figure) -> Figure:
    starts = np.cumsum([1] + [stage.iterations for stage in stages])
    traces = [
        series(index, stage.name, np.arange(starts[index], starts[index + 1]), values[index])
        for index, stage in enumerate(stages)
    ]
    return figure(traces, "Step", axis, showlegend=len(stages) > 1)


def areas(palette: np.ndarray, shares: np.ndarray) -> Figure:
    bar = {
        "type": "bar",
        "x": np.arange(1, len(shares) + 1),
        "y": shares,
        "text": [f"{share:.1%}" for share in shares],
        "textposition": "outside",
        "cliponaxis": False,
        "marker": {"color": hexes(palette), "line": {"color": NEUTRAL, "width": 1}},
    }
    x = {"title": "Class", "type": "category"}
    return figure([bar], x, {"title": "Area"} | _PERCENT, height=220)


def error_against_count(
    counts: Sequence[int], curves: Mapping[str, Sequence[float]], measure: str
) -> Figure:
    traces = [
        series(index, name, counts, curve) for index, (name, curve) in enumerate(curves.items())
    ]
    x = {"title": "Number of colors", "type": "log", "tickvals": list(counts)}
    return figure(traces, x, {"title": measure, "type": "log"}, showlegend=True, height=440)
