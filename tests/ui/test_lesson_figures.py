"""The lessons' figures follow their links, answer in the browser, and agree with the library."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.driver import see, shown, visit
from tests.support.helpers import color_set, photo
from tests.support.outlier import outlier_centers


def test_the_outlier_figure_agrees_with_the_library(page):
    def check(*settings):
        numbers = re.findall(r"\d+\.\d", page.locator("p.caption").inner_text())
        expected = np.ravel(list(outlier_centers(*settings).values()))
        assert list(map(float, numbers)) == pytest.approx(expected, abs=0.08)

    visit(page, "/Lessons?outlier=40&m=3&sigma=5")
    see(page, "own means")
    check(40, 3, 5)
    for key, values in ("End", (100, 4, 2000)), ("Home", (20, 1.05, 2)):
        settings = [40, 3, 5] if key == "End" else [100, 4, 2000]
        for index, label in enumerate(["Place of the outlier", "Fuzziness m", "Kernel width σ"]):
            page.get_by_role("slider", name=label).press(key)
            settings[index] = values[index]
            check(*settings)
    expect(page).to_have_url(re.compile(r"outlier=20&m=1.05&sigma=2\b"))


def test_a_figure_answers_without_the_server(page):
    muted = []

    def relay(socket):
        server = socket.connect_to_server()
        socket.on_message(lambda message: muted or server.send(message))

    page.route_web_socket(re.compile("stream"), relay)
    visit(page, "/Lessons?depth=1")
    see(page, "of 8 possible")
    muted.append(True)
    page.get_by_role("slider", name="How many times").press("ArrowRight")
    expect(page.locator("p.caption")).to_contain_text("of 64 possible")
    folded = np.asarray(shown(page.get_by_alt_text("One color for each cube")))
    assert len(color_set(folded)) == len(color_set(photo("coffee", 3) >> 6))
