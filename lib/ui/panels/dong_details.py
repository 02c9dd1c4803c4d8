"""The tabs that set the three segmentation methods side by side."""

from dataclasses import replace

import numpy as np
import streamlit as st

from lib.comparing import published, scoreboard
from lib.comparing.dong_table import REPEATS, DongEntry, compare_segmentations, table_settings
from lib.comparing.glossary import explain
from lib.mapping.analysis import Analysis
from lib.segmentation.methods import METHODS
from lib.segmentation.pyramid import SHRINK, upper_layer
from lib.ui import layers, settings
from lib.ui.panels.segmentation import compile_method
from lib.ui.source import SessionImage
from lib.ui.text import counted
from lib.ui.widgets.player import show_player
from lib.ui.widgets.still import show_still
from lib.ui.widgets.table import show_table
from lib.writing.save import labeled_image

_BIG_JOB = 8_000_000  # Pixels times clusters; about a quarter of a second.
_QUICK_CLUSTERS = 12  # With more, the pyramid takes many steps too.
_WATCHED = replace(settings.SEGMENTER, key="watch", label="Method to watch", default="pyramid")
_DIFFERENCE_COLORS = np.array([[32, 32, 40], [255, 220, 60]], np.uint8)


def measure(source: SessionImage, clusters: int) -> list[DongEntry]:
    """The methods that would hold the page up wait for a click."""
    methods, job = tuple(METHODS), (source.digest, clusters)
    if source.pixels * clusters > _BIG_JOB and st.session_state.get("baseline") != job:
        is_quick = clusters <= _QUICK_CLUSTERS
        methods = ("pyramid", "fast") if is_quick else ()
        st.button(
            "Run conventional k-means too" if is_quick else "Run the three methods",
            on_click=st.session_state.update,
            args=({"baseline": job},),
            help="Reading every pixel in every step takes a while here.",
        )
    if not methods:
        return []
    attempt = st.session_state.get("attempt", 0)
    return source.analyze(_compare, clusters, methods, attempt).wait("Timing the methods")


def show_tables(source: SessionImage, clusters: int) -> None:
    if entries := measure(source, clusters):
        _show_measured(entries)
    st.markdown("**As published by Dong et al.**")
    show_table("Published by Dong et al.", published.DONG_TABLE)
    st.caption(published.DONG_NOTE)


def _show_measured(entries: list[DongEntry]) -> None:
    show_table("Measured on this image", scoreboard.dong_columns(entries), height=600)
    st.caption(
        f"Measured on this image. {scoreboard.DONG_NOTE} Left to itself, "
        f"{METHODS['fast'].title} searches for a better start.",
        help=explain("Dong's paper", "Pyramid", "Agreement χ"),
    )
    attempt = st.session_state.get("attempt", 0)
    st.button(
        "Measure again",
        on_click=st.session_state.update,
        args=({"attempt": attempt + 1},),
        help=f"Runs each method {REPEATS} times, which is enough to compare their speeds.",
    )


def show_run(source: SessionImage, clusters: int) -> None:
    """The very run that the table reports."""
    method = _WATCHED.show(st.radio, horizontal=True)
    compile_method(method)
    asked = source.analyze(table_settings, clusters, method).wait("Choosing the start")
    show_player("segmentation_player", source.reduce(asked))


def show_differences(source: SessionImage, clusters: int) -> None:
    entries = measure(source, clusters)
    found = {entry.method: entry.agreement for entry in entries if entry.agreement}
    if not found:
        st.caption("The differences are from conventional k-means, which has not run yet.")
    for column, (method, agreement) in zip(st.columns(2), found.items(), strict=False):
        with column:
            show_still(
                labeled_image(agreement.differs.view(np.uint8), _DIFFERENCE_COLORS, None),
                f"Bright: the {counted(agreement.differing, 'pixel')} on which "
                f"{METHODS[method].title} differs from conventional k-means.",
            )


def show_upper_layer(source: SessionImage) -> None:
    upper = source.run(upper_layer).value()
    height, width = upper.shape
    show_still(
        layers.original(upper, upper.window(1024)),
        f"The upper layer, {width} × {height}: a pixel is the mean of a {SHRINK}×{SHRINK} block. "
        "Dong clusters it first, then finishes on the full image.",
    )


def _compare(
    analysis: Analysis, clusters: int, methods: tuple[str, ...], attempt: int
) -> list[DongEntry]:
    """A new attempt is a new key in the store, and so a new measurement.

    The first is a single run, because a whole class opens it at once.
    """
    return compare_segmentations(analysis, clusters, methods, REPEATS if attempt else 1)
