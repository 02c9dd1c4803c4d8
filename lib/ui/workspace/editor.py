"""The palette as a strip of swatches, and the edits that are made on it.

The strip owns its fields. It sends every action that the server has not yet confirmed, in order,
so none is lost when two share a page run, and none is done twice.
"""

import secrets
from typing import Any

import numpy as np
import streamlit as st

from lib.color.notation import munsell_notation
from lib.color.srgb import to_hex
from lib.model.palette import MAX_NAME, Palette
from lib.model.result import Result
from lib.model.settings import Edit
from lib.ui.widgets.component import encode, mount
from lib.ui.workspace.controls import PAPER, field_of
from lib.ui.workspace.history import History
from lib.ui.workspace.printing import source_hex
from lib.ui.workspace.state import Workspace


def take_actions(history: History) -> None:
    """Call this before the controls are drawn, because Undo moves them."""
    actions = []
    for sender in "strip", "brush":
        sent = st.session_state.get(f"{history.key}_{sender}", {}).get("sent")
        # A browser that reconnects repeats its last message to a session that has not seen it.
        if sent and (sent["session"], sent["image"]) == (_session(), history.image):
            actions += [(number, sender, rest) for number, *rest in sent["actions"]]
    for number, sender, (action, *arguments) in sorted(actions):  # The numbers are times.
        if number <= history.done.get(sender, 0):
            continue
        history.done[sender], history.complaint, revision = number, "", history.revision
        if action == "undo":
            history.undo()
        elif action == "redo":
            history.redo()
        elif action == "isolate":
            history.isolated = arguments[0]
        elif action == "paper":
            st.session_state[field_of(history.key, PAPER).key] = arguments[0]
        elif action == "painting":
            history.paint(*arguments)
        else:
            history.apply(Edit(action, tuple(arguments)))
        if history.revision == revision:
            history.keep()


def receipt(history: History, sender: str) -> dict[str, Any]:
    """What a component needs in order to send actions."""
    return {
        "session": _session(),
        "image": history.image,
        "done": history.done.get(sender, 0),
        "canUndo": len(history.steps) > 1,
        "canRedo": bool(history.undone),
        "longestName": MAX_NAME,
    }


def show_editor(
    workspace: Workspace, tints: np.ndarray | None = None, inks: Palette | None = None
) -> None:
    """`tints` are the colors that stand for the swatches on the picture, if not their own.

    `inks` is the palette as it is printed, on a page where a paper can be chosen.
    """
    history, key = workspace.history, f"{workspace.key}_strip"
    data = {
        "swatches": _swatches(workspace.shown.value()),
        "tints": [] if tints is None else [to_hex(tint) for tint in tints],
        "noun": workspace.noun,
        "background": workspace.palette.background,
        "paper": inks and inks.paper,
        "sources": inks and [source_hex(swatch) for swatch in inks.swatches],
        "selected": history.selected,
        "isolated": history.isolated,
        "canRefit": not (history.is_painted or workspace.palette.has_context),
        "complaint": history.complaint,
    } | receipt(history, "strip")
    mount("strip", encode(data), key=key, on_sent_change=lambda: None)


def show_strip(key: str, result: Result) -> None:
    """The strip with no editor. A click copies a color."""
    mount("strip", encode({"swatches": _swatches(result), "noun": "color"}), key=key)


def palette_columns(palette: Palette) -> dict[str, Any]:
    """The columns that every table of a palette starts with."""
    columns: dict[str, Any] = {"No.": range(1, len(palette) + 1), "Color": palette.colors}
    names = [
        f"{swatch.name} (locked)" if swatch.locked else swatch.name for swatch in palette.swatches
    ]
    if any(names):
        columns["Name"] = [name.strip() for name in names]
    return columns | {"Munsell": munsell_notation(palette.colors)}


def _swatches(result: Result) -> list[dict[str, Any]]:
    return [
        {"hex": swatch.hex, "name": swatch.name, "locked": swatch.locked, "share": float(share)}
        for swatch, share in zip(result.model.swatches, result.shares, strict=True)
    ]


def _session() -> str:
    return st.session_state.setdefault("strip_session", secrets.token_hex(4))
