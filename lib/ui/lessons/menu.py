"""The course: its contents, the one open lesson, and the way to the next."""

from dataclasses import replace

import streamlit as st

from lib.comparing.glossary import GLOSSARY, explain
from lib.ui.lessons import (
    claims,
    count,
    distance,
    dithering,
    kmeans,
    lookup,
    memberships,
    octree,
    outlier,
    pyramid,
    quantization,
    rule,
    show_lesson,
)
from lib.ui.source import SessionImage
from lib.ui.widgets.component import encode, mount
from lib.ui.widgets.setting import Choice

_PARTS = {
    "The basics": (quantization, kmeans, distance, count, dithering),
    "Ma's paper": (octree, rule, memberships, outlier),
    "Dong's paper": (pyramid, lookup),
    "To finish": (claims,),
}
LESSONS = {module.LESSON.name: module.LESSON for part in _PARTS.values() for module in part}
_NAMES = list(LESSONS)
_OPEN = Choice("lesson", "Contents", _NAMES[0], {name: name for name in _NAMES})


def show_lessons(source: SessionImage) -> None:
    name = _open_lesson()
    place = _NAMES.index(name)
    with st.container(key="course", horizontal=True):
        with st.container(key="contents"):
            _show_contents(name)
        with st.container(key="article"):
            with st.container(), st.container(key=f"open_lesson_{name}"):
                show_lesson(LESSONS[name], place + 1, source)
                if name == _NAMES[-1]:
                    _show_summary()
            with st.expander("Glossary"):
                st.markdown(explain(*GLOSSARY))
            _show_turns(place)


def _open_lesson() -> str:
    """A link that names no lesson opens the one that has the most of its settings."""
    implied = max(
        _NAMES, key=lambda name: sum(k.key in st.query_params for k in LESSONS[name].knobs)
    )
    return replace(_OPEN, default=implied).follow()


def _show_contents(name: str) -> None:
    lessons = [
        {"name": module.LESSON.name, "title": module.LESSON.title, "part": part}
        for part, modules in _PARTS.items()
        for module in modules
    ]
    mount(
        "contents",
        encode({"lessons": lessons, "open": name}),
        key="course_contents",
        on_chosen_change=lambda: _OPEN.keep(st.session_state["course_contents"]["chosen"]),
    )


def _show_summary() -> None:
    st.subheader("Summary", anchor=False)
    st.markdown("\n".join(f"{n}. {one.summary}" for n, one in enumerate(LESSONS.values(), 1)))


def _show_turns(place: int) -> None:
    """The two buttons stay the same elements from lesson to lesson, and so keep the focus."""
    following = _NAMES[(place + 1) % len(_NAMES)]
    with st.container(key="turns", horizontal=True, horizontal_alignment="distribute"):
        st.button(
            "Previous",
            key="previous_lesson",
            disabled=place == 0,
            on_click=_OPEN.keep,
            args=(_NAMES[place - 1],),
        )
        st.button(
            "Start again" if following == _NAMES[0] else f"Next: {LESSONS[following].title}",
            key="next_lesson",
            type="primary",
            on_click=_OPEN.keep,
            args=(following,),
        )
