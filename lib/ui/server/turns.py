"""Work takes turns, which bounds its memory. Small jobs have a line of their own."""

import threading
from bisect import insort
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from time import monotonic

from lib.ui.server.costs import Cost

SMALL = Cost(40_000_000, 2)
_SMALL_AT_ONCE = 2  # More would add memory and no speed.
_OVERTAKEN_AT_ONCE = 2  # So many small jobs that prove slow may go on beside those.
_QUICK_SECONDS = 1.0
_POLL_SECONDS = 0.25

_has_turn: ContextVar[bool] = ContextVar("has_turn", default=False)


@dataclass(eq=False)
class _Job:
    bytes: int
    asked: float
    started: float = 0.0


class Turnstile:
    """Each line is first come, first served. Large jobs share `capacity` bytes."""

    def __init__(self, capacity: int) -> None:
        self._small = _Line(_has_room_for_small)
        self._large = _Line(
            lambda job, running: (
                not running or sum(other.bytes for other in [job, *running]) <= capacity
            )
        )

    @contextmanager
    def turn(
        self,
        cost: Cost,
        waiting: Callable[[int], object] | None = None,
        asked: float | None = None,
    ) -> Iterator[None]:
        """While it waits, `waiting` is told its place in line. It may raise to give up.

        A nested call does not wait again. `asked`, an earlier `monotonic` time, gives it the place
        that it would have had then. Raises ImageError if the cost is too high for the server.
        """
        cost.check()
        if _has_turn.get():
            yield
            return
        job = _Job(cost.bytes, monotonic() if asked is None else asked)
        with (self._small if SMALL.covers(cost) else self._large).turn(job, waiting):
            _has_turn.set(True)
            try:
                yield
            finally:
                _has_turn.set(False)


def _has_room_for_small(_job: _Job, running: list[_Job]) -> bool:
    """A job that proves slow goes on, but no longer holds up the line."""
    quick = sum(monotonic() - other.started < _QUICK_SECONDS for other in running)
    return quick < _SMALL_AT_ONCE and len(running) < _SMALL_AT_ONCE + _OVERTAKEN_AT_ONCE


class _Line:
    def __init__(self, has_room: Callable[[_Job, list[_Job]], bool]) -> None:
        self._has_room = has_room
        self._queue: list[_Job] = []
        self._running: list[_Job] = []
        self._changed = threading.Condition()

    @contextmanager
    def turn(self, job: _Job, waiting: Callable[[int], object] | None) -> Iterator[None]:
        with self._changed:
            insort(self._queue, job, key=lambda other: other.asked)
        try:
            while place := self._try_to_enter(job):
                if waiting:
                    waiting(place)
            yield
        finally:
            with self._changed:
                (self._running if job in self._running else self._queue).remove(job)
                self._changed.notify_all()

    def _try_to_enter(self, job: _Job) -> int:
        """Its place in line, or 0 once it has entered."""
        with self._changed:
            if not self._changed.wait_for(
                lambda: self._queue[0] is job and self._has_room(job, self._running), _POLL_SECONDS
            ):
                return self._queue.index(job) + 1
            job.started = monotonic()
            self._running.append(self._queue.pop(0))
            self._changed.notify_all()
            return 0
