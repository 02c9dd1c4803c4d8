"""What quantization is: the pixels as points in the RGB cube, gathered into a palette."""

from typing import Any

from lib.model.picture import Picture
from lib.teaching.basics import PALETTE_SIZES, reductions
from lib.teaching.experiments import thumbnail
from lib.ui.lessons import Lesson, Link
from lib.ui.text import counted
from lib.ui.widgets.component import encode
from lib.ui.widgets.figure import Places, Stops, picture_url, result_url

VIEW = Places("view", "The cube's turn and tilt", [-26, 17], (-180, 180))
_ALL = 0
_DOTS = 2500


def _figure(picture: Picture) -> bytes:
    small = thumbnail(picture)
    places = small.sample(_DOTS)
    steps: dict[int, dict[str, Any]] = {
        _ALL: {
            "title": "All its colors",
            "sentence": "Each dot has its own color. Move the slider to use fewer.",
            "picture": picture_url(small),
        }
    }
    for size, result in zip(PALETTE_SIZES, reductions(small), strict=True):
        colors = counted(len(result.palette), "color")
        steps[size] = {
            "title": colors,
            "sentence": f"The palette has {colors}. Each dot has taken that of its diamond.",
            "picture": result_url(result),
            "palette": result.palette.tolist(),
            "labels": result.labels.reshape(-1)[places].tolist(),
        }
    return encode({"dots": small.flat()[0][places].tolist(), "steps": steps})


LESSON = Lesson(
    name="quantization",
    title="What is quantization?",
    before="A screen makes each pixel from three numbers, its red, green and blue (**RGB**), each "
    "from 0 to 255. Read them as a place in a cube, and an image becomes a cloud of points, with "
    "similar colors close together.",
    figure=lambda source, _: source.run(_figure).wait("Reducing the colors"),
    knobs=(Stops("colors", "Fewer colors", _ALL, (_ALL, *PALETTE_SIZES)), VIEW),
    after="**Quantization** picks a few colors, the **palette**, and replaces each pixel with the "
    "nearest of them. The diamonds are the palette. The pixels that share a diamond are a "
    "**cluster**, and finding good ones is called clustering.\n\n"
    "This course leads up to two papers that do so. **Ma's paper** asks how many colors an image "
    "needs, and **Dong's paper** how to find them quickly. The last lesson tests what they claim. "
    "The figures run the real methods, on a small copy of the image that you choose above.",
    equation=r"\lVert x - c \rVert = \sqrt{\Delta R^2 + \Delta G^2 + \Delta B^2}",
    symbols="This is the straight distance in the cube from a pixel $x$ to a palette color $c$, "
    "and Δ is the difference between them in red, green or blue. The pixel takes the color for "
    "which the distance is least.",
    question="The cube holds 16.7 million colors. Why can 64 of them make a fair copy of a photo?",
    answer="A photo's pixels fill only a small part of the cube, and the palette is chosen for "
    "this image. Its colors go where the points are, and none is spent on empty space.",
    link=Link("Quantization", "Reduce the whole image", {"purpose": "palette"}),
    terms=("RGB", "Quantization", "Palette", "Cluster", "Ma's paper", "Dong's paper"),
    summary="Quantization replaces each pixel with the nearest color of a palette.",
)
