import numpy as np
import pytest
from PIL import Image
from skimage import data

from lib import Palette, quantize_animation, shrink
from lib.cli import main
from lib.reading.clips import open_clip
from tests.support.clips import (
    DELAYS,
    moving_square,
    rgba_of,
    save_animation,
    save_video,
    shown_by_ffmpeg,
    shown_by_pillow,
)

KINDS = "gif", "png", "webp"


def run(*arguments):
    return main([str(argument) for argument in arguments])


def panning(folder, count=5):
    folder.mkdir()
    frames = [data.coffee()[100:180, 200 + 3 * at : 300 + 3 * at] for at in range(count)]
    for number, frame in enumerate(frames):
        Image.fromarray(frame).save(folder / f"{number}.png")
    return np.array(frames)


@pytest.mark.parametrize("command", ["shrink", "quantize"])
@pytest.mark.parametrize("is_clear", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_frames_delays_loops_and_transparency_survive(tmp_path, command, kind, is_clear):
    frames, target = moving_square(is_clear), tmp_path / f"b.{kind}"
    source = save_animation(tmp_path / ("a.webp" if kind == "png" else "a.png"), frames, loop=3)
    assert run(command, source, "-o", target) == 0
    shown, delays, loop = shown_by_pillow(target)
    assert (delays, loop) == (DELAYS, 2 if kind == "gif" else 3)
    assert np.array_equal(shown, frames)
    if kind != "webp":  # FFmpeg has long read no animated WebP.
        assert np.array_equal(shown_by_ffmpeg(target), frames)


@pytest.mark.parametrize("kind", KINDS)
def test_a_folder_of_frames_fits_in_a_size(tmp_path, kind):
    frames, target = panning(tmp_path / "frames"), tmp_path / f"a.{kind}"
    assert run("shrink", tmp_path / "frames", "--fps", 30, "-o", target) == 0
    shown, delays, _ = shown_by_pillow(target)
    assert sum(delays) == pytest.approx(5000 / 30, abs=5)
    assert np.abs(shown[..., :3].astype(int) - frames).mean() < 5
    if kind != "webp":
        assert np.array_equal(shown_by_ffmpeg(target), shown)
    most = target.stat().st_size * 3 // 4
    report = shrink(tmp_path / "frames", target, max_bytes=most, fps=30)
    assert target.stat().st_size <= most
    assert report.frames == 5


@pytest.mark.parametrize("kind", ["png", "webp"])
def test_a_slow_fade_leaves_no_ghost(tmp_path, kind):
    photo = data.coffee()[:60, :80]
    for number in range(40):
        Image.fromarray(np.uint8(photo * (1 - number / 39))).save(tmp_path / f"{number}.bmp")
    shrink(tmp_path, tmp_path / f"a.{kind}", fps=10)
    assert not shown_by_pillow(tmp_path / f"a.{kind}")[0][-1, ..., :3].any()


@pytest.mark.parametrize("kind", KINDS)
def test_an_animation_never_grows_in_place(tmp_path, kind):
    path = save_animation(tmp_path / f"a.{kind}", moving_square())
    for _ in range(2):
        size = path.stat().st_size
        assert run("shrink", tmp_path, "--force") == 0
        assert path.stat().st_size <= size
        assert np.array_equal(shown_by_pillow(path)[0], moving_square())


def test_a_video_becomes_a_gif_and_is_never_replaced(tmp_path, capsys):
    video = save_video(tmp_path / "a.mp4", moving_square(), rate=60)
    content = video.read_bytes()
    assert run("shrink", video, "-o", tmp_path / "out") == 0
    assert sum(shown_by_pillow(tmp_path / "out/a.gif")[1]) == 100
    assert "frames are left out" in capsys.readouterr().err
    assert run("shrink", video, "--force") == 1
    assert video.read_bytes() == content


def test_a_frame_is_never_replaced_by_its_clip(tmp_path):
    panning(folder := tmp_path / "frames")
    assert run("shrink", folder, "--fps", 5, "-o", folder / "0.png", "--force") != 0
    with pytest.raises(ValueError, match="one of the frames"):
        shrink(folder, folder / "0.png", fps=5)
    assert open_clip(folder / "0.png") is None


@pytest.mark.parametrize("options", [[], ["--one-palette"]])
def test_quantize_keeps_an_animation_in_a_folder(tmp_path, options):
    frames = moving_square()
    frames[4, :, :20] = 0, 200, 0, 255  # The first frame lacks this color.
    path = save_animation(tmp_path / "a.gif", frames)
    assert run("quantize", tmp_path, "-o", tmp_path, "--format", "gif", "--force", *options) == 0
    assert np.array_equal(shown_by_pillow(path)[0], frames)


@pytest.mark.parametrize("name", ["a.gif", "a.tif"])
def test_one_frame_never_replaces_them_all(tmp_path, capsys, name):
    content = (path := save_animation(tmp_path / name, moving_square())).read_bytes()
    assert run("quantize", path, "-o", path, "--force", "--plane", 1) != 0
    in_place = tmp_path, "-o", tmp_path, "--format", name[2:], "--force", "--plane", 1
    assert run("quantize", *in_place) != 0
    assert path.read_bytes() == content
    capsys.readouterr()
    assert run("quantize", path, "-o", tmp_path / "b.png", "--plane", 1) == 0
    assert open_clip(tmp_path / "b.png") is None
    assert name == "a.tif" or "this is the first" in capsys.readouterr().err


@pytest.mark.parametrize("kind", KINDS)
def test_a_given_palette_serves_every_frame_even_an_empty_one(tmp_path, kind):
    frames = moving_square(is_clear=True)
    frames[0] = frames[3] = 0
    source = save_animation(tmp_path / "a.png", frames)
    quantize_animation(source, tmp_path / f"b.{kind}", palette=["#f00", "#fff"])
    expected = (frames[..., 3:] > 0) * [255, 0, 0, 255]
    assert np.array_equal(rgba_of(open_clip(tmp_path / f"b.{kind}")), expected)


@pytest.mark.parametrize("kind", ["photo", "artwork"])
def test_the_library_follows_the_kind_of_a_given_palette(tmp_path, kind):
    large = np.full((2, 400, 400), 255, np.uint8)
    large[0, 102:302, 102:302] = large[1, 122:322, 122:322] = 0
    large[:, 20:60, 20:60] = 128
    frames = [Image.fromarray(frame).reduce(4).convert("RGB") for frame in large]
    frames[0].save(tmp_path / "a.png", save_all=True, append_images=frames[1:], duration=100)
    palette = Palette.of(["#000", "#808080", "#fff"]).updated(kind=kind)
    used = quantize_animation(tmp_path / "a.png", tmp_path / "b.png", palette=palette)
    shown = rgba_of(open_clip(tmp_path / "b.png"))[0, ..., :3]
    assert (shown[50, 25] == 128).all() == (kind == "photo")  # This pixel is half covered.
    assert used.kind == kind


def test_the_paper_is_clear_even_in_a_frame_that_has_no_ink(tmp_path):
    frames = moving_square(is_clear=True)
    frames[2] = 0
    source = save_animation(tmp_path / "a.png", np.where(frames[..., 3:], frames, np.uint8(255)))
    assert run("quantize", source, "-o", tmp_path / "b.png", "--paper", "#fff") == 0
    assert np.array_equal(shown_by_pillow(tmp_path / "b.png")[0], frames)
