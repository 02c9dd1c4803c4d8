"""Writing files together, so that a failure leaves the old ones as they were."""

import errno
import os
import shutil
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from lib.writing.signals import uninterrupted, unwinding_on_termination

Draft = Callable[[Path], AbstractContextManager[BinaryIO]]


def write_files(files: Iterable[tuple[Path, bytes]], remove: Sequence[Path] = ()) -> None:
    """Write all of `files` and delete all of `remove`, or else change nothing."""
    with drafting(remove) as draft:
        for path, content in files:
            with draft(path) as stream:
                stream.write(content)


@contextmanager
def drafting(remove: Sequence[Path] = ()) -> Iterator[Draft]:
    """Gives a function that opens a file's draft, beside its place.

    The drafts move in only when the block ends well, and so all of them are whole.
    """
    for path in remove:
        check_replaceable(path)
    drafts: dict[Path, Path] = {}

    @contextmanager
    def draft(path: Path) -> Iterator[BinaryIO]:
        check_replaceable(path)
        target = path.resolve()  # Through a link, so that the link survives.
        if target in drafts:
            raise ValueError(f"Two outputs have the same name: {path}")
        drafts[target] = _beside(target, ".part")
        with _blaming(path), drafts[target].open("x+b") as stream:
            if target.exists():
                shutil.copymode(target, drafts[target])
            yield stream
            stream.flush()
            os.fsync(stream.fileno())

    with unwinding_on_termination():
        try:
            yield draft
            with uninterrupted():
                _move_in(drafts, remove)
        finally:
            with uninterrupted():
                for part in drafts.values():
                    with suppress(OSError):  # It has moved in, or was never made.
                        part.unlink()


def check_replaceable(path: Path) -> None:
    """Renaming a draft over a file ignores that file's protection, so it is checked here."""
    if not path.exists():
        return
    if not path.is_file():
        raise OSError(errno.EINVAL, "It is not an ordinary file.", str(path))
    # For root, `access` always says yes.
    if not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, "The file is write-protected.", str(path))
    try:
        path.open("r+b").close()
    except PermissionError:  # Windows lets no one replace a file that Excel holds open.
        reason = "Another program has the file open. Close it there."
        raise PermissionError(errno.EACCES, reason, str(path)) from None


def _move_in(drafts: dict[Path, Path], remove: Sequence[Path]) -> None:
    """Set the old files aside and move the drafts in. A failure undoes every move."""
    # Nothing can fail after the last draft, so it replaces its file in one step. That way a
    # single file is never missing, even after a power cut.
    replaced = [target for target in list(drafts)[:-1] if target.exists()]
    retired: list[Path] = []
    moves: list[tuple[Path, Path]] = []
    try:
        for path in (*remove, *replaced):
            if path.exists():  # Both lists may hold it.
                retired.append(_beside(path, ".old"))
                with _blaming(path):
                    moves.append((path, path.replace(retired[-1])))
        for target, draft in drafts.items():
            with _blaming(target):
                moves.append((draft, draft.replace(target)))
    except BaseException as error:
        stranded = []
        for origin, place in reversed(moves):
            try:
                place.replace(origin)
            except OSError:
                if place in retired:
                    stranded.append(f"The earlier {origin} is now {place}.")
        if stranded:
            raise OSError(" ".join([f"{error}.", *stranded])) from error
        raise
    for path in retired:
        with suppress(OSError):  # The write has succeeded, and must not be reported as failed.
            path.unlink()


def _beside(path: Path, suffix: str) -> Path:
    return path.with_name(f".{uuid.uuid4().hex}{suffix}")


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    """An error names the user's file, rather than a draft."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error
