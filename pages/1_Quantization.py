"""Reduce an image to a palette."""

from functools import partial

from lib.ui.page import open_page, working
from lib.ui.panels import ma_details, quantization
from lib.ui.widgets.picker import choose_image
from lib.ui.widgets.player import show_player
from lib.ui.widgets.tabs import lazy_tabs
from lib.ui.workbench.bench import choose_cleanup

open_page("Quantization", "Redraw an image with the few colors that matter.")
source = choose_image()
chosen = quantization.choose_settings()
cleanup = choose_cleanup(quantization.KEY, with_limit=False)

with working(source):
    fitted = quantization.run_quantize(source, chosen)
    bench = quantization.open_workbench(fitted, chosen, cleanup)
    quantization.show_result(bench)
    lazy_tabs(
        "quantization_tab",
        {
            "Munsell space": partial(ma_details.show_color_space, bench.shown),
            "In 3-D": partial(ma_details.show_solid, bench.shown),
            "Watch it run": partial(show_player, "quantization_player", fitted),
            "NBS thresholds": partial(ma_details.show_thresholds, bench.shown),
            "Error map": partial(ma_details.show_error_map, bench.shown),
            "Memberships": partial(ma_details.show_memberships, bench.shown),
            "Convergence": partial(ma_details.show_convergence, bench.shown),
        },
    )
