import json

import numpy as np
import pytest
import tifffile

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
