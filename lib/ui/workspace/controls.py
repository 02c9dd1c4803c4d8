"""The controls that both pages have. Each value is noted, so that Undo can put it back."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from lib.model.arguments import Scale
from lib.ui import settings
from lib.ui.bands import show_choice
from lib.ui.source import SessionImage
from lib.ui.widgets.setting import Number, Setting, Switch
from lib.ui.workspace.history import History

BY_CONTEXT = "Not for classes with context."
PAPER = settings.Text(
    "paper",
    "Paper",
    "",
    help="The color in the original that is not printed. Recoloring leaves it the paper.",
)
ENCLOSED = Switch("enclosed", "Print enclosed areas of that color", False)
_QUANTIZE_FIELDS = (
    *(settings.DITHER, settings.STRENGTH, settings.KIND, settings.TOLERANCE),
    *(settings.FUZZINESS, settings.EPSILON),
)
_PRINT_FIELDS = (
    *(settings.GARMENT, settings.WIDTH, settings.TRAP),
    *(settings.MIRROR, settings.UNDERBASE, settings.CHOKE),
)


def field_of(key: str, setting: Setting) -> Setting:
    """A page's own copy of a setting."""
    return replace(setting, key=f"{key}.{setting.key}")


def result_fields(key: str, task: str) -> list[Setting]:
    """The folded controls that change a page's result."""
    cleanup = [field_of(key, each) for each in (settings.SPECKS, settings.LIMIT, settings.SCALE)]
    return [*cleanup, *_QUANTIZE_FIELDS] if task == "quantize" else cleanup


def image_fields(key: str, task: str) -> list[Setting]:
    """All the folded controls. Each image has its own, or they would act unseen on the next."""
    printing = [field_of(key, PAPER), field_of(key, ENCLOSED), *_PRINT_FIELDS]
    return result_fields(key, task) + (printing if task == "quantize" else [])


@dataclass
class Controls:
    history: History
    values: dict[str, Any] = field(default_factory=dict)

    @property
    def why_no_fit(self) -> str:
        return "Your own palette is in use." if self.history.document.base else ""

    def show(
        self,
        setting: Setting,
        widget: Callable[..., Any] | None = None,
        why_off: str = "",
        **style: Any,
    ) -> Any:
        """With `why_off` the control is disabled, and its label gives that reason."""
        if why_off:
            setting = replace(setting, label=f"{setting.label} :gray[· {why_off}]")
        value = self.values[setting.key] = setting.show(widget, disabled=bool(why_off), **style)
        return value

    def cleanup(self, source: SessionImage, *, by_context: bool = False) -> dict[str, Any]:
        """The `Settings` fields for specks, the distance limit and a deep image's scale."""
        fields = settings.SPECKS, settings.LIMIT, settings.SCALE
        specks, limit, scale = (field_of(self.history.key, setting) for setting in fields)
        base = self.history.document.base
        show_choice(source, bool(base and base.projection))
        if self.history.is_painted:
            specks = replace(specks, help="0 leaves it to the marks, and 1 keeps every pixel.")
        by_context |= bool(base and base.palette and base.palette.has_context)
        values = {
            "despeckle": self.show(specks, st.number_input),
            "max_distance": self.show(limit, st.number_input, BY_CONTEXT * by_context) or None,
            "scale": self._scale(scale, source.picture().scale),
        }
        return values | {"max_distance": None} if by_context else values

    def _scale(self, setting: Setting, own: Scale | None) -> Scale | None:
        base = self.history.document.base
        why_off = "" if own else "Only 16-bit and float images have one."
        why_off = why_off or (self.why_no_fit if base and not base.palette else "")
        usual = (base and base.source_scale) or own or (0, 255)
        text = self.show(setting, None, why_off, placeholder="{:g} to {:g}".format(*usual))
        try:
            return settings.parse_scale(text) if own else None
        except ValueError:
            st.error("The scale is two numbers, the lower first, such as 0 to 4095.")
            return None


def show_count(setting: Number, count: int, why_off: str = "") -> None:
    """A slider and a box that show the count in use. Moving either one fixes the count."""

    def fix(key: str, serial: str, drawn_as: int) -> None:
        if st.session_state[serial] != drawn_as:
            return  # A slow browser still reports a widget that has been replaced.
        st.session_state[setting.key] = st.session_state[key]
        if setting is settings.COUNT:
            st.session_state[settings.RULE.key] = "fixed"

    low, high = map(int, setting.bounds)
    widgets: dict[str, tuple[Callable[..., Any], Any]] = {
        "slider": (st.slider, "stretch"),
        "box": (st.number_input, 76),
    }
    with st.container(horizontal=True, vertical_alignment="center", key="count_row"):
        for name, (widget, width) in widgets.items():
            # A value set through the session can miss the browser, whose old value would then
            # pass for the user's choice. So a widget that is behind is replaced.
            serial = f"{setting.key}_{name}_serial"
            key = f"{setting.key}_{name}_{st.session_state.setdefault(serial, 0)}"
            if st.session_state.get(key, count) != count:
                st.session_state[serial] += 1
                key = f"{setting.key}_{name}_{st.session_state[serial]}"
            widget(
                setting.label,
                low,
                max(high, count),
                count,
                key=key,
                on_change=fix,
                args=(key, serial, st.session_state[serial]),
                disabled=bool(why_off),
                label_visibility="collapsed",
                width=width,
            )
