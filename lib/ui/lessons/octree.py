"""An octree, cut level by level."""

import numpy as np

from lib.model.picture import Picture
from lib.teaching.experiments import thumbnail
from lib.teaching.folding import OCTREE_DEPTH, Level, octree_levels
from lib.ui.lessons import Lesson, Link
from lib.ui.lessons.quantization import VIEW
from lib.ui.text import counted
from lib.ui.widgets.component import encode
from lib.ui.widgets.figure import Stops, picture_url

_MOST_DRAWN = 1500  # Cubes. With more, turning the figure would lag.


def _figure(picture: Picture) -> bytes:
    small = thumbnail(picture)
    levels = [_frame(depth, level) for depth, level in enumerate(octree_levels(small), 1)]
    return encode({"original": picture_url(small), "levels": levels})


def _frame(depth: int, level: Level) -> dict[str, object]:
    used = len(level.leaves)
    drawn = level.leaves[np.linspace(0, used - 1, min(used, _MOST_DRAWN)).round().astype(int)]
    sentence = f"This copy's pixels lie in {counted(used, 'cube')}, of {8**depth:,} possible."
    if len(drawn) < used:
        sentence += f" {len(drawn):,} of them are drawn."
    return {
        "leaves": drawn.tolist(),
        "picture": picture_url(level.picture) if depth < OCTREE_DEPTH else None,
        "title": f"One color for each cube: {counted(used, 'color')}",
        "sentence": sentence,
    }


LESSON = Lesson(
    name="octree",
    title="Cutting the color cube",
    before="The quickest way to group colors is to cut the RGB cube in half along each edge, which "
    "makes eight smaller cubes. All the pixels in one cube take their mean color. Cut each small "
    "cube into eight again, and the picture comes closer to the original.",
    figure=lambda source, _: source.run(_figure).wait("Cutting the cube"),
    knobs=(Stops("depth", "How many times the cube is cut", 3, range(1, OCTREE_DEPTH + 1)), VIEW),
    after="After eight cuts every color has a cube of its own. This family tree of cubes is an "
    "**octree**. Going back, from eight small cubes to their parent, is called folding.\n\n"
    "Ma's method begins by folding the emptiest cubes until at most 256 colors are left. Folding "
    "on, down to K colors, is also a method by itself, and Ma's paper claims to beat it.",
    equation=r"\text{cube at cut } \ell = 4R_\ell + 2G_\ell + B_\ell",
    symbols=r"Write a color's red in eight binary digits. $R_\ell$ is digit number $\ell$ from the "
    r"left: 0 for the lower half, and 1 for the upper. $G_\ell$ and $B_\ell$ are the same for "
    "green and blue, so the sum numbers the eight cubes from 0 to 7.",
    question="The grays 127 and 128 look the same. After how many cuts do they still share a cube?",
    answer="They never do. 127 is 01111111 and 128 is 10000000, so the very first cut parts them. "
    "An octree cuts in fixed places, whatever the image holds. Clustering fits the cuts to the "
    "image.",
    link=Link("Quantization", "Use the octree on the whole image", {"method": "octree"}),
    terms=("Octree",),
    summary="An octree groups colors quickly, by cutting the RGB cube in fixed places.",
)
