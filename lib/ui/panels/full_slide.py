"""How to get from a smaller level of a slide to all of its pixels."""

import shlex

import streamlit as st

from lib.ui.source import SessionImage


def show_full_slide_command(source: SessionImage) -> None:
    if source.picture().downsample == 1:
        return
    # Quotes do not keep a name that starts with a dash from being read as an option.
    name = f"./{source.name}" if source.name.startswith("-") else source.name
    given = [name, "--palette", f"{source.stem}-palette.json"]
    commands = (
        ["fewhue", "measure", *given, "-o", "areas.csv"],
        ["fewhue", "segment", *given, "--labels", f"{source.stem}-labels.tif"],
    )
    st.info(
        "These classes are shown on a smaller level of the slide. To apply them to every pixel, "
        "save **Fewhue JSON** under **Export** beside the slide, and run one of these there.",
        icon=":material/zoom_in:",
    )
    st.code("\n".join(map(shlex.join, commands)), language=None, wrap_lines=True)
