"""Reduce an image to a palette."""

from functools import partial

from lib.ui.page import open_page, working
from lib.ui.panels import ma_details, quantization
from lib.ui.widgets.picker import choose_image
from lib.ui.widgets.tabs import lazy_tabs

open_page("Quantization", "Redraw an image with the few colors that matter.")
source = choose_image()
chosen = quantization.choose_settings()

with working(source):
    run = quantization.run_quantize(source, chosen)
    quantization.show_result(run)
    lazy_tabs(
        "quantization_tab",
        {
            "Munsell space": partial(ma_details.show_color_space, run),
            "NBS thresholds": partial(ma_details.show_thresholds, run),
            "Error map": partial(ma_details.show_error_map, run),
            "Memberships": partial(ma_details.show_memberships, run),
            "Convergence": partial(ma_details.show_convergence, run),
        },
    )
