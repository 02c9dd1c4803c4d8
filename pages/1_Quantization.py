"""Reduce an image to a palette, a smaller file or inks."""

from collections.abc import Callable
from functools import partial

from lib.ui.page import open_page, working
from lib.ui.panels import ma_details, quantization, shrinking
from lib.ui.purposes import INKS, SMALLER
from lib.ui.widgets.picker import choose_image
from lib.ui.widgets.player import show_player
from lib.ui.widgets.tabs import lazy_tabs
from lib.ui.workspace.layout import open_layout

open_page("Quantization", "Redraw an image with the few colors that matter.")
purpose = quantization.choose_purpose()
layout = open_layout()
with layout.image:
    source = choose_image()

with working():
    if purpose is SMALLER:
        shrinking.show_smaller_file(layout, source, with_format=True)
    elif purpose is INKS:
        quantization.show_inks(quantization.show_workspace(layout, source, purpose))
    else:
        workspace = quantization.show_workspace(layout, source, purpose)
        quantization.show_figures(workspace)
        fitted = source.reduce(workspace.fit)
        tabs: dict[str, Callable[[], None]] = {
            "Munsell space": partial(ma_details.show_color_space, workspace.shown),
            "In 3-D": partial(ma_details.show_solid, workspace.shown),
            "Watch it run": partial(show_player, "quantization_player", fitted),
            "NBS thresholds": partial(ma_details.show_thresholds, workspace.shown),
            "Error map": partial(ma_details.show_error_map, workspace.shown),
            "Memberships": partial(ma_details.show_memberships, workspace.shown),
            "Convergence": partial(ma_details.show_convergence, workspace.shown),
        }
        if workspace.source.frame is None:  # The fit to an animation's frames is not recorded.
            del tabs["Watch it run"], tabs["Memberships"], tabs["Convergence"]
        lazy_tabs("quantization_tab", tabs)
        quantization.show_palette_table(workspace)
