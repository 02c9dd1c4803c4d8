"""The sections of the Comparison page."""

from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

import streamlit as st

from lib.comparing import dong_table, ma_table, published, scoreboard
from lib.comparing.glossary import explain
from lib.comparing.report import report_html
from lib.comparing.scoreboard import Scoreboard
from lib.comparing.verdicts import order_sentence, who_won
from lib.model.byte_counts import size_text
from lib.reading.samples import SAMPLE_TITLES
from lib.reading.series import distinct_names
from lib.ui import links, settings
from lib.ui.charts.frame import Figure, figure, series, show_chart
from lib.ui.charts.statistics import error_against_count
from lib.ui.source import SessionImage
from lib.ui.text import escaped
from lib.ui.widgets.download import File, offer
from lib.ui.widgets.gallery import show_gallery
from lib.ui.widgets.picker import choose_more_images
from lib.ui.widgets.setting import Choice, Several, Switch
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
_MEASURE_TERMS = "Squared error", "PSNR", "NBS", "CIEDE2000", "SSIM"
_CURVES = Switch("curves", "Try every method at seven numbers of colors", False)
_DONG = Switch("dong", "Run the three segmentation methods", False)

SessionImages = dict[str, SessionImage]  # By the names that the user chose them by.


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


def run_quantization(sources: SessionImages, colors: int | str) -> Scoreboard:
    studies = {
        name: source.analyze(scoreboard.study, colors).wait("Running the methods")
        for name, source in sources.items()
    }
    return Scoreboard(colors, studies)


def show_studies(board: Scoreboard) -> None:
    """Who won on each image, above the pictures that show it."""
    for number, (name, study) in enumerate(board.studies.items(), 1):
        if len(board.studies) > 1:
            st.subheader(escaped(name), anchor=False)
        st.markdown(who_won(study.entries), help=explain(*_MEASURE_TERMS))
        show_gallery(f"view{number}", study)


def show_all_measures(board: Scoreboard) -> None:
    st.subheader(scoreboard.MEASURES_TITLE, anchor=False, help=explain(*_MEASURE_TERMS))
    show_table(scoreboard.MEASURES_TITLE, scoreboard.all_measures(board.comparison))
    st.caption(scoreboard.MEASURES_NOTE)


def show_table_one(board: Scoreboard) -> None:
    st.subheader(
        scoreboard.TABLE_ONE_TITLE, anchor=False, help=explain("Ma's paper", "Squared error")
    )
    for name, entries in board.comparison.items():
        image = f"On {escaped(name)}: " if len(board.studies) > 1 else ""
        st.markdown(image + order_sentence(entries))
    ours, theirs = st.columns([3, 2], gap="medium")
    with ours:
        st.markdown("**Measured now**")
        show_table("Table 1, measured now", scoreboard.table_one(board.comparison))
        st.caption(scoreboard.TABLE_ONE_NOTE)
    with theirs:
        st.markdown("**As published by Ma**")
        show_table("Table 1, as published", published.MA_TABLE)
        st.caption(published.MA_NOTE)


def offer_curves(board: Scoreboard, first: SessionImage) -> Scoreboard:
    """They take 42 more fits. Those of a sample serve everyone, but an upload must ask for them."""
    st.subheader(scoreboard.CURVE_TITLE, anchor=False)
    if not (first.is_sample or _CURVES.show(st.toggle)):
        return board
    return replace(board, curves=first.run(ma_table.error_curves).wait("Tracing the curves"))


def show_error_curves(board: Scoreboard) -> None:
    if not board.curves:
        return
    measure = MEASURE.show(st.radio, horizontal=True, label_visibility="collapsed")
    chart = error_against_count(
        ma_table.CURVE_COUNTS, board.lines(measure), MEASURE.options[measure]
    )
    show_chart(_fixed(chart), scoreboard.CURVE_NOTE)


def offer_segmentation(board: Scoreboard, sources: SessionImages) -> Scoreboard:
    """Dong's side joins the board only when asked for, since it takes longer than all the rest."""
    terms = explain("Dong's paper", "Pyramid", "Agreement χ")
    st.subheader("Dong's Tables 1 and 2: segmentation", anchor=False, help=terms)
    if (text := links.take("dong")) is not None:
        st.session_state[_DONG.key] = text == "on"
    if not _DONG.draw(st.toggle):
        return board
    links.record("dong", "on")
    tables = {
        name: source.analyze(dong_table.paper_tables).wait("Timing the methods")
        for name, source in sources.items()
    }
    times = next(iter(sources.values())).run(dong_table.time_against_size).wait("Timing each size")
    return replace(board, segmentations=tables, times=times)


def show_segmentation(board: Scoreboard) -> None:
    if not board.segmentations:
        return
    for name, tables in board.segmentations.items():
        for clusters, entries in tables.items():
            title = scoreboard.dong_title(clusters)
            st.markdown(f"**{title}**, on {escaped(name)}. {scoreboard.dong_sentence(entries)}")
            show_table(title, scoreboard.dong_columns(entries), height=600)
    st.caption(scoreboard.DONG_NOTE)
    st.markdown("**As published by Dong et al.**")
    show_table("Published by Dong et al.", published.DONG_TABLE)
    st.caption(published.DONG_NOTE)

    st.subheader(scoreboard.SIZE_TITLE, anchor=False)
    sizes = list(dong_table.MEGAPIXELS)
    traces = [series(i, name, sizes, times) for i, (name, times) in enumerate(board.times.items())]
    x = {"title": "Megapixels", "type": "log", "tickvals": sizes}
    chart = figure(traces, x, {"title": "Time (ms)", "type": "log"}, showlegend=True)
    show_chart(_fixed(chart), scoreboard.SIZE_NOTE)


def show_downloads(board: Scoreboard) -> None:
    rows = [
        {"image": name} | row
        for name, entries in board.comparison.items()
        for row in scoreboard.records(entries)
    ]
    with st.container(horizontal=True):
        offer(
            "Download report",
            _file("comparison.html", report_html(board, _today())),
            help="All that this page shows, as one file to print or hand in.",
            type="primary",
        )
        offer("Download CSV", _file("comparison.csv", csv_bytes(rows)))


def _file(name: str, content: bytes) -> File:
    return File(name, lambda: content, lambda: size_text(len(content)))


def _today() -> date:
    """Where the student is, which may be far from the server."""
    return (datetime.now(UTC) - timedelta(minutes=st.context.timezone_offset or 0)).date()


def _fixed(chart: Figure) -> Figure:
    """A link could keep no zoom or hidden line. Pointing at a place lists every line's value."""
    layout = chart["layout"]
    changes = {axis: layout[axis] | {"fixedrange": True} for axis in ("xaxis", "yaxis")}
    changes["yaxis"]["dtick"] = "D2"  # Labels at 1, 2 and 5, since more run into each other.
    changes["legend"] = layout["legend"] | {"itemclick": False, "itemdoubleclick": False}
    return chart | {"layout": layout | changes | {"hovermode": "x unified"}}
