"""The Munsell wheel and the NBS distance."""

from functools import cache, lru_cache
from typing import Any

from lib.color.munsell import DIFFERENT_NBS, SIMILAR_NBS
from lib.model.palette import as_color
from lib.teaching.basics import HUE_STEP, PAIRS, VALUE_STEP, printed_hvc, wheel_chips
from lib.ui.lessons import Lesson, Link
from lib.ui.source import SessionImage
from lib.ui.widgets.component import encode
from lib.ui.widgets.figure import Stops
from lib.ui.widgets.setting import Hex

_COLORS = Hex("first", "Color 1", "#d2783c"), Hex("second", "Color 2", "#4696c8")
_OFFERED = {color.default for color in _COLORS}.union(*PAIRS.values())


def _figure(_source: SessionImage, values: dict[str, Any]) -> bytes:
    return _wheel(frozenset({values["first"], values["second"], *_OFFERED} - _chips()))


@cache
def _chips() -> set[str]:
    return {chip for page in wheel_chips() for spoke in page for chip in spoke}


@lru_cache(4)
def _wheel(others: frozenset[str]) -> bytes:
    """A link or a button may give `others`, which are no chips of the wheel."""
    return encode(
        {
            "chips": wheel_chips(),
            "others": {code: printed_hvc(as_color(code)).tolist() for code in sorted(others)},
            "pairs": PAIRS,
            "hueStep": HUE_STEP,
            "valueStep": VALUE_STEP,
            "limits": [SIMILAR_NBS, DIFFERENT_NBS],
        }
    )


LESSON = Lesson(
    name="distance",
    title="How far apart are colors?",
    before="Equal distances in RGB do not look equal. The painter Albert Munsell arranged colors "
    "by how they look: by *hue* H around a wheel, by *value* V from black to white, and by "
    "*chroma* C outward from gray. This is **Munsell space**, and its distances are counted in "
    "**NBS** units.",
    figure=_figure,
    knobs=(*_COLORS, Stops("slice", "The color whose value the wheel shows", 2, (1, 2))),
    after=f"Ma takes colors under {SIMILAR_NBS:g} NBS apart to be alike, and over "
    f"{DIFFERENT_NBS:g} to be clearly different. Drag color 2 onto a ring to see what that looks "
    "like. The measure is only a model of the eye, so one distance can look larger in one "
    "direction than in another.\n\n"
    "The wheel is lopsided because a screen cannot show every color. Its letters are red, yellow, "
    "green, blue and purple, and the hues between them.",
    equation=r"\begin{gathered} D = 1.2\sqrt{A + \Delta C^2 + (4\,\Delta V)^2} \\ "
    r"A = 2\,C_1 C_2 \left(1 - \cos\tfrac{2\pi\,\Delta H}{100}\right) \end{gathered}",
    symbols="$D$ is the distance in NBS, and $A$ the part of it that comes from the hues. Hue goes "
    "from 0 to 100 around the wheel, and the cosine takes radians. Put in the figure's numbers, "
    "and you get its distance.",
    question="Press *Two greens*, and then *Two dark colors*. Both pairs are 66 apart in RGB. Do "
    "they look equally far apart?",
    answer="No. The greens are much nearer in NBS than the dark pair. RGB counts the signal sent "
    "to a screen and not what is seen, which is why Ma clusters in Munsell space.",
    link=Link("Quantization", "See your image in Munsell space", {"purpose": "palette"}),
    terms=("Munsell space", "NBS"),
    summary=f"Distances in Munsell space follow the eye. Under {SIMILAR_NBS:g} NBS, colors look "
    "alike.",
)
