"""Split an image into classes of similar color."""

from functools import partial

from lib.ui.page import open_page, working
from lib.ui.panels import dong_details, ma_details, measuring, segmentation
from lib.ui.widgets.download import finish_downloads
from lib.ui.widgets.picker import choose_image
from lib.ui.widgets.tabs import lazy_tabs
from lib.ui.workspace.layout import open_layout

open_page("Segmentation", "Split an image into classes of similar color, and measure their areas.")
layout = open_layout()
with layout.image:
    source = choose_image()

with working(is_last=False):
    classes = segmentation.show_workspace(layout, source)
    if classes:
        segmentation.show_areas(classes)
    if classes and classes.is_automatic:
        workspace = classes.workspace
        scaled, clusters = workspace.source, int(workspace.fit.colors)
        lazy_tabs(
            "segmentation_tab",
            {
                "Dong's tables": partial(dong_details.show_tables, scaled, clusters),
                "Watch it run": partial(dong_details.show_run, scaled, clusters),
                "Where they differ": partial(dong_details.show_differences, scaled, clusters),
                "Upper layer": partial(dong_details.show_upper_layer, scaled),
                "Convergence": partial(ma_details.show_convergence, workspace.shown),
            },
        )

if classes:
    measuring.show_measuring(source, classes)  # Each of its images waits its own turn.
finish_downloads()
