"""Widgets that follow the user between pages, and into links."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from lib.color.srgb import to_hex
from lib.model.palette import PaletteError, as_color
from lib.ui import links, tab


@dataclass
class _Shown:
    """A setting's widget in the browser, and the value that it was last known to hold.

    Each message from a browser repeats what every widget holds, which would undo a change that the
    server made meanwhile. So the setting has a key apart from its widget's, and takes only a value
    that is new. When the server changes a setting, a widget with the next serial replaces the old.
    """

    key: str
    serial: int = 0
    value: Any = None

    @property
    def widget_key(self) -> str:
        return f"{self.key}~{self.serial}"

    def take(self) -> None:
        if (value := st.session_state.get(self.widget_key, self.value)) != self.value:
            st.session_state[self.key] = value
            self.value = value


def _shown() -> dict[str, _Shown]:
    return st.session_state.setdefault("shown_settings", {})


def take_settings() -> None:
    """Take in what the user changed. Callbacks do it too, but a newer message can cut them off."""
    for shown in _shown().values():
        shown.take()


@dataclass(frozen=True)
class Setting:
    """A widget whose value is remembered by the tab, and is part of the link.

    The link calls it by its `key`, less any prefix up to a dot. `st.session_state[key]` holds
    the value, and may be set.
    """

    key: str
    label: str
    default: Any
    help: str | None = field(default=None, kw_only=True)

    def show(self, widget: Callable[..., Any] | None = None, **style: Any) -> Any:
        self._take_from_link()
        value = self.draw(widget, **style)
        links.record(self._name_in_link, value)
        return value

    def follow(self) -> Any:
        """As `show`, for a setting that has no widget of Streamlit's."""
        self._take_from_link()
        self.keep(value := self.value())
        links.record(self._name_in_link, value)
        return value

    def keep(self, value: Any) -> None:
        st.session_state[self.key] = value
        tab.save(f"setting.{self.key}", value)

    @property
    def _name_in_link(self) -> str:
        return self.key.rpartition(".")[2]

    def _take_from_link(self) -> None:
        if (text := links.take(self._name_in_link)) is not None:
            st.session_state[self.key] = self.parse(text) if text else self.default

    def draw(self, widget: Callable[..., Any] | None = None, **style: Any) -> Any:
        shown = _shown().setdefault(self.key, _Shown(self.key))
        value, on_change = self.value(), style.pop("on_change", None)
        if shown.widget_key not in st.session_state or shown.value != value:
            shown.serial, shown.value = shown.serial + 1, value

        def changed(*arguments: Any, **options: Any) -> None:
            shown.take()
            if on_change:
                on_change(*arguments, **options)

        usual_widget, arguments = self.widget()
        arguments |= self.starting_at(value)
        value = (widget or usual_widget)(
            self.label,
            key=shown.widget_key,
            help=self.help,
            on_change=changed,
            **arguments,
            **style,
        )
        shown.value = value
        self.keep(value)
        return value

    def value(self) -> Any:
        """What the widget holds, whether or not this run has drawn it yet."""
        held = st.session_state.get(self.key, tab.load(f"setting.{self.key}", self.default))
        return self.parse(links.spelled(held))

    def starting_at(self, value: Any) -> dict[str, Any]:
        """The widget's arguments that make it show `value`."""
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
