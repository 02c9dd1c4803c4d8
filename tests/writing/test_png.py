"""PNGs as another reader sees them, and the alpha that is fitted into their entries."""

import io

import numpy as np
import png
import pytest
from PIL import Image

from lib import apply_palette, quantize, save_image
from lib.writing.indexed import fitted_entries
from lib.writing.png import gray_png, indexed_png
from lib.writing.save import result_png
from tests.support.helpers import run


@pytest.mark.parametrize("width", [1, 3, 8, 13])
@pytest.mark.parametrize(("count", "bits"), [(1, 1), (2, 1), (3, 2), (5, 4), (16, 4), (17, 8)])
def test_indices_and_entries_come_back(count, bits, width):
    rng = np.random.default_rng(count)
    indices = rng.integers(0, count, (width, 5), np.uint8).T
    entries = rng.integers(0, 255, (count, 4), np.uint8)
    _, _, rows, info = png.Reader(bytes=indexed_png(indices, entries, (300, 600))).read()
    assert np.array_equal(list(rows), indices) and np.array_equal(info["palette"], entries)
    assert info["bitdepth"] == bits and tuple(info["physical"]) == (11811, 23622, True)


@pytest.mark.parametrize(("kind", "top"), [(bool, 2), (np.uint8, 256), (np.uint16, 65536)])
def test_gray_levels_come_back(kind, top):
    levels = np.random.default_rng(0).integers(0, top, (11, 7)).astype(kind).T
    assert np.array_equal(list(png.Reader(bytes=gray_png(levels)).read()[2]), levels)


@pytest.mark.parametrize("count", [1, 3, 64, 199, 255, 256])
@pytest.mark.parametrize("levels", [[0, 255], [0, 1, 254, 255], range(1, 255), range(256)])
def test_clear_and_opaque_pixels_and_the_colors_stay(count, levels):
    rng = np.random.default_rng(count)
    palette = rng.integers(0, 256, (count, 3), np.uint8)
    labels = rng.integers(0, count, (40, count), np.uint8)
    alpha = rng.choice(levels, labels.shape).astype(np.uint8)
    labels[0], alpha[0] = np.arange(count), max(levels)
    indices, entries = fitted_entries(labels, palette, alpha)
    shown = entries[indices]
    assert len(entries) <= 256 and set(map(bytes, entries[:, :3])) <= set(map(bytes, palette))
    for level in 0, 255:
        assert (shown[alpha == level, 3] == level).all()
    changed = (shown[..., :3] != palette[labels]).any(axis=2) & (alpha == 255)
    room = 256 - np.count_nonzero(entries[:, 3] < 255)
    assert len(np.unique(labels[changed])) <= max(count - room, 0)
    if len(levels) > 2:  # No entry is spent in vain, nor an alpha on an opaque one.
        assert len(np.unique(indices)) == len(entries)
        assert (np.diff(entries[:, 3].astype(int)) >= 0).all()
    elif count < 256:
        assert np.array_equal(entries[:count, :3], palette)


def test_a_translucent_photo_keeps_its_colors():
    palette = np.random.default_rng(0).integers(0, 256, (256, 3), np.uint8)
    labels = np.arange(256, dtype=np.uint8).reshape(16, 16)
    indices, entries = fitted_entries(labels, palette, np.full_like(labels, 128))
    assert np.array_equal(entries[indices, :3], palette[labels]) and (entries[:, 3] == 128).all()


def test_the_color_that_is_missed_least_makes_room():
    palette = np.repeat(np.arange(256, dtype=np.uint8)[:, None], 3, axis=1)
    labels = np.tile(np.arange(256, dtype=np.uint8), (3, 1))
    alpha = np.full(labels.shape, 255, np.uint8)
    alpha[1:, 77] = 0
    indices, entries = fitted_entries(labels, palette, alpha)
    assert np.flatnonzero(entries[indices[0], 0] != labels[0]).tolist() == [77]
    assert entries[indices[0, 77], 0] in (76, 78)


def test_a_shadow_is_indexed_unless_it_must_be_exact(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    inks = np.array([[0, 0, 0], [200, 1, 129]], np.uint8)
    rgba = np.dstack([inks[np.indices((2, 256))[0]], np.tile(np.arange(256, dtype="u1"), (2, 1))])
    rgba[:, 0] = 0
    Image.fromarray(rgba).save("in.png")
    save_image(apply_palette(rgba, inks), "fitted.png")
    save_image(apply_palette(rgba, inks), "exact.png", exact_alpha=True)
    assert run("quantize in.png --palette #000000,#c80181 -o command.png --exact-alpha") == 0
    for name in "exact.png", "command.png":
        assert np.array_equal(Image.open(name), rgba)
    fitted = Image.open(io.BytesIO((tmp_path / "fitted.png").read_bytes()))
    assert fitted.mode == "P"
    for back in "black", "white":
        pair = [
            np.asarray(Image.alpha_composite(Image.new("RGBA", (256, 2), back), image), int)
            for image in (fitted.convert("RGBA"), Image.fromarray(rgba))
        ]
        assert np.abs(pair[0] - pair[1]).max() <= 6


def written(result):
    return np.asarray(Image.open(io.BytesIO(result_png(result))).convert("RGBA"))


@pytest.mark.parametrize(("inks", "count"), [(1, 200), (5, 16), (60, 256), (256, 256)])
def test_no_more_rgba_colors_than_the_count_come_back_unchanged(inks, count):
    rng = np.random.default_rng(inks)
    colors = rng.integers(0, 256, (inks, 3))[np.arange(count) % inks]
    entries = np.column_stack([colors, rng.permutation(256)[:count]]).astype(np.uint8)
    rgba = entries[rng.integers(0, count, (80, 80))]
    result, seen = quantize(rgba, count), rgba[..., 3] > 0
    assert "unchanged" in result.record.reason
    assert np.array_equal(written(result)[seen], rgba[seen]) and not written(result)[~seen, 3].any()


def test_few_colors_at_many_opacities_are_not_called_unchanged():
    rng = np.random.default_rng(0)
    rgba = rng.integers(0, 256, (40, 40, 4), np.uint8)
    rgba[..., :3] &= 128
    assert "unchanged" not in quantize(rgba, 256).record.reason


def test_a_count_limits_the_entries_and_a_small_mark_outlasts_a_shadow():
    rgba = np.zeros((200, 256, 4), np.uint8)
    rgba[..., 3] = np.arange(256)
    rgba[:50], rgba[9:11, 9:11] = (255, 255, 255, 255), (255, 0, 0, 255)
    shown = written(quantize(rgba, 16))
    assert len(np.unique(shown.reshape(-1, 4), axis=0)) <= 20
    assert np.array_equal(shown[:50], rgba[:50])
    assert np.abs(shown[..., 3].astype(int) - rgba[..., 3]).max() <= 10
