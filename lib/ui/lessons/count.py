"""How many colors?"""

from dataclasses import replace

from lib.mapping.analysis import Analysis
from lib.teaching.counting import Reduced, fewest_within, reductions
from lib.teaching.experiments import thumbnail
from lib.ui import settings
from lib.ui.lessons import Lesson
from lib.ui.source import SessionImage
from lib.ui.text import counted
from lib.ui.widgets.component import encode
from lib.ui.widgets.experiment import COPY_SIDE, every_step, picture_url, show_experiment
from lib.ui.widgets.still import data_url
from lib.writing.save import labeled_image

TOLERANCE = replace(settings.TOLERANCE, key="lesson.tolerance", label="The error you accept (NBS)")


def _show(source: SessionImage) -> None:
    figure = source.analyze(_figure).wait("Trying each count")
    show_experiment("count", figure, {TOLERANCE: every_step(TOLERANCE)})


def _figure(analysis: Analysis) -> bytes:
    small = thumbnail(analysis.picture, COPY_SIDE)
    paper, tried = reductions(small, analysis.counts)

    def frame(one: Reduced) -> dict[str, object]:
        picture = data_url(labeled_image(one.labels, one.palette, small.alpha))
        return {"count": len(one.palette), "error": one.error, "picture": picture}

    return encode(
        {
            "original": picture_url(small),
            "paper": frame(paper) | {"title": f"Ma's rule: {_summary(paper)}"},
            "tried": [frame(one) for one in tried],
            "choices": [_choice(tried, tolerance) for tolerance in every_step(TOLERANCE)],
        }
    )


def _choice(tried: list[Reduced], tolerance: float) -> dict[str, object]:
    index = fewest_within(tried, tolerance)
    aim = f"99% of this copy's pixels within {tolerance:g} NBS"
    if index is None:
        title = f"Not met, even by {_summary(tried[-1])}"
        sentence = f"No count tried keeps {aim}, so none is marked."
    else:
        title = f"Your tolerance: {_summary(tried[index])}"
        sentence = f"Of the counts tried, {len(tried[index].palette)} is the first to keep {aim}."
    return {"tolerance": tolerance, "index": index, "title": title, "sentence": sentence}


def _summary(one: Reduced) -> str:
    return f"{counted(len(one.palette), 'color')}, error {one.error:.1f} NBS"


LESSON = Lesson(
    name="count",
    title="How many colors?",
    figure=_show,
    shows_original=True,
    words="k-means has to be told how many colors to find. Can the image decide?\n\n"
    "One way is to say how wrong a pixel may be. A pixel's **error** is the distance from its own "
    "color to the one that replaces it, and the error you accept is the **tolerance**. Add colors "
    "until 99% of the pixels are within it. Fewhue does this for photos. It searches between the "
    "counts tried here, with your method and on the whole image, so its count can differ.\n\n"
    "Ma's rule needs no tolerance. It goes through the octree's colors, the most frequent first, "
    "and keeps one only if it is far from all those kept so far. Far means at least **Aver**, the "
    "average distance between the image's colors.",
    equation=r"\mathit{Aver} = \frac{\sum (n_i + n_j)\, D_{ij}}{\sum (n_i + n_j)}",
    symbols="$D_{ij}$ is the distance in NBS between the octree's colors $i$ and $j$, which have "
    "$n_i$ and $n_j$ pixels. The sums run over all pairs that are more than 3 NBS apart.",
    question="Ma's Table 1 gives one image 256 colors. Can the rule do that?",
    answer="No. All 256 octree colors would have to be at least Aver apart, and Aver is the mean "
    "of those same distances: they would all have to be equal. In three dimensions no more than "
    "four points can be equally far apart.",
    used_on="Quantization",
    use="Let a rule choose the number of colors",
    terms=("Aver",),
)
