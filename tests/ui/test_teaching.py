"""Stepping, and the links."""

import re
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.server import serving
from lib import quantize
from lib.ui.page import PAGES
from tests.support.driver import see, shown, upload, visit
from tests.support.helpers import color_set, encoded, photo

COFFEE = photo("coffee", 1)


def address(page):
    return {name: value for name, (value,) in parse_qs(urlsplit(page.url).query).items()}


def test_stepping_shows_the_real_run_and_asks_nothing_of_the_server(page):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    visit(page, "/Quantization?colors=paper&tab=watch-it-run")
    caption, picture = page.locator("p.caption"), page.get_by_alt_text("at this moment")
    expect(caption).to_contain_text("is accepted: it is the most frequent")
    assert len(shown(picture).getcolors()) == 1
    sent.clear()

    page.get_by_role("button", name="Step forward").press("Enter")
    expect(caption).to_contain_text(re.compile("refused: .* under Aver"))
    page.get_by_role("button", name="Step back").click()
    expect(caption).to_contain_text("most frequent")
    page.get_by_role("button", name="Play", exact=True).click()
    expect(caption).to_contain_text("from the nearest seed, at least Aver")
    page.get_by_role("button", name="Pause").click()
    page.get_by_role("slider", name="Moment in the run").press("End")
    expect(caption).to_contain_text("The result")
    palette = quantize(COFFEE, "paper", "kernel-fuzzy").palette
    assert color_set(np.asarray(shown(picture).convert("RGB"))) == color_set(palette)
    assert not sent


def test_the_upper_layer_hands_over_to_the_lower(page):
    visit(page, "/Segmentation?tab=watch-it-run")
    picture = page.get_by_alt_text("at this moment")
    upper_width = shown(picture).width
    page.get_by_role("button", name="Next stage").click()
    expect(page.locator("p.caption")).to_have_text(re.compile("Lower layer takes over .* Upper"))
    assert shown(picture).width == 4 * upper_width


def test_a_link_opens_its_result_on_a_fresh_server(page):
    with serving() as fresh:
        visit(page, f"{fresh.url}/Quantization?sample=chelsea&method=octree&colors=7")
        see(page, "7 colors", exact=True)
        expected = quantize(photo("chelsea", 1), 7, "octree").to_rgb()
        assert np.array_equal(shown(page.get_by_alt_text("Result")).convert("RGB"), expected)


def test_bad_values_fall_back(page):
    visit(page, "/Quantization?sample=../x&method=best&colors=999&m=nan&dither=&tab=9&specks=-1")
    expected = quantize(COFFEE, "auto", "kernel-fuzzy").to_rgb()
    assert np.array_equal(shown(page.get_by_alt_text("Result")).convert("RGB"), expected)


def test_the_address_follows_the_settings_and_never_an_upload(page):
    visit(page, "/Segmentation?sample=rocket")
    page.get_by_role("slider", name="Clusters K").press("ArrowRight")
    see(page, "5 classes in")
    page.get_by_text("Outlines").click()
    expect(page).to_have_url(re.compile("style=outlines"))
    assert address(page).items() >= {"sample": "rocket", "clusters": "5"}.items()
    visit(page, page.url)
    see(page, "5 classes in")
    expect(page.get_by_role("radio", name="Outlines")).to_be_checked()

    upload(page, "private.png", encoded(photo()))
    see(page, "256 × 256")
    expect(page).not_to_have_url(re.compile("rocket|private"))
    page.get_by_role("button", name="Share a link").click()
    expect(page.locator(".link code")).to_contain_text("clusters=5")
    expect(page.locator(".link code")).not_to_contain_text(re.compile("sample|private"))

    page.evaluate("delete Navigator.prototype.clipboard")  # As on plain HTTP.
    link = page.locator(".link code").inner_text()
    page.locator(".link button").click()
    page.evaluate("document.body.appendChild(document.createElement('textarea')).focus()")
    page.keyboard.press("ControlOrMeta+V")
    expect(page.locator("body > textarea")).to_have_value(link)


@pytest.mark.parametrize("name", PAGES)
def test_a_page_fits_a_tablet(page, name):
    page.set_viewport_size({"width": 820, "height": 1180})
    visit(page, "/" + name.replace("Home", ""))
    page.wait_for_function(
        "[...document.querySelectorAll('[data-testid=stColumn]')]"
        ".every(column => !column.offsetParent || column.offsetWidth > 300)"
    )
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
