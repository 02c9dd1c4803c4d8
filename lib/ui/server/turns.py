"""Work takes turns by its size, so that all of it needs no more memory than the largest job."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_MOST_AT_ONCE = (
    3  # More would add memory and no speed. Fewer, and one slow job would stall a class.
)
_POLL_SECONDS = 0.5


class Turnstile:
    """First come, first served, so that a big job is not starved by small ones."""

    def __init__(self, capacity: int) -> None:
        self._capacity = self._free = capacity
        self._queue: deque[object] = deque()
        self._changed = threading.Condition()

    @contextmanager
    def turn(self, pixels: int, waiting: Callable[[int], object] | None = None) -> Iterator[None]:
        """While it waits, `waiting` is told how many are ahead. It may raise to give up."""
        cost = min(max(pixels, self._capacity // _MOST_AT_ONCE), self._capacity)
        ticket = object()
        with self._changed:
            self._queue.append(ticket)
        try:
            while (ahead := self._try_to_enter(ticket, cost)) is not None:
                if waiting:
                    waiting(ahead)
        finally:
            with self._changed:
                self._queue.remove(ticket)
                self._changed.notify_all()
        try:
            yield
        finally:
            with self._changed:
                self._free += cost
                self._changed.notify_all()

    def _try_to_enter(self, ticket: object, cost: int) -> int | None:
        with self._changed:
            if self._changed.wait_for(
                lambda: self._queue[0] is ticket and cost <= self._free, _POLL_SECONDS
            ):
                self._free -= cost
                return None
            return self._queue.index(ticket) + 1
