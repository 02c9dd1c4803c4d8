"""One cache for all sessions, bounded in bytes. Anything in it can be worked out again.

Streamlit's caches count entries rather than bytes, and hash only a sample of a large array.
"""

import dataclasses
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import Any, NamedTuple, TypeVar

import numpy as np

from lib.runtime.progress import report

Value = TypeVar("Value")
Turn = Callable[[], AbstractContextManager[object]]

_ENTRY_BYTES = 4096  # Charged for every entry, so that tiny ones are bounded too.
_SMALL_BYTES = 2**16
_POLL_SECONDS = 0.25


class Key(NamedTuple):
    """It holds its owner, so no session ever reads an entry of another's upload."""

    owner: str
    image: Hashable
    what: Hashable


_in_hand: ContextVar[dict[Key, Any] | None] = ContextVar("in_hand", default=None)


class Store:
    def __init__(self, budget: int) -> None:
        self.budget = budget
        self._entries: OrderedDict[Key, tuple[Any, int]] = OrderedDict()
        self._under_way: dict[Key, threading.Event] = {}
        self._lock = threading.Lock()

    def get(
        self,
        key: Key,
        compute: Callable[[], Value],
        working_bytes: int = 0,
        turn: Turn = nullcontext,
    ) -> Value:
        """The stored value, or that of `compute`, for which `working_bytes` are freed first.

        Only a value that is missing needs a `turn`. Those who ask for it meanwhile share it.
        """
        in_hand = _in_hand.get()
        if in_hand is None:
            return self._get(key, compute, working_bytes, turn)
        if any(other.image != key.image for other in in_hand):
            in_hand.clear()
        if key not in in_hand:
            in_hand[key] = self._get(key, compute, working_bytes, turn)
        return in_hand[key]

    @contextmanager
    def holding(self) -> Iterator[None]:
        """Meanwhile, the image at hand keeps its values, even those that the store drops."""
        token = _in_hand.set({})
        try:
            yield
        finally:
            _in_hand.reset(token)

    def clear(self) -> None:
        """Drop all but the small entries."""
        with self._lock:
            self._shrink(0)

    def forget(self, owner: str) -> None:
        with self._lock:
            for key in [key for key in self._entries if key.owner == owner]:
                del self._entries[key]

    def _get(self, key: Key, compute: Callable[[], Value], working_bytes: int, turn: Turn) -> Value:
        with self._lock:
            if key in self._entries:
                return self._use(key)
        # The turn comes first, so that nobody waits for a value whose maker is still in line.
        with turn():
            while True:
                with self._lock:
                    if key in self._entries:
                        return self._use(key)
                    if (done := self._under_way.get(key)) is None:
                        self._shrink(self.budget - working_bytes)
                        self._under_way[key] = threading.Event()
                        break
                while not done.wait(_POLL_SECONDS):
                    report("Waiting for the same result")
            return self._compute(key, compute)

    def _use(self, key: Key) -> Any:
        self._entries.move_to_end(key)
        return self._entries[key][0]

    def _compute(self, key: Key, compute: Callable[[], Value]) -> Value:
        """If it fails or is stopped, the next who waits for the value takes over."""
        try:
            value = compute()
            with self._lock:
                self._entries[key] = value, _ENTRY_BYTES + _bytes_in(value)
                self._shrink(self.budget)
            return value
        finally:
            with self._lock:
                self._under_way.pop(key).set()

    def _shrink(self, target: int) -> None:
        """Drop the entries unused for longest. Small ones go only when the store is full."""
        held = sum(size for _, size in self._entries.values())
        for key, (_, size) in list(self._entries.items()):
            if held > self.budget or (held > target and size > _SMALL_BYTES):
                held -= self._entries.pop(key)[1]


def _bytes_in(value: object) -> int:
    if isinstance(value, (int, float)):  # First, since a chart holds thousands of them.
        return 8
    if isinstance(value, np.ndarray):
        return value.nbytes
    if isinstance(value, str | bytes):
        return len(value)
    if isinstance(value, dict):
        return _bytes_in(list(value.values()))
    if isinstance(value, list | tuple):
        return sum(map(_bytes_in, value))
    if dataclasses.is_dataclass(value):
        return _bytes_in([getattr(value, field.name) for field in dataclasses.fields(value)])
    return 8
