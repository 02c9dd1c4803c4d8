"""Keeping Ctrl-C and `kill` from leaving a write half done.

Python handles signals in the main thread only, so in other threads these change nothing.
"""

import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

# Windows has no SIGHUP, which a closed terminal sends.
_ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def unwinding_on_termination() -> Iterator[None]:
    """A signal that would end the process at once first lets the block clean up."""

    def unwind(number: int) -> None:
        raise SystemExit(128 + number)

    fatal = [number for number in _ENDINGS if signal.getsignal(number) == signal.SIG_DFL]
    with _intercepting(fatal, unwind):
        yield


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Ctrl-C and termination wait for the end of the block."""
    with _intercepting([signal.SIGINT, *_ENDINGS], lambda number: None):
        yield


@contextmanager
def _intercepting(numbers: Iterable[int], react: Callable[[int], None]) -> Iterator[None]:
    """React to the signals inside the block, and send them to their own handlers after it."""
    received: list[int] = []

    def handle(number: int, frame: object) -> None:
        received.append(number)
        react(number)

    handlers = {}
    try:
        if threading.current_thread() is threading.main_thread():
            for number in numbers:
                if signal.getsignal(number) is not None:  # One set from C cannot be put back.
                    handlers[number] = signal.signal(number, handle)
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for number in received:
            signal.raise_signal(number)
