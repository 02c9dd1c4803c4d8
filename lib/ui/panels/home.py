"""The sections of the home page."""

from contextlib import suppress
from functools import partial

import streamlit as st

from lib.model.settings import Settings
from lib.reading.samples import SAMPLE_TITLES
from lib.ui import layers
from lib.ui.page import PAGES, link_to, working
from lib.ui.panels.quantization import run_quantize
from lib.ui.text import counted
from lib.ui.widgets.download import download, hold_downloads
from lib.ui.widgets.picker import choose_image, describe_image
from lib.ui.widgets.viewer import show_viewer
from lib.ui.workspace.editor import show_strip
from lib.ui.workspace.layout import open_layout
from lib.writing.save import result_png

_PURPOSES = {
    "Quantization": "Find an image's palette, and how many colors it needs.",
    "Segmentation": "Split an image into classes, and measure their areas.",
    "Comparison": "See which method does best, and by how much.",
    "Lessons": "Learn how color clustering works, and test the papers' claims.",
}
_EXAMPLE_COLORS = 8


def show_pages() -> None:
    for column, (name, purpose) in zip(
        st.columns(len(_PURPOSES), border=True), _PURPOSES.items(), strict=True
    ):
        with column:
            link_to(name, f"**{name}**")
            st.write(purpose)


def show_example() -> None:
    """A sample shows the idea in a few colors. An upload gets as many as it needs."""
    layout = open_layout()
    with layout.image:
        st.subheader("The few colors that matter", anchor=False)
        st.write("Drop a photo or a logo, and take away its palette.")
        source = choose_image(large=True)
    chosen = Settings(colors=_EXAMPLE_COLORS if source.name in SAMPLE_TITLES else "auto")
    with working(source):
        with layout.stage:
            with st.container(key="progress"):
                run = run_quantize(source, chosen)
                result = run.wait("Choosing the colors")
            title = counted(len(result.palette), "color")
            show_viewer("example", source, title, partial(layers.mean_colors, result))
            show_strip("example_strip", result)
            describe_image(source, f"{title}. Click one to copy it.")
        with layout.export:
            ending = f"-{len(result.palette)}-colors.png"
            download("Download PNG", ending, run, result_png, type="primary", width="stretch")
            hold_downloads()
        with layout.folded, suppress(Exception):  # As in `link_to`.
            st.page_link(
                PAGES["Quantization"][0],
                label="**Next:** edit these colors, or export plates",
                icon=":material/arrow_forward:",
                query_params={"method": chosen.method, "colors": str(chosen.colors)},
            )


def show_credits() -> None:
    st.caption(
        "Fewhue implements Ma's “A New Color Image Quantization Algorithm Based on Fuzzy Kernel "
        "Clustering” (2011) and Dong et al.'s “A fast algorithm for color image segmentation”. "
        "The sample photos come with scikit-image."
    )
