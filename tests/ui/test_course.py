"""The course's addresses, and the figures that do their own arithmetic in the browser."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from lib import load_image, nbs_distance
from lib.clustering.lloyd import Lloyd
from lib.clustering.points import Points
from lib.color.spaces import RGB
from lib.reading.samples import sample_bytes
from lib.teaching.basics import plane
from tests.support.driver import see, visit


def numbers(text):
    return [float(number) for number in re.findall(r"\d+(?:\.\d+)?", text)]


def drag(page, handle, right, down):
    handle.scroll_into_view_if_needed()
    box = handle.bounding_box()
    page.mouse.move(box["x"] + 9, box["y"] + 9)
    page.mouse.down()
    page.mouse.move(box["x"] + right, box["y"] + down, steps=2)
    page.mouse.up()


def test_k_means_by_hand_takes_the_steps_of_the_library(page):
    visit(page, "/Lessons?sample=coffee&lesson=k-means")
    handles = page.get_by_role("button", name=re.compile(r"Center \d"))
    expect(handles).to_have_count(3)

    def centers():
        return np.array([[*numbers(it.get_attribute("aria-label"))[1:], 0] for it in handles.all()])

    first = centers()
    drag(page, handles.first, 20, 150)
    handles.last.press("ArrowUp")
    expected = centers()
    assert expected[0, 1] < first[0, 1] - 50 and expected[2, 1] == first[2, 1] + 5
    pixels = plane(load_image(sample_bytes("coffee")))
    flat = np.pad(pixels.colors[:, pixels.channels].astype(float), [(0, 0), (0, 1)])
    lloyd = Lloyd(Points.of(flat.T, np.ones(len(flat)), RGB), relaxation=1)
    for _ in range(3):
        expected, error = lloyd.step(expected)
        shown = numbers(page.get_by_text("Error per pixel").inner_text())[-1]
        assert shown == pytest.approx(error, abs=0.1)
        page.get_by_role("button", name="Update").click()
        assert centers() == pytest.approx(expected, abs=0.06)
        page.get_by_role("button", name="Assign").click()
    page.get_by_role("button", name="Run to the end").click()
    see(page, "k-means is done")
    assert centers() == pytest.approx(lloyd.run("", expected, 1e-6, 500).last, abs=0.06)


def test_an_anchor_opens_the_wheel_whose_numbers_give_its_distance(page):
    visit(page, "/Lessons#distance")
    see(page, "3. How far apart")
    seen = set()
    for act in (
        lambda: drag(page, page.get_by_role("button", name="Color 2:"), 40, -60),
        lambda: page.get_by_role("button", name="Color 1:").press("ArrowLeft"),
        lambda: page.get_by_label("Value of 1").fill("2"),
        page.get_by_role("button", name="Two greens").click,
    ):
        act()
        pair = [numbers(text)[1:] for text in page.locator(".numbers").all_inner_texts()]
        shown = numbers(page.locator(".distance").inner_text())[0]
        assert shown == pytest.approx(nbs_distance(*pair), abs=0.051)
        seen.add(shown)
    assert len(seen) == 4
    page.get_by_role("button", name="Previous").click()
    see(page, "2. k-means by hand")
    expect(page).to_have_url(re.compile("lesson=k-means"))
    page.go_back()
    see(page, "3. How far apart")
