"""What a user does in the browser."""

import base64
import io
import re

from PIL import Image
from playwright.sync_api import expect

from benchmarks.server import PATIENCE_MS, wait_until_drawn

expect.set_options(timeout=PATIENCE_MS)


def visit(page, address):
    page.goto(address)
    wait_until_drawn(page)


def upload(page, name, data, uploader="Your image"):
    field = page.get_by_test_id("stFileUploader").filter(has=page.get_by_text(uploader, exact=True))
    field.locator("input").set_input_files({"name": name, "mimeType": "image/png", "buffer": data})


def see(page, text, exact=False):
    expect(page.get_by_text(text, exact=exact).filter(visible=True).first).to_be_visible()
    wait_until_drawn(page)


def chosen_download(page, label):
    """From the open Export menu, where a format is chosen first."""
    page.locator(".st-key-export").get_by_role("radiogroup").get_by_text(label).click()
    return downloaded(page, label)


def downloaded(page, label):
    with page.expect_download() as download:
        page.get_by_role("button", name=label).click()
    return download.value.path().read_bytes()


def shown(locator):
    """The image in an <img>."""
    expect(locator).to_have_attribute("src", re.compile("^data:image/png"))
    return Image.open(io.BytesIO(base64.b64decode(locator.get_attribute("src").split(",")[1])))


def click_pixel(page, x, y):
    """Click an image pixel in the first viewer."""
    image = page.get_by_alt_text("Result").first
    image.scroll_into_view_if_needed()
    box, (width, height) = image.bounding_box(), shown(image).size
    page.mouse.click(
        box["x"] + (x + 0.5) * box["width"] / width, box["y"] + (y + 0.5) * box["height"] / height
    )
    see(page, f"Pixel x = {x}, y = {y}")


def enter(page, label, text):
    field = page.get_by_label(label, exact=True).filter(visible=True)
    field.fill(text)
    field.press("Enter")


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option).click()


def table(page, label):
    """The cells of a table, row by row."""
    rows = page.get_by_role("region", name=label, exact=True).locator("tbody tr")
    expect(rows.first).to_be_visible()
    return [row.locator("td").all_text_contents() for row in rows.all()]


def on_screen(page, x, y):
    box = page.get_by_alt_text("Result").first.bounding_box()
    return box["x"] + x * box["width"] / 300, box["y"] + y * box["height"] / 200


def drag(page, start, end):
    page.mouse.move(*on_screen(page, *start))
    page.mouse.down()
    page.mouse.move(*on_screen(page, *end), steps=3)
    page.mouse.up()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def exported(page, label):
    """A download closes the menu, so the last one must have settled."""
    expect(page.locator(".st-key-export")).to_be_hidden()
    wait_until_drawn(page)
    page.get_by_role("button", name="Export").click()
    data = chosen_download(page, label)
    page.keyboard.press("Escape")
    return data
