"""Hard, fuzzy and kernel clustering, and what an outlier does to each."""

from dataclasses import replace

from lib.teaching.outlier import EPSILON, GROUP_MEANS, GROUPS, LINE_ENDS, MAX_STEPS, SIGMAS
from lib.ui import settings
from lib.ui.lessons import Lesson
from lib.ui.source import SessionImage
from lib.ui.widgets.component import encode
from lib.ui.widgets.experiment import every_step, show_experiment
from lib.ui.widgets.setting import Number

OUTLIER = Number("outlier", "Place of the outlier", 60, (20, 100), 1)
FUZZINESS = replace(settings.FUZZINESS, key="lesson.m", default=2.0)
SIGMA = Number("sigma", "Kernel width σ", 10, (SIGMAS[0], SIGMAS[-1]), 1)


def _show(_source: SessionImage) -> None:
    figure = {
        "groups": GROUPS.tolist(),
        "start": GROUP_MEANS,
        "ends": LINE_ENDS,
        "epsilon": EPSILON,
        "maxSteps": MAX_STEPS,
    }
    stops = {OUTLIER: every_step(OUTLIER), FUZZINESS: every_step(FUZZINESS)}
    show_experiment("outlier", encode(figure), {**stops, SIGMA: SIGMAS})


LESSON = Lesson(
    name="outlier",
    title="One stray color",
    figure=_show,
    shows_original=True,
    words="This tiny image has twelve dark pixels, twelve lighter ones, and one stray: an "
    "**outlier**. Their colors lie on a line from blue (0) to yellow (100). Each method puts two "
    "centers on that line, and each center is a mean of pixels. The methods differ in how much "
    "each pixel counts.\n\n"
    "- **Hard** clustering is k-means. A pixel counts fully for its nearest center, however far "
    "away that is.\n"
    "- **Fuzzy** c-means shares a pixel between the centers. Its share in each is its "
    "**membership**, and a larger m makes the shares more even.\n"
    "- **Kernel** clustering, which is Ma's method, also lets a pixel fade with distance. Well "
    "beyond the width σ (sigma), it hardly counts at all.",
    equation=r"c_i = \frac{\sum_k u_{ik}^m G_{ik}\, x_k}{\sum_k u_{ik}^m G_{ik}} \qquad G_{ik} = "
    r"e^{-\lVert x_k - c_i\rVert^2/\sigma^2}",
    symbols="$c_i$ is center $i$, $x_k$ is the color of pixel $k$, and $u_{ik}$ is that pixel's "
    "membership. $G$ is the kernel. Fuzzy c-means has $G = 1$, and hard clustering also has $u$ "
    "either 0 or 1.",
    question="With m = 2 and σ = 10, move the outlier to 100. Whose centers stay with their "
    "groups? What if σ is then made as large as it goes?",
    answer="Only the kernel method's stay, because the outlier's G is almost 0. The others have a "
    "center dragged away, or taken over. At σ = 2000, twenty times the line's length, G is "
    "almost 1 everywhere, and the kernel method ends where fuzzy c-means does. Fading has a price: "
    "a small accent in a photo is an outlier too.",
    used_on="Quantization",
    use="Try the fuzzy and kernel methods on a photo",
    terms=("Fuzzy c-means", "Membership", "Kernel"),
)
