"""What a lesson is, and its layout: a few words, the figure, a few more, and a question."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import streamlit as st

from lib.ui.page import link_to
from lib.ui.source import SessionImage
from lib.ui.widgets.figure import read_knobs, show_figure
from lib.ui.widgets.setting import Setting


class Link(NamedTuple):
    """To the page where a lesson's idea is used, with the settings that show it."""

    page: str
    words: str
    address: Mapping[str, str] = {}


def watch(page: str, words: str, **settings: str) -> Link:
    """A link that opens a method's recorded run, playing."""
    return Link(page, words, settings | {"tab": "watch-it-run", "play": "true"})


@dataclass(frozen=True, kw_only=True)
class Lesson:
    """One lesson. Each file has its own as `LESSON`, and `menu.py` puts them in order.

    Attributes
    ----------
    name : its address is `/Lessons?lesson=NAME`, and its script `lib/ui/web/figure/NAME.js`
    title : the heading, without a number
    before, after : Markdown for someone who has read only the lessons before
    figure : the JSON that the script draws for an image and the knobs' values, or else the reason
        why there is nothing to draw
    knobs : all that the student can change in the figure
    equation : LaTeX that fits a phone, or "" for none
    symbols : Markdown that says what the equation's letters stand for
    terms : the glossary's entries that are taught here, each in bold
    summary : its sentence in the summary that ends the course
    """

    name: str
    title: str
    before: str
    figure: Callable[[SessionImage, dict[str, Any]], bytes | str]
    knobs: tuple[Setting, ...] = field(default=())
    after: str
    equation: str = ""
    symbols: str = ""
    question: str
    answer: str
    link: Link
    terms: tuple[str, ...] = ()
    summary: str


def show_lesson(lesson: Lesson, number: int, source: SessionImage) -> None:
    st.header(f"{number}. {lesson.title}", anchor=False)
    st.markdown(lesson.before)
    with st.container(key="lesson_spinner"):  # Always there, so that the figure keeps its place.
        figure = lesson.figure(source, read_knobs(lesson.name, lesson.knobs))
    if isinstance(figure, str):
        st.info(figure)
    else:
        show_figure(lesson.name, figure)
    st.markdown(lesson.after)
    if lesson.equation:
        st.latex(lesson.equation)
        st.markdown(lesson.symbols)
    st.markdown(f"**Question.** {lesson.question}")
    with st.expander("Show the answer"):
        st.markdown(lesson.answer)
    link_to(*lesson.link)
