"""A palette for an animation: one for all frames, and a file that keeps them."""

import io
from dataclasses import replace
from functools import partial

import streamlit as st

from lib.animations import Redrawn, redraw
from lib.model.byte_counts import size_text
from lib.model.settings import Settings
from lib.reading.decode import format_of
from lib.shrinking.files import VIDEO_FORMAT
from lib.ui.busy import busy
from lib.ui.source import SessionImage
from lib.ui.text import escaped
from lib.ui.widgets import download, playback
from lib.ui.widgets.cut import choose_cut
from lib.ui.workspace.layout import Layout
from lib.ui.workspace.state import Workspace
from lib.writing.animated import playable
from lib.writing.save import GIF_IS_FULL


def choose_frames(layout: Layout, source: SessionImage) -> SessionImage:
    """All the frames of the chosen part, or a still as it is. The page ends if that is too much."""
    if not source.is_animated:
        return source
    with layout.choices:
        source = replace(choose_cut(source), frame=None)
    if refusal := source.cost.refusal:
        layout.stage.warning(f"Choose a shorter part or fewer frames a second. {escaped(refusal)}")
        st.stop()
    return source


def show_animation(
    viewer: str, workspace: Workspace, title: str, *, picking: bool = False
) -> tuple[int, int] | None:
    """It plays the main download. Returns what `show_viewer` does."""
    with st.container(), busy("Redrawing the frames"):
        _, redrawn = _main_file(workspace)
    source = workspace.source
    place = playback.show_file(
        viewer, source, title, redrawn.content, workspace.shown.key, picking=picking
    )
    for note in redrawn.notes:
        if note not in source.clip.notes:
            st.info(escaped(note), icon=":material/info:")
    return place


def on_paused_frame(viewer: str, workspace: Workspace) -> Workspace:
    still = playback.paused(viewer, workspace.source)
    return replace(workspace, shown=still.reduce(Settings(palette=workspace.palette)))


def show_download(workspace: Workspace, format: str = "", **style: object) -> None:
    """The main download, or else one in this format."""
    if format:
        label, size = f"Animation ({format.upper()})", ""
    else:
        format, redrawn = _main_file(workspace)
        label, size = f"Download {format.upper()}", size_text(len(redrawn.content))
    name = f"{workspace.source.stem}-{len(workspace.palette)}-colors.{format}"
    file = download.File(name, lambda: _file(workspace, format).content, lambda: size)
    download.offer(label, file, **style)


def download_size(workspace: Workspace) -> int:
    return len(_main_file(workspace)[1].content)


def _main_file(workspace: Workspace) -> tuple[str, Redrawn]:
    """In the original's format, unless that is a GIF with no entry left for transparency."""
    source = workspace.source

    def made() -> tuple[str, Redrawn]:
        format = VIDEO_FORMAT
        if not source.is_video:
            format = format_of(io.BytesIO(source.read())).extensions.split()[0]
        try:
            return format, _redrawn(workspace, format)
        except ValueError as error:
            if str(error) != GIF_IS_FULL:
                raise
        return "png", _redrawn(workspace, "png")

    return source.stored(source.key((redraw, workspace.shown.key)), made, source.pixels)


def _file(workspace: Workspace, format: str) -> Redrawn:
    source, (main_format, main) = workspace.source, _main_file(workspace)
    if format == main_format:
        return main
    key = source.key((redraw, workspace.shown.key, format))
    return source.stored(key, partial(_redrawn, workspace, format), source.pixels)


def _redrawn(workspace: Workspace, format: str) -> Redrawn:
    return redraw(playable(workspace.source.clip, format), workspace.palette, format)
