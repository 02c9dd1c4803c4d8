"""What a user does in the browser."""

import base64
import io
import re

from PIL import Image
from playwright.sync_api import expect

from benchmarks.server import wait_until_drawn

expect.set_options(timeout=60_000)


def visit(page, address):
    page.goto(address)
    wait_until_drawn(page)


def upload(page, name, data, uploader="Your image"):
    field = page.get_by_test_id("stFileUploader").filter(has=page.get_by_text(uploader, exact=True))
    field.locator("input").set_input_files({"name": name, "mimeType": "image/png", "buffer": data})


def see(page, text, exact=False):
    expect(page.get_by_text(text, exact=exact).filter(visible=True).first).to_be_visible()
    wait_until_drawn(page)


def downloaded(page, label):
    with page.expect_download() as download:
        page.get_by_role("button", name=label).click()
    return download.value.path().read_bytes()


def shown(locator):
    """The image in an <img>."""
    expect(locator).to_have_attribute("src", re.compile("^data:image/png"))
    return Image.open(io.BytesIO(base64.b64decode(locator.get_attribute("src").split(",")[1])))
