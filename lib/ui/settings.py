"""The settings that follow the user between pages."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import streamlit as st

from lib.color.munsell import SIMILAR_NBS
from lib.files.samples import SAMPLE_TITLES
from lib.quantization import ma
from lib.quantization import methods as quantization
from lib.quantization.photo_rule import TOLERANCE_RANGE
from lib.result import MAX_COLORS
from lib.segmentation import methods as segmentation
from lib.segmentation.segment import DEFAULT_CLUSTERS


@dataclass(frozen=True)
class Choice:
    """One of `options`, which maps each value to its title."""

    key: str
    label: str
    options: Mapping[str, str]
    default: str
    help: str | None = None

    def show(self, widget: Callable[..., Any] = st.selectbox, **style: Any) -> str:
        st.session_state.setdefault(self.key, self.default)
        return widget(
            self.label,
            list(self.options),
            format_func=self.options.get,
            key=self.key,
            help=self.help,
            persist_state="session",
            **style,
        )


@dataclass(frozen=True)
class Number:
    key: str
    label: str
    bounds: tuple[float, float]
    step: float
    default: float
    help: str | None = None

    def show(self, widget: Callable[..., Any] = st.slider, **style: Any) -> Any:
        st.session_state.setdefault(self.key, self.default)
        return widget(
            self.label,
            *self.bounds,
            step=self.step,
            key=self.key,
            help=self.help,
            persist_state="session",
            **style,
        )


SAMPLE = Choice("sample", "Sample", SAMPLE_TITLES, "coffee")
METHOD = Choice(
    "method",
    "Method",
    {name: method.title for name, method in quantization.METHODS.items()},
    "kernel-fuzzy",
)
RULE = Choice(
    "rule",
    "Number of colors",
    {"auto": "Automatic", "paper": "Ma's rule", "fixed": "I choose"},
    "auto",
)
COUNT = Number("count", "Colors", (1, MAX_COLORS), 1, 16)
KIND = Choice(
    "kind",
    "Treat the image as",
    {"auto": "Whichever it is", "artwork": "Flat artwork", "photo": "A photo"},
    "auto",
    "Flat artwork, such as a logo, gets its inks. A photo gets enough colors to look unchanged.",
)
DITHER = Choice(
    "dither",
    "Dithering",
    {"none": "None", "floyd-steinberg": "Floyd–Steinberg", "ordered": "Ordered"},
    "none",
    "Mixes dots of the palette's colors to smooth gradients. Flat fills stay solid.",
)
STRENGTH = Number("strength", "Dithering strength", (0.0, 1.0), 0.05, 1.0)
TOLERANCE = Number(
    "tolerance",
    "Tolerance for photos (NBS)",
    TOLERANCE_RANGE,
    0.5,
    SIMILAR_NBS,
    "99% of the pixels stay this close to their color. Under 3 NBS, colors look alike.",
)
FUZZINESS = Number(
    "m",
    "Fuzziness m",
    ma.FUZZINESS_RANGE,
    0.05,
    ma.DEFAULT_FUZZINESS,
    "Near 1, a pixel belongs to one color. Higher, it is shared among several.",
)
EPSILON = Number(
    "epsilon",
    "Stopping distance ε (NBS)",
    ma.EPSILON_RANGE,
    0.01,
    ma.DEFAULT_EPSILON,
    "The run stops when no center moves this far in one step.",
)
SEGMENTER = Choice(
    "segmenter",
    "Method",
    {name: method.title for name, method in segmentation.METHODS.items()},
    segmentation.DEFAULT_METHOD,
)
CLUSTERS = Number("clusters", "Clusters K", (1, 64), 1, DEFAULT_CLUSTERS)


def choose_colors() -> int | str:
    """The `colors` argument of `quantize`."""
    rule = RULE.show(st.radio)
    return COUNT.show() if rule == "fixed" else rule
