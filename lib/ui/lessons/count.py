"""How many colors? As many as a tolerance asks for."""

from lib.color.munsell import SIMILAR_NBS
from lib.model.picture import Picture
from lib.model.settings import TOLERANCE_RANGE
from lib.quantization.photo_rule import COVERED_SHARE
from lib.teaching.counting import Reduced, fewest_within, reductions
from lib.teaching.experiments import thumbnail
from lib.ui.lessons import Lesson, Link
from lib.ui.text import counted
from lib.ui.widgets.component import encode
from lib.ui.widgets.figure import Stops, picture_url, steps
from lib.ui.widgets.setting import Choice
from lib.ui.widgets.still import data_url
from lib.writing.save import labeled_image

_TOLERANCE = Stops("tolerance", "Tolerance", SIMILAR_NBS, steps(*TOLERANCE_RANGE, 0.5))
_SHOW = Choice("show", "Show", "result", {"result": "The result", "original": "The original"})
_MOST = f"{COVERED_SHARE:.0%} of the pixels"


def _figure(picture: Picture) -> bytes:
    small = thumbnail(picture)
    tried = reductions(small)

    def frame(one: Reduced) -> dict[str, object]:
        url = data_url(labeled_image(one.labels, one.palette, small.alpha))
        return {"count": len(one.palette), "error": one.error, "picture": url}

    return encode(
        {
            "original": picture_url(small),
            "tried": [frame(one) for one in tried],
            "choices": [_choice(tried, tolerance) for tolerance in _TOLERANCE.stops],
        }
    )


def _choice(tried: list[Reduced], tolerance: float) -> dict[str, object]:
    index = fewest_within(tried, tolerance)
    colors = counted(len(tried[-1 if index is None else index].palette), "color")
    aim = f"{_MOST} within {tolerance:g} NBS"
    if index is None:
        sentence = f"Not even {colors} keep {aim}."
    else:
        sentence = f"Of the palettes tried, the smallest that keeps {aim} has {colors}."
    return {"tolerance": tolerance, "index": index, "title": colors, "sentence": sentence}


LESSON = Lesson(
    name="count",
    title="How many colors?",
    before="k-means has to be told how many colors to find. Can the image decide? A pixel's "
    "**error** is the distance in NBS from its own color to the one that replaces it. Say how "
    f"much error you accept, your **tolerance**, and add colors until {_MOST} are within it.",
    figure=lambda source, _: source.run(_figure).wait("Trying each number of colors"),
    knobs=(_TOLERANCE, _SHOW),
    after=f"Colors under {SIMILAR_NBS:g} NBS apart look alike. So in this course a result *looks "
    f"the same* if {_MOST} are within a tolerance of {SIMILAR_NBS:g} NBS. Most photos need dozens "
    "of colors for that.\n\n"
    "Fewhue counts a photo's colors in this way. It tries more palettes than the figure, on the "
    "whole image, so its number can differ.",
    equation=r"\text{mean error} = \frac{1}{N} \sum_x D\bigl(x, c(x)\bigr)",
    symbols="The **mean error** sums up a result in one number. It is the average, over all $N$ "
    "pixels, of the distance $D$ in NBS from a pixel $x$ to its palette color $c(x)$.",
    question="A logo has a few flat colors, and the smallest covers 1 pixel in 200. Can the "
    "palette lose that color and still meet the tolerance?",
    answer="Yes. One pixel in 100 may have any error at all, and the mean error hardly moves "
    "either. But anyone would see that the color is gone. So a logo looks the same only if it "
    "has also lost none of its flat colors.",
    link=Link("Quantization", "Let a tolerance choose the colors", {"colors": "auto"}),
    terms=("Error", "Tolerance", "Mean error"),
    summary="A tolerance for the error decides how many colors an image needs.",
)
