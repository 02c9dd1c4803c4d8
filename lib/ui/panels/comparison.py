"""The sections of the Comparison page."""

from dataclasses import replace

import streamlit as st

from lib.comparing import dong_table, ma_table, published, scoreboard
from lib.comparing.glossary import explain
from lib.comparing.report import Study, report_html
from lib.comparing.scoreboard import Comparison
from lib.comparing.verdicts import who_won
from lib.model.byte_counts import size_text
from lib.quantization.methods import METHODS
from lib.reading.samples import SAMPLE_TITLES
from lib.reading.series import distinct_names
from lib.ui import links, settings
from lib.ui.charts.frame import figure, series, show_chart
from lib.ui.charts.statistics import error_against_count
from lib.ui.server import TURNSTILE
from lib.ui.source import Run, SessionImage
from lib.ui.text import literal
from lib.ui.widgets.download import File, offer
from lib.ui.widgets.gallery import show_gallery
from lib.ui.widgets.picker import choose_more_images
from lib.ui.widgets.setting import Choice, Several
from lib.ui.widgets.table import show_table
from lib.writing.tables import csv_bytes

MEASURE = Choice("measure", "Error", "nbs", ma_table.CURVE_MEASURES)
_RULE = Choice(
    "comparison.rule",
    "Number of colors",
    "paper",
    scoreboard.COUNT_TITLES | {"fixed": "I choose"},
    help="In Ma's Table 1, Ma's rule sets the count, and the other methods are given the same.",
)
_MORE_SAMPLES = Several("more", "More samples", [], SAMPLE_TITLES)
_FEW_PIXELS = 300_000
_MEASURE_TERMS = "Eq. 17", "PSNR", "NBS", "CIEDE2000", "SSIM"

SessionImages = dict[str, SessionImage]  # By the names that the user chose them by.
Runs = dict[str, Run[list[ma_table.MaEntry]]]


def choose_settings(first: SessionImage) -> tuple[SessionImages, int | str]:
    left, middle, right = st.columns(3)
    with left:
        colors = _choose_colors()
    with middle:
        samples = _MORE_SAMPLES.show()
    with right:
        uploads, _ = choose_more_images("compared", "More of your images")
    others = [*map(SessionImage.sample, samples), *uploads]
    sources = [first, *(source for source in others if source.digest != first.digest)]
    names = [SAMPLE_TITLES[source.name] if source.is_sample else source.name for source in sources]
    return dict(zip(distinct_names(names), sources, strict=True)), colors


def _choose_colors() -> int | str:
    """The page has its own rule, since it opens on Ma's. A chosen count is every page's."""
    if (text := links.take("colors")) is not None:
        count = replace(settings.COUNT, default=0).parse(text)
        st.session_state[_RULE.key] = "fixed" if count else _RULE.parse(text)
        if count:
            st.session_state[settings.COUNT.key] = count
    rule = _RULE.draw(st.radio, horizontal=True)
    colors: int | str = settings.COUNT.draw() if rule == "fixed" else rule
    links.record("colors", colors)
    return colors


def choose_methods(sources: SessionImages) -> tuple[str, ...]:
    """The other methods cost more than Ma's three, and a whole class opens this page at once."""
    is_quick = all(source.is_sample or source.pixels <= _FEW_PIXELS for source in sources.values())
    if is_quick or st.toggle(
        "Add median cut, k-means and perceptual", key="all_methods", persist_state="session"
    ):
        return tuple(METHODS)
    return ma_table.PAPER_METHODS


def plan_runs(sources: SessionImages, colors: int | str, methods: tuple[str, ...]) -> Runs:
    return {
        name: source.analyze(ma_table.compare, colors, methods) for name, source in sources.items()
    }


def run_comparison(runs: Runs) -> Comparison:
    return {name: run.wait("Running the methods") for name, run in runs.items()}


def show_verdicts(comparison: Comparison) -> None:
    for name, entries in comparison.items():
        st.markdown(f"{literal(name)}: {who_won(entries)}", help=explain(*_MEASURE_TERMS))


def show_side_by_side(runs: Runs) -> None:
    for index, (name, run) in enumerate(runs.items()):
        if len(runs) > 1:
            st.markdown(literal(name))
        show_gallery(f"gallery_{index}_{len(run.value())}", run)


