import io
import json
import re

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from lib import apply_palette, load_palette
from tests.support.driver import (
    drag,
    enter,
    exported,
    press,
    see,
    upload,
    visit,
    wait_until_drawn,
)
from tests.support.helpers import encoded

RED, GREEN, BLUE, GRAY = (200, 40, 40), (40, 160, 60), (40, 60, 200), (90, 60, 60)


def stripes(*colors):
    return np.array(colors, np.uint8).repeat(300 // len(colors), 0)[None].repeat(200, 0)


def test_strokes_on_two_images_add_up_and_are_kept(page):
    visit(page, "/Segmentation?classes=painted")
    see(page, "Drag on the picture")
    upload(page, "first.png", encoded(stripes(RED, GREEN, BLUE)))
    see(page, "300 × 200")
    page.get_by_label("Name of class 1").fill("Rust")
    drag(page, (50, 40), (50, 160))  # Nothing here waits for the server.
    press(page, "Paint Class 2")
    drag(page, (150, 40), (150, 160))
    press(page, "Add a class")
    drag(page, (250, 40), (250, 160))
    see(page, "3 classes in")
    press(page, "Eraser")
    page.get_by_label("Brush size").fill("60")
    drag(page, (250, 35), (250, 165))
    see(page, "2 classes in")
    page.reload()
    see(page, "2 classes in")
    press(page, "Undo the last step")
    see(page, "3 classes in")

    upload(page, "second.png", encoded(stripes(GRAY, GREEN, BLUE)))
    expect(page.get_by_role("button", name="first.png", exact=True)).to_be_enabled()
    see(page, "3 classes in")
    press(page, "Paint Class 2")
    drag(page, (50, 40), (50, 160))
    expect(page.get_by_role("button", name="second.png", exact=True)).to_be_disabled()
    press(page, "first.png")
    expect(page.get_by_role("button", name="second.png", exact=True)).to_be_enabled()
    enter(page, "Side of a pixel", "0.25")
    saved = load_palette(exported(page, "Fewhue JSON"))
    assert [swatch.name for swatch in saved.swatches] == ["Rust", "Class 2", "Class 3"]
    assert saved.pixel_size == 0.25
    labels = apply_palette(stripes(RED, GREEN, BLUE, GRAY), saved).labels
    assert labels[100, 30::75].tolist() == [0, 1, 2, 1]


def test_a_new_class_stays_on_the_brush_when_it_is_named_or_chosen_again(page):
    visit(page, "/Segmentation?classes=painted")
    see(page, "Drag on the picture")
    press(page, "Add a class")
    expect(page.get_by_text("no marks", exact=True)).to_have_count(3)  # The server has it.
    enter(page, "Name of class 3", "Sky")
    wait_until_drawn(page)
    sky = page.get_by_role("button", name="Paint Sky")
    expect(sky).to_have_attribute("aria-pressed", "true")
    press(page, "Paint Class 2")
    sky.click()
    expect(sky).to_have_attribute("aria-pressed", "true")


def test_the_example_opens_with_one_click_and_is_an_ordinary_palette(page):
    page.set_viewport_size({"width": 1366, "height": 768})
    visit(page, "/Segmentation")
    page.get_by_role("button", name="See painted classes").click()
    see(page, "3 classes in")
    expect(page.get_by_text(re.compile(r"^Dice ≤ \d+%"))).to_have_count(3)
    for part in page.get_by_label("Brush size"), page.get_by_alt_text("Result").first:
        expect(part).to_be_in_viewport(ratio=0.99)
    labels = np.array(Image.open(io.BytesIO(exported(page, "Labels (PNG)"))))
    assert [labels[450, 15], labels[150, 120], labels[360, 344]] == [1, 2, 3]

    saved = json.loads(exported(page, "Fewhue JSON")) | {"pixel_size": 0.5, "unit": "mm"}
    page.get_by_text("Automatic", exact=True).click()
    page.get_by_text("Use your own palette").click()
    upload(page, "classes.json", json.dumps(saved).encode(), "Palette file")
    expect(page.get_by_label("Side of a pixel", exact=True)).to_have_value("0.5")
    see(page, "3 classes in")
    assert np.array_equal(Image.open(io.BytesIO(exported(page, "Labels (PNG)"))), labels)
