"""Ma's rule: the seeds that a threshold admits among the octree's colors."""

import base64

from lib.color.munsell import SIMILAR_NBS
from lib.color.spaces import MUNSELL
from lib.color.srgb import to_bytes
from lib.mapping.analysis import Analysis
from lib.quantization.threshold import OCTREE_COLORS, Survey
from lib.teaching.experiments import thumbnail
from lib.teaching.seeds import distance_histogram, nearest_colors
from lib.ui.lessons import Lesson, watch
from lib.ui.widgets.component import encode
from lib.ui.widgets.figure import Stops, picture_url


def _figure(analysis: Analysis) -> bytes | str:
    survey = Survey.of(analysis.counts)  # Of the whole image, so that K is the method's own.
    if survey.aver is None:
        return (
            f"No two colors of this image are over {SIMILAR_NBS:g} NBS apart, so the rule takes "
            "one seed. Choose a photo."
        )
    small = thumbnail(analysis.picture)
    return encode(
        {
            "original": picture_url(small),
            "labels": base64.b64encode(nearest_colors(small, survey).tobytes()).decode(),
            "colors": to_bytes(survey.colors).tolist(),
            "points": MUNSELL.from_rgb(survey.colors).tolist(),
            "histogram": distance_histogram(survey).round(3).tolist(),
            "alike": SIMILAR_NBS,
            "aver": survey.aver,
        }
    )


LESSON = Lesson(
    name="rule",
    title="Ma's rule picks the seeds",
    before="**Ma's rule** finds K with no tolerance to choose. It goes through the octree's "
    "colors, the most frequent first, and takes one as a **seed** if it is far from every seed so "
    "far. How far is the **threshold**. Ma sets it to **Aver**, the average distance between the "
    "colors.",
    figure=lambda source, _: source.analyze(_figure).wait("Measuring the distances"),
    knobs=(
        Stops("threshold", "Threshold", 100, range(5, 201, 5)),
        Stops("seeds", "Seeds taken", OCTREE_COLORS, range(1, OCTREE_COLORS + 1)),
    ),
    after="The number of seeds is K, and the seeds are the centers that the clustering starts "
    "from. The next lesson shows how they then move.\n\n"
    "Aver is an average, so about half of all pairs lie nearer than it, and each seed refuses a "
    "large part of the colors. A photo gets only a handful. Lower the threshold until the picture "
    "looks the same, and see how many seeds that takes.",
    equation=r"\mathit{Aver} = \frac{\sum (n_i + n_j)\, D_{ij}}{\sum (n_i + n_j)}",
    symbols="$D_{ij}$ is the distance in NBS between the octree's colors $i$ and $j$, which have "
    f"$n_i$ and $n_j$ pixels. The sums run over all pairs that are over {SIMILAR_NBS:g} NBS apart.",
    question="Ma's paper reports an image that got 256 colors. Can the rule do that?",
    answer="No. All 256 colors would have to be at least Aver apart, and Aver is the mean of those "
    "same distances, so they would all have to be equal. In three dimensions no more than four "
    "points can be equally far apart.",
    link=watch("Quantization", "Watch Ma's method run", method="kernel-fuzzy", colors="paper"),
    terms=("Ma's rule", "Seed", "Threshold", "Aver"),
    summary="Ma's rule takes seeds that lie at least Aver apart, and their number is K.",
)
