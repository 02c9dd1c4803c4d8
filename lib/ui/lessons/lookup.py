"""Dong's lookup table: three columns, one sum, and the arithmetic that it saves."""

from lib.api import segment
from lib.comparing.verdicts import SPEED_MARGIN
from lib.model.picture import Picture
from lib.teaching.arithmetic import operations_with_table, operations_without_table
from lib.teaching.experiments import thumbnail
from lib.teaching.limits import MUCH_FASTER
from lib.ui.lessons import Lesson, Link
from lib.ui.lessons.dithering import PLACE
from lib.ui.text import counted
from lib.ui.widgets.component import encode
from lib.ui.widgets.figure import Stops, picture_url

_COUNTS = range(2, 9)


def _figure(picture: Picture) -> bytes:
    small = thumbnail(picture)
    tables = {count: _table(picture.size, small, count) for count in _COUNTS}
    return encode({"original": picture_url(small), "shape": small.shape, "tables": tables})


def _table(pixels: int, small: Picture, count: int) -> dict[str, object]:
    centers = segment(small, count).centers.round(1)  # The entries follow from what is printed.
    plain = operations_without_table(pixels, len(centers))
    dong = operations_with_table(pixels, len(centers))
    gain = f"saves {1 - dong / plain:.0%} of" if dong < plain else "only adds to"
    return {
        "centers": centers.tolist(),
        "ways": [
            {"title": "Without the table", "count": plain},
            {"title": "With it, and making it", "count": dong},
        ],
        "sentence": f"For the image's {counted(pixels, 'pixel')}, the table {gain} the arithmetic.",
    }


LESSON = Lesson(
    name="lookup",
    title="Dong's lookup table",
    before="Every step squares the difference in red between each pixel and each center. But red "
    "has only 256 levels, so the same squares come up again and again. Dong works each out once, "
    "into a **lookup table**: for each center, one column for red, one for green and one for blue.",
    figure=lambda source, _: source.run(_figure).wait("Finding the centers"),
    knobs=(
        PLACE,
        Stops("clusters", "Clusters K", 4, _COUNTS),
        Stops(
            "center", "The center that is shown, or 0 for the nearest", 0, range(_COUNTS[-1] + 1)
        ),
    ),
    after="A squared distance is now three entries and one sum. The centers move, so each step "
    "makes the table again. *Dong's method* is the pyramid and the table together.\n\n"
    "Less arithmetic need not be less time. Looking an entry up takes time too, and today's "
    "processors square many numbers at once. Only a clock can say which is faster. It gives "
    "another answer in every run, so this course takes the best of several, and calls a gain "
    f"under {SPEED_MARGIN - 1:.0%} a *tie*. *Much faster* means {MUCH_FASTER:g} times as fast.",
    equation=r"\begin{gathered} T_R[\,l\,] = \operatorname{round}\bigl(100\,(l - c_R)^2\bigr) \\ "
    r"\text{sum} = T_R[R] + T_G[G] + T_B[B] \end{gathered}",
    symbols="$T_R$ is the red column of a center whose red is $c_R$, and $l$ runs from 0 to 255. "
    "The pixel's own color is $R$, $G$, $B$. The factor 100 keeps two decimals in whole numbers.",
    question="Does the table save arithmetic on an icon of 16 × 16 pixels?",
    answer="No. For each center, 256 pixels take 2,048 operations without it. Making its 768 "
    "entries takes 2,304 by itself. The table pays only from 385 pixels on, and it never saves "
    "more than three quarters.",
    link=Link("Segmentation", "See Dong's tables for your image", {"tab": "dong-s-tables"}),
    terms=("Lookup table",),
    summary="A lookup table works each square out once, which saves arithmetic on a large image.",
)
