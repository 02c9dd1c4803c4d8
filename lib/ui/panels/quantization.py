"""The Quantization page's settings and result."""

from functools import partial
from typing import Any

import streamlit as st

from lib.color.munsell import rgb_to_munsell
from lib.comparing.glossary import explain
from lib.comparing.warm_up import warm_up_quantize
from lib.mapping.analysis import Analysis
from lib.measuring.errors import measure_counted_errors
from lib.model.result import Result
from lib.model.settings import Settings
from lib.quantization.methods import METHODS
from lib.ui import layers, settings
from lib.ui.busy import busy
from lib.ui.page import link_to
from lib.ui.panels.ma_details import survey
from lib.ui.purposes import INKS, PURPOSE, PURPOSES, Purpose
from lib.ui.source import SessionImage
from lib.ui.text import counted, duration, escaped
from lib.ui.widgets.picker import describe_image
from lib.ui.widgets.table import show_table
from lib.ui.widgets.terms import show_terms
from lib.ui.widgets.viewer import show_viewer
from lib.ui.workspace import animated, own_palette
from lib.ui.workspace.controls import Controls, image_fields, show_count
from lib.ui.workspace.editor import palette_columns, show_editor, take_actions
from lib.ui.workspace.export import show_export, show_print_export
from lib.ui.workspace.layout import Layout
from lib.ui.workspace.pixel import describe_pixel, show_pixel
from lib.ui.workspace.printing import Printing, check_paper, choose_printing, curves_url
from lib.ui.workspace.shop import show_matches, show_problems
from lib.ui.workspace.state import Workspace, open_workspace
from lib.writing.paper import printed_entries

KEY = "quantization"
_VIEWER = "quantized"
_AS_ARTWORK = "**Treated as flat artwork,** so the colors are its inks, whatever the method."


def choose_purpose() -> Purpose:
    """This page's purposes, and a link for each of the others."""
    with st.container(key="purposes", horizontal=True, vertical_alignment="center"):
        name = PURPOSE.show(st.radio, horizontal=True, label_visibility="collapsed")
        for other, purpose in PURPOSES.items():
            if other not in PURPOSE.options:
                link_to(purpose.page, purpose.title)
    return PURPOSES[name]


def show_workspace(layout: Layout, source: SessionImage, purpose: Purpose) -> Workspace:
    history = own_palette.open_history(KEY, "quantize", source)
    take_actions(history)
    if purpose is not INKS:
        source = animated.choose_frames(layout, source)
    with layout.folded:
        print_options = st.expander("Paper and films") if purpose is INKS else st.empty()
        matches = st.expander("Match your shop's inks") if purpose is INKS else st.empty()
        options = st.expander("More options")
        with st.expander("Use your own palette"):  # First, because a palette sets other controls.
            own_palette.receive_palette(history)
    controls = Controls(history)
    with layout.choices:
        rules = settings.INK_RULE if purpose is INKS else settings.RULE
        colors = settings.choose_colors(
            settings.undrawn, rules, horizontal=True, disabled=bool(controls.why_no_fit)
        )
        controls.values |= {key: st.session_state[key] for key in settings.count_keys(colors)}
        count_place, method_place = st.container(), st.container(gap="xsmall")
    with layout.status:
        own_palette.show_status(history)
    if purpose is INKS:
        with options:
            chosen = Settings(
                colors=colors, kind=purpose.kind, dither="none", **controls.cleanup(source)
            )
        with print_options:
            printing = choose_printing(controls)
    else:
        with method_place:
            method = controls.show(settings.METHOD, None, controls.why_no_fit)
        with options:
            chosen, printing = _choose_options(controls, source, colors, method), Printing()
        method_place.caption(_AS_ARTWORK if chosen.kind == "artwork" else METHODS[method].summary)
    # The other purpose's controls are not drawn, but the image keeps their values.
    kept = {field.key: field.value() for field in image_fields(KEY, "quantize")}
    history.note(kept | controls.values)

    with layout.stage:
        with st.container(key="progress"):
            compile_method(chosen.method)
            workspace = open_workspace(history, source, chosen)
        own_palette.remember_palette(workspace)
    with count_place:
        count = len(workspace.palette) if controls.why_no_fit or isinstance(colors, str) else colors
        show_count(settings.COUNT, count, controls.why_no_fit)
    printed = _show_result(layout, workspace, purpose, printing)
    if purpose is INKS:
        with matches:
            show_matches(workspace, printed)
    return workspace


def show_figures(workspace: Workspace) -> None:
    source, result = workspace.source, workspace.shown.value()
    errors = source.analyze(measure_counted_errors, workspace.shown).wait("Measuring the error")
    paper_count = len(source.analyze(survey).value().paper_seeding().accepted)
    with st.container(horizontal=True):
        st.metric("Colors", len(result.palette))
        st.metric("By Ma's rule", paper_count, help=explain("Ma's paper", "Aver"))
        st.metric("Mean error", f"{errors.nbs:.2f} NBS", help=explain("NBS"))
        st.metric("Within 3 NBS", f"{errors.nbs_shares[0]:.1%}", help="Pixels that look unchanged.")
        st.metric("Time", duration(result.seconds))
    st.write(result.reason)
    if source.frame is None:
        st.caption("Shares, errors and charts are of evenly spaced frames, one under the other.")


