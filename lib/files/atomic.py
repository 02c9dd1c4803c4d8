"""Writing files so that a failure leaves the old ones as they were."""

import os
import shutil
import uuid
from collections.abc import Iterable
from pathlib import Path


def write_files(files: Iterable[tuple[Path, bytes]]) -> None:
    """Write every file beside its place, and move them in only when all are whole."""
    drafts: dict[Path, Path] = {}
    try:
        for path, content in files:
            target = path.resolve()  # Through a link, so that the link survives.
            draft = target.with_name(f".{uuid.uuid4().hex}.part")
            try:
                with draft.open("xb") as stream:
                    drafts[draft] = target
                    stream.write(content)
                    stream.flush()
                    os.fsync(stream.fileno())
            except OSError as error:
                raise OSError(error.errno, error.strerror, str(path)) from error
            if target.exists():
                shutil.copymode(target, draft)
        for draft, target in drafts.items():
            draft.replace(target)
    finally:
        for draft in drafts:
            draft.unlink(missing_ok=True)
