"""A smaller file is that of the command, and Home says when a download is larger."""

import io
from pathlib import Path

from PIL import Image

from tests.support.app import opened, uploader
from tests.support.helpers import encoded, photo, run


def test_the_slider_and_the_format_give_the_file_of_the_command(downloads):
    app = opened("Quantization", photo(step=4), purpose="smaller")
    app.slider("quality").set_value(30)
    app.selectbox("format").set_value("webp").run()
    Path("mine.png").write_bytes(encoded(photo(step=4)))
    assert run("shrink mine.png -o a.webp --quality 30") == 0
    assert downloads["Download WEBP"]() == Path("a.webp").read_bytes()
    assert [metric.label for metric in app.metric] == ["Before", "After"]


def test_an_image_too_costly_for_the_server_can_be_resized(downloads, monkeypatch):
    monkeypatch.setattr("lib.ui.server.costs.MOST_BYTES", 9_000_000)
    app = opened("Quantization", photo(step=1), purpose="smaller")
    assert "Longer side" in app.warning[0].value and not app.metric
    app.selectbox("resize").set_value("400").run()
    assert Image.open(io.BytesIO(downloads["Download PNG"]())).size == (400, 400)


def test_home_does_not_return_a_larger_file_without_a_word(downloads):
    jpeg, app = encoded(photo(), "JPEG", quality=50), opened("Home")
    uploader(app, "Your image").set_value(("mine.jpg", jpeg, "image/jpeg")).run()
    assert len(downloads["Download PNG"]()) > len(jpeg)
    assert any("is larger than your file" in caption.value for caption in app.caption)
    app.radio("home.purpose").set_value("smaller").run()
    assert downloads["Download the original"]() == jpeg
    assert "original is kept" in app.info[0].value