def show_palette_table(workspace: Workspace) -> None:
    result = workspace.shown.value()
    columns = palette_columns(workspace.palette) | {
        "Share": [f"{share:.2%}" for share in result.shares],
        "Ma's H, V, C": [
            "{:.1f}, {:z.1f}, {:.1f}".format(*hvc) for hvc in rgb_to_munsell(result.palette)
        ],
    }
    st.subheader("The palette in numbers", anchor=False)
    show_table("Palette", columns)
    show_terms("Munsell notation", "Munsell space")


def show_inks(workspace: Workspace) -> None:
    """Why these inks were chosen, and how much each covers."""
    result = workspace.shown.value()
    st.subheader("The inks", anchor=False)
    st.write(result.reason)
    coverage = {"Coverage": [f"{share:.2%}" for share in result.shares]}
    show_table("Palette", palette_columns(workspace.palette) | coverage)


def compile_method(method: str) -> None:
    with busy("Compiling the method. This happens once."):
        warm_up_quantize(method)


def _choose_options(
    controls: Controls, source: SessionImage, colors: int | str, method: str
) -> Settings:
    show, no_fit = controls.show, controls.why_no_fit
    chosen: dict[str, Any] = {"dither": show(settings.DITHER)}
    is_dithered = chosen["dither"] != "none"
    strength = show(settings.STRENGTH, None, "" if is_dithered else "Dithering is off.")
    if is_dithered:
        chosen["strength"] = strength
    chosen |= controls.cleanup(source)

    why_off = no_fit or ("Ma's rule takes the image as it is." if colors == "paper" else "")
    kind = show(settings.KIND, None, why_off)
    if kind == "auto" and not why_off and source.analyze(_is_artwork).wait("Looking for inks"):
        kind = "artwork"
    chosen["kind"] = None if kind == "auto" or why_off else kind
    why_off = no_fit or ("" if colors == "auto" else "Only for an automatic count.")
    no_photo = "Only for photos." if kind == "artwork" else ""
    tolerance = show(settings.TOLERANCE, None, why_off or no_photo)
    if colors == "auto":
        chosen["tolerance"] = tolerance

    is_fuzzy = METHODS[method].is_fuzzy
    why_off = no_fit or ("" if is_fuzzy else "Only for the fuzzy methods.")
    fuzziness = show(settings.FUZZINESS, None, why_off)
    epsilon = show(settings.EPSILON, st.number_input, why_off, format="%.3f")
    if is_fuzzy:
        chosen |= {"fuzziness": fuzziness, "epsilon": epsilon}
    return Settings("quantize", colors, method, **chosen)


def _is_artwork(analysis: Analysis) -> bool:
    return analysis.verdict("auto").artwork is not None


def _show_result(
    layout: Layout, workspace: Workspace, purpose: Purpose, printing: Printing
) -> Result:
    """Returns the result as it is printed."""
    result, isolated = workspace.shown.value(), workspace.history.isolated
    entries = printed_entries(result) if purpose is INKS else result.palette
    count = counted(len(entries), *purpose.nouns)
    printed, complaint = check_paper(workspace, printing)
    layer = partial(layers.mean_colors, printed)
    is_curved = purpose is INKS and not complaint
    is_playing = workspace.source.frame is None
    still = animated.on_paused_frame(_VIEWER, workspace) if is_playing else workspace
    if isolated is not None and isolated < len(result.palette):
        layer = partial(layers.only, still.source.picture(), still.shown.value(), isolated)
        is_curved = is_playing = False
    with layout.stage:
        if is_playing:
            place = animated.show_animation(_VIEWER, workspace, count, picking=True)
        else:
            place = show_viewer(
                _VIEWER,
                still.source,
                count,
                layer,
                picking=True,
                backdrop=printing.backdrop(printed.model),
                curves=partial(curves_url, workspace, printing) if is_curved else None,
            )
        show_editor(workspace, inks=printed.model if purpose is INKS else None)
        describe_image(workspace.source, count)
    with layout.export:
        if purpose is INKS:
            show_print_export(workspace, printing, printed, complaint)
        else:
            show_export(workspace)
    if complaint:
        layout.status.error(escaped(complaint))
    elif printing.paper:
        inks = counted(len(printed_entries(printed)), "ink")
        layout.status.caption(f"**{inks} to print.** The paper is transparent in downloads.")
    with layout.answer:
        describe_pixel(still, place)
        show_pixel(still, place)
    if purpose is INKS and not complaint:
        with layout.status:
            show_problems(workspace, printing)
    return printed
