"""Every method on the same images, and which of them won."""

import streamlit as st

from lib.ui.page import open_page, working
from lib.ui.panels import comparison
from lib.ui.widgets.picker import choose_image, tell_if_first_frame

open_page("Comparison", "Every method on the same image, with the same number of colors.")
first = choose_image()
sources, colors = comparison.choose_settings(first)

with working():
    with st.container():  # Its spinners vary in number, and must not move what follows.
        tell_if_first_frame(first)
        board = comparison.run_quantization(sources, colors)
    with st.container():
        comparison.show_studies(board)
    comparison.show_all_measures(board)
    downloads = st.container()
    comparison.show_table_one(board)
    board = comparison.offer_curves(board, first)
    comparison.show_error_curves(board)
    board = comparison.offer_segmentation(board, sources)
    comparison.show_segmentation(board)
    with downloads:
        comparison.show_downloads(board)
