import os

import pytest
import streamlit as st

from benchmarks.server import CHROMIUM, browsing, serving


@pytest.fixture(scope="session")
def browser():
    if CHROMIUM is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH.")
    with browsing() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(browser):
    with serving() as server:
        yield server


@pytest.fixture
def page(browser, server):
    context = browser.new_context(base_url=server.url, viewport={"width": 1400, "height": 1500})
    context.set_default_timeout(60_000)
    page = context.new_page()
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    failures = page.get_by_test_id("stException").count()
    context.close()
    assert not errors and not failures


@pytest.fixture
def downloads(monkeypatch, tmp_path):
    """What each download button of the last page run would give, by its label."""
    monkeypatch.chdir(tmp_path)
    files = {}

    def button(label, data, *_arguments, **_options):
        files[label] = data if callable(data) else lambda: data

    monkeypatch.setattr(st, "download_button", button)
    return files
