import os
import threading

import pytest
from streamlit.testing.v1.element_tree import WidgetList

from benchmarks.server import CHROMIUM, FIREFOX, PATIENCE_MS, browsing, serving
from lib.comparing.warm_up import warm_up_in_background
from tests.support.firefox import firefox_in

_SLOWDOWN = 4  # Chromium's own setting for a mid-range phone.


def _require(path, name):
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not on PATH.")


@pytest.fixture(scope="session")
def browser():
    _require(CHROMIUM, "Chromium")
    with browsing() as browser:
        yield browser


@pytest.fixture
def firefox(tmp_path):
    _require(FIREFOX, "Firefox")
    with firefox_in(tmp_path) as firefox:
        yield firefox


@pytest.fixture(scope="session")
def server(browser):
    # A fresh clone has no compiled kernels. Compiling them here keeps that out of a page's time.
    warm_up_in_background()
    for thread in threading.enumerate():
        if thread.name == "fewhue-warm-up":
            thread.join()
    with serving() as server:
        yield server


@pytest.fixture
def page(browser, server):
    size = {"width": 1400, "height": 1500}
    context = browser.new_context(base_url=server.url, viewport=size)
    context.set_default_timeout(PATIENCE_MS)
    page = context.new_page()
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    failures = page.get_by_test_id("stException").count()
    context.close()
    assert not errors and not failures


@pytest.fixture(params=[1, _SLOWDOWN], ids=["fast", "slow"])
def any_page(request, page):
    """For tests of races. Playwright's clicks are instant, like a tap on a trackpad."""
    session = page.context.new_cdp_session(page)
    session.send("Emulation.setCPUThrottlingRate", {"rate": request.param})
    return page


@pytest.fixture
def downloads(monkeypatch, tmp_path):
    """What each download button of the last page run would give, by its label."""
    monkeypatch.chdir(tmp_path)
    files = {}

    def offer(label, file, **_style):
        files[label] = file.content

    monkeypatch.setattr("lib.ui.widgets.download.offer", offer)
    monkeypatch.setattr("lib.ui.panels.comparison.offer", offer)
    return files


@pytest.fixture(autouse=True)
def _widgets_are_found_by_their_settings_keys(monkeypatch):
    """The key of a setting's widget ends in a serial, which no test should need to know."""

    def find(widgets, key):
        return {(widget.key or "").partition("~")[0]: widget for widget in widgets}[key]

    monkeypatch.setattr(WidgetList, "__call__", find)
