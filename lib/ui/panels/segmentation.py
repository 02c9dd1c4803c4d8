"""The Segmentation page's settings and result."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import streamlit as st

from lib.color.notation import munsell_notation
from lib.comparing.warm_up import warm_up_segment
from lib.mapping.magnification import check_pixel_size
from lib.measuring.overlay import OVERLAY_OPACITY, class_colors, original
from lib.model.palette import Palette
from lib.model.picture import ImageError
from lib.model.settings import Settings
from lib.projects.project import Learning
from lib.segmentation.methods import METHODS
from lib.ui import settings
from lib.ui.busy import busy
from lib.ui.charts.frame import show_chart
from lib.ui.charts.statistics import areas
from lib.ui.panels.full_slide import show_full_slide_command
from lib.ui.server.costs import context_cost
from lib.ui.source import SessionImage
from lib.ui.text import counted, duration, escaped
from lib.ui.widgets.download import download
from lib.ui.widgets.object_options import OBJECT_SETTINGS, object_options
from lib.ui.widgets.picker import describe_image, listed_images
from lib.ui.widgets.setting import Choice, Number, Switch
from lib.ui.widgets.table import Labeled, show_table
from lib.ui.widgets.viewer import show_viewer
from lib.ui.workspace import own_palette, painting, pixel_size, regions
from lib.ui.workspace.controls import BY_CONTEXT, Controls, show_count
from lib.ui.workspace.editor import show_editor, take_actions
from lib.ui.workspace.export import show_export
from lib.ui.workspace.history import History
from lib.ui.workspace.layout import Layout
from lib.ui.workspace.look import Look
from lib.ui.workspace.pixel import describe_pixel, show_pixel
from lib.ui.workspace.state import Workspace, open_workspace

KEY = "segmentation"
_VIEWER = "segmented"
STYLE = Choice(
    "style",
    "Show as",
    "overlay",
    {"overlay": "Overlay", "mean": "Mean colors", "gray": "Gray levels", "outlines": "Outlines"}
    | {"objects": "Numbered objects", "unsure": "Where unsure"},
)
OPACITY = Number("opacity", "Opacity of the overlay (%)", round(100 * OVERLAY_OPACITY), (0, 100), 5)
STROKES = Switch("strokes", "Show the strokes", True)


@dataclass(frozen=True)
class Classes:
    """`tints` has the one color that stands for each class, everywhere on the page."""

    workspace: Workspace
    tints: np.ndarray

    @property
    def is_automatic(self) -> bool:
        """Whether Dong's method found them. Others were painted or loaded."""
        return self.workspace.settings.palette is None


def show_workspace(layout: Layout, source: SessionImage) -> Classes | None:
    """None while there are too few strokes to learn classes from, or the classes do not fit."""
    with layout.image:
        mode = painting.MODE.show(st.radio, horizontal=True, label_visibility="collapsed")
    history = own_palette.open_history(KEY, "segment", source, is_painted=mode == "painted")
    regions.take_outlines(_VIEWER, history.set_regions)  # First, since an Undo may follow it.
    take_actions(history)
    with layout.folded:
        regions.show_regions(source, history.set_regions)
    classes = (_show_painted if history.is_painted else _show_fitted)(layout, source, history)
    with layout.status:
        painting.offer_example(KEY)
    return classes


def _show_painted(layout: Layout, source: SessionImage, history: History) -> Classes | None:
    controls = Controls(history)
    with layout.choices:
        brush_place, verdict_place = st.container(), st.container()
        style, opacity = _choose_style()
        with_strokes = STROKES.show()
    with layout.folded, st.expander("Context, adjustment and more options"):
        context = controls.show(painting.CONTEXT)
        adjustment = controls.show(painting.ADJUSTMENT, None, BY_CONTEXT * (context == "yes"))
        adjustment = "auto" if context == "yes" else adjustment
        trials_place = st.container()
        cleanup = controls.cleanup(source, by_context=context == "yes")
    _note(controls, source)
    context = Learning(context=context, max_distance=cleanup["max_distance"]).possible_context

    classes, misfit = None, None
    with layout.stage, st.container(key="progress"):
        try:
            taught = painting.learn_painting(history, adjustment, context, cleanup["scale"])
        except ValueError as error:  # No one scale suits the marked images.
            st.error(escaped(str(error)))
            taught = painting.Taught(listed_images(history.document.painting.images), ())
        history.marks = taught.marks
        misfit = taught.learned and _misfit(source, taught.learned.palette)
        if taught.learned and not misfit:
            cleanup["despeckle"] = cleanup["despeckle"] or None  # Which keeps the learned size.
            chosen = Settings(
                "segment", len(taught.marks), palette=taught.learned.palette, **cleanup
            )
            workspace = open_workspace(history, source, chosen)
            own_palette.remember_palette(workspace)
            classes = Classes(workspace, taught.tints)
    with brush_place:
        painting.show_brush(history, source, taught)
    with verdict_place:
        painting.describe_learning(taught, adjustment, context)
    with trials_place:
        painting.describe_trials(taught)
    if classes:
        _show_result(layout, classes, style, opacity, with_strokes)
    elif misfit:
        _show_misfit(layout, source, history, misfit)
    else:
        with layout.stage:
            layer = partial(original, source.picture())
            show_viewer(
                _VIEWER,
                source,
                "No classes yet",
                layer,
                painting=True,
                with_strokes=with_strokes,
                outlines=regions.outlines(source),
            )
            describe_image(source, "Drag on the picture to paint")
    with layout.status:
        painting.show_marked_images(history, source, taught)
    return classes


