"""The viewer, the answer about a pixel, and what tables and charts show."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from lib import munsell_notation, quantize, segment
from tests.support.driver import click_pixel, see, shown, table, upload, visit
from tests.support.helpers import encoded, nbs_points, photo

COFFEE = photo("coffee", 1)


@pytest.fixture
def phone(browser, server):
    size = {"width": 390, "height": 700}
    with browser.new_context(
        base_url=server.url, viewport=size, device_scale_factor=2, is_mobile=True, has_touch=True
    ) as context:
        yield context.new_page()


def middle(locator):
    locator.evaluate("element => element.scrollIntoView({block: 'center'})")
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def touch(page, *strokes):
    """Each stroke is one finger's start and end."""
    session = page.context.new_cdp_session(page)
    for step, places in enumerate(np.linspace(*np.swapaxes(strokes, 0, 1), 8).tolist()):
        points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(places)]
        kind = "touchMove" if step else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    page.wait_for_timeout(200)  # A finger that rests does not fling the page.
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def swipe_scrolls(page, locator):
    (x, y), top = middle(locator), locator.bounding_box()["y"]
    touch(page, [(x + 30, y + 20), (x + 30, y - 80)])
    return top - locator.bounding_box()["y"] > 40


def test_a_clicked_pixel_tells_its_distances_and_memberships(page):
    visit(page, "/Quantization?colors=3")
    click_pixel(page, 400, 150)
    color = tuple(COFFEE[150, 400].tolist())
    see(page, f"RGB {color}")
    see(page, munsell_notation(color))
    result, rows = quantize(COFFEE, 3, "kernel-fuzzy"), table(page, "The nearest centers")
    distances = np.sort(np.linalg.norm(nbs_points(result.centers) - nbs_points(color), axis=1))
    closeness = (1 - np.exp(-(distances**2) / result.sigma**2)) ** -2  # Ma eq. 15 at m = 1.5
    compared = np.sort(np.linalg.norm(nbs_points(result.palette) - nbs_points(color), axis=1))
    assert np.allclose([float(row[2]) for row in rows], compared, atol=0.025)
    assert np.allclose([float(row[3]) for row in rows], closeness / closeness.sum(), atol=0.001)


def test_the_keyboard_picks_a_pixel_and_its_lookup_entries_decide(page):
    visit(page, "/Segmentation")
    for key in "Shift+ArrowRight", "Shift+ArrowUp", "Enter":
        page.get_by_role("group", name="Picture.").press(key)
    see(page, "Pixel x = 301, y = 199")
    result, winner = segment(COFFEE), table(page, "Lookup entries")[0]
    index = result.labels[199, 301]
    assert int(winner[0]) == index + 1
    entries = 100 * (COFFEE[199, 301] - result.centers[index].round(2)) ** 2
    assert np.allclose([int(cell) for cell in winner[1].split("+")], entries, atol=1)


def test_zoom_shows_the_true_pixels_of_a_big_image(page):
    rgb = np.tile(photo(step=1), (4, 6, 1))
    visit(page, "/Segmentation")
    upload(page, "big.png", encoded(rgb, compress_level=1))
    see(page, "3072 × 2048")
    assert shown(page.get_by_alt_text("Original")).width < 3072

    page.get_by_role("button", name="Show true pixels").click()
    expect(page.locator(".bar output")).to_have_text("100%")
    detail = page.locator(".before img").nth(1)
    tile, box = np.asarray(shown(detail)), detail.bounding_box()
    whole = page.get_by_alt_text("Original").bounding_box()
    left, top = round(box["x"] - whole["x"]), round(box["y"] - whole["y"])
    assert np.array_equal(tile, rgb[top:, left:][: round(box["height"]), : round(box["width"])])


def test_the_wheel_zooms_about_the_pointer_and_true_size_is_pixel_for_pixel(page):
    visit(page, "/Quantization?colors=3")
    image = page.get_by_alt_text("Result").first
    before, zoom = image.bounding_box(), page.locator(".bar output").first
    x, y = round(before["x"] + 0.7 * before["width"]), round(before["y"] + 0.3 * before["height"])
    fitted = zoom.text_content()
    page.mouse.move(x, y)
    page.mouse.wheel(0, -300)
    expect(zoom).not_to_have_text(fitted)
    after = image.bounding_box()
    assert after["width"] == pytest.approx(2 * before["width"], abs=1)
    assert (x - after["x"]) / after["width"] == pytest.approx(0.7, abs=0.005)

    page.get_by_role("button", name="Full screen").first.click()
    expect(page.locator(".frame:fullscreen")).to_be_visible()
    page.get_by_role("button", name="Show true pixels").first.click()
    page.get_by_role("slider", name="Divider").first.press("End")
    screen = Image.open(io.BytesIO(page.screenshot(clip=image.bounding_box())))
    assert np.array_equal(screen.convert("RGB"), COFFEE)


def test_on_a_phone_a_swipe_scrolls_and_a_pinch_zooms(phone):
    visit(phone, "/Quantization?colors=3")
    stage, image = phone.locator(".stage").first, phone.get_by_alt_text("Result").first
    assert swipe_scrolls(phone, stage)
    assert swipe_scrolls(phone, phone.locator(".js-plotly-plot").first)
    (x, y), width = middle(stage), image.bounding_box()["width"]
    touch(phone, [(x + 30, y - 20), (x + 30, y - 60)], [(x + 30, y + 20), (x + 30, y + 60)])
    assert image.bounding_box()["width"] == pytest.approx(3 * width, rel=0.05)
    assert not swipe_scrolls(phone, stage)
    phone.get_by_role("button", name="Show true pixels").first.click()
    assert image.bounding_box()["width"] == 300  # Two pixels of the screen to one of the page


def test_a_table_tells_of_hidden_columns_and_a_chart_is_themed_and_takes_no_tab(page):
    visit(page, "/Comparison")
    region = page.get_by_role("region", name="Every method, by every measure")
    sign = region.locator("..").get_by_text("columns")
    expect(region).to_be_visible()
    expect(sign).to_be_hidden()
    line = page.locator(".js-line").first
    expect(line).to_have_css("stroke", "rgb(91, 63, 208)")  # The theme's primary color
    button = page.locator(".modebar-btn").first
    assert button.evaluate("button => (button.focus(), document.activeElement !== button)")
    page.set_viewport_size({"width": 390, "height": 700})
    expect(sign).to_be_visible()


def test_on_a_phone_the_buttons_lie_below_the_picture(page):
    page.set_viewport_size({"width": 390, "height": 844})
    visit(page, "/Quantization?colors=4&method=octree")
    picture = page.get_by_alt_text("Result").bounding_box()
    assert picture["width"] > 350
    button = page.get_by_label("Zoom in").first.bounding_box()
    assert button["y"] >= picture["y"] + picture["height"]
    expect(
        page.get_by_role("button", name="Share a link").get_by_text("link", exact=True)
    ).to_be_visible()
