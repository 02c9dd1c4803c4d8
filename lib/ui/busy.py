"""A page's work: its turn, what the user sees meanwhile, and its end when nobody waits for it."""

import gc
from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from time import monotonic

import streamlit as st

from lib.runtime.progress import listening
from lib.ui.server import STORE, TURNSTILE
from lib.ui.server.costs import SHARED_BYTES, Cost
from lib.ui.server.heap import trim_heaps
from lib.ui.server.turns import SMALL

_SECONDS_BETWEEN_LINES = 0.5

_asked: ContextVar[tuple[Hashable, float]] = ContextVar("asked", default=(None, 0.0))


class _PageWork:
    """A page takes a turn when it first needs new work on an image.

    It keeps that turn until it ends or goes on to another image, because it holds the pixels.
    For work that costs more than its turn covers, it goes back in line.
    """

    def __init__(self) -> None:
        self.turn = ExitStack()
        self._image: Hashable = None
        self._cost = Cost(0)
        self._is_computing = False
        self._notice = st.empty()
        self._place = 0

    @contextmanager
    def computing(self, image: Hashable, cost: Cost) -> Iterator[None]:
        cost.check()
        if self._is_computing:
            yield
            return
        if image != self._image or not self._cost.covers(cost):
            self.turn.close()
            self.turn.enter_context(admitted(cost, self._show_place, _first_asked(image)))
            self._image, self._cost = image, cost
            self._show_place(0)
        self._is_computing = True
        try:
            yield
        finally:
            self._is_computing = False

    def _show_place(self, place: int) -> None:
        _stop_if_outdated()
        if place and (not self._place or place <= self._place // 2):
            self._notice.info(
                f"The server is busy. You are among the next {place} in line."
                if place > 1
                else "The server is busy. You are next in line.",
                icon=":material/hourglass:",
            )
            self._place = place
        elif self._place and not place:
            self._notice.empty()
            self._place = 0


_page_work: ContextVar[_PageWork | None] = ContextVar("page_work", default=None)


@contextmanager
def busy(activity: str) -> Iterator[None]:
    """A spinner, with the current step under it."""
    shown = monotonic()

    def show(step: str) -> None:
        nonlocal shown
        _stop_if_outdated()
        if monotonic() - shown > _SECONDS_BETWEEN_LINES:
            line.caption(step)
            shown = monotonic()

    with st.spinner(activity, show_time=True):
        line = st.empty()
        with listening(show):
            yield
        line.empty()


@contextmanager
def in_turn() -> Iterator[None]:
    """New work in this block waits its turn, with a message. What is stored needs no turn."""
    if _page_work.get():
        yield
        return
    work = _PageWork()
    token = _page_work.set(work)
    try:
        with work.turn, STORE.holding(), listening(lambda _: _stop_if_outdated()):
            yield
    finally:
        _page_work.reset(token)


@contextmanager
def computing(image: Hashable, cost: Cost) -> Iterator[None]:
    """Around all new work on an image, on a page or off one."""
    work = _page_work.get()
    with work.computing(image, cost) if work else admitted(cost):
        yield


@contextmanager
def admitted(
    cost: Cost, waiting: Callable[[int], object] | None = None, asked: float | None = None
) -> Iterator[None]:
    """Wait for the memory that the block needs, and free it afterward. See `Turnstile.turn`."""
    with TURNSTILE.turn(cost, waiting, asked):
        if cost.bytes > SHARED_BYTES:
            STORE.clear()
        try:
            yield
        finally:
            if cost.bytes > SMALL.bytes:  # A full collection takes longer than most small jobs.
                gc.collect()
            trim_heaps()


def _first_asked(image: Hashable) -> float:
    """A page run that comes back to its image keeps its place, or a class would all finish last."""
    if _asked.get()[0] != image:
        _asked.set((image, monotonic()))
    return _asked.get()[1]


def _stop_if_outdated() -> None:
    """Any look at the session's state lets Streamlit end a run whose tab closed or moved on."""
    st.session_state.get("owner")