def _show_fitted(layout: Layout, source: SessionImage, history: History) -> Classes | None:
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
        style, opacity = _choose_style()
    with layout.status:
        own_palette.show_status(history)
    with options:
        chosen = Settings("segment", clusters, method, **controls.cleanup(source))
    _note(controls, source)

    base = history.document.base
    if base and base.palette and (misfit := _misfit(source, base.palette)):
        _show_misfit(layout, source, history, misfit)
        return None
    with layout.stage:
        with st.container(key="progress"):
            compile_method(method)
            workspace = open_workspace(history, source, chosen)
        own_palette.remember_palette(workspace)
    with count_place:
        count = len(workspace.palette) if controls.why_no_fit else clusters
        show_count(settings.CLUSTERS, count, controls.why_no_fit)
    classes = Classes(workspace, class_colors(workspace.palette))
    _show_result(layout, classes, style, opacity)
    return classes


def _choose_style() -> tuple[str, float]:
    style = STYLE.show(st.radio, horizontal=True)
    if style == "unsure":
        st.caption("The brighter, the less sure. Examples there teach the most.")
    return style, (OPACITY.show() if style == "overlay" else OPACITY.value()) / 100


def _misfit(source: SessionImage, palette: Palette) -> str:
    """Why the image does not suit the classes, by its bands, its pixels' size or their number."""
    try:
        if palette.projection != source.picture().projection:
            source.through(palette.projection).picture()
        if palette.has_context:
            check_pixel_size(palette, source.picture())
            context_cost(source.pixels).check()
    except ImageError as error:
        return str(error)
    return ""


def _show_misfit(layout: Layout, source: SessionImage, history: History, reason: str) -> None:
    def leave_classes() -> None:
        if history.is_painted:
            st.session_state[painting.MODE.key] = "auto"
        else:
            history.push(None)

    with layout.stage:
        st.warning(
            f"Your classes do not fit this image. {escaped(reason)} They are kept for images "
            "that they fit.",
            icon=":material/warning:",
        )
        st.button("Find this image's own classes", type="primary", on_click=leave_classes)
        layer = partial(original, source.picture())
        show_viewer(_VIEWER, source, "No classes", layer, outlines=regions.outlines(source))
        describe_image(source, "No classes")


def _note(controls: Controls, source: SessionImage) -> None:
    """Undo covers the controls beside the table of areas too, which are drawn later."""
    later = {setting.key: setting.value() for setting in OBJECT_SETTINGS}
    later |= pixel_size.take(controls.history, source.digest)
    controls.history.note(controls.values | later)


def compile_method(method: str) -> None:
    with busy("Compiling the method. This happens once."):
        warm_up_segment(method)


def show_areas(classes: Classes) -> None:
    workspace = classes.workspace
    show_full_slide_command(workspace.source)
    result, swatches = workspace.shown.value(), workspace.palette.swatches
    titles = [
        f"{number} {swatch.name}".strip() + " (not tinted)" * swatch.is_background
        for number, swatch in enumerate(swatches, 1)
    ]
    columns = {
        "Class": list(map(Labeled, classes.tints, titles)),
        "Mean color": [swatch.hex for swatch in swatches],
        "Munsell": munsell_notation(result.palette),
        "Pixels": [f"{pixels:,}" for pixels in result.counts],
        "Area": [f"{share:.2%}" for share in result.shares],
    }
    table_side, chart_side = st.columns(2, gap="medium")
    with table_side:
        show_table("Classes", columns)
    with chart_side:
        show_chart(areas(classes.tints, result.shares))


def _show_result(
    layout: Layout, classes: Classes, style: str, opacity: float, with_strokes: bool = False
) -> None:
    workspace, history = classes.workspace, classes.workspace.history
    source, result = workspace.source, workspace.shown.value()
    count = counted(len(result.palette), "class", "classes")
    objects = object_options() if style == "objects" else None
    look = Look(workspace.shown, classes.tints, style, opacity, objects, history.isolated)
    if with_strokes:
        strokes = history.document.painting.strokes_on(source.digest)
        look = replace(look, strokes=strokes, marks=tuple(history.marks))
    with layout.stage:
        place = show_viewer(
            _VIEWER,
            source,
            count,
            look.layer,
            picking=True,
            painting=history.is_painted,
            with_strokes=with_strokes,
            outlines=regions.outlines(source),
        )
        show_editor(workspace, classes.tints)
        describe_image(source, f"{count} in {duration(result.seconds)}")
        if (limit := workspace.palette.max_distance) is not None:
            st.caption(
                f"Unclassified, and shown striped: {result.unclassified / result.visible:.2%}, "
                f"more than {limit:g} {result.space.unit} from every class."
            )
    with layout.export:
        show_export(workspace)
        download("Picture as shown", "-shown.png", workspace.shown, look.png, width="stretch")
    with layout.answer:
        describe_pixel(workspace, place)
        show_pixel(workspace, place, with_lookup=True, with_arithmetic=classes.is_automatic)
