import io
import weakref

import numpy as np
import pytest
from PIL import Image, ImageSequence

from lib.model.animation import Frame
from lib.model.picture import Picture
from lib.runtime import threads
from lib.shrinking.error import DEFAULT_QUALITY
from lib.shrinking.moving import write_gif


def scene(seed, shape=(120, 160)):
    generator = np.random.default_rng(seed)
    coarse = Image.fromarray(generator.integers(40, 216, (3, 4, 3), np.uint8))
    smooth = np.array(coarse.resize(shape[::-1], Image.Resampling.BICUBIC))
    return (smooth + generator.normal(0, 2, (*shape, 1))).clip(0, 255).astype(np.uint8)


def encoded(pictures, quality=DEFAULT_QUALITY, seconds=0.1, plays=0):
    stream = io.BytesIO()
    write_gif(lambda: (Frame(picture, seconds) for picture in pictures), stream, quality, plays)
    return stream.getvalue()


def decoded(content):
    frames = ImageSequence.Iterator(Image.open(io.BytesIO(content)))
    return np.array([np.array(frame.convert("RGBA")) for frame in frames], int)


def test_a_cut_and_a_fade_leave_no_ghost():
    shares = [0, 0, 1, 1, *np.linspace(1, 0, 30), 0]
    sources = np.array([share * scene(1) + (1 - share) * scene(2) for share in map(float, shares)])
    shown = decoded(encoded([Picture(rgb) for rgb in sources.round().astype(np.uint8)]))
    errors, difference = shown[..., :3] - sources, scene(1).astype(int) - scene(2)
    ghosts = (errors * difference).sum(axis=(1, 2, 3)) / np.square(difference).sum()
    assert np.abs(ghosts).max() < 0.03
    assert np.abs(errors).mean(axis=(1, 2, 3)).max() < 5


@pytest.mark.parametrize("ink", [0, 200])
def test_a_pointer_leaves_no_trail_on_a_fill(ink):
    sources = np.full((12, 60, 160, 3), (230, 225, 215), np.uint8)
    for index, rgb in enumerate(sources):
        rgb[10 + index : 20 + index, 11 * index : 11 * index + 7] = ink
    assert np.array_equal(decoded(encoded([Picture(rgb) for rgb in sources]))[..., :3], sources)


def test_a_still_scene_is_paid_for_once_and_does_not_flicker():
    generator = np.random.default_rng(0)
    noise = generator.integers(0, 2, (30, 120, 160, 3), np.uint8)
    pictures = [Picture(scene(3) + grain) for grain in noise]
    content = encoded(pictures)
    assert len(content) < 1.3 * len(encoded(pictures[:9]))
    assert np.abs(np.diff(decoded(content), axis=0)).mean() < 0.02


@pytest.mark.parametrize("shape", [(1, 1), (1, 40), (40, 1), (50, 70)])
@pytest.mark.parametrize("quality", [0, 100])
def test_pixels_turn_clear_and_opaque_exactly(shape, quality):
    alphas = np.random.default_rng(0).integers(0, 256, (8, *shape), np.uint8)
    alphas[0], alphas[3], alphas[5:] = 255, 0, alphas[4]
    alphas[6, 10:20, 10:20] = 0
    shown = decoded(encoded([Picture(scene(4, shape), alpha) for alpha in alphas], quality))
    assert np.array_equal(shown[..., 3], 255 * (alphas >= 128))


def test_quality_buys_a_smaller_error_with_bytes():
    sources = np.array([np.roll(scene(5), 3 * index, axis=1) for index in range(4)])
    files = [encoded([Picture(rgb) for rgb in sources], quality) for quality in (20, 60, 100)]
    errors = [np.square(decoded(content)[..., :3] - sources).mean() for content in files]
    assert len(files[0]) < len(files[1]) < len(files[2])
    assert errors[0] > errors[1] > errors[2]


def test_the_length_and_the_plays_survive():
    image = Image.open(io.BytesIO(encoded([Picture(scene(6))] * 6, seconds=1 / 30, plays=4)))
    assert image.info["loop"] == 3
    assert sum(frame.info["duration"] for frame in ImageSequence.Iterator(image)) == 200


def test_the_bytes_are_the_same_on_any_number_of_threads(monkeypatch):
    pictures = [Picture(scene(seed)) for seed in range(4)]
    files = set()
    for workers in 1, 4:
        monkeypatch.setattr(threads, "WORKERS", workers)
        files.add(encoded(pictures))
    assert len(files) == 1


def test_frames_are_written_and_let_go_while_others_are_still_to_come():
    stream, pictures = io.BytesIO(), weakref.WeakSet()

    def frames():
        for index in range(30):
            assert len(pictures) < 5
            assert index < 15 or stream.tell()
            pictures.add(picture := Picture(scene(index, (20, 20))))
            yield Frame(picture, 0.1)

    write_gif(frames, stream, DEFAULT_QUALITY, 0)
    assert len(decoded(stream.getvalue())) == 30
