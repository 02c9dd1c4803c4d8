import sys

import numpy as np
import pytest
from PIL import Image

from lib import ImageError
from lib.model.animation import Clip, Cut
from lib.reading.clips import frame_files, open_clip, open_frames
from tests.support.clips import (
    DELAYS,
    moving_square,
    rgba_of,
    save_animation,
    save_video,
)


@pytest.mark.parametrize("is_clear", [False, True])
@pytest.mark.parametrize(("kind", "plays"), [("gif", 4), ("png", 3), ("webp", 3)])
def test_an_animation_is_read_whole(tmp_path, kind, plays, is_clear):
    frames = moving_square(is_clear)
    clip = open_clip(save_animation(tmp_path / f"a.{kind}", frames, loop=3).read_bytes())
    assert (clip.plays, [round(1000 * delay) for delay in clip.delays]) == (plays, DELAYS)
    assert np.array_equal(rgba_of(clip), frames)
    assert np.array_equal(rgba_of(clip.cut(Cut(0.14, 0.46))), frames[2:4])


@pytest.mark.parametrize("seed", range(4))
def test_disposal_and_blending_follow_the_png_specification(tmp_path, seed):
    generator = np.random.default_rng(seed)
    frames = generator.integers(0, 256, (6, 9, 9, 4), np.uint8)
    frames[..., 3] = generator.choice([0, 128, 255], (6, 9, 9))
    first, *others = map(Image.fromarray, frames)
    ways = {"disposal": generator.integers(0, 3, 6).tolist(), "blend": [0, 1, 1, 0, 1, 1]}
    first.save(path := tmp_path / "a.png", save_all=True, append_images=others, **ways)
    canvas, clip = np.zeros((9, 9, 4)), rgba_of(open_clip(path))
    for frame, shown, disposal, blends in zip(frames, clip, *ways.values(), strict=True):
        drawn = premultiplied(frame) + blends * canvas * (1 - frame[..., 3:] / 255)
        assert np.abs(premultiplied(shown) - drawn).max() <= 2
        canvas = [drawn, 0 * drawn, canvas][disposal]


def premultiplied(rgba):
    return np.dstack([rgba[..., :3] * (rgba[..., 3:] / 255), rgba[..., 3]])


@pytest.mark.parametrize("kind", ["gif", "png", "webp", "mp4"])
def test_a_file_that_is_cut_off_is_refused(tmp_path, kind):
    save = save_video if kind == "mp4" else save_animation
    content = save(tmp_path / f"a.{kind}", moving_square()).read_bytes()
    with pytest.raises(ImageError, match="truncated or damaged"):
        rgba_of(open_clip(content[: len(content) * 6 // 10]))


@pytest.mark.parametrize("kind", ["mp4", "mkv", "avi"])
def test_a_video_is_cut_at_the_right_frames(tmp_path, kind):
    frames = [np.full((32, 48, 3), 8 * number, np.uint8) for number in range(30)]
    clip = open_clip(save_video(tmp_path / f"a.{kind}", frames))
    assert (clip.count, clip.seconds) == (30, pytest.approx(3))
    part = clip.cut(Cut(1.1, 2.1, 5)).resized(24)
    assert part.shape == (16, 24)
    assert np.rint(rgba_of(part)[:, 8, 8, 1] / 8).tolist() == [11, 13, 15, 17, 19]


def test_a_video_is_turned_upright(tmp_path):
    frame = np.zeros((32, 48, 3), np.uint8)
    frame[:16, :16] = 255
    (shown, _) = rgba_of(open_clip(save_video(tmp_path / "a.mp4", [frame] * 2, rotation=-90)))
    assert np.array_equal(shown[..., 1] > 128, np.rot90(frame, -1)[..., 1] > 128)


@pytest.mark.parametrize(
    "text", ["ffconcat version 1.0\nfile a.mp4\n", "#EXTM3U\n#EXTINF:1,\na.mp4"]
)
def test_a_playlist_is_not_followed(tmp_path, monkeypatch, text):
    monkeypatch.chdir(tmp_path)
    save_video(tmp_path / "a.mp4", moving_square())
    (tmp_path / "list.mp4").write_text(text)
    with pytest.raises(ImageError, match="not an image"):
        open_clip(tmp_path / "list.mp4")


def test_without_pyav_the_error_says_how_to_install_it(tmp_path, monkeypatch):
    path = save_video(tmp_path / "a.mp4", moving_square())
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(ImageError, match="pip install av"):
        open_clip(path)


def test_frames_come_in_natural_order_and_have_one_size(tmp_path):
    for number in 10, 2, 1:
        Image.new("L", (4, 4), number).save(tmp_path / f"f{number}.png")
    assert rgba_of(open_frames(frame_files(tmp_path), 5))[:, 0, 0, 0].tolist() == [1, 2, 10]
    Image.new("L", (5, 4)).save(tmp_path / "f11.png")
    with pytest.raises(ImageError, match=r"f11\.png has 5 × 4"):
        rgba_of(open_frames(frame_files(tmp_path), 5))


def test_too_large_a_clip_is_refused_before_a_frame_is_read():
    with pytest.raises(ImageError, match="too large"):
        next(Clip((2000, 2000), (0.1,) * 2000, 0, None).frames())


@pytest.mark.parametrize("seed", range(20))
def test_a_cut_has_the_length_that_was_asked_for(seed):
    generator = np.random.default_rng(seed)
    clip = Clip((1, 1), tuple(generator.uniform(0.01, 0.3, 60)), 0, None)
    start, length, fps = generator.uniform([0, 0.01, 1], [2, 3, 50])
    part = clip.cut(Cut(start, start + length, fps))
    assert part.seconds == pytest.approx(length)
    assert min(part.delays) > 0
    assert part.count <= np.ceil(length * fps) + 1
