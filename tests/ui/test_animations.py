"""An animation plays in the viewer, and its downloads are the command's."""

import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence
from playwright.sync_api import expect

from lib.model.settings import Edit
from lib.ui import settings
from tests.support.app import opened, uploader
from tests.support.driver import see, upload, visit
from tests.support.helpers import photo, run

COLORS = [[200, 30, 30], [30, 160, 60], [40, 60, 220], [240, 220, 40]]


def animation(format="PNG"):
    """A second in which each frame has a color that no other has."""
    first, *others = (Image.new("RGB", (96, 64), tuple(color)) for color in COLORS)
    stream = io.BytesIO()
    first.save(stream, format, save_all=True, append_images=others, duration=250, loop=0)
    return stream.getvalue()


def video():
    av, stream = pytest.importorskip("av"), io.BytesIO()
    with av.open(stream, "w", "mp4") as container:
        track = container.add_stream("mpeg4", rate=4, width=96, height=64)
        for color in COLORS:
            pixels = np.full((64, 96, 3), color, np.uint8)
            container.mux(track.encode(av.VideoFrame.from_ndarray(pixels)))
        container.mux(track.encode())
    return stream.getvalue()


def colors_in(content):
    frames = ImageSequence.Iterator(Image.open(io.BytesIO(content)))
    return np.array([frame.convert("RGB").getpixel((9, 9)) for frame in frames])


def opened_with(page, name, content, **state):
    app = opened(page, **state)
    uploader(app, "Your image").set_value((name, content, "")).run()
    assert not app.exception and not app.error
    return app


def field(app, label):
    return next(each for each in app.number_input if each.label == label)


@pytest.mark.parametrize("page", ["Home", "Quantization"])
def test_a_palette_is_that_of_all_frames_and_the_download_keeps_them(page, downloads):
    opened_with(page, "mine.gif", animation("GIF"))
    assert colors_in(downloads["Download GIF"]()).tolist() == COLORS


def test_a_few_colors_give_the_file_of_the_command(downloads):
    first, *others = (Image.fromarray(photo(name, 4)[:64, :96]) for name in ("coffee", "astronaut"))
    first.save("mine.webp", save_all=True, append_images=others, duration=100, lossless=True)
    state = {settings.RULE.key: "fixed", settings.COUNT.key: 6, settings.METHOD.key: "octree"}
    opened_with("Quantization", "mine.webp", Path("mine.webp").read_bytes(), **state)
    assert run("quantize mine.webp --colors 6 --method octree -o a.webp") == 0
    assert downloads["Download WEBP"]() == Path("a.webp").read_bytes()


def test_a_part_of_a_video_is_the_file_of_the_command(downloads):
    Path("mine.mp4").write_bytes(video())
    app = opened_with("Quantization", "mine.mp4", Path("mine.mp4").read_bytes(), purpose="smaller")
    field(app, "Start (s)").set_value(0.25)
    field(app, "End (s)").set_value(0.75).run()
    assert run("shrink mine.mp4 --start 0.25 --end 0.75 -o a.gif") == 0
    assert downloads["Download GIF"]() == Path("a.gif").read_bytes()
    assert np.abs(colors_in(downloads["Download GIF"]()) - COLORS[1:3]).max() < 12
    assert any("2 of the 4 frames" in caption.value for caption in app.caption)


@pytest.mark.parametrize(("purpose", "command"), [("smaller", "shrink"), ("palette", "quantize")])
def test_a_clip_that_is_too_costly_names_the_command(purpose, command, monkeypatch):
    monkeypatch.setattr("lib.ui.server.costs.MOST_BYTES", 9_000_000)
    app = opened_with("Quantization", "mine.png", animation(), purpose=purpose)
    assert f"fewhue {command}" in app.warning[0].value
    assert field(app, "End (s)").value == 1


def test_an_edit_reaches_the_frames(downloads, monkeypatch):
    app = opened_with("Quantization", "mine.gif", animation("GIF"))

    def blacken_red(history):
        history.apply(
            Edit("recolor", (history.palette.colors.tolist().index(COLORS[0]), "#000000"))
        )

    monkeypatch.setattr("lib.ui.panels.quantization.take_actions", blacken_red)
    app.run()
    assert colors_in(downloads["Download GIF"]()).tolist() == [[0, 0, 0], *COLORS[1:]]


@pytest.mark.parametrize("purpose", ["palette", "smaller"])
def test_an_animation_may_begin_with_nothing(purpose):
    clear, red = (Image.new("RGBA", (20, 20), (255, 0, 0, alpha)) for alpha in (0, 255))
    clear.save(stream := io.BytesIO(), "PNG", save_all=True, append_images=[red], duration=100)
    app = opened_with("Quantization", "mine.png", stream.getvalue(), purpose=purpose)
    assert any("2 frames" in caption.value for caption in app.caption)


@pytest.mark.parametrize("page", ["Quantization", "Segmentation", "Comparison", "Lessons"])
def test_inks_and_the_other_pages_say_that_they_take_one_frame(page):
    app = opened_with(page, "mine.mp4", video(), purpose="inks")
    assert any("this is the first" in caption.value for caption in app.caption)


def test_both_sides_play_in_step_and_pause_on_true_pixels(page):
    visit(page, "/Quantization?purpose=smaller")
    upload(page, "mine.png", animation())
    see(page, "Frame 2 of 4")
    stage = page.locator(".stage")
    expect(stage).to_have_count(1)  # The sample's viewer stays until the page's run has ended.
    sides = """(stage, kind) => ["before", "after"].map((side) => {
      const context = new OffscreenCanvas(1, 1).getContext("2d");
      context.drawImage(stage.querySelector(`.${side} ${kind}`), 0, 0);
      return [...context.getImageData(0, 0, 1, 1).data.slice(0, 3)];
    })"""
    seen = set()
    for _ in range(20):
        before, after = stage.evaluate(sides, "canvas")
        assert np.abs(np.subtract(before, after)).max() < 12
        seen.add(tuple(before))
        page.wait_for_timeout(90)
    assert len(seen) > 2

    page.get_by_role("button", name="Pause").click()
    page.get_by_role("slider", name="Frame").fill("2")
    expect(page.get_by_text("Frame 3 of 4")).to_be_visible()
    page.wait_for_function(
        f"stage => ({sides})(stage, 'img')[0].join() === '40,60,220'", arg=stage.element_handle()
    )
    expect(stage.locator(".after canvas")).to_be_hidden()
    assert np.abs(np.subtract(stage.evaluate(sides, "img"), COLORS[2])).max() < 12
    page.get_by_role("button", name="Play").click()
    expect(stage.locator(".after canvas")).to_be_visible()
