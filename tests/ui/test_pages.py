"""Every tab of every page, on ordinary and on awkward images, without a browser."""

import re

import numpy as np
import pytest

from lib.color.srgb import to_hex
from lib.measuring.overlay import class_tints
from lib.quantization.methods import METHODS
from lib.ui.lessons.menu import LESSONS
from lib.ui.page import PAGES
from tests.support.app import opened, uploader
from tests.support.helpers import ROOT, encoded, noise, photo

VERSION_1 = ROOT / "tests/fixtures/palette-v1.json"
IMAGES = {
    "photo": photo(step=4),
    "logo": photo("logo", 1),
    "one pixel": noise(1, 1),
    "a line": noise(1, 300),
    "flat gray": np.full((20, 30), 77, np.uint8),
    "transparent": np.dstack([photo(step=8), np.tri(64, dtype=np.uint8) * 200]),
}
TABS = {
    "Quantization": [
        "Munsell space",
        "In 3-D",
        "Watch it run",
        "NBS thresholds",
        "Error map",
        "Memberships",
        "Convergence",
    ],
    "Segmentation": [
        "Dong's tables",
        "Watch it run",
        "Where they differ",
        "Upper layer",
        "Convergence",
    ],
}
# What a page without tabs must show: a kind of element, and how many at least.
CONTENT = {"Home": ("page_link", 2), "Comparison": ("plotly_chart", 1), "Lessons": ("latex", 1)}


def check_every_tab(app, name):
    assert not app.exception and not app.error
    assert any(
        f"<h1>{name.replace('Home', 'Fewhue')}<" in html.proto.body for html in app.get("html")
    )
    on_demand = TABS.get(name, [])
    assert [tab.label for tab in app.tabs] == on_demand
    if name in CONTENT:
        kind, least = CONTENT[name]
        if name == "Comparison" and len(app.toggle) > 1:
            app.toggle("curves").set_value(True).run()
        assert len(app.main.get(kind)) >= least
    for number, lesson in enumerate(LESSONS if name == "Lessons" else [], 1):
        assert not app.exception and not app.error, lesson
        assert [header.value.partition(".")[0] for header in app.header] == [str(number)]
        app.button("next_lesson").click().run()
    for label in on_demand:
        app.session_state[f"{name.lower()}_tab"] = label
        app.run()
        assert not app.exception and not app.error, label
        assert [tab.label for tab in app.tabs if tab.children] == [label]


@pytest.mark.parametrize("image", IMAGES)
@pytest.mark.parametrize("name", PAGES)
def test_every_tab_draws(name, image):
    check_every_tab(opened(name, IMAGES[image]), name)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_draws(method):
    app = opened("Quantization", IMAGES["photo"], method=method, rule="fixed", count=5)
    assert "5 colors" in [caption.value for caption in app.caption]
    check_every_tab(app, "Quantization")


@pytest.mark.parametrize("style", ["mean", "gray", "outlines"])
def test_every_style_draws(style):
    check_every_tab(opened("Segmentation", IMAGES["transparent"], style=style), "Segmentation")


def test_saved_classes_bring_their_scale_and_clipping_is_told():
    def tiff(level):
        return "deep.tif", encoded(np.array([[level, 3850]] * 4, np.uint16), "TIFF"), "image/tiff"

    app = opened("Segmentation")
    uploader(app, "Your image").set_value(tiff(60000)).run()
    uploader(app, "Palette file").set_value(("c.json", VERSION_1.read_bytes(), "text/plain")).run()
    assert app.session_state["segmentation.limit"] == 60
    assert any("given range, 0 to 4095" in caption.value for caption in app.caption)
    uploader(app, "Images to measure").set_value([tiff(9000)]).run()
    tables = " ".join(element.proto.body for element in app.get("html"))
    assert re.search(f'{to_hex(class_tints(2)[1])}"></i>[^<]*</span></td><td>8</td>', tables)
    assert "9000, so some were clipped" in tables


@pytest.mark.parametrize("open_level", [1000, 60000])
def test_a_series_has_its_own_scale_whatever_is_open_and_no_name_twice(open_level):
    def tiff(level):
        return "deep.tif", encoded(np.array([[level, 100]] * 4, np.uint16), "TIFF"), "image/tiff"

    app = opened("Segmentation")
    uploader(app, "Your image").set_value(tiff(open_level)).run()
    uploader(app, "Palette file").set_value(("c.txt", b"#000000\n#ffffff", "text/plain")).run()
    uploader(app, "Images to measure").set_value([tiff(1000), tiff(8000)]).run()
    tables = re.sub("(<[^>]*>)+", "|", " ".join(element.proto.body for element in app.get("html")))
    assert "|deep.tif|Class 2|0|" in tables
    assert "|deep.tif (2)|Class 2|4|" in tables


def test_compared_images_never_share_a_name():
    app = opened("Comparison")
    files = [("a.png", encoded(noise(4, width)), "image/png") for width in (5, 6)]
    app.file_uploader[-1].set_value(files).run()
    tables = " ".join(element.proto.body for element in app.get("html"))
    assert tables.count(">a.png<") == tables.count(">a.png (2)<") > 0


@pytest.mark.parametrize("text", ["0 to 4095", "0-4095", " 0, 4095 ", "0 4095"])
def test_a_deep_image_takes_a_typed_scale(text):
    app = opened("Segmentation")
    assert app.text_input("segmentation.scale").disabled
    deep = encoded(np.array([[60000, 3850]] * 4, np.uint16), "TIFF")
    uploader(app, "Your image").set_value(("deep.tif", deep, "image/tiff")).run()
    app.text_input("segmentation.scale").set_value(text).run()
    assert any("#f0f0f0" in html.proto.body for html in app.get("html"))  # 255 * 3850 / 4095
    app.text_input("segmentation.scale").set_value("9 to 1").run()
    assert "two numbers" in app.error[0].value and not app.exception


def test_a_control_with_no_effect_is_off_and_says_why():
    app = opened("Quantization", IMAGES["photo"], method="octree")
    assert app.slider("m").disabled and "Only for the fuzzy methods" in app.slider("m").label
    assert app.slider("strength").disabled and not app.slider("tolerance").disabled
    next(box for box in app.number_input if box.label == "Colors").set_value(3).run()
    assert app.slider("tolerance").disabled
    assert next(slider for slider in app.slider if slider.label == "Colors").value == 3


def test_loaded_classes_stay_for_the_next_image_and_loaded_inks_are_offered():
    for name, stays in ("Segmentation", True), ("Quantization", False):
        app = opened(name, IMAGES["photo"])
        uploader(app, "Palette file").set_value(("c.txt", b"#123456\n#fedcba", "text/plain")).run()
        uploader(app, "Your image").set_value(("b.png", encoded(noise(9, 9)), "image/png")).run()
        assert any("#123456" in html.proto.body for html in app.get("html")) == stays
        assert any(button.label == "Apply the last palette" for button in app.button) != stays


def test_the_page_finds_artwork_and_a_count_then_gives_inks():
    app = opened("Quantization", IMAGES["logo"], rule="fixed", count=5)
    assert any("Treated as flat artwork" in caption.value for caption in app.caption)
    assert any("the best 5 of its 6 inks" in text.value for text in app.markdown)
