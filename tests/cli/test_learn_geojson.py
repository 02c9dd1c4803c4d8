import json

import numpy as np
import pytest
import tifffile
from PIL import Image

from lib import apply_palette, load_palette
from lib.cli import main
from tests.support.geojson import box, feature


@pytest.mark.parametrize("context", ["no", "yes"])
@pytest.mark.parametrize("is_slide", [False, True])
def test_classes_are_learned_from_qupaths_shapes(tmp_path, monkeypatch, capsys, is_slide, context):
    if is_slide:
        monkeypatch.setattr("lib.reading.sources.BYTES_AT_ONCE", 1000)
    monkeypatch.chdir(tmp_path)
    truth = np.tile(np.arange(400) >= 200, (300, 1)).astype(int)
    noise = np.random.default_rng(0).integers(0, 20, (300, 400, 3))
    rgb = (np.array([[220, 180, 200], [90, 40, 120]])[truth] + noise).astype(np.uint8)
    tifffile.imwrite("a.tif", rgb, tile=(128, 128))
    shapes = [feature(box(210, 20, 300, 60), "Tumor"), feature(box(100, 20, 190, 60), "Stroma")]
    (tmp_path / "a.geojson").write_text(json.dumps(shapes))
    line = f"learn a.tif a.geojson --save-palette p.json --context {context} --json"
    assert main(line.split()) == 0
    printed = json.loads(capsys.readouterr().out)
    classes = [(row["name"], row["pixels"]) for row in printed["classes"]]
    assert classes == [("Stroma", 3600), ("Tumor", 3600)]
    assert (load_palette("p.json").background is None) == is_slide
    assert printed["context"] == (context == "yes")
    assert (apply_palette(rgb, load_palette("p.json")).labels == truth).mean() > 0.95


@pytest.fixture
def scored(tmp_path, monkeypatch, capsys):
    """Measures a black and a white half against shapes that lie beside the image."""
    monkeypatch.chdir(tmp_path)
    Image.fromarray(np.tile(np.arange(40) >= 20, (10, 1))).save("a.png")
    (tmp_path / "p.txt").write_text("#000 Tumor\n#fff Stroma")

    def score(names, reference):
        shapes = [feature(box(0, 0, 25, 10), names[0]), feature(box(25, 0, 40, 10), names[1])]
        (tmp_path / "a.geojson").write_text(json.dumps(shapes))
        status = main(f"measure a.png --palette p.txt --json --reference {reference}".split())
        printed = capsys.readouterr()
        if status:
            return printed.err
        return [(row["reference_pixels"], row["dice"]) for row in json.loads(printed.out)]

    return score


@pytest.mark.parametrize("reference", ["a.geojson", "."])
def test_shapes_are_a_reference_for_the_classes_of_their_names(scored, reference):
    assert scored(["tumor", "Stroma"], reference) == [(250, 400 / 450), (150, 300 / 350)]


def test_shapes_that_would_score_the_wrong_class_are_refused(scored):
    assert "only some of the classes Tumor, Stroma" in scored(["Tumor", "Fat"], "a.geojson")


def test_a_mask_is_the_reference_before_shapes_beside_it(scored):
    Image.fromarray(np.tile(1 + (np.arange(40) >= 20), (10, 1)).astype(np.uint8)).save("a-mask.png")
    assert scored(["Tumor", "Stroma"], ".") == [(200, 1), (200, 1)]


@pytest.mark.parametrize("context", ["no", "yes"])
def test_only_classes_by_color_report_an_adjustment(tmp_path, monkeypatch, capsys, context):
    monkeypatch.chdir(tmp_path)
    tifffile.imwrite("a.tif", np.tile(np.arange(200, dtype=np.uint8), (100, 1)))
    shapes = [feature(box(10, 20, 60, 60), "Dark"), feature(box(140, 20, 190, 60), "Light")]
    (tmp_path / "a.geojson").write_text(json.dumps(shapes))
    assert main(f"learn a.tif a.geojson --save-palette p.json --context {context}".split()) == 0
    assert ("Adjustment: none" in capsys.readouterr().out) == (context == "no")
