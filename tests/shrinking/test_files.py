"""`shrink`: a file never grows, fits its limits, and loses no frame."""

import io
from functools import cache

import numpy as np
import pytest
from PIL import Image

from lib import ImageError, Picture, shrink
from lib.shrinking.files import _best_fitting
from lib.shrinking.resizing import resized
from tests.support.helpers import encoded, noise, photo


def shrunk(original, **options):
    target = io.BytesIO()
    report = shrink(io.BytesIO(original), target, **options)
    content = target.getvalue()
    image = Image.open(io.BytesIO(content))
    assert (report.bytes_before, report.bytes_after) == (len(original), len(content))
    assert (report.width, report.height) == image.size
    assert image.format == Image.registered_extensions()[f".{report.format}"]
    assert report.kept == (content == original)
    return content, report


def codes(report):
    return [note.code for note in report.notes]


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF"])
@pytest.mark.parametrize("resize", [None, 40, 500])
def test_a_file_never_grows_nor_gains_pixels(kind, resize):
    original = encoded(photo(step=4)[:96], kind)
    content, report = shrunk(original, resize=resize)
    assert len(content) <= len(original)
    assert (report.width, report.height) == ((40, 30) if resize == 40 else (128, 96))


def test_a_jpeg_is_kept_unless_another_format_is_asked_for():
    original = encoded(photo(), "JPEG", quality=50)
    assert codes(shrunk(original)[1]) == ["kept"]
    content, report = shrunk(original, format="png")
    assert len(content) > len(original) and codes(report) == ["larger"]


def test_a_resized_jpeg_keeps_its_tables():
    original = encoded(photo(), "JPEG", quality=50)
    content, _ = shrunk(original, resize=200)
    before, after = (Image.open(io.BytesIO(each)).quantization for each in (original, content))
    assert before == after


def test_the_best_quality_that_fits_is_found():
    original = encoded(photo(step=4))
    limit = len(shrunk(original, quality=50)[0])
    content, report = shrunk(original, max_bytes=limit)
    assert len(content) <= limit < len(shrunk(original, quality=report.quality + 1)[0])


@pytest.mark.parametrize(
    ("size_at", "most_tries"),
    [
        (lambda quality: round(500 * 1.02**quality), 5),
        (lambda quality: 500 + min(quality, 30) ** 2, 12),  # From there on it is lossless.
        (lambda quality: 500 + 1000 * (quality > 90) + quality // 7, 12),
    ],
)
def test_the_search_finds_what_trying_every_quality_would(size_at, most_tries):
    for limit in {size_at(quality) + spare for quality in range(101) for spare in (0, 1)}:
        encode = cache(lambda quality: bytes(size_at(quality)))
        best = max(quality for quality in range(101) if size_at(quality) <= limit)
        assert _best_fitting(encode, 100, limit) == best
        assert encode.cache_info().misses <= most_tries


def test_when_nothing_fits_nothing_is_written(tmp_path):
    with pytest.raises(ImageError, match="Nothing fits in 50 bytes"):
        shrink(io.BytesIO(encoded(photo(step=4))), tmp_path / "a.png", max_bytes=50)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("kind", ["GIF", "PNG", "WEBP", "TIFF"])
def test_frames_are_never_lost(kind):
    first, second = (Image.fromarray(noise(32, 32, seed)) for seed in (0, 1))
    original = encoded(first, kind, save_all=True, append_images=[second])
    assert Image.open(io.BytesIO(shrunk(original)[0])).n_frames == 2


def test_a_gif_says_that_it_hardens_soft_edges():
    pixels = np.dstack([noise(16, 16), noise(16, 16, 1)[..., 0]])
    assert "hard-edges" in codes(shrunk(encoded(pixels), format="gif")[1])


@pytest.mark.parametrize(("format", "width"), [("gif", 65536), ("webp", 16384)])
def test_a_side_too_long_for_the_format_is_refused(format, width):
    with pytest.raises(ImageError, match="on a side"):
        shrunk(encoded(noise(1, width)), format=format)


def test_a_clear_spacer_is_kept():
    assert shrunk(encoded(np.zeros((4, 4, 4), np.uint8)))[1].kept


def test_a_dark_16_bit_png_is_not_stretched():
    values = np.random.default_rng(0).integers(4000, size=(64, 64), dtype=np.uint16)
    content, report = shrunk(encoded(values))
    assert not report.kept and np.asarray(Image.open(io.BytesIO(content)).convert("L")).max() < 20


def test_resizing_lets_no_hidden_color_into_an_edge():
    rgb, alpha = np.zeros((40, 40, 3), np.uint8), np.zeros((40, 40), np.uint8)
    rgb[..., 1] = 255
    rgb[:, :19], alpha[:, :19] = (255, 0, 0), 255
    small = resized(Picture(rgb, alpha), 13)
    assert (small.rgb[small.alpha > 0] == (255, 0, 0)).all()


@pytest.mark.parametrize(
    "bad", [{"quality": 101}, {"max_bytes": 0}, {"resize": 1.5}, {"format": "svg"}]
)
def test_bad_arguments_are_refused(bad):
    with pytest.raises(ValueError, match="must be"):
        shrunk(encoded(noise(4, 4)), **bad)
