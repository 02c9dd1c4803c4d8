"""Widgets that follow the user between pages, and into links."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from lib.color.srgb import to_hex
from lib.model.palette import PaletteError, as_color
from lib.ui import links, tab


@dataclass(frozen=True)
class Setting:
    """A widget whose value is remembered by the tab, and is part of the link.

    The link calls it by its `key`, less any prefix up to a dot.
    """

    key: str
    label: str
    default: Any
    help: str | None = field(default=None, kw_only=True)

    def show(self, widget: Callable[..., Any] | None = None, **style: Any) -> Any:
        name = self.key.rpartition(".")[2]
        if (text := links.take(name)) is not None:
            st.session_state[self.key] = self.parse(text) if text else self.default
        value = self.draw(widget, **style)
        links.record(name, value)
        return value

    def draw(self, widget: Callable[..., Any] | None = None, **style: Any) -> Any:
        drawn_in, saved = st.session_state.setdefault("drawn_in", {}), f"setting.{self.key}"
        held = st.session_state.get(self.key, tab.load(saved, self.default))
        value = self.parse(links.spelled(held))
        # A widget that has just appeared shows its default unless it is told. One that was there
        # is not told, which would undo what the user is doing to it.
        if value != held or drawn_in.get(self.key, -2) < tab.run_number() - 1:
            st.session_state[self.key] = value
        usual_widget, arguments = self.widget()
        arguments |= self.starting_at(value)
        value = (widget or usual_widget)(
            self.label, key=self.key, help=self.help, persist_state="session", **arguments, **style
        )
        drawn_in[self.key] = tab.run_number()
        tab.save(saved, value)
        return value

    def value(self) -> Any:
        """What the widget holds, whether or not this run has drawn it yet."""
        held = st.session_state.get(self.key, tab.load(f"setting.{self.key}", self.default))
        return self.parse(links.spelled(held))

    def starting_at(self, value: Any) -> dict[str, Any]:
        """A slow browser may miss the run that told it the value, and send back this default."""
        return {"value": value}

    def parse(self, text: str) -> Any:
        """The value that a link spells, or the default if it is not allowed."""
        raise NotImplementedError

    def widget(self) -> tuple[Callable[..., Any], dict[str, Any]]:
        raise NotImplementedError


@dataclass(frozen=True)
class Choice(Setting):
    """One of `options`, which maps each value to its title."""

    options: Mapping[str, str]

    def starting_at(self, value: Any) -> dict[str, Any]:
        return {"index": list(self.options).index(value)}

    def parse(self, text: str) -> str:
        return text if text in self.options else self.default

    def widget(self) -> tuple[Callable[..., Any], dict[str, Any]]:
        return st.selectbox, {"options": list(self.options), "format_func": self.options.get}


@dataclass(frozen=True)
class Number(Setting):
    """Whole if its default is."""

    bounds: tuple[float, float]
    step: float

    def parse(self, text: str) -> float:
        with suppress(ValueError):
            if self.bounds[0] <= (value := type(self.default)(text)) <= self.bounds[1]:
                return value
        return self.default

    def widget(self) -> tuple[Callable[..., Any], dict[str, Any]]:
        return st.slider, {
            "min_value": self.bounds[0],
            "max_value": self.bounds[1],
            "step": self.step,
        }


@dataclass(frozen=True)
class Several(Choice):
    def starting_at(self, value: Any) -> dict[str, Any]:
        return {"default": value}

    def parse(self, text: str) -> Any:
        return [value for value in dict.fromkeys(text.split(",")) if value in self.options]

    def widget(self) -> tuple[Callable[..., Any], dict[str, Any]]:
        return st.multiselect, super().widget()[1]


@dataclass(frozen=True)
class Switch(Setting):
    def parse(self, text: str) -> bool:
        return text.lower() == "true"

    def widget(self) -> tuple[Callable[..., Any], dict[str, Any]]:
        return st.checkbox, {}


@dataclass(frozen=True)
class Hex(Setting):
    def parse(self, text: str) -> str:
        with suppress(PaletteError):
            return to_hex(as_color(text))
        return self.default

    def widget(self) -> tuple[Callable[..., Any], dict[str, Any]]:
        return st.color_picker, {}
