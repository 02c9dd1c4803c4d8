"""Choosing the part of an animation or a video to keep. The tab remembers it for each file."""

from dataclasses import replace
from math import ceil

import streamlit as st

from lib.model.animation import MAX_FPS, Cut
from lib.ui.source import SessionImage
from lib.ui.widgets.setting import Number


def choose_cut(source: SessionImage) -> SessionImage:
    """Nothing is shown for a still."""
    if not source.is_animated:
        return source
    clip, name = source.whole_clip, f"cut.{source.digest[:16]}"
    length = ceil(round(100 * clip.seconds, 3)) / 100
    rate = min(ceil(round(1 / min(clip.delays), 3)), MAX_FPS)
    fields = [
        (Number(f"{name}.start", "Start (s)", 0.0, (0.0, length), 0.1), "%.2f", 80),
        (Number(f"{name}.end", "End (s)", length, (0.0, length), 0.1), "%.2f", 80),
        (Number(f"{name}.fps", "Frames a second", rate, (1, MAX_FPS), 1), "%d", 104),
    ]
    chosen = []
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="bottom"):
        for field, format, width in fields:
            value = field.draw(st.number_input, format=format, width=width)
            chosen.append(None if value == field.default else value)
    start, end, fps = chosen
    if (start or 0) >= min(clip.seconds, length if end is None else end):
        st.warning("The end must be later than the start, so the whole length is used.")
        start = end = None
    return replace(source, cut=Cut(start, end, fps))
