"""A lesson's figure, which answers in the browser. Its scripts are in `lib/ui/web/figure`.

A knob is a setting that a figure has in place of a widget. The server hears of one only once it is
at rest, to keep it in the tab and in the page's address.
"""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import streamlit as st

from lib.model.picture import Picture
from lib.model.result import Result
from lib.ui import layers, links
from lib.ui.widgets.component import encode, mount
from lib.ui.widgets.setting import Choice, Setting
from lib.ui.widgets.still import data_url

_WHOLE = np.s_[:, :]


@dataclass(frozen=True)
class Stops(Setting):
    """One of these numbers. A link's number goes to the nearest, if it lies among them."""

    stops: Sequence[float]

    def parse(self, text: str) -> float:
        with suppress(ValueError):
            if min(self.stops) <= (value := float(text)) <= max(self.stops):
                return min(self.stops, key=lambda stop: abs(stop - value))
        return self.default


@dataclass(frozen=True)
class Places(Setting):
    """Up to `most` pairs of numbers within `bounds`, as one flat list."""

    bounds: tuple[float, float]
    most: int = 1

    def parse(self, text: str) -> list[float]:
        with suppress(ValueError):
            values, (low, high) = [float(part) for part in text.split(",")], self.bounds
            fits = len(values) in range(2, 2 * self.most + 1, 2)
            if fits and all(low <= value <= high for value in values):
                return [int(value) if value.is_integer() else value for value in values]
        return self.default


@dataclass
class _Given:
    """The values that a figure began with, and those that it has reported since.

    A figure keeps its own values until the token changes. So no late answer of the server undoes a
    move, and the figure's data stays the same from run to run, which spares sending it again.
    """

    knobs: dict[str, Setting]
    token: str
    first: dict[str, Any]
    latest: dict[str, Any]


def steps(low: float, high: float, step: float) -> list[float]:
    return np.arange(low, high + step / 2, step).round(6).tolist()


def read_knobs(name: str, knobs: Sequence[Setting]) -> dict[str, Any]:
    """The values of the figure `name`, from its reports, the address, or the tab's memory."""
    figures: dict[str, _Given] = st.session_state.setdefault("figures", {})
    # A report can come together with the click that closes its figure.
    for other, given in figures.items():
        _take_report(other, given)
    own = {knob.key: replace(knob, key=f"lesson.{name}.{knob.key}") for knob in knobs}
    values = {key: knob.follow() for key, knob in own.items()}
    if name not in figures or figures[name].latest != values:
        figures[name] = _Given(own, secrets.token_hex(4), values, values)
    return values


def _take_report(name: str, given: _Given) -> None:
    report = (st.session_state.get(f"figure_{name}") or {}).get("moved") or {}
    if report.get("token") == given.token:
        given.latest = {
            key: knob.parse(links.spelled(report["values"][key]))
            for key, knob in given.knobs.items()
        }
        for key, knob in given.knobs.items():
            knob.keep(given.latest[key])


def show_figure(name: str, data: bytes) -> None:
    """`data` is the JSON that the figure's script draws. `read_knobs` comes first."""
    given: _Given = st.session_state["figures"][name]
    frame = {
        "knobs": {key: _described(knob) for key, knob in given.knobs.items()},
        "token": given.token,
        "given": given.first,
        "digest": str(hash(data)),
    }
    mount(
        "figure",
        b'%b, "data": %b}' % (encode(frame)[:-1], data),
        script=name,
        key=f"figure_{name}",
        on_moved_change=lambda: None,
    )


def _described(knob: Setting) -> dict[str, Any]:
    return {
        "label": knob.label,
        "default": knob.default,
        "stops": list(knob.stops) if isinstance(knob, Stops) else None,
        "options": knob.options if isinstance(knob, Choice) else None,
    }


def picture_url(picture: Picture) -> str:
    return data_url(layers.original(picture, _WHOLE))


def result_url(result: Result) -> str:
    return data_url(layers.mean_colors(result, _WHOLE))
