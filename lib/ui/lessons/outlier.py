"""What an outlier does to hard, fuzzy and kernel clustering."""

from functools import cache

from lib.teaching import outlier
from lib.ui.lessons import Lesson, watch
from lib.ui.lessons.memberships import FUZZINESS
from lib.ui.widgets.component import encode
from lib.ui.widgets.figure import Stops


@cache
def _figure() -> bytes:
    return encode(
        {
            "groups": outlier.GROUPS.tolist(),
            "strays": outlier.STRAYS,
            "start": outlier.GROUP_MEANS,
            "scale": outlier.scale_colors().tolist(),
            "epsilon": outlier.EPSILON,
            "maxSteps": outlier.MAX_STEPS,
        }
    )


LESSON = Lesson(
    name="outlier",
    title="One stray color",
    before="What is the kernel good for? This tiny image has eight blue pixels, eight green ones, "
    "and four of a stray color, an **outlier**. Each color is a place on a scale from 0 to 100. "
    "Each method may put two centers on it.",
    figure=lambda *_: _figure(),
    knobs=(
        Stops("outlier", "Place of the outlier", 100, range(20, 101)),
        FUZZINESS,
        Stops("sigma", "Kernel width σ", 15, outlier.SIGMAS),
    ),
    after="Every center is a mean of pixels, and the methods differ in how much each pixel counts. "
    "In hard clustering the outlier counts fully for its nearest center, however far away that "
    "is, and drags it off the greens. In fuzzy clustering it pulls on both centers, and can take "
    "one for itself. In kernel clustering a pixel also counts by G, so well beyond σ it hardly "
    "counts at all.",
    equation=r"c_i = \frac{\sum_x u_i^m\, G_i\, x}{\sum_x u_i^m\, G_i}",
    symbols="Center $c_i$ moves to this mean of the pixels $x$, each with its own membership $u_i$ "
    "and kernel $G_i$. Fuzzy clustering has $G = 1$, and hard clustering also has $u$ either 0 "
    "or 1.",
    question="With the outlier at 100, whose centers stay with their groups? What if σ is made as "
    "large as it goes?",
    answer="Only those of kernel clustering stay, because the outlier's G is almost 0. At σ = "
    "2000, twenty times the scale's length, G is almost 1 everywhere, and it ends where fuzzy "
    "clustering does. Fading has a price: a small bright detail in a photo is an outlier too.",
    link=watch("Quantization", "Watch kernel clustering run", method="kernel-fuzzy", colors="8"),
    terms=("Outlier",),
    summary="Kernel clustering lets far pixels fade, so an outlier does not drag a center.",
)
