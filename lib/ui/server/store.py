"""One cache for all sessions, bounded in bytes. Anything in it can be worked out again.

Streamlit's caches count entries rather than bytes, and hash only a sample of a large array.
"""

import dataclasses
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np

Value = TypeVar("Value")

_ENTRY_BYTES = 4096  # Charged for every entry, so that tiny ones are bounded too.


class Store:
    """Keys hold their owner, so no session ever reads another's entry."""

    def __init__(self, budget: int) -> None:
        self.budget = budget
        self._entries: OrderedDict[tuple[str, Hashable], tuple[Any, int]] = OrderedDict()
        self._lock = threading.Lock()

    @property
    def held(self) -> int:
        with self._lock:
            return sum(size for _, size in self._entries.values())

    def get(
        self, owner: str, key: Hashable, compute: Callable[[], Value], working_bytes: int = 0
    ) -> Value:
        """The stored value, or that of `compute`, for which `working_bytes` are freed first."""
        with self._lock:
            if (owner, key) in self._entries:
                self._entries.move_to_end((owner, key))
                return self._entries[owner, key][0]
            self._shrink(self.budget - working_bytes)
        value = compute()
        with self._lock:
            self._entries[owner, key] = value, _ENTRY_BYTES + _bytes_in(value)
            self._shrink(self.budget)
        return value

    def forget(self, owner: str) -> None:
        with self._lock:
            for key in [key for key in self._entries if key[0] == owner]:
                del self._entries[key]

    def _shrink(self, target: int) -> None:
        held = sum(size for _, size in self._entries.values())
        while self._entries and held > target:
            held -= self._entries.popitem(last=False)[1][1]


def _bytes_in(value: object) -> int:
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