def show_table_one(comparison: Comparison) -> None:
    terms = explain("Ma's paper", "Eq. 17")
    st.subheader("Ma's Table 1: squared RGB error", anchor=False, help=terms)
    ours, theirs = st.columns([3, 2], gap="medium")
    with ours:
        st.markdown("**Measured now**")
        show_table("Table 1, measured now", scoreboard.table_one(comparison))
        st.caption(scoreboard.TABLE_ONE_NOTE)
    with theirs:
        st.markdown("**As published by Ma**")
        show_table("Table 1, as published", published.MA_TABLE)
        st.caption(published.MA_NOTE)


def show_all_measures(comparison: Comparison) -> None:
    st.subheader("Every method, by every measure", anchor=False, help=explain(*_MEASURE_TERMS))
    show_table("Every method, by every measure", scoreboard.all_measures(comparison))
    st.caption(scoreboard.MEASURES_NOTE)


def show_downloads(sources: SessionImages, colors: int | str, comparison: Comparison) -> None:
    rows = [
        {"image": name} | entry.row() for name, entries in comparison.items() for entry in entries
    ]
    with st.container(horizontal=True):
        offer(
            "Download report",
            File("comparison.html", lambda: _report(sources, colors)),
            help="One file with every method's pictures, tables, charts and settings.",
            type="primary",
        )
        table = csv_bytes(rows)
        offer("Download CSV", File("comparison.csv", lambda: table, lambda: size_text(len(table))))


def _report(sources: SessionImages, colors: int | str) -> bytes:
    studies = {}
    for name, source in sources.items():
        entries = source.analyze(ma_table.compare, colors, tuple(METHODS))
        tables = source.analyze(dong_table.paper_tables)
        with TURNSTILE.turn(source.cost):
            studies[name] = Study.of(source.analysis(), entries.value(), tables.value())
    first = next(iter(sources.values()))
    curves = {method: first.run(ma_table.error_curve, method).value() for method in METHODS}
    return report_html(studies, colors, curves, first.run(dong_table.time_against_size).value())


def show_error_curves(source: SessionImage) -> None:
    st.subheader("Error against the number of colors", anchor=False)
    # Forty-two more fits take as long as the rest of the page. A sample's are shared by everyone.
    if not (
        source.is_sample
        or st.toggle("Trace the curves for this image", key="curves", persist_state="session")
    ):
        return
    measure = MEASURE.show(st.radio, horizontal=True, label_visibility="collapsed")
    curves = {}
    for name, method in METHODS.items():
        errors = source.run(ma_table.error_curve, name).wait("Tracing the curves")
        curves[method.title] = [getattr(point, measure) for point in errors]
    show_chart(
        error_against_count(ma_table.CURVE_COUNTS, curves, MEASURE.options[measure]),
        scoreboard.CURVE_NOTE,
    )


def show_dong(sources: SessionImages) -> None:
    """It runs only when asked for, since it takes longer than all the rest."""
    terms = explain("Dong's paper", "Pyramid", "Agreement χ")
    st.subheader("Dong's Tables 1 and 2: segmentation", anchor=False, help=terms)
    if (text := links.take("dong")) is not None:
        st.session_state["dong"] = text == "on"
    if not st.toggle("Run the three segmentation methods", key="dong", persist_state="session"):
        return
    links.record("dong", "on")
    for name, source in sources.items():
        tables = source.analyze(dong_table.paper_tables).wait("Timing the methods")
        for clusters, entries in tables.items():
            title = scoreboard.dong_title(clusters)
            st.markdown(f"**{title}**, on {literal(name)}. {scoreboard.dong_sentence(entries)}")
            show_table(title, scoreboard.dong_columns(entries), height=600)
    st.caption(scoreboard.DONG_NOTE)
    st.markdown("**As published by Dong et al.**")
    show_table("Published by Dong et al.", published.DONG_TABLE)
    st.caption(published.DONG_NOTE)

    st.subheader("Time against image size", anchor=False)
    times = next(iter(sources.values())).run(dong_table.time_against_size).wait("Timing each size")
    sizes = list(dong_table.MEGAPIXELS)
    traces = [series(index, name, sizes, times[name]) for index, name in enumerate(times)]
    x = {"title": "Megapixels", "type": "log", "tickvals": sizes}
    show_chart(
        figure(traces, x, {"title": "Time (ms)", "type": "log"}, showlegend=True),
        scoreboard.SIZE_NOTE,
    )
