"""A printer's job, in a browser."""

import io

import pypdfium2 as pdfium
from PIL import Image
from playwright.sync_api import expect

from benchmarks.server import wait_until_drawn
from tests.support.driver import click_pixel, downloaded, exported, see, upload, visit
from tests.support.files import logo
from tests.support.helpers import encoded


def test_from_a_logo_to_films(page):
    visit(page, "/Quantization?purpose=inks")
    upload(page, "logo.png", encoded(logo()))
    see(page, "140 × 80")
    click_pixel(page, 125, 20)
    page.get_by_role("button", name="This is the paper").click()
    see(page, "2 inks to print")
    expect(page.get_by_role("button", name="Swatch").filter(has_text="Paper")).to_have_count(1)
    page.get_by_text("Paper and films", exact=True).click()
    paper = page.get_by_role("textbox", name="Paper", exact=True)
    expect(paper).to_have_value("#ffffff")
    page.get_by_role("button", name="Zoom in").first.click()
    expect(page.get_by_alt_text("Curves").first).to_be_visible()
    wait_until_drawn(page)

    page.get_by_role("textbox", name="Width of the print").fill("5 cm")
    page.get_by_role("button", name="Export").click()
    films = pdfium.PdfDocument(downloaded(page, "Films (PDF)"))
    assert len(films) == 2 and "50.0 × 30.0 mm" in films[0].get_textpage().get_text_range()
    page.keyboard.press("Escape")
    assert b"#ffffff" not in downloaded(page, "Download SVG")

    page.reload()
    see(page, "140 × 80")
    png = Image.open(io.BytesIO(exported(page, "Picture (PNG)")))
    assert png.convert("RGBA").getpixel((0, 0))[3] == 0
    page.get_by_text("Paper and films", exact=True).click()
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("textbox", name="Width of the print")).to_have_value("")
    page.get_by_role("button", name="Undo").click()
    expect(paper).to_have_value("")
