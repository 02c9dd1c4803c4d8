"""The side of a pixel. Its box shows the one in use: typed, or the file's, or the classes'.

A typed size belongs to the image that was open, and is one of the history's values.
"""

from collections.abc import Collection
from typing import Any

import streamlit as st

from lib.model.palette import DEFAULT_UNIT, Palette
from lib.model.pixel_size import PIXEL_SIZE_RANGE, PixelSize
from lib.ui import tab
from lib.ui.settings import Text
from lib.ui.text import escaped
from lib.ui.widgets.setting import Number
from lib.ui.workspace.history import History

TYPED = "pixel_sizes"  # Among the history's values: a side and a unit, by the image's digest.
_BOX = "pixel_size.box"


def take(history: History, image: str) -> dict[str, Any]:
    """The values for the history to note, with what was just typed. Call it before `typed`."""
    sizes, box = dict(history.document.values.get(TYPED, {})), _box()
    entered = [field.value() for field in _fields(box)]
    if entered != box["shown"] and box["image"]:
        sizes[box["image"]] = entered
        box["shown"] = entered
    elif box["typed"] and box["image"] == image and box["history"] != history.image:
        sizes[image] = box["typed"]  # The same image, with classes that are found another way.
    box |= {"image": image, "history": history.image, "typed": sizes.get(image)}
    tab.save(_BOX, box)
    return {TYPED: sizes}


def typed() -> dict[str, Any]:
    """As `Palette` fields, or none. They can be read before the page has come to the box."""
    side, unit = _box()["typed"] or (0, "")
    if side < PIXEL_SIZE_RANGE[0] or tab.page() != "Segmentation":
        return {}
    return {"pixel_size": side, "unit": unit.strip() or DEFAULT_UNIT}


def values_in(palette: Palette) -> dict[str, Any]:
    """The history's values that a saved palette asks for. Its size replaces a typed one."""
    return {TYPED: {}} if palette.pixel_size else {}


def show_box(found: Collection[PixelSize | None], palette: Palette) -> None:
    """`found` has the size that each measured image takes if none is typed."""
    box = _box()
    saved = palette.pixel_size_at()
    sizes = set(found) or {saved}
    used = [0.0, box["typed"][1] if box["typed"] else DEFAULT_UNIT]
    if typed():
        used, origin = box["typed"], "Typed, and used for every image here. 0 takes it back."
    elif len(sizes) > 1:
        origin = "The images differ in pixel size. The table gives that of each."
    elif size := sizes.pop():
        used = [size.width, size.unit]
        origin = "Saved with the classes." if size == saved else "Stated by the file."
        if size.height != size.width:
            origin += f" A pixel is {size.height:g} {size.unit} high."
    else:
        origin = "No pixel size is known, so areas are in pixels."
    if used != box["shown"]:
        # New widgets, since a slow browser's old value would pass for a typed one.
        for field in _fields(box):
            tab.save(f"setting.{field.key}", None)
        box |= {"serial": box["serial"] + 1, "shown": used}
        tab.save(_BOX, box)
    side, unit = _fields(box)
    side.draw(st.number_input, format="%g", width=200)
    unit.draw(max_chars=20, width=120)
    st.caption(escaped(origin), width="content")


def _box() -> dict[str, Any]:
    empty = {"serial": 0, "shown": [0.0, DEFAULT_UNIT], "image": "", "history": "", "typed": None}
    return dict(tab.load(_BOX, empty))


def _fields(box: dict[str, Any]) -> tuple[Number, Text]:
    (side, unit), bounds = box["shown"], (0.0, PIXEL_SIZE_RANGE[1])
    advice = "For physical areas, and at the file's full size. The next image starts without it."
    return (
        Number(
            f"{box['serial']}.pixel_size", "Side of a pixel", float(side), bounds, 0.01, help=advice
        ),
        Text(f"{box['serial']}.unit", "Unit", unit),
    )
