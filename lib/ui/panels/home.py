"""The sections of the home page."""

from contextlib import suppress
from functools import partial
from typing import Any, Literal

import streamlit as st

from lib.model.byte_counts import size_text
from lib.model.settings import Settings
from lib.ui import layers, settings
from lib.ui.page import PAGES, link_to, working
from lib.ui.panels import quantization, segmentation, shrinking
from lib.ui.purposes import HOME_PURPOSE, INKS, PALETTE, PURPOSE, PURPOSES, SMALLER, Purpose
from lib.ui.source import SessionImage
from lib.ui.text import counted
from lib.ui.widgets.file_size import file_size
from lib.ui.widgets.picker import choose_image, describe_image
from lib.ui.widgets.viewer import show_viewer
from lib.ui.workspace import animated, painting
from lib.ui.workspace.controls import result_fields
from lib.ui.workspace.editor import show_strip
from lib.ui.workspace.export import Export, picture_export, show_main_download, vector_export
from lib.ui.workspace.layout import open_layout
from lib.ui.workspace.own_palette import open_history
from lib.ui.workspace.state import Workspace, open_workspace

_PAGE_SUMMARIES = {
    "Quantization": "Find an image's palette, or a logo's inks and vectors.",
    "Segmentation": "Split an image into classes, and measure their areas.",
    "Comparison": "See which method does best, and by how much.",
    "Lessons": "Learn how color clustering works, and test the papers' claims.",
}
_PANELS = {"quantize": quantization, "segment": segmentation}
_EXAMPLE_COLORS = 8
_ESTIMATE_MARGIN = 1.5  # A size that is scaled up from a sample may be too low.


def show_pages() -> None:
    for column, (name, summary) in zip(
        st.columns(len(_PAGE_SUMMARIES), border=True), _PAGE_SUMMARIES.items(), strict=True
    ):
        with column:
            link_to(name, f"**{name}**")
            st.write(summary)


def show_example() -> None:
    """The image as the chosen purpose makes it, with any edits that its page keeps for it."""
    layout = open_layout()
    with layout.image:
        st.subheader("The few colors that matter", anchor=False)
        source = choose_image(large=True)
    with layout.choices:
        name = HOME_PURPOSE.show(st.radio, captions=[each.promise for each in PURPOSES.values()])
    purpose = PURPOSES[name]
    if purpose is SMALLER:
        with working():
            shrinking.show_smaller_file(layout, source)
            with layout.export:
                values = {PURPOSE.key: name, shrinking.FORMAT.key: shrinking.FORMAT.default}
                _lead_on(purpose, values, "secondary")
        return
    panel = _PANELS[purpose.task]
    # A sample shows the idea in a few colors. An upload gets as many as it needs.
    is_example = source.is_sample and purpose is PALETTE
    chosen = Settings(purpose.task, _EXAMPLE_COLORS if is_example else "auto", kind=purpose.kind)
    with working():
        if purpose is PALETTE:
            source = animated.choose_frames(layout, source)
        is_animated = source.frame is None
        history = open_history(panel.KEY, purpose.task, source)
        values = _control_values(name, panel.KEY, chosen)
        if not source.is_sample and not history.document.values:
            settings.put(values)  # The top bar then leads to this result too.
        with layout.stage:
            with st.container(key="progress"):
                panel.compile_method(chosen.method)
                workspace = open_workspace(history, source, chosen)
            result = workspace.shown.value()
            title = counted(len(result.palette), *purpose.nouns)
            if is_animated:
                animated.show_animation("example", workspace, title)
            else:
                show_viewer("example", workspace.source, title, partial(layers.mean_colors, result))
            show_strip("example_strip", result)
            describe_image(workspace.source, f"{title}. Click one to copy it.")
        with layout.export:
            _lead_on(purpose, values, "primary")
            if is_animated:
                animated.show_download(workspace, width="stretch")
                with layout.status:
                    _tell_of_size(source, animated.download_size(workspace), is_exact=True)
                return
            export = (vector_export if purpose is INKS else picture_export)(workspace)
            show_main_download(workspace, export)
        if not (source.is_sample or export.why_off):
            with layout.status:
                _tell_if_larger(workspace, export)


def _lead_on(
    purpose: Purpose, values: dict[str, Any], style: Literal["primary", "secondary"]
) -> None:
    if st.button(purpose.next_step, icon=":material/arrow_forward:", type=style, width="stretch"):
        settings.put(values)
        st.switch_page(PAGES[purpose.page][0])


def _tell_if_larger(workspace: Workspace, export: Export) -> None:
    source, shown = workspace.source, workspace.shown
    with suppress(ValueError):  # A click on the download tells why it cannot be made.
        size, is_exact = source.stored(
            source.key((file_size, shown.key, export.ending)),
            lambda: file_size(shown.value(), export.ending, export.build),
            source.pixels,
        )
        _tell_of_size(source, size, is_exact)


def _tell_of_size(source: SessionImage, size: float, is_exact: bool) -> None:
    if size * (1 if is_exact else _ESTIMATE_MARGIN) > source.file_bytes:
        st.caption(
            f"This download {'is' if is_exact else 'may be'} larger than your file: "
            f"{size_text(size, is_exact)} against {size_text(source.file_bytes)}. "
            f"To save bytes, choose **{SMALLER.title}**."
        )


def _control_values(purpose: str, key: str, chosen: Settings) -> dict[str, Any]:
    """What the controls of the purpose's page must hold to give the result of `chosen`."""
    values = {field.key: field.default for field in result_fields(key, chosen.task)}
    if chosen.task == "segment":
        return values | {
            painting.MODE.key: painting.MODE.default,
            settings.SEGMENTER.key: chosen.method,
            settings.CLUSTERS.key: chosen.colors,
        }
    values |= {PURPOSE.key: purpose, settings.METHOD.key: chosen.method}
    if isinstance(chosen.colors, str):
        return values | {settings.RULE.key: chosen.colors}
    return values | {settings.RULE.key: "fixed", settings.COUNT.key: chosen.colors}


def show_credits() -> None:
    st.caption(
        "Fewhue implements Ma's “A New Color Image Quantization Algorithm Based on Fuzzy Kernel "
        "Clustering” (2011) and Dong et al.'s “A fast algorithm for color image segmentation”. "
        "The sample photos come with scikit-image."
    )
