"""Saving and opening projects, masks, and the guards against lost work."""

import io
import json
import zipfile

import numpy as np
import pytest
from playwright.sync_api import expect

from lib import learn_project, load_palette
from lib.learning.strokes import Painting
from tests.projects.test_archive import FIXTURE, stripes
from tests.support.app import opened, uploader
from tests.support.driver import downloaded, drag, press, see, upload, visit
from tests.support.geojson import box, feature
from tests.support.helpers import encoded


def give(app, label, name, data):
    uploader(app, label).set_value((name, data, "")).run()
    assert not app.exception
    return app


def click(app, label):
    next(button for button in app.button if button.label.endswith(label)).click().run()
    assert not app.exception


def saved(downloads):
    return next(file for label, file in downloads.items() if "Save project" in label)()


def history(app, page="segmentation"):
    return app.session_state[f"{page}_history"]


def masked():
    marks = np.zeros((200, 300), np.uint8)
    marks[50:150, 20:60], marks[50:150, 120:160] = 1, 3
    return give(
        opened("Segmentation", stripes(), classes="painted"),
        "Mask or GeoJSON",
        "m.png",
        encoded(marks),
    )


def test_a_project_opens_from_the_other_page_with_the_classes_that_the_library_learns(downloads):
    app = masked()
    app.number_input(key="segmentation.specks").set_value(7).run()
    data, before = saved(downloads), history(app)
    assert before.marks == (1, 2)
    inside = load_palette(zipfile.ZipFile(io.BytesIO(data)).read("palette.json"))
    assert learn_project(io.BytesIO(data)) == inside and inside.despeckle == 7

    after = history(give(opened("Quantization"), "Your image", "work.zip", data))
    assert after.document.painting == before.document.painting
    assert after.palette == before.palette


def test_a_typed_pixel_size_is_in_the_project_and_comes_back(downloads):
    def box(app):
        return next(field for field in app.number_input if field.label == "Side of a pixel")

    box(masked()).set_value(0.5).run()
    data = saved(downloads)
    assert learn_project(io.BytesIO(data)).pixel_size == 0.5
    assert box(give(opened("Home"), "Your image", "work.zip", data)).value == 0.5


def test_a_loaded_palette_and_the_settings_come_back(downloads):
    app = opened("Quantization", stripes(), method="octree")
    give(app, "Palette file", "inks.txt", b"#14305c Navy\n#ffc21a Gold")
    data = saved(downloads)
    other = give(opened("Quantization"), "Your image", "work.zip", data)
    assert [own.name for own in history(other, "quantization").palette.swatches] == ["Navy", "Gold"]
    assert other.session_state["method"] == "octree"


def test_version_1_opens_in_the_app():
    app = give(opened("Segmentation"), "Your image", "old.zip", FIXTURE.read_bytes())
    assert [own.name for own in history(app).palette.swatches] == ["Rust", "Class 2", "Class 3"]


def test_geojson_serves_as_marks_and_names_the_classes():
    shapes = [feature(box(20, 50, 60, 150), "Rust"), feature(box(120, 50, 160, 150), "Moss")]
    app = opened("Segmentation", stripes(), classes="painted")
    give(app, "Mask or GeoJSON", "m.geojson", json.dumps(shapes).encode())
    colors = {swatch.name: swatch.color for swatch in history(app).palette.swatches}
    assert colors.keys() == {"Rust", "Moss"}
    assert colors["Rust"] == pytest.approx(stripes()[50:150, 20:60].mean(axis=(0, 1)), abs=1)
    assert colors["Moss"] == pytest.approx(stripes()[50:150, 120:160].mean(axis=(0, 1)), abs=1)


def test_a_mask_of_another_size_is_refused():
    app = opened("Segmentation", stripes(), classes="painted")
    give(app, "Mask or GeoJSON", "m.png", encoded(np.eye(20, dtype=np.uint8)))
    assert "300 × 200" in app.error[0].value
    assert history(app).document.painting == Painting()


def test_removing_a_marked_image_asks_until_it_is_saved(downloads):
    app = masked()
    app.button(key="remove_image_1").click().run()
    assert "are not saved" in app.warning[0].value
    click(app, "Keep it")
    saved(downloads)
    app.button(key="remove_image_1").click().run()
    assert "remove_image_1" not in [button.key for button in app.button]


def test_the_example_does_not_teach_the_next_image():
    app = opened("Segmentation")
    click(app, "stained tissue")
    assert len(history(app).marks) == 3
    give(app, "Your image", "mine.png", encoded(stripes()))
    assert history(app).document.painting == Painting()


def test_painting_starts_from_the_names_of_loaded_classes():
    app = opened("Segmentation", stripes())
    give(app, "Palette file", "classes.txt", b"#c82828 Rust\n#28a03c Moss")
    app.session_state["classes"] = "painted"
    app.run()
    assert [own.name for own in history(app).document.painting.classes] == ["Rust", "Moss"]
    assert "loaded classes" in app.info[0].value


def test_work_outlives_a_reload_without_a_network_and_goes_on_in_another_browser(page, server):
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    visit(page, "/Segmentation?classes=painted")
    upload(page, "first.png", encoded(stripes()))
    see(page, "300 × 200")
    drag(page, (50, 40), (50, 160))
    press(page, "Paint Class 2")
    drag(page, (150, 40), (150, 160))
    see(page, "2 classes in")

    page.context.set_offline(True)
    with page.expect_event("framenavigated"):
        page.evaluate("setTimeout(() => location.reload())")
    page.wait_for_timeout(500)
    assert page.url.startswith("chrome-error") and asked == ["beforeunload"]
    page.context.set_offline(False)
    page.evaluate("setTimeout(() => location.reload())")
    see(page, "2 classes in")
    see(page, "300 × 200")

    page.get_by_role("button", name="Export").click()
    data = downloaded(page, "Save project")
    page.reload()
    assert asked == ["beforeunload"]
    assert len(json.loads(zipfile.ZipFile(io.BytesIO(data)).read("project.json"))["strokes"]) == 2

    with page.context.browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        other = context.new_page()
        visit(other, f"{server.url}/Quantization")
        upload(other, "work.zip", data)
        see(other, "2 classes in")
        press(other, "Add a class")
        drag(other, (250, 40), (250, 160))
        see(other, "3 classes in")
        expect(other.get_by_role("button", name="first.png", exact=True)).to_be_visible()
