"""version-1.zip was written once, and must never be written again: every version opens it."""

import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

from lib import apply_palette, learn_project, load_palette
from lib.learning.marks import Marks
from lib.learning.strokes import Painting, draw_marks
from lib.model.picture import Picture
from lib.projects.archive import ProjectError, project_zip, read_project
from tests.support.helpers import run

FIXTURE = Path(__file__).with_name("version-1.zip")


def stripes():
    colors = np.array([(200, 40, 40), (40, 160, 60), (40, 60, 200)], np.uint8)
    return colors.repeat(100, 0)[None].repeat(200, 0)


def changed(change=lambda index: None, folder="", extra=()):
    stream = io.BytesIO()
    with zipfile.ZipFile(FIXTURE) as old, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as new:
        files = {name: old.read(name) for name in old.namelist()}
        change(index := json.loads(files["project.json"]))
        for name, data in (files | {"project.json": json.dumps(index)} | dict(extra)).items():
            new.writestr(folder + name, data)
    return stream


@pytest.mark.parametrize("folder", ["", "packed again/"])
def test_version_1_gives_its_classes(folder):
    palette = learn_project(changed(folder=folder))
    assert [swatch.name for swatch in palette.swatches] == ["Rust", "Class 2", "Class 3"]
    assert palette.pixel_size == 0.25
    assert apply_palette(stripes(), palette).labels[0, ::100].tolist() == [0, 1, 2]


def test_a_project_that_is_saved_again_is_the_same():
    old = read_project(FIXTURE)
    new = read_project(io.BytesIO(project_zip(old, lambda image: image.picture().shape)))
    assert (new.painting, new.learning, new.palette) == (old.painting, old.learning, old.palette)
    assert new.images[0].read() == old.images[0].read()


def test_the_command_takes_the_project_or_its_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("p.zip").write_bytes(project_zip(read_project(FIXTURE), lambda _: (200, 300)))
    zipfile.ZipFile("p.zip").extractall()
    assert run("learn p.zip --save-palette a.json --unit mm") == 0
    assert run("learn images/1-stripes.png marks/1-stripes.png --save-palette b.json") == 0
    whole, parts = load_palette("a.json"), load_palette("b.json")
    assert np.array_equal(whole.colors, parts.colors) and whole.unit == "mm"
    assert run("learn p.zip --save-palette c.json --names a,b,c") != 0


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda index: index.update(version=2), "newer version"),
        (lambda index: index.update(format="other"), "not a Fewhue project"),
        (lambda index: index.pop("classes"), "damaged"),
        (lambda index: index["images"][0].update(file="../stripes.png"), "lacks its file"),
        (lambda index: index["strokes"][0].update(mark=9), "no class"),
        (lambda index: index["strokes"][0].update(path=[1, 2, 3]), "pairs"),
        (lambda index: index["learning"].update(despeckle=-1), "damaged"),
        (lambda index: index.update(images=index["images"] * 1999), "unpacks to"),
    ],
)
def test_a_bad_project_is_refused(change, reason):
    with pytest.raises(ProjectError, match=reason):
        read_project(changed(change), 10**6)


def test_the_unpacked_size_counts():
    with pytest.raises(ProjectError, match=r"unpacks to 2\.0 MB"):
        read_project(changed(extra={"zeros": bytes(2 * 10**6)}), 10**6)


def test_a_value_is_one_class_in_every_mask_and_strokes_go_over_it():
    painting, picture = Painting(), Picture(np.zeros((1, 4, 3), np.uint8))
    for image, values in ("a", [0, 100, 200, 200]), ("b", [200, 200, 0, 50]):
        painting = painting.with_mask(image, picture, Marks([np.array([values], np.uint8)]))
    painting = painting.paint("b", 1, 1, (0, 0))
    assert draw_marks((1, 4), *painting.on("b")).tolist() == [[1, 2, 0, 3]]
    assert draw_marks((1, 4), *painting.delete(2).on("a")).tolist() == [[0, 1, 0, 0]]
