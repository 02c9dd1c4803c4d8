"""k-means by hand: the student places the centers, then assigns and updates in turn."""

from lib.model.picture import Picture
from lib.teaching.basics import plane
from lib.teaching.experiments import thumbnail
from lib.ui.lessons import Lesson, watch
from lib.ui.widgets.component import encode
from lib.ui.widgets.figure import Places, picture_url
from lib.ui.widgets.setting import Choice

_STARTS = (60, 160), (130, 200), (200, 60), (40, 40), (220, 220), (128, 110), (130, 20), (20, 230)
_FIRST = [level for start in _STARTS[:3] for level in start]


def _figure(picture: Picture) -> bytes:
    small = thumbnail(picture)
    colors, channels = plane(small)
    return encode(
        {
            "original": picture_url(small),
            "colors": colors.tolist(),
            "channels": channels,
            "starts": _STARTS,
        }
    )


LESSON = Lesson(
    name="k-means",
    title="k-means by hand",
    before="How is a good palette found? **k-means** guesses **K** colors, each the **center** of "
    "a cluster, and improves them. First *Assign* each pixel to its nearest center. Then *Update* "
    "each center: move it to the mean, or average, of its pixels. Press the button in turn.",
    figure=lambda source, _: source.run(_figure).wait("Placing the pixels"),
    knobs=(
        Places("centers", "Centers", _FIRST, (0, 255), len(_STARTS)),
        Choice("last", "Last done", "nothing", dict.fromkeys(("nothing", "assign", "update"), "")),
    ),
    after="Assigning and updating once is one **step**. No step can raise the **squared error**, "
    "which says how far the pixels lie from their centers, and the run is over when no center "
    "moves.\n\n"
    "To be flat, the figure measures only two of red, green and blue. The real method does the "
    "same with all three.",
    equation=r"\text{squared error} = \frac{1}{N} \sum_x \lVert x - c(x) \rVert^2",
    symbols="For every pixel $x$, square the RGB distance to its center $c(x)$. Add these up (Σ), "
    "and divide by the number of pixels, $N$.",
    question="Run to the end and note the squared error. Drag the centers elsewhere, and run "
    "again. Must you end at the same number?",
    answer="No. k-means stops as soon as a step no longer helps, even if a better palette lies "
    "elsewhere. Some images lead most starts to one end, and others do not. A center that is "
    "nearest to no pixel does not move at all.",
    link=watch("Segmentation", "Watch k-means run", method="kmeans", watch="kmeans"),
    terms=("k-means", "K", "Center", "Step", "Squared error"),
    summary="k-means finds a palette in steps, and each step lowers the squared error.",
)
