"""k-means by hand: the student places the centers, then assigns and updates in turn."""

import streamlit as st

from lib.teaching.basics import plane
from lib.ui.lessons import Lesson
from lib.ui.source import SessionImage
from lib.ui.widgets.component import encode, mount


def _figure(source: SessionImage) -> None:
    st.write("Drag the numbered centers where you like. Then press Assign and Update in turn.")
    pixels = source.run(plane).wait("Placing the pixels")
    data = {
        "image": source.digest,
        "shape": pixels.shape,
        "places": pixels.places.tolist(),
        "colors": pixels.colors.tolist(),
        "channels": pixels.channels,
    }
    mount(
        "by_hand",
        encode(data),
        scripts=["canvas.js", "dragging.js"],
        styles=["dragging.css"],
        key="lesson_by_hand",
    )


LESSON = Lesson(
    name="k-means",
    title="k-means by hand",
    figure=_figure,
    words="How is a good palette found? Guess K colors, called **centers**, and improve them by "
    "repeating two steps. This is **k-means**.\n\n"
    "1. **Assign** each pixel to its nearest center.\n"
    "2. **Update** each center: move it to the mean, or average, of its pixels.\n\n"
    "Neither step can raise the error, and the run is over when no center moves. To be flat, the "
    "figure measures only two of red, green and blue, and paints each cluster in its mean color. "
    "The real method does the same with all three.",
    terms=("K", "Segmentation"),
    equation=r"J = \sum_k \lVert x_k - c(x_k) \rVert^2",
    symbols="The error J adds up (Σ), over every pixel xₖ, the squared distance to the center "
    "that it is assigned to. The figure shows J divided by the number of pixels.",
    question="Run to the end and note the error. Drag the centers elsewhere, and run again. Must "
    "you end at the same error?",
    answer="No. k-means stops as soon as neither step helps, even if a better palette lies "
    "elsewhere. Some images lead most starts to one end, and others do not. A center that is "
    "nearest to no pixel does not move at all.",
    used_on="Segmentation",
    use="Watch k-means run on the Segmentation page",
)
