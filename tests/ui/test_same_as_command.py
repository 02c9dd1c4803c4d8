"""The app and the command give the same files, and the app repeats no work."""

import csv
from pathlib import Path

import pytest
import streamlit as st

from lib.clustering.counts import ColorCounts
from lib.mapping import analysis
from lib.mapping.mapper import Mapper
from lib.model.settings import Edit
from tests.support.app import opened, opened_with_palette, uploader
from tests.support.helpers import photo, run


@pytest.mark.parametrize(
    ("image", "saving"),
    [
        (photo("logo", 1), "quantize"),
        (photo(), "quantize --colors 5 --dither floyd-steinberg --strength 0.5"),
        (photo(), "segment --max-distance 30 --despeckle 4 --names a,b,c,d"),
    ],
    ids=["logo", "dithered", "limited"],
)
def test_a_saved_palette_gives_the_same_bytes(image, saving, downloads):
    for page, command, label in (
        ("Quantization", "quantize", "Download PNG"),
        ("Segmentation", "segment", "Download PNG"),
    ):
        app = opened_with_palette(page, image, saving)
        app.session_state[f"{page.lower()}_export"] = True
        app.run()
        assert run(f"{command} mine.png --palette saved.json -o a.png --save-palette a.json") == 0
        assert downloads[label]() == Path("a.png").read_bytes()
        assert downloads["Fewhue JSON"]() == Path("a.json").read_bytes()
    assert run("measure mine.png --palette saved.json -o a.csv") == 0
    assert downloads["Download areas"]() == Path("a.csv").read_bytes()


@pytest.mark.parametrize("page", ["Quantization", "Segmentation"])
def test_colors_are_counted_once_and_a_rename_maps_nothing(page, monkeypatch):
    counted, mapped = [], []
    count, classify = analysis.count_colors, Mapper._classify

    def counting(picture) -> ColorCounts:
        counted.append(picture.shape)
        return count(picture)

    monkeypatch.setattr(analysis, "count_colors", counting)
    monkeypatch.setattr(Mapper, "_classify", lambda *all: mapped.append(1) or classify(*all))
    app = opened(page, photo()[:201])
    assert counted.count((201, 256)) == 1 and mapped
    mapped.clear()
    history = app.session_state[f"{page.lower()}_history"]
    with monkeypatch.context() as patch:  # Outside a page run, Streamlit has no session.
        patch.setattr(st, "session_state", {"tab_memory": app.session_state["tab_memory"]})
        history.apply(Edit("rename", (0, "Night")))
    app.run()
    assert any("Night" in element.proto.body for element in app.get("html"))
    assert counted.count((201, 256)) == 1 and not mapped


def test_the_table_of_areas_names_the_files_that_are_missing(downloads):
    app = opened_with_palette("Segmentation", photo(), "segment")
    whole = Path("mine.png").read_bytes()
    files = {"cut.png": whole[:900], "mine.png": whole, "a note.png": b"No picture"}
    for name, data in files.items():
        Path(name).write_bytes(data)
    uploader(app, "Images to measure").set_value([(*file, "") for file in files.items()]).run()
    assert run("measure . --palette saved.json -o a.csv") == 1
    assert downloads["Download areas"]() == Path("a.csv").read_bytes()
    rows = list(csv.DictReader(Path("a.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["file"], row["flag"], row["pixels"]) for row in rows[-2:]] == [
        ("a note.png", "not measured", ""),
        ("cut.png", "not measured", ""),
    ]
    assert rows[-2]["notes"].startswith("The file is not an image.")
