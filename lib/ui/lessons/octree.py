"""An octree, cut level by level."""

import numpy as np

from lib.model.picture import Picture
from lib.teaching.experiments import thumbnail
from lib.teaching.folding import OCTREE_DEPTH, Level, octree_levels
from lib.ui.lessons import Lesson
from lib.ui.source import SessionImage
from lib.ui.text import counted
from lib.ui.widgets.component import encode
from lib.ui.widgets.experiment import COPY_SIDE, every_step, picture_url, show_experiment
from lib.ui.widgets.setting import Number

DEPTH = Number("depth", "How many times the cube is cut", 3, (1, OCTREE_DEPTH), 1)
_MOST_DRAWN = 1500  # Cubes. With more, turning the figure would lag.


def _show(source: SessionImage) -> None:
    figure = source.run(_figure).wait("Cutting the cube")
    show_experiment("octree", figure, {DEPTH: every_step(DEPTH)})


def _figure(picture: Picture) -> bytes:
    small = thumbnail(picture, COPY_SIDE)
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
    figure=_show,
    shows_original=True,
    words="Every color is a point in a cube whose edges are red, green and blue. The quickest way "
    "to group colors is to cut that cube in half along each edge, which makes eight smaller cubes. "
    "All the pixels in one cube then take their mean color.\n\n"
    "Cut each small cube into eight again, and the picture comes closer to the original. After "
    "eight cuts every color has a cube of its own. This family tree of cubes is an **octree**, and "
    "its smallest cubes are its **leaves**.\n\n"
    "Going back, from eight small cubes to their parent, is **folding**. Ma's method begins by "
    "folding the emptiest cubes until at most 256 colors are left.",
    equation=r"\text{cube chosen at cut } \ell = 4R_\ell + 2G_\ell + B_\ell",
    symbols=r"Write a color's red in eight binary digits. $R_\ell$ is digit number $\ell$ from the "
    r"left: 0 for the lower half, and 1 for the upper. $G_\ell$ and $B_\ell$ are the same for "
    "green and blue, so the sum numbers the eight cubes from 0 to 7.",
    question="The grays 127 and 128 look the same. After how many cuts do they still share a cube?",
    answer="They never do. 127 is 01111111 and 128 is 10000000, so the very first cut parts them. "
    "An octree cuts in fixed places, whatever the image holds. Clustering fits the cuts to the "
    "image.",
    used_on="Quantization",
    use="Choose the octree as the method",
    terms=("Octree",),
)
