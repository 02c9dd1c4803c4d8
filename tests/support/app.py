"""The app without a browser."""

from pathlib import Path

from streamlit.testing.v1 import AppTest

from lib.ui.page import PAGES
from tests.support.helpers import ROOT, encoded, run


def uploader(app, label):
    return next(field for field in app.file_uploader if field.label == label)


def opened(name, pixels=None, **state):
    app = AppTest.from_file(ROOT / "streamlit_app.py", default_timeout=120)
    for key, value in state.items():
        app.session_state[key] = value
    app.switch_page(PAGES[name][0]).run()
    if pixels is not None:
        uploader(app, "Your image").set_value(("mine.png", encoded(pixels), "image/png")).run()
        assert next(box for box in app.selectbox if box.label == "Image").value == "upload-1"
    return app


def opened_with_palette(page, pixels, saving):
    Path("mine.png").write_bytes(encoded(pixels))
    assert run(f"{saving} mine.png --save-palette saved.json") == 0
    app = opened(page, pixels)
    uploader(app, "Palette file").set_value(
        ("saved.json", Path("saved.json").read_bytes(), "")
    ).run()
    assert not app.exception
    return app
