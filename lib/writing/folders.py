"""A folder of outputs: made when it is needed, and written by one command at a time."""

import errno
import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lib.writing.signals import unwinding_on_termination

_PATIENCE_SECONDS = 60


@contextmanager
def holding_folder(folder: Path) -> Iterator[None]:
    """Make the folder and keep other writers waiting."""
    import filelock  # noqa: PLC0415 (It is slow to import.)

    try:
        held = filelock.FileLock(_lock_path(folder)).acquire(_PATIENCE_SECONDS)
    except filelock.Timeout:
        reason = "Another program keeps this folder locked."
        raise TimeoutError(errno.ETIMEDOUT, reason, str(folder)) from None
    with held, making_folder(folder):
        yield


@contextmanager
def making_folder(folder: Path) -> Iterator[None]:
    """A failure in the block removes the folders that were made for it."""
    missing = [path for path in (folder, *folder.parents) if not path.exists()]
    with unwinding_on_termination():
        try:
            folder.mkdir(parents=True, exist_ok=True)
            yield
        except BaseException:
            for path in missing:
                with suppress(OSError):  # Someone else has put files there.
                    path.rmdir()
            raise


def _lock_path(folder: Path) -> Path:
    """A lock file outlasts its lock, so it is kept out of the user's folder.

    Each user has their own, since one user may not open another's. macOS and Windows ignore case.
    """
    key = os.fsencode(f"{os.path.expanduser('~')}\0{folder.resolve()}".casefold())
    return Path(tempfile.gettempdir(), f"fewhue-{hashlib.sha256(key).hexdigest()[:32]}.lock")
