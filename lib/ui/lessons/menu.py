"""The course: its contents, the one open lesson, and the way to the next."""

import json
from dataclasses import replace

import streamlit as st

from lib.comparing.glossary import GLOSSARY, explain
from lib.ui.lessons import (
    claims,
    count,
    distance,
    kmeans,
    octree,
    outlier,
    pyramid,
    quantization,
    show_lesson,
)
from lib.ui.source import SessionImage
from lib.ui.widgets.component import web_file
from lib.ui.widgets.setting import Choice

_MODULES = quantization, kmeans, distance, octree, count, outlier, pyramid, claims
LESSONS = {module.LESSON.name: module.LESSON for module in _MODULES}
_NAMES = list(LESSONS)
_CONTENTS = Choice(
    "lesson",
    "Contents",
    _NAMES[0],
    {
        name: f"{number} · {name.capitalize().replace('K-', 'k-')}"
        for number, name in enumerate(_NAMES, 1)
    },
)
# A link that names no lesson opens the one of its first setting, or of its anchor.
_LESSON_OF_SETTING = {
    "first": "distance",
    "second": "distance",
    "depth": "octree",
    "tolerance": "count",
    "outlier": "outlier",
    "m": "outlier",
    "sigma": "outlier",
    "start": "pyramid",
}


def show_lessons(source: SessionImage) -> None:
    implied = [_LESSON_OF_SETTING[key] for key in st.query_params if key in _LESSON_OF_SETTING]
    contents = replace(_CONTENTS, default=implied[0]) if implied else _CONTENTS
    with st.container(key="contents"):
        name = contents.show(st.radio, horizontal=True, label_visibility="collapsed")
        script = f"{web_file('course.js')} arrive({json.dumps(_NAMES)}, {json.dumps(name)});"
        st.html(f"<script>{{{script}}}</script>", unsafe_allow_javascript=True)
    place = _NAMES.index(name)
    with st.container(key=f"open_lesson_{name}"):
        show_lesson(LESSONS[name], place + 1, source)
    with st.container(horizontal=True):
        if place > 0:
            _show_turn("Previous", _NAMES[place - 1])
        if place + 1 < len(_NAMES):
            _show_turn("Next", _NAMES[place + 1])
    with st.expander("Glossary"):
        st.markdown(explain(*GLOSSARY))


def _show_turn(direction: str, name: str) -> None:
    st.button(
        f"{direction}: {_CONTENTS.options[name]}",
        type="primary" if direction == "Next" else "secondary",
        on_click=st.session_state.update,
        args=({_CONTENTS.key: name},),
    )
