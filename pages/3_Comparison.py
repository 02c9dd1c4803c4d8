"""Every method on the same images, and which of them won."""

import streamlit as st

from lib.ui.page import open_page, working
from lib.ui.panels import comparison
from lib.ui.widgets.picker import choose_image, tell_if_first_frame

open_page("Comparison", "Every method on the same image, with the same number of colors.")
first = choose_image()
opening = st.container()
sources, colors = comparison.choose_settings(first)
runs = comparison.plan_runs(sources, colors, comparison.choose_methods(sources))

with working():
    results = comparison.run_comparison(runs)
    with opening:
        tell_if_first_frame(first)
        comparison.show_verdicts(results)
    comparison.show_side_by_side(runs)
    comparison.show_table_one(results)
    comparison.show_all_measures(results)
    comparison.show_downloads(sources, colors, results)
    comparison.show_error_curves(first)
    comparison.show_dong(sources)
