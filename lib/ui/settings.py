"""The settings that follow the user between pages."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from lib.color.munsell import SIMILAR_NBS
from lib.comparing.glossary import explain
from lib.model.arguments import Scale, check_scale
from lib.model.dithers import DITHERS
from lib.model.palette import MAX_COLORS, MAX_DISTANCE, MAX_SPECK
from lib.model.settings import (
    DEFAULT_CLUSTERS,
    DEFAULT_METHODS,
    EPSILON_RANGE,
    FUZZINESS_RANGE,
    TOLERANCE_RANGE,
    Settings,
)
from lib.quantization import methods as quantization
from lib.reading.samples import SAMPLE_TITLES
from lib.segmentation import methods as segmentation
from lib.ui import links, tab
from lib.ui.widgets.setting import Choice, Number, Setting, Switch


@dataclass(frozen=True)
class Text(Setting):
    def parse(self, text: str) -> str:
        return text

    def widget(self) -> tuple[Callable[..., Any], dict[str, Any]]:
        return st.text_input, {}


SAMPLE = Choice("sample", "Sample", "coffee", SAMPLE_TITLES)
METHOD = Choice(
    "method",
    "Method",
    "kernel-fuzzy",
    {"kernel-fuzzy": "Ma's paper (kernel fuzzy)", "perceptual": "Best looking (perceptual)"}
    | {
        name: method.title
        for name, method in quantization.METHODS.items()
        if name not in ("kernel-fuzzy", "perceptual")
    },
)
RULE = Choice(
    "rule",
    "Number of colors",
    "auto",
    {"auto": "Automatic", "paper": "Ma's rule", "fixed": "I choose"},
)
INK_RULE = replace(RULE, label="Number of inks", options={"auto": "Automatic", "fixed": "I choose"})
COUNT = Number("count", "Colors", 16, (1, MAX_COLORS), 1)
KIND = Choice(
    "kind",
    "Treat the image as",
    "auto",
    {"auto": "Whichever it is", "artwork": "Flat artwork", "photo": "A photo"},
    help="Flat artwork, such as a logo, gets its inks. A photo gets enough colors to look alike.",
)
TOLERANCE = Number(
    "tolerance",
    "Tolerance for photos (NBS)",
    SIMILAR_NBS,
    TOLERANCE_RANGE,
    0.5,
    help=f"99% of the pixels stay this close to their color.\n\n{explain('NBS')}",
)
DITHER = Choice(
    "dither",
    "Dithering",
    "none",
    {name: dither.title for name, dither in DITHERS.items()},
    help="Mixes dots of the palette's colors to smooth gradients. Flat fills stay solid.",
)
STRENGTH = Number("strength", "Dithering strength", 1.0, (0.0, 1.0), 0.05)
FUZZINESS = Number(
    "m",
    "Fuzziness m",
    Settings.fuzziness,
    FUZZINESS_RANGE,
    0.05,
    help="Near 1, a pixel belongs to one color. Higher, it is shared among several.\n\n"
    + explain("Membership"),
)
EPSILON = Number(
    "epsilon",
    "Stopping distance ε (NBS)",
    Settings.epsilon,
    EPSILON_RANGE,
    0.01,
    help=f"The run stops when no center moves this far in one step.\n\n{explain('NBS')}",
)
SEGMENTER = Choice(
    "segmentation.method",
    "Method",
    DEFAULT_METHODS["segment"],
    {name: method.title for name, method in segmentation.METHODS.items()}
    | {"pyramid": "Dong's paper (pyramid)", "fast": "Fastest (histogram)"},
)
CLUSTERS = Number(
    "clusters", "Clusters K", DEFAULT_CLUSTERS, (1, 64), 1, help=explain("K", "Cluster")
)
SPECKS = Number(
    "specks",
    "Remove specks under (pixels)",
    0,
    (0, MAX_SPECK),
    1,
    help="A smaller region takes the color around it. 0 keeps every pixel.",
)
LIMIT = Number(
    "limit",
    "Distance limit",
    0.0,
    (0.0, MAX_DISTANCE),
    5.0,
    help="Colors farther than this from every class are unclassified. 0 sets no limit.",
)
SCALE = Text(
    "scale",
    "Scale",
    "",
    help="The values that become black and white, such as 0 to 4095. Empty is automatic.",
)
GARMENT = Text(
    "garment",
    "Preview on",
    "",
    help="The color of the garment, if it is not the image's background. It changes no file.",
)
WIDTH = Text(
    "width",
    "Width of the print",
    "",
    help="From ink to ink, in mm, cm or in. It sizes the films, the SVG and the PDF.",
)
TRAP = Text("trap", "Trap", "", help="How far an ink spreads under the darker inks beside it.")
MIRROR = Switch("mirror", "Mirror the films", False)
UNDERBASE = Switch("underbase", "White underbase", False, help="A first film, for dark garments.")
CHOKE = Text("choke", "Choke", "", help="How far the underbase stays inside the print's edge.")


def put(values: dict[str, Any]) -> None:
    """Set controls by their keys. The tab is told too, since the page may not draw them."""
    st.session_state.update(values)
    for key, value in values.items():
        tab.save(f"setting.{key}", value)


def parse_scale(text: str) -> Scale | None:
    """From "0 to 4095", "0-4095" or "0, 4095". Raises ValueError for anything else."""
    if not text.strip():
        return None
    return check_scale(re.split(r"\s*(?:to|[,;:\u2013]|(?<=\d)-)\s*|\s+", text.strip()))


def undrawn(_label: str, value: Any, **_options: Any) -> Any:
    """In place of a widget, for a setting that other controls move."""
    return value


def count_keys(colors: int | str) -> list[str]:
    """The settings that decided `colors`."""
    return [RULE.key] if isinstance(colors, str) else [RULE.key, COUNT.key]


def choose_colors(
    count_widget: Callable[..., Any] | None = None, rules: Choice = RULE, **style: Any
) -> int | str:
    """The `colors` argument of `quantize`. It is two widgets, and one word in a link."""
    if (text := links.take("colors")) is not None:
        count = replace(COUNT, default=0).parse(text)
        st.session_state[RULE.key] = "fixed" if count else "paper" if text == "paper" else "auto"
        if count:
            st.session_state[COUNT.key] = count
    rule = rules.draw(st.radio, **style)
    colors = COUNT.draw(count_widget) if rule == "fixed" else rule
    links.record("colors", colors)
    return colors
