"""A folder of outputs: made when it is needed, and written by one command at a time."""

import errno
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lib.runtime.progress import report
from lib.writing.signals import unwinding_on_termination

_PATIENCE_SECONDS = 60
_POLL_SECONDS = 0.05


@contextmanager
def holding_folder(folder: Path) -> Iterator[None]:
    """Make the folder and keep other writers waiting. A failure removes the folders made."""
    missing = [path for path in (folder, *folder.parents) if not path.exists()]
    with unwinding_on_termination():
        try:
            lock = _wait_for_lock(folder)
            try:
                yield
            finally:
                os.close(lock)
        except BaseException:
            for path in missing:
                with suppress(OSError):  # Someone else has put files there.
                    path.rmdir()
            raise


def _wait_for_lock(folder: Path) -> int:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        folder.mkdir(parents=True, exist_ok=True)  # Each time: a writer that fails removes it.
        if (lock := _try_lock(folder)) is not None:
            return lock
        report(f"Waiting for {folder}")
        time.sleep(_POLL_SECONDS)
    raise TimeoutError(errno.ETIMEDOUT, "Another program keeps this folder locked.", str(folder))


def _try_lock(folder: Path) -> int | None:
    """A descriptor that holds the lock until it is closed or the process dies; None if taken."""
    if sys.platform == "win32":
        # Windows cannot lock a folder, but it deletes a temporary file when its holder is gone.
        try:
            return os.open(folder / ".fewhue-lock", os.O_CREAT | os.O_EXCL | os.O_TEMPORARY)
        except (FileExistsError, PermissionError):  # The second while it is being deleted.
            return None
    else:
        import fcntl  # noqa: PLC0415 (Windows has none.)

        lock = os.open(folder, os.O_RDONLY)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(lock)
            return None
        except OSError:  # Some network drives have no locks, and still need plates.
            pass
        return lock
