import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from lib import quantize, segment
from tests.support.driver import downloaded, exported, see, shown, upload, visit
from tests.support.helpers import encoded, photo


@pytest.mark.parametrize("name", ["Quantization", "Segmentation", "Comparison"])
def test_a_page_opens_with_a_result_and_a_chart(page, name):
    visit(page, f"/{name}")
    expect(page.locator("h1")).to_have_text(name)
    expect(page.locator(".js-plotly-plot").first).to_be_visible()
    expect(page.locator("img[src^='data:image/png']").first).to_be_visible()


def test_the_page_and_the_download_hold_the_true_pixels(page):
    visit(page, "/Quantization")
    expected = quantize(photo("coffee", 1), "auto", "kernel-fuzzy").to_rgb()
    assert np.array_equal(shown(page.get_by_alt_text("Result")).convert("RGB"), expected)
    saved = Image.open(io.BytesIO(downloaded(page, "Download PNG")))
    assert saved.mode == "P" and np.array_equal(saved.convert("RGB"), expected)


def test_the_image_and_the_settings_follow_the_user(page):
    visit(page, "/Quantization")
    upload(page, "mine.png", encoded(photo()))
    see(page, "256 × 256")
    page.get_by_text("I choose").click()
    see(page, "16 colors")
    upload(page, "![x](y) **notes**.png", b"Not a picture")
    see(page, "![x](y) **notes**.png was not opened. The file is not an image.")
    see(page, "256 × 256")

    page.get_by_role("link", name="Segmentation").click()
    see(page, "4 classes in")
    page.get_by_role("button", name="Export").click()
    labels = Image.open(io.BytesIO(downloaded(page, "Labels (PNG)")))
    assert np.array_equal(Image.open(io.BytesIO(exported(page, "Labels (TIFF)"))), labels)
    assert np.array_equal(labels, segment(photo()).labels + 1)
    page.get_by_role("link", name="Comparison").click()
    see(page, "Ma's order")
    page.get_by_text("I choose").click()
    see(page, "Octree, 16 colors")
    assert b"mine.png,octree,16," in downloaded(page, "Download CSV")
