import numpy as np
import pytest

from lib import apply_palette, parse_palette
from lib.learning.strokes import ERASER, Painting, Stroke, draw_marks, marks_left
from lib.measuring.overlay import class_colors, class_tints
from lib.model import palette_json
from lib.model.palette import Palette
from lib.model.picture import Picture


@pytest.mark.parametrize("seed", range(20))
def test_a_stroke_marks_the_pixels_within_its_radius(seed):
    random = np.random.default_rng(seed)
    width, path = 2 * int(random.integers(10)) + 1, random.uniform(-10, 70, (3, 2)).astype(int)
    pixels = np.dstack(np.meshgrid(range(60), range(50)))
    along = np.concatenate([np.linspace(path[at], path[at + 1], 300) for at in (0, 1)])
    distances = np.linalg.norm(pixels[:, :, None] - along, axis=3).min(axis=2)
    marks = draw_marks((50, 60), [Stroke("", 7, width, path.ravel().tolist())])
    assert (marks[distances < width / 2 - 1] == 7).all()
    assert not marks[distances > width / 2 + 1].any()


def test_edits_follow_a_class_when_others_go():
    painting = Painting().add(3).rename(3, "Leaf").recolor(3, "0f0")
    for mark, path in (1, (0, 0, 3, 0)), (2, (1, 0)), (3, (2, 0)):
        painting = painting.paint("a", mark, 1, path)
    assert draw_marks((1, 4), painting.merge(3, 2).strokes).tolist() == [[1, 3, 3, 1]]
    assert draw_marks((1, 4), painting.delete(2).strokes).tolist() == [[1, 0, 3, 1]]
    leaf = painting.delete(2).applied_to(Palette.of(["000", "fff"]), [1, 3]).swatches[1]
    assert (leaf.name, leaf.hex, leaf.centers) == ("Leaf", "#00ff00", ((255, 255, 255),))


def test_erased_transparent_and_outside_marks_do_not_count():
    picture = Picture(np.zeros((1, 3, 3), np.uint8), np.array([[255, 255, 0]], np.uint8))
    strokes = [Stroke("", x + 1, 1, (x, 0)) for x in range(4)] + [Stroke("", ERASER, 1, (1, 0))]
    assert marks_left(picture, strokes) == {1}


def test_a_saved_class_keeps_its_tint_when_an_earlier_one_is_deleted():
    palette = Painting().add(3).delete(2).applied_to(Palette.of(["#000", "#fff"]), [1, 3])
    saved = parse_palette(palette_json.write(palette).decode())
    result = apply_palette(np.zeros((2, 2), np.uint8), saved)
    assert np.array_equal(class_colors(result.model), class_tints(3)[[0, 2]])
