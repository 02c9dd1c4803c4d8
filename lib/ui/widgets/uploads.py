"""An uploader that hands each file over once, and names those that did not arrive."""

import threading
import uuid
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import PurePosixPath
from typing import Any

import streamlit as st

from lib.learning.strokes import Mask
from lib.model.picture import ImageError
from lib.ui import tab
from lib.ui.server.internals import Reader, Receiver, claim_upload, divert_uploads
from lib.ui.server.spool import Spool
from lib.ui.text import escaped, literal

Upload = tuple[str, Reader]  # A file's name, and a function that reads it.

_LARGEST_MEGABYTES: int = st.get_option("server.maxUploadSize")
LARGEST_BYTES = _LARGEST_MEGABYTES * 10**6
_TAB_BYTES = 10 * LARGEST_BYTES
_SPOOL = Spool(_TAB_BYTES, 4 * _TAB_BYTES)
threading.Thread(target=_SPOOL.sweep_forever, name="spool", daemon=True).start()


@dataclass
class _Uploader:
    """One widget after another, each for one choice of files. uploads.js reads their keys."""

    name: str
    session: str = field(default_factory=lambda: uuid.uuid4().hex)
    serial: int = 0

    @property
    def key(self) -> str:
        return f"upload_{self.name}-{self.session}-{self.serial}"


@dataclass(frozen=True)
class _Refused:
    """The reader of a file that did not arrive, or for which there was no room."""

    reason: str

    def __call__(self) -> bytes:
        raise ImageError(self.reason)


def shelf() -> dict[str, Any]:
    """What the server holds for this tab, from one session to the next."""
    return _SPOOL.shelf(tab.secret())


def keep(data: bytes) -> Reader:
    """Count it among this tab's uploads. Raises ImageError if there is no room."""
    return _SPOOL.keep(tab.secret(), data)


def keep_mask(mask: Mask) -> Mask:
    """Masks are too large for the tab, which remembers only their digests."""
    if mask.read:
        shelf()[f"mask {mask.digest}"] = keep(mask.read())
    return held_mask(mask)


def held_mask(mask: Mask) -> Mask:
    return replace(mask, read=shelf().get(f"mask {mask.digest}"))


def show_failure(name: str, reason: str) -> None:
    st.error(f"{literal(name)} was not opened. {escaped(reason)}", icon=":material/error:")


def take_uploads(key: str, label: str, **options: Any) -> None:
    """Show an uploader, whose files are then in `arrivals`. Streamlit would keep them in memory."""
    receiver = st.session_state.setdefault("receiver", Receiver(partial(_keep, tab.secret())))
    divert_uploads(receiver)
    uploader: _Uploader = st.session_state.setdefault(f"{key}_uploader", _Uploader(key))
    inbox, largest = _inbox(key), options.get("max_upload_size", _LARGEST_MEGABYTES)
    if unsent := tab.load(f"unsent.{key}"):  # The page was reloaded with these on their way.
        inbox[:0] = [_not_sent(name, size, largest) for name, size in unsent]
        tab.save(f"unsent.{key}", None)

    # No callback: Streamlit drops one whose run is overtaken, and may call one with no files.
    value, chosen = st.session_state.get(uploader.key), tab.chosen_files(uploader.key)
    files = value if isinstance(value, list) else [value] if value else []
    if files or chosen.get("all_failed"):  # Nothing in this block lets Streamlit end the run.
        uploader.serial += 1
        came = Counter(PurePosixPath(file.name).name for file in files)
        for name, size in chosen.get("files", []):
            came[name] -= 1
            if came[name] < 0:
                inbox.append(_not_sent(name, size, largest))
        for file in files:
            read = claim_upload(file.file_id) or receiver.keep(file.getvalue())
            inbox.append((file.name, read))
            file.close()
    st.file_uploader(label, key=uploader.key, **options)


def arrivals(key: str) -> Iterator[Upload]:
    """Reading a file that did not arrive raises ImageError.

    A file waits until the loop's body has ended for it, because a page run may be cut short.
    """
    inbox = _inbox(key)
    for upload in list(inbox):
        yield upload
        with suppress(ValueError):
            inbox.remove(upload)


def _inbox(key: str) -> list[Upload]:
    return shelf().setdefault(f"{key} inbox", [])


def _keep(owner: str, data: bytes) -> Reader:
    try:
        return _SPOOL.keep(owner, data)
    except ImageError as error:
        return _Refused(str(error))


def _not_sent(name: str, size: int, largest_megabytes: int) -> Upload:
    reason = "It did not reach the server. Upload it again."
    if size > largest_megabytes * 10**6:
        reason = f"It has {size / 1e6:,.1f} MB, and the limit is {largest_megabytes:,} MB."
    return name, _Refused(reason)
