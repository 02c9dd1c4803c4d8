"""The Segmentation page's settings and result."""

from functools import partial

import numpy as np
import streamlit as st

from lib.comparing.warm_up import warm_up_segment
from lib.measuring.overlay import original, overlay, overlay_colors
from lib.model.settings import Settings
from lib.segmentation.methods import METHODS
from lib.ui import layers, settings
from lib.ui.busy import busy
from lib.ui.charts.frame import show_chart
from lib.ui.charts.statistics import areas
from lib.ui.panels.full_slide import show_full_slide_command
from lib.ui.source import SessionImage
from lib.ui.text import counted, duration, escaped
from lib.ui.widgets.object_options import OBJECT_SETTINGS, object_options
from lib.ui.widgets.picker import describe_image, listed_images
from lib.ui.widgets.setting import Choice
from lib.ui.widgets.table import show_table
from lib.ui.widgets.viewer import show_viewer
from lib.ui.workspace import own_palette, painting, pixel_size
from lib.ui.workspace.controls import Controls, show_count
from lib.ui.workspace.editor import palette_columns, show_editor, take_actions
from lib.ui.workspace.export import show_export
from lib.ui.workspace.history import History
from lib.ui.workspace.layout import Layout
from lib.ui.workspace.pixel import describe_pixel, show_pixel
from lib.ui.workspace.state import Workspace, open_workspace

KEY = "segmentation"
STYLE = Choice(
    "style",
    "Show as",
    "overlay",
    {"overlay": "Overlay", "mean": "Mean colors", "gray": "Gray levels", "outlines": "Outlines"}
    | {"objects": "Numbered objects"},
)


def show_workspace(layout: Layout, source: SessionImage) -> Workspace | None:
    """None while there are too few strokes to learn classes from."""
    with layout.image:
        mode = painting.MODE.show(st.radio, horizontal=True, label_visibility="collapsed")
    history = own_palette.open_history(KEY, "segment", source, is_painted=mode == "painted")
    take_actions(history)
    workspace = (_show_painted if history.is_painted else _show_fitted)(layout, source, history)
    with layout.status:
        painting.offer_example(KEY)
    return workspace


def _show_painted(layout: Layout, source: SessionImage, history: History) -> Workspace | None:
    controls = Controls(history)
    with layout.choices:
        brush_place, verdict_place = st.container(), st.container()
        style = STYLE.show(st.radio, horizontal=True)
    with layout.folded, st.expander("Adjustment and more options"):
        adjustment = controls.show(painting.ADJUSTMENT)
        trials_place = st.container()
        cleanup = controls.cleanup(source)
    _note(controls)

    workspace = None
    with layout.stage, st.container(key="progress"):
        try:
            taught = painting.learn_painting(history, adjustment, cleanup["scale"])
        except ValueError as error:  # No one scale suits the marked images.
            st.error(escaped(str(error)))
            taught = painting.Taught(listed_images(history.document.painting.images), ())
        history.marks = taught.marks
        if taught.learned:
            cleanup["despeckle"] = cleanup["despeckle"] or None  # Which keeps the learned size.
            chosen = Settings(
                "segment", len(taught.marks), palette=taught.learned.palette, **cleanup
            )
            workspace = open_workspace(history, source, chosen)
            own_palette.remember_palette(workspace)
    with brush_place:
        painting.show_brush(history, source, taught)
    with verdict_place:
        painting.describe_learning(taught, adjustment)
    with trials_place:
        painting.describe_trials(taught)
    if workspace:
        _show_result(layout, workspace, style, taught.tints)
    else:
        with layout.stage:
            layer = partial(original, source.picture())
            show_viewer("segmented", source, "No classes yet", layer, painting=True)
            describe_image(source, "Drag on the picture to paint")
    with layout.status:
        painting.show_marked_images(history, source, taught)
    return workspace


def _show_fitted(layout: Layout, source: SessionImage, history: History) -> Workspace:
    with layout.folded:
        options = st.expander("More options")
        with st.expander("Use your own palette"):  # First, because a palette sets other controls.
            own_palette.receive_palette(history)
        st.markdown("[Measure these classes on many images](#measure)")
    controls = Controls(history)
    with layout.choices:
        clusters = controls.show(settings.CLUSTERS, settings.undrawn)
        st.markdown(":small[Number of classes]")
        count_place = st.container()
        method = controls.show(settings.SEGMENTER, None, controls.why_no_fit)
        st.caption(METHODS[method].summary)
        style = STYLE.show(st.radio, horizontal=True)
    with layout.status:
        own_palette.show_status(history)
    with options:
        chosen = Settings("segment", clusters, method, **controls.cleanup(source))
    _note(controls)

    with layout.stage:
        with st.container(key="progress"):
            compile_method(method)
            workspace = open_workspace(history, source, chosen)
        own_palette.remember_palette(workspace)
    with count_place:
        count = len(workspace.palette) if controls.why_no_fit else clusters
        show_count(settings.CLUSTERS, count, controls.why_no_fit)
    _show_result(layout, workspace, style)
    return workspace


def _note(controls: Controls) -> None:
    """Undo covers the controls beside the table of areas too, which are drawn later."""
    later = pixel_size.SIZE, pixel_size.UNIT, *OBJECT_SETTINGS
    controls.history.note(controls.values | {setting.key: setting.value() for setting in later})


def compile_method(method: str) -> None:
    with busy("Compiling the method. This happens once."):
        warm_up_segment(method)


def show_areas(workspace: Workspace) -> None:
    show_full_slide_command(workspace.source)
    result = workspace.shown.value()
    columns = palette_columns(workspace.palette) | {
        "Pixels": [f"{pixels:,}" for pixels in result.counts],
        "Area": [f"{share:.2%}" for share in result.shares],
    }
    table_side, chart_side = st.columns(2, gap="medium")
    with table_side:
        show_table("Classes", columns)
    with chart_side:
        show_chart(areas(result.palette, result.shares))


def _show_result(
    layout: Layout, workspace: Workspace, style: str, tints: np.ndarray | None = None
) -> None:
    source, result = workspace.source, workspace.shown.value()
    tints = overlay_colors(result) if tints is None else tints
    count = counted(len(result.palette), "class", "classes")
    layer = {
        "overlay": partial(overlay, source.picture(), result, colors=tints),
        "mean": partial(layers.mean_colors, result),
        "gray": partial(layers.gray_levels, result),
        "outlines": partial(layers.outlines, source.picture(), result),
        "objects": partial(layers.numbered_objects, workspace.shown, object_options(), tints),
    }[style]
    if result.unclassified:
        layer = partial(layers.hatched, result, layer)
    if (isolated := workspace.history.isolated) is not None and isolated < len(result.palette):
        layer = partial(layers.only, source.picture(), result, isolated)
    with layout.stage:
        place = show_viewer(
            "segmented", source, count, layer, picking=True, painting=workspace.history.is_painted
        )
        show_editor(workspace, tints if style in ("overlay", "objects") else None)
        describe_image(source, f"{count} in {duration(result.seconds)}")
        if (limit := workspace.palette.max_distance) is not None:
            st.caption(
                f"Unclassified, and shown striped: {result.unclassified / result.visible:.2%}, "
                f"more than {limit:g} {result.space.unit} from every class."
            )
    with layout.export:
        show_export(workspace)
    with layout.answer:
        describe_pixel(workspace, place)
        show_pixel(workspace, place, with_lookup=True)
