"""Reloads, Back, lost connections and failed uploads, in a browser."""

import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from benchmarks.server import serving, wait_until_drawn
from tests.support.driver import choose, enter, see, upload, visit
from tests.support.helpers import encoded, photo

MINE = encoded(photo(step=8))
SETTINGS = "/Segmentation?clusters=3"


def shows(page, image, classes):
    expect(page.get_by_role("combobox", name="Image")).to_have_value(re.compile(image))
    see(page, f"{classes} classes")


def open_mine(page, url=""):
    visit(page, url + SETTINGS)
    upload(page, "mine.png", MINE)
    see(page, "64 × 64")


def test_a_reload_keeps_the_upload_and_nobody_else_finds_it(page):
    open_mine(page)
    address = page.url
    page.reload()
    shows(page, "mine.png", 3)
    see(page, "64 × 64")

    other = page.context.new_page()
    visit(other, address)
    shows(other, "Coffee", 3)
    other.close()

    # A reopened tab gets its storage back in the same way as this one.
    page.goto("about:blank")
    page.wait_for_timeout(500)
    page.go_back()
    shows(page, "Coffee", 3)
    assert "mine.png" not in page.content() + page.evaluate("JSON.stringify(sessionStorage)")


def test_a_link_follows_to_the_next_page_and_back_is_one_step(page):
    visit(page, f"{SETTINGS}&sample=astronaut")
    upload(page, "mine.png", MINE)
    shows(page, "mine.png", 3)
    page.go_back()
    shows(page, "Astronaut", 3)
    page.get_by_role("link", name="Fewhue").click()
    page.wait_for_url(re.compile(r"\d/\?.*sample=astronaut"))
    wait_until_drawn(page)
    choose(page, "Image", "mine.png")
    page.wait_for_url(re.compile("sample=upload"))
    page.go_back()
    page.wait_for_url(re.compile("sample=astronaut"))
    wait_until_drawn(page)
    page.go_back()
    shows(page, "Astronaut", 3)
    assert "/Segmentation" in page.url


def test_work_outlives_an_expired_connection_and_a_restart(page):
    page.add_init_script(
        "WebSocket = class extends WebSocket {"
        " constructor(url, ...rest) { if (window.offline) url += '-offline';"
        " super(url, ...rest); window.socket = this; } }"
    )
    with serving(STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL="1") as server:
        open_mine(page, server.url)
        page.get_by_placeholder("Name class 1").fill("Shadow")
        page.keyboard.press("Enter")
        expect(page.get_by_role("region", name="Areas")).to_contain_text("Shadow")
        page.evaluate("window.offline = true; socket.close()")
        page.wait_for_timeout(2000)
        page.evaluate("window.offline = false")
        page.wait_for_selector("[data-test-connection-state=CONNECTED]")
        page.wait_for_timeout(500)
        wait_until_drawn(page)
        upload(page, "notes.png", b"Not a picture")
        see(page, "notes.png was not opened")
        shows(page, "mine.png", 3)
    with serving(STREAMLIT_SERVER_PORT=server.url.rpartition(":")[2]):
        see(page, "The server no longer has mine.png")
        upload(page, "mine.png", MINE)
        see(page, "64 × 64")
        shows(page, "mine.png", 3)
        expect(page.get_by_role("region", name="Areas")).to_contain_text("Shadow")


def test_files_that_fail_are_named_until_each_is_removed(page):
    visit(page, SETTINGS)
    page.evaluate(
        """() => {
            window.lost = ["c.png", "d.png"];
            const send = XMLHttpRequest.prototype.send;
            XMLHttpRequest.prototype.send = function (body) {
                const files = body instanceof FormData ? [...body.values()] : [];
                if (!files.some((file) => lost.includes(file.name))) return send.call(this, body);
                setTimeout(() => this.dispatchEvent(new ProgressEvent("error")), 50);
            };
        }"""
    )
    files = [{"name": f"{name}.png", "mimeType": "image/png", "buffer": MINE} for name in "abcd"]
    files[1]["buffer"] = b"Not a picture"
    field = page.get_by_test_id("stFileUploader").filter(has_text="Images to measure")
    field.locator("input").set_input_files(files[:3])
    see(page, "2 files are missing from the table of areas: b.png, c.png.")
    field.locator("input").set_input_files(files[3:])
    see(page, "3 files are missing")

    page.reload()
    see(page, "b.png was not opened. The file is not an image.")
    see(page, "c.png was not opened. It did not reach the server.")
    page.locator(".st-key-measured_list").get_by_role("button", name="Remove").first.click()
    see(page, "2 files are missing from the table of areas: c.png, d.png.")
    field.locator("input").set_input_files(files[2:3])
    see(page, "1 file is missing from the table of areas: d.png.")
    expect(page.get_by_role("region", name="Areas")).to_contain_text(re.compile("a.png.*c.png"))


def test_a_reload_keeps_text_that_was_entered(page):
    visit(page, SETTINGS)
    page.get_by_role("button", name="Swatch 2").click()
    enter(page, "Name", "Saucer")
    enter(page, "Side of a pixel", "0.25")
    see(page, "0.25 µm")
    page.reload()
    expect(page.get_by_role("region", name="Areas")).to_contain_text(re.compile("Class 1.*Saucer"))
    see(page, "0.25 µm")


@pytest.mark.parametrize("press_ms", [0, 120])
def test_a_download_has_the_count_that_was_just_typed(any_page, press_ms):
    page = any_page
    visit(page, "/Quantization")
    box = page.locator(".st-key-count_row").get_by_role("spinbutton")
    for count in 12, 5:
        box.fill(str(count))
        with page.expect_download() as download:
            page.get_by_role("button", name="Download PNG").click(delay=press_ms)
        assert download.value.suggested_filename.endswith(f"-{count}-colors.png")
        assert len(Image.open(download.value.path()).getcolors()) == count
        wait_until_drawn(page)
        expect(box).to_have_value(str(count))


def test_text_typed_just_before_a_link_is_kept(any_page):
    page = any_page
    visit(page, SETTINGS)
    for label, text, shown in ("Name", "Saucer", "Saucer"), ("Side of a pixel", "0.25", "µm"):
        page.get_by_label(label, exact=True).fill(text)
        page.get_by_role("link", name="Fewhue").click()
        expect(page.locator("h1")).to_have_text("Fewhue")
        wait_until_drawn(page)
        page.get_by_role("link", name="Segmentation").first.click()
        expect(page.get_by_role("region", name="Areas")).to_contain_text(shown)
        wait_until_drawn(page)
        expect(page.get_by_label(label, exact=True)).to_have_value(text)


def test_undo_and_redo_cover_the_pixel_size_and_outlive_a_reload(page):
    undo, redo = (page.get_by_role("button", name=name) for name in ("Undo", "Redo"))
    areas = page.get_by_role("region", name="Areas")
    visit(page, SETTINGS)
    enter(page, "Side of a pixel", "2")
    see(page, "2 µm")
    enter(page, "Unit", "mm")
    see(page, "2 mm")
    undo.click()
    see(page, "2 µm")
    undo.click()
    expect(areas).not_to_contain_text("µm")
    expect(undo).to_be_disabled()
    wait_until_drawn(page)
    page.reload()
    redo.click()
    see(page, "2 µm")
    expect(redo).to_be_enabled()
    enter(page, "Name", "Shadow")
    expect(areas).to_contain_text("Shadow")
    expect(redo).to_be_disabled()
