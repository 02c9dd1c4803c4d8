"""A lesson's figure, with sliders that the browser answers by itself.

The server hears of a slider only once it is at rest, to keep it in the page's address.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import streamlit as st

from lib.model.picture import Picture
from lib.ui import layers, links, tab
from lib.ui.widgets.component import encode, mount
from lib.ui.widgets.setting import Number
from lib.ui.widgets.still import data_url

COPY_SIDE = 256  # Of the small copy that a figure works on.
_PARTS = "parts", "octree", "count", "outlier", "pyramid"
_SCRIPTS = ["canvas.js", *(f"experiment_{part}.js" for part in _PARTS)]


def show_experiment(kind: str, figure: bytes, sliders: Mapping[Number, Sequence[float]]) -> None:
    """`figure` is the JSON that the script of this `kind` draws. Each slider has its stops."""
    key = f"experiment_{kind}"

    def remember() -> None:
        for setting, value in zip(sliders, st.session_state[key].get("moved") or (), strict=False):
            st.session_state[setting.key] = value

    controls = [
        {"label": setting.label, "stops": list(stops), "value": _value(setting)}
        for setting, stops in sliders.items()
    ]
    data = b"[%b,%b]" % (encode({"kind": kind, "sliders": controls}), figure)
    mount("experiment", data, scripts=_SCRIPTS, key=key, on_moved_change=remember)


def every_step(setting: Number) -> list[float]:
    low, high = setting.bounds
    return np.arange(low, high + setting.step / 2, setting.step).round(6).tolist()


def picture_url(picture: Picture) -> str:
    return data_url(layers.original(picture, (slice(None), slice(None))))


def _value(setting: Number) -> Any:
    name, saved = setting.key.rpartition(".")[2], f"setting.{setting.key}"
    text = links.take(name)
    if text is None:
        text = links.spelled(st.session_state.get(setting.key, tab.load(saved, setting.default)))
    value = st.session_state[setting.key] = setting.parse(text)
    tab.save(saved, value)
    links.record(name, value)
    return value
