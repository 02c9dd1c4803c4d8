"""What the command prints."""

import json
import math
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from lib.runtime.progress import listening

_CLEAR_LINE = "\r\x1b[K"
_TERMINAL_SECONDS, _LOG_SECONDS = 0.5, 5.0


def complain(message: str) -> None:
    tell(f"error: {message}")


def explain(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "There is not enough memory for this image."
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)


def tell(message: str) -> None:
    start = _CLEAR_LINE if sys.stderr.isatty() else ""
    print(f"{start}fewhue: {_printable(message)}", file=sys.stderr)


def print_line(text: str) -> None:
    if sys.stderr.isatty():
        print(end=_CLEAR_LINE, file=sys.stderr, flush=True)
    encoding = sys.stdout.encoding or "utf-8"
    print(_printable(text).encode(encoding, "replace").decode(encoding))


def print_table(rows: Sequence[Mapping[str, object]]) -> None:
    lines = [list(rows[0])] + [list(map(_cell, row.values())) for row in rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print_line("  ".join(map(str.ljust, line, widths)).rstrip())


def _cell(value: object) -> str:
    if value is None:
        return ""
    return f"{value:.3f}" if isinstance(value, float) else str(value)


def print_json(value: object) -> None:
    print_line(json.dumps(_finite(value)))


@contextmanager
def showing_progress() -> Iterator[None]:
    """Long work shows its latest step: in place on a terminal, and now and then in a log."""
    steps, done, is_terminal = ["Starting"], threading.Event(), sys.stderr.isatty()

    def remember(step: str) -> None:
        steps[0] = step

    def show() -> None:
        while not done.wait(_TERMINAL_SECONDS if is_terminal else _LOG_SECONDS):
            line = f"{_printable(steps[0])}..."
            print(
                end=_CLEAR_LINE + line if is_terminal else line + "\n", file=sys.stderr, flush=True
            )

    ticker = threading.Thread(target=show, daemon=True)
    ticker.start()
    try:
        with listening(remember):
            yield
    finally:
        done.set()
        ticker.join()
        if is_terminal:
            print(end=_CLEAR_LINE, file=sys.stderr, flush=True)


def _printable(text: str) -> str:
    """A file's name must not break the line, or steer the terminal."""
    if text.isprintable():
        return text
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def _finite(value: Any) -> Any:
    """JSON has no infinity or NaN, so they become null."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
