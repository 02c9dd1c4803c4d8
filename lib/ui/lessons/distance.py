"""The Munsell wheel and the NBS distance."""

from typing import Any

import streamlit as st

from lib.color.munsell import DIFFERENT_NBS, SIMILAR_NBS
from lib.model.palette import as_color
from lib.teaching.basics import HUE_STEP, PAIRS, VALUE_STEP, printed_hvc, wheel_chips
from lib.ui.lessons import Lesson
from lib.ui.source import SessionImage
from lib.ui.widgets.component import encode, mount
from lib.ui.widgets.setting import Hex

FIRST = Hex("first", "Start color 1 at", "#d2783c")
SECOND = Hex("second", "Start color 2 at", "#4696c8")


def _figure(_source: SessionImage) -> None:
    st.write("Drag the two colors around the wheel, and make them lighter or darker.")
    wheel = st.container()
    with st.container(horizontal=True):
        start = [_described(setting.show()) for setting in (FIRST, SECOND)]
    data = {
        "start": start,
        "pairs": {title: [_described(code) for code in pair] for title, pair in PAIRS.items()},
        "chips": wheel_chips(),
        "hueStep": HUE_STEP,
        "valueStep": VALUE_STEP,
        "limits": [SIMILAR_NBS, DIFFERENT_NBS],
    }
    with wheel:
        mount(
            "wheel",
            encode(data),
            scripts=["canvas.js", "dragging.js"],
            styles=["dragging.css"],
            key="lesson_wheel",
        )


def _described(code: str) -> dict[str, Any]:
    return {"hex": code, "hvc": printed_hvc(as_color(code)).tolist()}


LESSON = Lesson(
    name="distance",
    title="How far apart are two colors?",
    figure=_figure,
    words="k-means gives each pixel to the *nearest* center, so it matters how distance is "
    "measured. Equal steps in RGB do not look equal. The painter Albert Munsell arranged colors by "
    "how they look: by **hue** H around a wheel, by **value** V from black to white, and by "
    "**chroma** C outward from gray. The wheel is one slice of this **Munsell space**, at one "
    "value. It is lopsided because a screen cannot show every color. Its letters are "
    "red, yellow, green, blue and purple, and the hues between them.\n\n"
    "Distance here is counted in **NBS** units. Drag color 2 onto a ring to see what 3 or 6 NBS "
    "looks like. The measure is only a model of the eye, so one distance can look larger in one "
    "direction than in another.\n\n"
    "H, V and C come from the short formulas in Ma's paper. The Munsell notation in a palette's "
    "table comes from measured color chips, and does not belong in this equation.",
    terms=("NBS", "Munsell notation"),
    equation=r"D = 1.2\sqrt{2C_1C_2\left(1-\cos\tfrac{2\pi\,\Delta H}{100}\right)+\Delta "
    r"C^2+(4\,\Delta V)^2}",
    symbols="D is the distance in NBS, and Δ the difference between the two colors. Hue goes from "
    "0 to 100 around the wheel, and the cosine takes radians. Put in the figure's numbers, and you "
    "get its distance.",
    question="Press *Two greens*, and then *Two dark colors*. Both pairs are 66 apart in RGB. Do "
    "they look equally far apart?",
    answer="No. The greens are much nearer in NBS than the dark pair. RGB counts the signal sent "
    "to a screen and not what is seen, which is why Ma clusters in Munsell space.",
    used_on="Quantization",
    use="See your image in Munsell space on the Quantization page",
)
