"""How a pyramid can save work, and how a bad start traps k-means."""

from lib.mapping.analysis import Analysis
from lib.model.picture import Picture
from lib.segmentation.pyramid import SHRINK, upper_layer
from lib.teaching import starts as experiment
from lib.teaching.experiments import drawn_in, thumbnail
from lib.teaching.limits import SAME_AGREEMENT
from lib.teaching.starts import CLUSTERS, STARTS
from lib.ui.lessons import Lesson, watch
from lib.ui.widgets.component import encode
from lib.ui.widgets.figure import Stops
from lib.ui.widgets.still import data_url


def _figure(picture: Picture) -> bytes | str:
    small = thumbnail(picture)
    if not (starts := experiment.random_starts(small)):
        return (
            f"A small copy of this image has no more than {CLUSTERS} colors, so there is nothing "
            "to cluster. Choose a photo."
        )
    upper, lower = Analysis(upper_layer(small)), Analysis(small)
    frames = [
        {
            "upper": data_url(drawn_in(upper, start.upper.last)),
            "lower": data_url(drawn_in(lower, start.lower.last)),
            "work": [start.cost, start.plain.iterations],
            "errors": [start.error, float(start.plain.objective[-1])],
            "sentence": f"{experiment.cost_verdict(start)} {experiment.agreement_verdict(start)} "
            f"{experiment.error_verdict(starts, index)}",
        }
        for index, start in enumerate(starts)
    ]
    above = experiment.excesses(starts)
    return encode(
        {"starts": frames, "best": int(above.argmin()) + 1, "worst": int(above.argmax()) + 1}
    )


LESSON = Lesson(
    name="pyramid",
    title="Pyramids, and bad starts",
    before="Dong wants **segmentation**, a large image split into a few clusters, and wants it "
    "fast. Plain k-means visits every pixel in every step. Dong takes the first steps on a smaller "
    f"image, the **upper layer**, in which each block of {SHRINK} × {SHRINK} pixels has become "
    "one. The image itself is the **lower layer**, and the two make a **pyramid**.",
    figure=lambda source, _: source.run(_figure).wait("Running each start"),
    knobs=(Stops("start", "Random start", 1, range(1, STARTS + 1)),),
    after=f"Each start is {CLUSTERS} pixels picked at random. A step on the upper layer costs "
    f"1/{SHRINK**2} as much, and leaves the centers near their goal. That usually saves work, but "
    "not from every start.\n\n"
    "With or without a pyramid, each step lowers the squared error, as a ball rolls downhill. It "
    "stops in the first valley that it reaches, which may not be the deepest.\n\n"
    "Do the two methods end alike? Their **agreement** is the share of pixels that they put in the "
    f"same cluster. In this course, two results are *almost the same* from {SAME_AGREEMENT:.1%}.",
    equation=r"\text{work} = \frac{\text{upper steps}}{16} + \text{lower steps}",
    symbols="The work is counted in steps on the lower layer, which is all that plain k-means "
    "takes.",
    question="Would more steps rescue a start that is stuck?",
    answer="Hardly ever. Once every center is the mean of its pixels, another step changes "
    "nothing. What helps is another start, or moving a center far. Fewhue's fast method tries "
    "such moves.",
    link=watch("Segmentation", "Watch the pyramid run", method="pyramid", watch="pyramid"),
    terms=("Segmentation", "Upper layer", "Lower layer", "Pyramid", "Agreement χ"),
    summary="A pyramid takes most of the steps on its upper layer, where they are cheap.",
)
