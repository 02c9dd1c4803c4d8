"""All that leans on Streamlit's private parts: its runtime here, and its markup in the scripts
and the style sheet beside this file. Check each before requirements.txt
allows a newer Streamlit.
"""

from collections.abc import Callable
from typing import Any
from weakref import WeakValueDictionary

from streamlit.delta_generator_singletons import context_dg_stack
from streamlit.runtime.scriptrunner import get_script_run_ctx

Reader = Callable[[], bytes]


class Receiver:
    """Takes a session's uploads, and gives back a function that reads each."""

    def __init__(self, keep: Callable[[bytes], Reader]) -> None:
        self.keep = keep


class _Ticket(bytes):
    """Lies in Streamlit's memory in place of a file."""

    read: Reader


_receivers: WeakValueDictionary[str, Receiver] = WeakValueDictionary()


def divert_uploads(receiver: Receiver) -> None:
    """Hand over each file as it arrives. Streamlit would hold all until the last has come."""
    context = _context()
    _receivers[context.session_id], manager = receiver, context.uploaded_file_mgr
    if "add_file" in vars(manager):
        return
    add_file = manager.add_file

    def add_ticket(session_id: str, file: Any) -> None:
        if taker := _receivers.get(session_id):
            ticket = _Ticket()
            ticket.read = taker.keep(file.data)
            file = file._replace(data=ticket)
        add_file(session_id=session_id, file=file)

    manager.add_file = add_ticket


def claim_upload(file_id: str) -> Reader | None:
    """Take a file off Streamlit's hands. Returns its reader if it was diverted."""
    context = _context()
    files = context.uploaded_file_mgr.get_files(context.session_id, [file_id])
    context.uploaded_file_mgr.remove_file(context.session_id, file_id)
    return files[0].data.read if files and isinstance(files[0].data, _Ticket) else None


def may_be_back_or_forward() -> bool:
    """False if this run is known to have another cause."""
    return _context().is_history_navigation


def is_in_closed_menu() -> bool:
    """Whether what is drawn now lies in a popover, expander or tab that is known to be closed."""
    return any(vars(place).get("_open") is False for place in context_dg_stack.get()[-1]._ancestors)


def _context() -> Any:
    return get_script_run_ctx()
