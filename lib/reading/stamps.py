"""Noticing that a file changes while it is read, as one does that is still being copied."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lib.model.picture import ImageError

Stamp = tuple[int, int] | None  # A file's size and time. None if it is gone.


def stamp_of(file: Path | int) -> Stamp:
    try:
        status = os.stat(file)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


@contextmanager
def unchanged(file: Path | int, stamp: Stamp) -> Iterator[None]:
    """It checks after the reading, and after a failure too, which a change would explain."""
    try:
        yield
    finally:
        if stamp_of(file) != stamp:
            raise ImageError("The file changed or went away while it was read. Try again.")
