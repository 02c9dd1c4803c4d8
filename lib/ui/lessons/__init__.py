"""What a lesson is, and its layout: a figure, plain words, the equation, and a question."""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from lib.teaching.experiments import thumbnail
from lib.ui import layers
from lib.ui.page import link_to
from lib.ui.source import SessionImage
from lib.ui.widgets.still import show_still
from lib.ui.widgets.terms import show_terms

_TEXT_WIDTH = 760  # Pixels. Longer lines are hard to read.


@dataclass(frozen=True, kw_only=True)
class Lesson:
    """One lesson. Each file has its own as `LESSON`, and `menu.py` puts them in order.

    Attributes
    ----------
    name : its address is `/Lessons?lesson=NAME`
    title : the heading, without a number
    figure : draws what the student drags or steps through, with its controls
    shows_original : the figure has its own original, and so takes the whole width
    words : Markdown for someone who has read only the lessons before
    equation : LaTeX, or "" for none
    symbols : Markdown that says what the equation's letters stand for
    used_on : the page where the idea is used, and `use` the words of the link to it
    terms : the glossary's entries that are new here
    """

    name: str
    title: str
    figure: Callable[[SessionImage], None]
    shows_original: bool = False
    words: str
    equation: str = ""
    symbols: str = ""
    question: str
    answer: str
    used_on: str
    use: str
    terms: tuple[str, ...] = ()


def show_lesson(lesson: Lesson, number: int, source: SessionImage) -> None:
    st.header(f"{number}. {lesson.title}", anchor=False)
    if lesson.shows_original:
        lesson.figure(source)
    else:
        figure, original = st.columns([3, 1])
        with original:
            small = source.run(thumbnail).wait("Opening the image")
            show_still(layers.original(small, small.window(max(small.shape))), "The original")
        with figure:
            lesson.figure(source)
    with st.container(width=_TEXT_WIDTH):
        st.markdown(lesson.words)
        if lesson.terms:
            show_terms(*lesson.terms)
        if lesson.equation:
            st.latex(lesson.equation)
        if lesson.symbols:
            st.markdown(lesson.symbols)
        st.markdown(f"**Question.** {lesson.question}")
        with st.expander("Show the answer"):
            st.markdown(lesson.answer)
        link_to(lesson.used_on, lesson.use)
