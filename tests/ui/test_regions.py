"""Regions of interest, the numbers that go with them, and classes with context."""

import csv
import io
import json
import zipfile

import numpy as np
import pytest
from playwright.sync_api import expect

from lib import load_palette
from lib.ui.workspace import regions
from tests.support.app import opened
from tests.support.driver import downloaded, on_screen, press, see, upload, visit, wait_until_drawn
from tests.support.geojson import box, feature
from tests.support.helpers import encoded
from tests.ui.test_project import click, give, history, saved

RED, GREEN, BLUE = (200, 40, 40), (40, 160, 60), (40, 60, 200)
STRIPES = np.array([RED, GREEN, BLUE], np.uint8).repeat(100, 0)[None].repeat(200, 0)


def rows_of(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


def pixels_by_region(data):
    totals = {}
    for row in rows_of(data):
        totals[row.get("roi")] = totals.get(row.get("roi"), 0) + int(row["pixels"])
    return totals


def striped():
    return give(
        opened("Segmentation", STRIPES), "Palette file", "c.txt", b"#c82828 a\n#28a03c b\n#283cc8 c"
    )


def give_regions(app, name, data):
    return give(app, "Mask or GeoJSON of regions", name, data)


def test_a_masks_regions_keep_their_pixels_and_their_image_and_go_into_a_project(downloads):
    mask = np.zeros((200, 300), np.uint8)
    mask[:40, :160] = 2 * np.random.default_rng(0).integers(2, size=(4, 16)).repeat(10, 0).repeat(
        10, 1
    )
    mask[100:, 150:], mask[120:150, 170:250] = 5, 0
    app = give_regions(striped(), "mask.png", encoded(mask))
    areas = downloads["Download areas"]()
    assert [(row["roi"], int(row["pixels"])) for row in rows_of(areas)] == [
        (str(number), (mask[:, left : left + 100] == number).sum())
        for number in (2, 5)
        for left in (0, 100, 200)
    ]
    project = saved(downloads)
    give(app, "Your image", "other.png", encoded(STRIPES[:50]))
    assert pixels_by_region(downloads["Download areas"]()) == {None: 50 * 300}

    app = give(opened("Home"), "Your image", "work.zip", project)
    assert downloads["Download areas"]() == areas
    app.switch_page("pages/2_Segmentation.py").run()
    click(app, "Remove")
    next(box for box in app.text_input if box.label == "Name of region 1").set_value("leaf").run()
    assert pixels_by_region(downloads["Download areas"]()) == {"leaf": (mask == 5).sum()}


def test_geojson_with_a_whole_and_channels_and_objects(downloads):
    ring = [[70, 0], [220, 0], [220, 200], [70, 200], [70, 0]]
    shape = {"type": "Polygon", "coordinates": [ring]}
    feature = {"type": "Feature", "geometry": shape, "properties": {"name": "leaf"}}
    app = give_regions(striped(), "leaf.geojson", json.dumps(feature).encode())
    app.multiselect("percent_of").set_value(["#c82828", "#283cc8"])
    app.checkbox("measure_channels").check()
    app.toggle("count_objects").set_value(True).run()
    assert not app.exception
    rows = rows_of(downloads["Download areas"]())
    assert [row["percent_of_area"] and float(row["percent_of_area"]) for row in rows] == [
        60,
        "",
        40,
    ]
    assert [float(row["mean_of_green"]) for row in rows] == [40, 160, 60]
    (found,) = json.loads(downloads["Objects as GeoJSON"]())["features"]
    assert (found["properties"]["class"], found["properties"]["roi"]) == ("b", "leaf")

    files = [("a.png", encoded(STRIPES), ""), ("b.png", encoded(STRIPES[:50]), "")]
    next(box for box in app.file_uploader if box.label == "Images to measure").set_value(
        files
    ).run()
    assert pixels_by_region(downloads["Download areas"]()) == {
        "leaf": 30_000,
        "whole image": 15_000,
    }
    app.checkbox("share_regions").check().run()
    assert pixels_by_region(downloads["Download areas"]()) == {"leaf": 37_500}


@pytest.mark.parametrize(
    "data, words",
    [
        (b"{]", "not GeoJSON"),
        (encoded(np.ones((9, 9), np.uint8)), "9 × 9"),
        (encoded(np.zeros((200, 300), np.uint8)), "blank"),
        (encoded(np.indices((200, 300)).sum(0).astype(np.uint8) // 8 % 2), "corners"),
    ],
    ids=["damaged", "small", "blank", "intricate"],
)
def test_regions_that_cannot_be_used_are_refused(downloads, monkeypatch, data, words):
    monkeypatch.setattr(regions, "MOST_CORNERS", 1000)
    app = give_regions(striped(), "bad", data)
    assert words in app.error[0].value
    assert pixels_by_region(downloads["Download areas"]()) == {None: 60_000}


def test_painting_keeps_context_where_only_texture_differs(downloads):
    rng = np.random.default_rng(0)
    fine, coarse = (
        rng.integers(2, size=(192, 96)),
        np.kron(rng.integers(2, size=(24, 12)), np.ones((8, 8))),
    )
    gray = (60 + 120 * np.hstack([fine, coarse])).astype(np.uint8)
    marks = np.zeros(gray.shape, np.uint8)
    marks[10:180, 20:70], marks[10:180, 120:170] = 1, 2
    app = opened("Segmentation", np.dstack([gray] * 3), classes="painted", style="unsure")
    give(app, "Mask or GeoJSON", "marks.png", encoded(marks))
    captions = " ".join(caption.value for caption in app.caption)
    assert "**color with context** (Fewhue's choice)" in captions and "upper bound" in captions
    shares = [float(row["percent"]) for row in rows_of(downloads["Download areas"]())]
    assert shares == pytest.approx([50, 50], abs=8)
    classes = zipfile.ZipFile(io.BytesIO(saved(downloads))).read("palette.json")
    assert load_palette(classes).has_context
    app.number_input("segmentation.limit").set_value(50.0).run()
    assert not history(app).palette.has_context
    app.selectbox("context").set_value("yes").run()
    assert history(app).palette.has_context and history(app).palette.max_distance is None

    app = give(opened("Segmentation", np.dstack([gray] * 3)), "Palette file", "c.json", classes)
    assert history(app).palette.has_context and app.number_input("segmentation.limit").disabled
    assert (
        "context" in give(opened("Quantization"), "Palette file", "c.json", classes).error[0].value
    )


def test_a_lasso_and_a_polygon_are_measured_and_survive_a_reload(page):
    visit(page, "/Segmentation")
    upload(page, "stripes.png", encoded(STRIPES))
    see(page, "300 × 200")
    page.get_by_text("Draw regions to measure").click()
    see(page, "Drag around a region")
    wait_until_drawn(page)
    page.mouse.move(*on_screen(page, 20, 20))
    page.mouse.down()
    for corner in (120, 20), (120, 120), (20, 120):
        page.mouse.move(*on_screen(page, *corner), steps=3)
    page.mouse.up()
    for corner in (150, 20), (250, 20), (250, 120), (150, 20):
        page.mouse.click(*on_screen(page, *corner))
    see(page, "rows for 2 regions")
    page.reload()
    see(page, "rows for 2 regions")
    totals = pixels_by_region(downloaded(page, "Download areas"))
    assert totals == pytest.approx({"1": 10_000, "2": 5000}, rel=0.02)


def test_undo_and_redo_cover_regions_and_leave_those_drawn_among_painted_classes(page):
    def draw(name, left):
        shape = json.dumps(feature(box(left, 0, left + 10, 10), name=name)).encode()
        upload(page, "a.geojson", shape, "Mask or GeoJSON of regions")

    def names_are(*names):
        fields = page.get_by_label("Name of region")
        expect(fields).to_have_count(len(names))
        for place, name in enumerate(names):
            expect(fields.nth(place)).to_have_value(name)
        wait_until_drawn(page)

    visit(page, "/Segmentation")
    upload(page, "stripes.png", encoded(STRIPES))
    see(page, "300 × 200")
    page.get_by_text("Upload, name or remove regions").click()
    draw("leaf", 0)
    names_are("leaf")
    draw("stem", 20)
    names_are("leaf", "stem")
    page.get_by_role("button", name="Remove", exact=True).first.click()
    names_are("stem")
    press(page, "Undo")
    names_are("leaf", "stem")
    page.get_by_text("Paint examples", exact=True).click()
    see(page, "Drag on the picture to paint")
    draw("root", 40)
    names_are("leaf", "stem", "root")
    page.get_by_text("Automatic", exact=True).click()
    see(page, "Number of classes")
    page.reload()
    page.get_by_text("Upload, name or remove regions").click()
    names_are("leaf", "stem", "root")
    press(page, "Undo")
    names_are("leaf", "root")
    press(page, "Redo")
    names_are("leaf", "stem", "root")
    assert pixels_by_region(downloaded(page, "Download areas")) == dict.fromkeys(
        ("leaf", "stem", "root"), 100
    )
