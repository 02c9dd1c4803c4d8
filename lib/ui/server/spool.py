"""Keeps uploads on disk, so that a class's files do not fill the server's memory."""

import tempfile
import threading
import weakref
from collections.abc import Callable
from functools import partial


class Spool:
    """A temporary file with no name. It is gone when its last reader is, or the server."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._lock = threading.Lock()
        weakref.finalize(self, self._file.close)

    def keep(self, data: bytes) -> Callable[[], bytes]:
        """A function that reads `data` back."""
        with self._lock:
            start = self._file.seek(0, 2)
            self._file.write(data)
        return partial(self._read, start, len(data))

    def _read(self, start: int, size: int) -> bytes:
        with self._lock:
            self._file.seek(start)
            return self._file.read(size)
