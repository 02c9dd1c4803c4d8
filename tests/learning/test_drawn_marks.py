import json

import numpy as np
import pytest
import tifffile

from lib.learning import slide_tiles
from lib.learning.marks import Marks
from lib.model.picture import ImageError
from lib.reading.slide import Slide
from lib.reading.sources import open_source
from tests.support.geojson import box, feature

IMAGE = np.zeros((20, 30, 3), np.uint8)


def drawn(*features, **options):
    marks = Marks([json.dumps(features).encode()], **options)
    return marks, next(marks.drawn.beside([IMAGE]))[1]


def test_classes_have_the_files_names_and_small_shapes_lie_on_top():
    marks, numbers = drawn(
        feature(box(2, 2, 4, 5), "Tumor"),
        feature(box(0, 0, 10, 10), "Stroma"),
        feature(box(0, 0, 30, 20), "Region*"),
        feature(box(20, 0, 30, 20)),
    )
    expected = np.zeros((20, 30))
    expected[:10, :10], expected[2:5, 2:4] = 1, 2
    assert np.array_equal(numbers, expected)
    assert (marks.names, marks.pixels) == (["Stroma", "Tumor"], [94, 6])


def test_a_legend_merges_and_ignores_beside_a_background():
    shapes = [feature(box(x, 0, x + 1, 20), name) for x, name in enumerate("abc")]
    marks, numbers = drawn(*shapes, background=True, legend="c=cell,a=cell,*=ignore")
    assert numbers[0, :4].tolist() == [2, 0, 2, 1]
    assert (marks.names, marks.titles) == (["", "cell"], ["unmarked", "c, a"])
    with pytest.raises(ImageError, match="mean: b, c"):
        drawn(*shapes, legend="a=cell")


def test_lines_and_points_are_three_pixels_wide():
    line = {"type": "LineString", "coordinates": [[2.5, 5.5], [12.5, 5.5]]}
    point = {"type": "MultiPoint", "coordinates": [[20.5, 10.5]]}
    expected = np.zeros((20, 30))
    expected[4:7, 1:14], expected[9:12, 19:22] = 1, 2
    assert np.array_equal(drawn(feature(line, "a"), feature(point, "b"))[1], expected)


def test_masks_and_shapes_do_not_mix():
    with pytest.raises(ImageError, match="all as masks"):
        Marks([json.dumps(box(0, 0, 2, 2)).encode(), np.ones((2, 2))])


@pytest.fixture
def slide(tmp_path, monkeypatch):
    monkeypatch.setattr("lib.reading.sources.BYTES_AT_ONCE", 1000)
    values = np.random.default_rng(0).integers(0, 900, (1100, 1300), np.uint16)
    values[1000:, :100] += 3000  # Far from the marks, but it sets the scale.
    tifffile.imwrite(tmp_path / "slide.tif", values, tile=(128, 128))
    return tmp_path / "slide.tif"


def test_a_slide_is_read_around_its_marks_on_its_whole_scale(slide, monkeypatch):
    whole = open_source(slide).read(np.s_[0:1100, 0:1300]).rgb
    windows, read = [], Slide.read
    monkeypatch.setattr(Slide, "read", lambda self, w: windows.append(w) or read(self, w))
    shapes = [feature(box(300, 300, 310, 320), "a"), feature(box(1290, 0, 1300, 5), "b")]
    marks = Marks([json.dumps(shapes).encode()])
    picture, numbers = next(marks.drawn.beside([slide]))
    assert windows == [np.s_[0:384, 1152:1300], np.s_[128:640, 128:640]]
    assert np.array_equal(picture.rgb[512:], whole[128:640, 128:640])
    assert np.array_equal(picture.rgb[numbers == 1], whole[300:320, 300:310].reshape(-1, 3))
    assert np.array_equal(picture.rgb[numbers == 2], whole[:5, 1290:].reshape(-1, 3))
    assert marks.drawn.adjustment_for([slide], "auto") == "none"


def test_a_rare_class_is_kept_when_a_slide_has_too_many_marked_tiles(slide, monkeypatch):
    monkeypatch.setattr(slide_tiles, "MOST_TILES", 3)
    shapes = [feature(box(0, 0, 1300, 1100), "a"), feature(box(700, 700, 702, 702), "b")]
    marks = Marks([json.dumps(shapes).encode()])
    assert len(next(marks.drawn.beside([slide]))[1]) == 3 * 512
    assert marks.pixels[1] == 4
