import json
from pathlib import Path

import imagecodecs
import numpy as np
import pytest
import rasterio
import tifffile
from PIL import Image, ImageCms, ImageDraw
from rasterio.transform import Affine

from lib import ImageError, learn_classes, load_palette
from lib.cli import main
from lib.learning.marks import Marks
from lib.learning.references import References
from lib.model.picture import Picture
from tests.support.helpers import numbers_in

RED, GREEN, BLUE, BLACK, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 0, 0), (255, 255, 255)


def slide():
    """Rings of three classes."""
    radius = np.hypot(*(np.indices((60, 60)) - 30))
    mask = (1 + (radius < 20) + (radius < 10)).astype(np.uint8)
    noise = np.random.default_rng(0).normal(0, 4, (60, 60, 3))
    return (260 - 60 * mask[..., None].astype(int) + noise).astype(np.uint8), mask


def stripes(*values, dtype=np.uint8):
    return np.array([values], dtype).repeat(4, axis=1).repeat(12, axis=0)


def classes(*sources, **options):
    """Of each stripe, in the last source."""
    return numbers_in(*sources, **options)[0, ::4].tolist()


def indexed(indices, colors):
    image = Image.fromarray(stripes(*indices))
    image.putpalette(np.array(colors, np.uint8).tobytes())
    return image


def write_map(path, values, west=500_000, **options):
    place = {"crs": "EPSG:32633", "transform": Affine(30, 0, west, 0, -30, 4_100_000)}
    with rasterio.open(
        path, "w", "GTiff", *values.shape[::-1], 1, dtype=values.dtype, **place, **options
    ) as file:
        file.write(values, 1)
    return path


def write_marks(kind, marks, path):
    paints = np.array([(0, 0, 0), (255, 0, 0), (0, 160, 0), (0, 0, 255)], np.uint8)
    if kind == "16-bit":
        Image.fromarray(marks.astype(np.uint16)).save(path, "PNG")
    elif kind in ("int32", "int64", "float32", "float64", "uint16"):
        tifffile.imwrite(path, marks.astype(kind), compression="zlib")
    elif kind == "levels":
        Image.fromarray(marks * 85).save(path, "PNG")
    elif kind in ("indexed", "packed"):
        image = Image.fromarray(marks if kind == "indexed" else 3 - marks)
        image.putpalette((paints[[0, 3, 1, 2]] if kind == "indexed" else paints[::-1]).tobytes())
        image.save(path, "PNG")
    elif kind == "layer":
        Image.fromarray(np.dstack([paints[marks], (marks > 0) * np.uint8(128)])).save(path, "PNG")
    elif kind == "turned":
        exif = Image.Exif()
        exif[274] = 6
        Image.fromarray(np.rot90(marks)).save(path, "PNG", exif=exif)
    else:
        paints[0] = 255 * (kind == "on white")
        profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
        Image.fromarray(paints[marks]).save(path, "PNG", icc_profile=profile)


@pytest.mark.parametrize(
    "kind",
    ["16-bit", "int32", "int64", "float32", "float64", "uint16", "levels",
     "indexed", "packed", "layer", "turned", "on white", "on black"],
)  # fmt: skip
def test_marks_read_alike_however_they_are_saved(kind, tmp_path):
    marks = slide()[1]
    marks[:25] = 0
    write_marks(kind, marks, tmp_path / "marks")
    assert (numbers_in(tmp_path / "marks") == marks).all()


def test_a_soft_brush_makes_no_classes_of_its_own():
    canvas = Image.new("RGB", (400, 400))
    ImageDraw.Draw(canvas).line((20, 20, 380, 90), "red", 30)
    ImageDraw.Draw(canvas).line((20, 220, 380, 330), "blue", 30)
    assert Marks([canvas.reduce(4)]).titles == ["#ff0000", "#0000ff"]


