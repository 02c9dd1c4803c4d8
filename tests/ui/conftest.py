import os

import pytest
import streamlit as st
from playwright.sync_api import sync_playwright

from benchmarks.server import CHROMIUM, FIREFOX, PATIENCE_MS, serving
from lib.ui.widgets.download import File

_SLOWDOWN = 4  # Chromium's own setting for a mid-range phone.


def _require(path, name):
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not on PATH.")


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def browser(playwright):
    _require(CHROMIUM, "Chromium")
    with playwright.chromium.launch(executable_path=CHROMIUM) as browser:
        yield browser


@pytest.fixture(scope="session")
def firefox(playwright):
    """Playwright drives an ordinary Firefox by WebDriver BiDi."""
    _require(FIREFOX, "Firefox")
    with playwright.firefox.launch(channel="moz-firefox", executable_path=FIREFOX) as firefox:
        yield firefox


@pytest.fixture(scope="session")
def server(browser):
    with serving() as server:
        yield server


def _page(browser, server, **options):
    size = {"width": 1400, "height": 1500}
    context = browser.new_context(base_url=server.url, viewport=size, **options)
    context.set_default_timeout(PATIENCE_MS)
    page = context.new_page()
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    failures = page.get_by_test_id("stException").count()
    context.close()
    assert not errors and not failures


@pytest.fixture
def page(browser, server):
    yield from _page(browser, server)


@pytest.fixture(params=["chromium", "slow chromium", "firefox"])
def any_page(request, browser, server):
    """For tests of races. Playwright's clicks are instant, like a tap on a trackpad."""
    if request.param == "firefox":
        # Debian's Firefox cannot yet emulate media features, which Playwright does by default.
        features = "color_scheme", "reduced_motion", "forced_colors", "contrast"
        options = dict.fromkeys(features, "null")
        yield from _page(request.getfixturevalue("firefox"), server, **options)
        return
    for page in _page(browser, server):
        if request.param == "slow chromium":
            session = page.context.new_cdp_session(page)
            session.send("Emulation.setCPUThrottlingRate", {"rate": _SLOWDOWN})
        yield page


@pytest.fixture
def downloads(monkeypatch, tmp_path):
    """What each download button of the last page run would give, by its label."""
    monkeypatch.chdir(tmp_path)
    files = {}

    def button(label, data, *_arguments, **_options):
        files[label] = data if callable(data) else lambda: data

    def lazy_button(label, **options):
        if options.get("key", "").startswith("download_"):
            files[label] = made[-1].content
        return st_button(label, **options)

    def file(*arguments):
        made.append(File(*arguments))
        return made[-1]

    made, st_button = [], st.button
    monkeypatch.setattr(st, "download_button", button)
    monkeypatch.setattr(st, "button", lazy_button)
    monkeypatch.setattr("lib.ui.widgets.download.File", file)
    return files
