"""Split an image into classes of similar color."""

from functools import partial

from lib.ui.page import open_page, working
from lib.ui.panels import dong_details, ma_details, segmentation
from lib.ui.widgets.picker import choose_image
from lib.ui.widgets.tabs import lazy_tabs

open_page("Segmentation", "Split an image into classes of similar color, and measure their areas.")
source = choose_image()
clusters, method = segmentation.choose_settings()

with working(source):
    run = segmentation.run_segment(source, clusters, method)
    segmentation.show_result(run)
    lazy_tabs(
        "segmentation_tab",
        {
            "Dong's tables": partial(dong_details.show_tables, source, clusters),
            "Where they differ": partial(dong_details.show_differences, source, clusters),
            "Upper layer": partial(dong_details.show_upper_layer, source),
            "Convergence": partial(ma_details.show_convergence, run),
        },
    )
