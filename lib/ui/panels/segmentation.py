"""The Segmentation page's settings and result."""

from functools import partial

import streamlit as st

from lib.analysis.warm_up import warm_up_segment
from lib.files.save import label_png, mask_files, result_png, zip_bytes
from lib.result import Result
from lib.segmentation.methods import METHODS
from lib.segmentation.segment import segment
from lib.ui import layers, settings
from lib.ui.busy import busy
from lib.ui.charts.frame import show_chart
from lib.ui.charts.statistics import areas
from lib.ui.source import Run, Source
from lib.ui.text import counted, duration
from lib.ui.widgets.download import download
from lib.ui.widgets.picker import describe_image
from lib.ui.widgets.setting import Choice
from lib.ui.widgets.table import show_table
from lib.ui.widgets.viewer import show_viewer

STYLE = Choice(
    "style",
    "Show as",
    "mean",
    {"mean": "Mean colors", "gray": "Gray levels", "outlines": "Outlines"},
)


def choose_settings() -> tuple[int, str]:
    with st.sidebar:
        method = settings.SEGMENTER.show()
        st.caption(METHODS[method].summary)
        return settings.CLUSTERS.show(), method


def run_segment(source: Source, clusters: int, method: str) -> Run[Result]:
    with busy("Compiling the method. This happens once."):
        warm_up_segment(method)
    run = source.run(segment, clusters, method)
    run.wait("Segmenting")
    return run


def show_result(run: Run[Result]) -> None:
    source, result = run.source, run.value()
    count = counted(len(result.palette), "class", "classes")
    picture_side, class_side = st.columns([3, 2], gap="medium")
    with picture_side:
        layer = {
            "mean": partial(layers.mean_colors, result),
            "gray": partial(layers.gray_levels, result),
            "outlines": partial(layers.outlines, source.picture(), result),
        }[STYLE.show(st.radio, horizontal=True, label_visibility="collapsed")]
        show_viewer("segmented", source, count, layer)
        st.caption(f"{count} in {duration(result.seconds)}")
        describe_image(source)
    with class_side:
        st.subheader("Areas", anchor=False)
        columns = {
            "Class": range(1, len(result.palette) + 1),
            "Color": result.palette,
            "Pixels": [f"{pixels:,}" for pixels in result.counts],
            "Area": [f"{share:.2%}" for share in result.shares],
        }
        show_table("Classes", columns, height=240)
        show_chart(areas(result.palette, result.shares))
        with st.container(horizontal=True):
            download("Picture", "-segmented.png", run, result_png)
            download("Labels", "-labels.png", run, label_png)
            download("Masks", "-masks.zip", run, lambda value: zip_bytes(mask_files(value)))