def test_bad_marks_name_their_fault(tmp_path):
    image, mask = slide()
    Image.fromarray(mask).save(tmp_path / "marks.jpg")
    for marks, cause in [
        ([mask[1:]], "shape"),
        ([mask, mask], "marks for 2"),
        ([mask > 1], "at least two"),
        ([mask / 2], "whole numbers"),
        ([image], "like a photo"),
        ([tmp_path / "marks.jpg"], "JPEG"),
    ]:
        with pytest.raises((ValueError, ImageError), match=cause):
            learn_classes([image], marks)


def test_the_command_learns_what_the_library_does(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    image, mask = slide()
    Image.fromarray(image).save("a.png")
    Image.fromarray(mask - 1).save("marks.png")
    words = "learn a.png marks.png --background --names a,b,c --save-palette c.json --json"
    assert main(words.split()) == 0
    assert load_palette("c.json") == learn_classes(
        [image], [mask - 1], list("abc"), background=True
    )
    assert [row["mark"] for row in json.loads(capsys.readouterr().out)["classes"]] == list("012")


@pytest.mark.parametrize(
    ("values", "background", "expected"),
    [
        ((0, 6, 7), False, [0, 1, 2]),
        ((0, 6, 7), True, [1, 2, 3]),
        ((0, 1, 255), True, [1, 2, 0]),
        ((1, 20, 255), False, [1, 2, 0]),
        ((0, 255), True, [1, 2]),
        ((0, 128, 255), False, [0, 1, 2]),
        ((0, 311, 111), False, [0, 2, 1]),
        ((BLACK, WHITE, BLACK, RED), False, [0, 1, 0, 2]),
    ],
)
def test_the_rule(values, background, expected):
    assert classes(stripes(*values, dtype=np.uint16), background=background) == expected


def test_an_inverted_lookup_table_changes_nothing(tmp_path):
    tifffile.imwrite(tmp_path / "a.tif", stripes(0, 255), photometric="miniswhite")
    ramp = np.arange(255, -1, -1).repeat(3)
    for source in tmp_path / "a.tif", indexed((0, 255), ramp):
        assert classes(source, background=True) == [1, 2]


@pytest.mark.parametrize(("dtype", "gap"), [("u1", 200), ("i2", -9999), ("f4", np.nan)])
def test_no_data_is_no_class_and_no_background(dtype, gap, tmp_path):
    path = write_map(tmp_path / "a.tif", stripes(0, 1, gap, dtype=dtype), nodata=gap)
    assert classes(path, background=True) == [1, 2, 0]


def test_indexed_files_whose_palettes_differ_go_by_color():
    first = indexed((0, 1, 2, 3), [BLACK, RED, GREEN, BLUE])
    assert classes(first, indexed((0, 1, 2, 3), [BLACK, BLUE, GREEN, RED])) == [0, 3, 2, 1]
    assert classes(first, indexed((0, 1), [BLACK, BLUE])) == [0, 3]
    assert classes(indexed((0, 1, 2), [RED, BLUE, WHITE])) == [1, 2, 0]
    assert classes(first, legend="#0000ff=a,#ff0000=b,#00ff00=b") == [0, 2, 2, 1]


def test_strays_make_no_class_and_thin_lines_do():
    marks = stripes(BLACK, BLACK, RED, RED, BLUE)
    marks[2:10:2, 12, 0] = 254, 250, 229, 210
    marks[:, 2], marks[:, 5] = GREEN, (128, 0, 0)
    assert Marks([marks]).titles == ["#800000", "#ff0000", "#00ff00", "#0000ff"]
    numbers = stripes(*range(10, 210, 10))
    numbers[5] = 77
    assert len(Marks([numbers]).titles) == 21
    borders = stripes(0, 255)
    borders[:, 4] = 128
    assert Marks([borders]).titles == ["128", "255"]


@pytest.mark.parametrize(
    ("values", "found", "legend", "expected"),
    [
        ((WHITE, BLACK, WHITE, RED), "0, 255, #ff0000", "255=ignore,0=a,#ff0000=b", [0, 1, 0, 2]),
        ((0, 128, *[255] * 9), "0, 128, 255", {0: "a", 128: "b", 255: "ignore"}, [1, 2] + [0] * 9),
        ((-1, 1, 2), "-1, 1, 2", "-1=ignore,1-2", [0, 1, 2]),
        (range(179), "0, 1-178", "0=ground,*=cell", [1] + [2] * 178),
        (range(400), "0, 1-399", "1-999=cell,0=ground", [2] + [1] * 399),
    ],
)
def test_what_is_undecided_is_refused_until_a_legend_says(values, found, legend, expected):
    marks = stripes(*values, dtype=np.int32)
    with pytest.raises(ImageError, match=f"are {found}. .*--classes"):
        Marks([marks])
    assert classes(marks, legend=legend) == expected


@pytest.mark.parametrize("legend", ["", "1=a", "1=a,1-2=b", "red=a", "2-1=a", "1-99999999", [1]])
def test_a_bad_legend_is_refused(legend):
    with pytest.raises((ValueError, ImageError), match="legend"):
        Marks([stripes(0, 1, 2)], legend=legend)


def test_references_follow_a_legend_by_name(tmp_path):
    Image.fromarray(stripes(0, 5, 9)).save(tmp_path / "mask.png")
    masks = {Path("a"): tmp_path / "mask.png"}
    references = References(masks, list("abcd"), True, "5=d,9=b")
    assert references.of(Path("a"), Picture(np.zeros((12, 12, 3), np.uint8)))[0, ::4].tolist() == [
        1,
        4,
        2,
    ]


def test_the_command_and_the_library_say_what_they_learned(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    image = np.random.default_rng(0).integers(256, size=(60, 60, 3), dtype=np.uint8)
    marks = np.tile(stripes(*[1] * 4, *[0] * 5, *[255] * 2, *[1] * 4), (5, 1))
    Image.fromarray(image).save("a.png")
    Image.fromarray(marks).save("marks.png")
    assert (
        main(["learn", "a.png", "marks.png", "--background", "--save-palette", "c.json", "--json"])
        == 0
    )
    out, err = capsys.readouterr()
    report = json.loads(out)
    assert [row["pixels"] for row in report["classes"]] == [1200, 1920]
    assert report["ignored"] == {"mark": "255", "pixels": 480}
    assert all(row["area_error_percent"] > 0 for row in report["classes"])
    assert load_palette("c.json").background == 0  # The other class holds most of the border.
    with pytest.warns(UserWarning) as caught:
        assert learn_classes([image], [marks], background=True).background == 0
    assert str(caught[0].message) in err


def test_numbers_in_a_deep_color_png_are_kept(tmp_path):
    values = np.dstack([stripes(0, 1, 2, dtype=np.uint16)] * 3)
    (tmp_path / "a.png").write_bytes(imagecodecs.png_encode(values))
    assert classes(tmp_path / "a.png") == [0, 1, 2]


def test_a_few_round_objects_are_refused_and_a_few_strokes_are_not():
    disk = np.hypot(*(np.indices((21, 21)) - 10)) < 8
    with pytest.raises(ImageError, match="Each object"):
        Marks([np.hstack([disk * number for number in range(1, 7)])])
    assert classes(stripes(*range(7))) == list(range(7))


def test_marks_on_a_map_must_lie_where_their_scene_does(tmp_path):
    scene = write_map(tmp_path / "scene.tif", stripes(20, 200))
    assert len(learn_classes([scene], [write_map(tmp_path / "a.tif", stripes(1, 2))])) == 2
    shifted = write_map(tmp_path / "b.tif", stripes(1, 2), west=500_090)
    with pytest.raises(ImageError, match=r"b\.tif: The marks do not lie"):
        learn_classes([scene], [shifted])
    assert main(["learn", str(scene), str(shifted), "--save-palette", str(tmp_path / "c.json")])
