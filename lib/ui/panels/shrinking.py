"""The purpose "a smaller file", on Home and on Quantization."""

from functools import partial

import streamlit as st

from lib.model.byte_counts import size_text
from lib.reading.load import load_image
from lib.shrinking.files import Goal, shrink_bytes
from lib.shrinking.still import DEFAULT_QUALITY
from lib.ui import layers
from lib.ui.busy import busy
from lib.ui.server.costs import clip_cost, shrinking_cost
from lib.ui.source import SessionImage
from lib.ui.text import escaped
from lib.ui.widgets import download, playback
from lib.ui.widgets.cut import choose_cut
from lib.ui.widgets.picker import describe_clip, describe_image
from lib.ui.widgets.setting import Choice, Number
from lib.ui.widgets.viewer import show_viewer
from lib.ui.workspace.layout import Layout

_VIEWER = "smaller"
QUALITY = Number(
    "quality",
    "Quality",
    round(DEFAULT_QUALITY),
    (0, 100),
    1,
    help="Lower is smaller. Zoom to 1:1 and drag the divider to see what changes.",
)
RESIZE = Choice(
    "resize",
    "Longer side",
    "full",
    {"full": "As it is"}
    | {str(side): f"At most {side} pixels" for side in (2400, 1600, 1200, 800, 400)},
)
FORMAT = Choice(
    "format",
    "Format",
    "auto",
    {
        "auto": "Automatic, or the original if it is smaller",
        "png": "PNG",
        "gif": "GIF",
        "webp": "WebP",
    },
)


def show_smaller_file(layout: Layout, source: SessionImage, *, with_format: bool = False) -> None:
    with layout.choices:
        source = choose_cut(source)
        quality, side = QUALITY.show(), RESIZE.show()
        format = FORMAT.show() if with_format else FORMAT.default
    asked = None if format == FORMAT.default else format
    goal = Goal(quality, resize=None if side == RESIZE.default else int(side), cut=source.cut)
    cost = shrinking_cost(min(source.pixels, (goal.resize or source.pixels) ** 2), source.cost)
    advice = f"Choose a smaller **{RESIZE.label}**"
    if source.is_animated:
        made = source.clip.resized(goal.resize)
        cost = clip_cost(source.decoded_clip, made, source.cost, shrinks=True)
        advice += ", a shorter part or fewer frames a second"
    with layout.stage:
        if cost.refusal:
            st.warning(f"{advice}. {escaped(cost.refusal)}")
            return
        with st.container(key="progress"), busy("Making the file smaller"):
            shrunk = source.stored(
                source.key((shrink_bytes, goal, asked)),
                lambda: shrink_bytes(source.read(), goal, asked),
                cost.bytes,
                lambda: cost,
            )
        report = shrunk.report
        before, after = size_text(report.bytes_before), size_text(report.bytes_after)
        # The divider shows the very file that is downloaded.
        if source.is_animated:
            playback.show_file(_VIEWER, source, after, shrunk.content, (goal, asked))
        else:
            shown = source.picture()
            if not report.kept:
                key = source.key((load_image, goal, asked))
                shown = source.stored(key, lambda: load_image(shrunk.content), 7 * source.pixels)
            show_viewer(
                _VIEWER, source, after, partial(layers.enlarged, shown, source.picture().shape)
            )
        change = None if report.kept else f"{report.bytes_after / report.bytes_before - 1:+.0%}"
        with st.container(horizontal=True, gap="large"):
            st.metric("Before", before, width="content")
            st.metric("After", after, change, delta_color="inverse", width="content")
        for note in report.notes:
            if note not in source.picture().notes:
                st.info(escaped(note), icon=":material/info:")
        describe = describe_clip if source.is_animated else describe_image
        is_resized = (report.height, report.width) != source.picture().shape
        size = f"{report.width} × {report.height} pixels" if is_resized else "all the pixels"
        describe(source, f"The download has {size}.")
    with layout.export:
        name = f"{source.stem}{'' if report.kept else '-small'}.{report.format}"
        label = "Download the original" if report.kept else f"Download {report.format.upper()}"
        file = download.File(name, lambda: shrunk.content, lambda: after)
        download.offer(label, file, type="primary", width="stretch")
