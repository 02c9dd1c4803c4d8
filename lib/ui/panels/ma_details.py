"""The tabs that look inside a quantization."""

from functools import partial

import streamlit as st

from lib.mapping.analysis import Analysis
from lib.measuring.errors import measure_counted_errors
from lib.model.result import Result
from lib.quantization.threshold import Survey
from lib.ui import layers
from lib.ui.busy import busy
from lib.ui.charts import munsell, statistics
from lib.ui.charts.frame import show_chart
from lib.ui.source import Run
from lib.ui.text import counted
from lib.ui.widgets.terms import show_terms
from lib.ui.widgets.viewer import show_viewer

_MAP_SIDE = 800  # A membership costs a distance to every center, so its preview is smaller.


def survey(analysis: Analysis) -> Survey:
    return Survey.of(analysis.counts)


def show_color_space(run: Run[Result]) -> None:
    cloud, palette = run.source.analyze(munsell.color_cloud).value(), run.value().palette
    above, beside = st.columns(2)
    with above:
        show_chart(
            munsell.hue_chroma_plane(cloud, palette),
            "Munsell space from above: hue goes around, and chroma grows outward from gray. Dots "
            "are the image's colors, and diamonds the palette.",
        )
    with beside:
        show_chart(
            munsell.value_chroma_plane(cloud, palette),
            "From the side, with all hues together: value rises from black to white.",
        )


def show_solid(run: Run[Result]) -> None:
    """In a tab of its own: without a graphics card, each redraw of it takes half a second."""
    cloud = run.source.analyze(munsell.color_cloud, munsell.SOLID_DOTS).value()
    show_chart(
        munsell.munsell_solid(cloud, run.value().palette),
        "Dots are the image's colors in Munsell space, and diamonds the palette. Drag to "
        "turn it; on a touch screen, tap it first.",
    )


def show_thresholds(run: Run[Result]) -> None:
    pairs, pixels = st.columns(2)
    with pairs:
        show_chart(
            statistics.pair_distances(run.source.analyze(survey).value()),
            "Distances between the octree's colors. Ma's threshold, Aver, is the weighted mean of "
            "those above 3.",
        )
    with pixels:
        show_chart(
            statistics.error_shares(run.source.analyze(measure_counted_errors, run).value()),
            "How far each pixel is from the color that it became.",
        )
    show_terms("NBS", "Aver", "Octree")


def show_error_map(run: Run[Result]) -> None:
    layer = partial(layers.error_map, run.source.picture(), run.value())
    show_viewer("errors", run.source, "Error", layer)
    _show_ramp("0 NBS", f"{layers.ERROR_RANGE:g} or more")


def show_memberships(run: Run[Result]) -> None:
    result = run.value()
    show_terms("Membership")
    if result.record.fuzzy is None:
        st.info("Here each pixel belongs wholly to one color. The fuzzy methods share it out.")
        return
    codes = [
        f"{number} {swatch.name or swatch.hex}"
        for number, swatch in enumerate(result.model.swatches, 1)
    ]
    chosen = st.selectbox("Membership of", ["Each pixel's own color", *codes], width=320)
    entry = codes.index(chosen) if chosen in codes else None
    layer = partial(layers.membership_map, run.source.picture(), result, entry)
    with busy("Working out the memberships"):
        show_viewer("memberships", run.source, "Membership", layer, longest_side=_MAP_SIDE)
    _show_ramp("0: not a member", "1: wholly")


def show_convergence(run: Run[Result]) -> None:
    result = run.value()
    if not result.stages:
        st.info("This result took no iterations. Choose a count, and a method that iterates.")
        return
    objective, movement = st.columns(2)
    steps = ", ".join(f"{name}: {counted(n, 'step')}" for name, n in result.iterations.items())
    width = f" The kernel's width σ is {result.sigma:.1f} NBS." if result.sigma else ""
    with objective:
        show_chart(statistics.objective_curve(result.stages), f"{steps}.{width}")
    with movement:
        show_chart(
            statistics.movement_curve(result.stages, result.space.unit),
            "The farthest that any center moved in each step.",
        )


def _show_ramp(low: str, high: str) -> None:
    st.html(
        f'<div style="display: flex; gap: .5rem; align-items: center">{low}<span style="width: '
        f"16rem; height: .8rem; "
        f'background: linear-gradient(90deg, {",".join(layers.RAMP_COLORS)})">'
        f"</span>{high}</div>"
    )
