"""Classes on the Segmentation page: their one color, their pixel size and the batch's overlays."""

import io
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image
from playwright.sync_api import expect

from lib.color.srgb import to_hex
from lib.measuring.overlay import class_tints
from tests.support.app import opened, opened_with_palette, uploader
from tests.support.driver import downloaded, drag, enter, press, see, shown, upload, visit
from tests.support.files import bands_tiff, scene
from tests.support.helpers import encoded, photo, run
from tests.ui.test_painting import BLUE, GREEN, RED, stripes


def pixels_of(png):
    return np.array(Image.open(io.BytesIO(png)).convert("RGB"))


def side_box(app):
    return next(box for box in app.number_input if box.label == "Side of a pixel")


def says(app, text):
    return any(text in caption.value for caption in app.caption)


def test_loaded_classes_have_the_commands_overlay_and_none_of_dongs_tabs(downloads):
    assert "Dong's tables" in [tab.label for tab in opened("Segmentation", photo()).tabs]
    app = opened_with_palette("Segmentation", photo(), "segment")
    assert not app.tabs
    assert run("measure mine.png --palette saved.json -o a.csv --overlays drawn") == 0
    expected = pixels_of(next(Path("drawn").iterdir()).read_bytes())
    assert np.array_equal(pixels_of(downloads["Picture as shown"]()), expected)
    tables = [part.proto.body for part in app.get("html") if "<table" in part.proto.body]
    assert len(tables) == 2
    assert all(to_hex(tint) in table for table in tables for tint in class_tints(4))


def test_every_class_has_a_tint_of_its_own_that_more_classes_do_not_move():
    assert len(np.unique(class_tints(256), axis=0)) == 256
    assert np.array_equal(class_tints(3), class_tints(40)[:3])


def test_a_typed_pixel_size_stays_with_its_image(downloads):
    app = opened("Segmentation", photo())
    side_box(app).set_value(2.0).run()
    assert says(app, "Typed") and ",2,2,µm" in downloads["Download areas"]().decode()
    size = {"PhysicalSizeX": 0.25, "PhysicalSizeY": 0.25}
    tifffile.imwrite("b.ome.tif", photo()[:120], photometric="rgb", metadata=size)
    uploader(app, "Your image").set_value(("b.ome.tif", Path("b.ome.tif").read_bytes(), "")).run()
    assert side_box(app).value == 0.25 and says(app, "Stated by the file")
    assert ",0.25," in downloads["Download areas"]().decode()
    uploader(app, "Your image").set_value(("c.png", encoded(photo()[:60]), "")).run()
    assert side_box(app).value == 0 and says(app, "No pixel size is known")
    next(box for box in app.selectbox if box.label == "Image").set_value("upload-1").run()
    assert side_box(app).value == 2


def test_an_image_with_other_bands_can_get_classes_of_its_own(downloads):
    Path("scene.tif").write_bytes(bands_tiff(scene()))
    assert run("segment scene.tif --save-palette saved.json") == 0
    app = opened("Segmentation", photo())
    uploader(app, "Palette file").set_value(("saved.json", Path("saved.json").read_bytes(), ""))
    app.run()
    assert "do not fit this image" in app.warning[0].value
    next(button for button in app.button if "own classes" in button.label).click().run()
    assert not app.exception and not app.warning and says(app, "classes in")


def test_the_picture_is_saved_as_shown_and_an_overlay_leads_to_painting(page):
    image = stripes(RED, GREEN, BLUE)
    visit(page, "/Segmentation?classes=painted&opacity=20")
    see(page, "Drag on the picture")
    upload(page, "first.png", encoded(image))
    see(page, "300 × 200")
    drag(page, (50, 40), (50, 160))
    press(page, "Paint Class 2")
    drag(page, (250, 40), (250, 160))
    see(page, "2 classes in")
    saved = pixels_of(downloaded(page, "Picture as shown"))
    assert saved[100, [50, 250]].tolist() == class_tints(2).tolist()

    page.get_by_text("Show the strokes").click()
    page.wait_for_url("**strokes=**")
    is_blank = "c => !c.getContext('2d').getImageData(0, 0, c.width, c.height).data.some(Boolean)"
    saved = pixels_of(downloaded(page, "Picture as shown"))
    assert page.locator("canvas.strokes").evaluate(is_blank)
    assert np.array_equal(saved, shown(page.get_by_alt_text("Result").first))
    tinted = 0.8 * np.array([RED, BLUE]) + 0.2 * class_tints(2)
    assert np.abs(saved[100, [50, 250]] - tinted).max(axis=1).min() <= 1  # One is the background.

    upload(page, "next.png", encoded(image.repeat(2, 0)), "Images to measure")
    see(page, "1. next.png")
    enter(page, "Side of a pixel", "3")
    see(page, "3 µm")
    page.get_by_role("button", name="Open overlay 1").click()
    assert pixels_of(downloaded(page, "Download overlay")).shape == (400, 300, 3)
    page.get_by_role("button", name="Paint on this image").click()
    see(page, "300 × 400")
    expect(page.get_by_label("Side of a pixel", exact=True)).to_have_value("0")
