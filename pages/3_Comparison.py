"""Every quantization method on the same images."""

from lib.ui.page import open_page, working
from lib.ui.panels import comparison
from lib.ui.widgets.picker import choose_image

open_page("Comparison", "Every method on the same image, with the same number of colors.")
sources, colors = comparison.choose_settings(choose_image())

with working(*sources):
    results = comparison.run_comparison(sources, colors)
    comparison.show_side_by_side(results[0][1])
    comparison.show_table_one(results)
    comparison.show_all_measures(results)
    comparison.show_error_curves(sources[0])
