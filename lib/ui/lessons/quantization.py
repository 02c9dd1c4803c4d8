"""What quantization is: the pixels as points in the RGB cube, gathered into a palette."""

from typing import Any

import streamlit as st

from lib.model.picture import Picture
from lib.teaching.basics import reductions
from lib.teaching.experiments import thumbnail
from lib.ui import layers
from lib.ui.lessons import Lesson
from lib.ui.source import SessionImage
from lib.ui.text import counted
from lib.ui.widgets.component import encode, mount
from lib.ui.widgets.still import data_url

_DOTS = 2500


def _figure(source: SessionImage) -> None:
    st.write("Each dot is a pixel. Drag the cube to turn it, and the slider to use fewer colors.")
    data = source.run(_scene).wait("Reducing the colors")
    mount(
        "points",
        data,
        scripts=["canvas.js", "dragging.js"],
        styles=["dragging.css"],
        key="lesson_points",
    )


def _scene(picture: Picture) -> bytes:
    small = thumbnail(picture)
    places, whole = small.sample(_DOTS), small.window(max(small.shape))
    steps: list[dict[str, Any]] = [
        {"title": "All its colors", "picture": data_url(layers.original(small, whole))}
    ]
    steps += [
        {
            "title": counted(len(result.palette), "color"),
            "picture": data_url(layers.mean_colors(result, whole)),
            "palette": result.palette.tolist(),
            "labels": result.labels.reshape(-1)[places].tolist(),
        }
        for result in reductions(picture)
    ]
    return encode({"dots": small.flat()[0][places].tolist(), "steps": steps})


LESSON = Lesson(
    name="quantization",
    title="What is quantization?",
    figure=_figure,
    words="A screen makes each pixel from three numbers: its red, green and blue (RGB), each from "
    "0 to 255. Read them as a place in a cube, and an image becomes a cloud of points, with "
    "similar colors close together.\n\n"
    "**Quantization** picks a few colors, the **palette**, and replaces each pixel with the "
    "nearest of them. The diamonds are the palette. The pixels that share a diamond are a "
    "**cluster**, and finding good ones is called clustering.\n\n"
    "This course leads up to two papers that do so. Ma asks how many colors an image needs, and "
    "Dong how to find them quickly. The last lesson tests what they claim.",
    terms=("Ma's paper", "Dong's paper"),
    equation=r"\lVert x - c \rVert = \sqrt{(R_x - R_c)^2 + (G_x - G_c)^2 + (B_x - B_c)^2}",
    symbols="This is the straight distance in the cube from a pixel x to a palette color c. The "
    "pixel takes the color for which it is least.",
    question="The cube holds 16.7 million colors. Why can 64 of them make a fair copy of a photo?",
    answer="A photo's pixels fill only a small part of the cube, and the palette is chosen for "
    "this image. Its colors go where the points are, and none is spent on empty space.",
    used_on="Quantization",
    use="Reduce an image of your own on the Quantization page",
)
