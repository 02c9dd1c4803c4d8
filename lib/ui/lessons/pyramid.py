"""How a pyramid can save work, and how a bad start traps k-means."""

import streamlit as st

from lib.clustering.nearest import label_colors
from lib.color.spaces import RGB
from lib.color.srgb import to_bytes
from lib.mapping.analysis import Analysis
from lib.model.picture import Picture
from lib.model.record import Stage
from lib.segmentation.pyramid import SHRINK, upper_layer
from lib.teaching import starts as experiment
from lib.teaching.experiments import thumbnail
from lib.teaching.starts import CLUSTERS, STARTS, TIE
from lib.ui.lessons import Lesson
from lib.ui.source import SessionImage
from lib.ui.widgets.component import encode
from lib.ui.widgets.experiment import COPY_SIDE, every_step, picture_url, show_experiment
from lib.ui.widgets.setting import Number
from lib.ui.widgets.still import data_url
from lib.writing.save import labeled_image

START = Number("start", "Random start", 1, (1, STARTS), 1)


def _show(source: SessionImage) -> None:
    if figure := source.run(_figure).wait("Running each start"):
        show_experiment("pyramid", figure, {START: every_step(START)})
    else:
        st.info(
            f"A small copy of this image has no more than {CLUSTERS} colors, so there is nothing "
            "to cluster. Choose a photo."
        )


def _figure(picture: Picture) -> bytes:
    small = thumbnail(picture, COPY_SIDE)
    starts = experiment.random_starts(small)
    if not starts:
        return b""
    upper, lower = Analysis(upper_layer(small)), Analysis(small)
    frames = [
        {
            "upper": _drawn(upper, start.upper),
            "lower": _drawn(lower, start.lower),
            "error": f"{start.error:.1f}",
            "cost": start.cost,
            "plain": start.plain.iterations,
            "sentence": f"{experiment.cost_verdict(start)} "
            f"{experiment.error_verdict(starts, index)}",
        }
        for index, start in enumerate(starts)
    ]
    above = experiment.excesses(starts)
    worst = "A bad result" if above.max() > TIE else "The worst is about as good"
    examples = [
        {"index": index, "title": f"{title}: start {index + 1}, J = {frames[index]['error']}"}
        for title, index in (("The best result", int(above.argmin())), (worst, int(above.argmax())))
    ]
    return encode({"original": picture_url(small), "starts": frames, "examples": examples})


def _drawn(layer: Analysis, stage: Stage) -> str:
    labels = layer.counts.paint(layer.picture, label_colors(layer.counts, RGB, stage.last)[0])
    return data_url(labeled_image(labels, to_bytes(stage.last), layer.picture.alpha))


LESSON = Lesson(
    name="pyramid",
    title="Pyramids, and bad starts",
    figure=_show,
    shows_original=True,
    words=f"Here k-means looks for {CLUSTERS} colors, starting from pixels picked at random. Each "
    "step visits every pixel, and many steps only carry the centers toward the right area.\n\n"
    f"Dong takes those steps on a smaller image, in which each block of {SHRINK} × {SHRINK} pixels "
    f"has become one. A step on this **upper layer** costs 1/{SHRINK**2} as much. Its centers are "
    "then the start for the large image, the **lower layer**. The two make a **pyramid**. It "
    "usually saves work, but not from every start.\n\n"
    "With or without a pyramid, each step lowers the error J, as a ball rolls downhill. It stops "
    "in the first valley that it reaches, which may not be the deepest. The start decides.",
    equation=r"J = \sum_k \min_i \lVert x_k - c_i \rVert^2",
    symbols="$x_k$ is the color of pixel $k$, and $c_i$ is center $i$. So $J$ adds up each pixel's "
    "squared RGB distance to its nearest center. The figure divides it by the number of pixels.",
    question="Would more steps rescue a start that is stuck?",
    answer="Hardly ever. Once every center is the mean of its pixels, another step changes "
    "nothing. What helps is another start, or moving a center far. Fewhue's fast method tries "
    "such moves.",
    used_on="Segmentation",
    use="Watch the pyramid run on the whole image",
    terms=("Pyramid",),
)
