"""What every entry in the table of image formats promises."""

import io
import mimetypes

import numpy as np
import pytest
from PIL import Image

from lib import apply_palette
from lib.writing.save import IMAGE_FORMATS, LABEL_WRITERS, image_notes, label_bytes, result_bytes
from tests.support.helpers import encoded, run

INKS = np.array([[255, 255, 255], [35, 75, 167], [200, 1, 129]], np.uint8)
INDICES = np.random.default_rng(0).integers(0, 3, (4, 6)).repeat(5, axis=0).repeat(5, axis=1)
RASTERS = [extension for extension, kind in IMAGE_FORMATS.items() if not kind.is_traced]


@pytest.mark.parametrize("extension", RASTERS)
def test_colors_are_exact_and_a_changed_alpha_has_a_note(extension):
    alpha = np.uint8([255, 200, 255])[INDICES]
    result = apply_palette(np.dstack([INKS[INDICES], alpha]), INKS)
    image = Image.open(io.BytesIO(result_bytes(result, extension, exact_alpha=True)))
    assert image.get_format_mimetype() == IMAGE_FORMATS[extension].mime
    pixels = np.array(image.convert("RGBA"))
    assert np.array_equal(pixels[..., :3], INKS[INDICES])
    assert bool(image_notes(result, extension)) != np.array_equal(pixels[..., 3], alpha)
    assert not image_notes(apply_palette(INKS[INDICES], INKS), extension)


@pytest.mark.parametrize("extension", sorted(IMAGE_FORMATS.keys() - RASTERS))
def test_a_traced_format_has_its_registered_type(extension):
    assert mimetypes.MimeTypes().guess_type("a" + extension)[0] == IMAGE_FORMATS[extension].mime


@pytest.mark.parametrize("extension", [*LABEL_WRITERS, ".TIFF"])
def test_labels_are_class_numbers(extension):
    content = label_bytes(apply_palette(INKS[INDICES], INKS), extension)
    assert np.array_equal(Image.open(io.BytesIO(content)), INDICES + 1)


@pytest.mark.parametrize("extension", IMAGE_FORMATS)
def test_the_command_writes_it_for_one_image_and_for_several(extension, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.png").write_bytes(encoded(INKS[INDICES]))
    assert run(f"quantize in.png -o one{extension}") == 0
    assert run(f"quantize in.png -o out --format {extension[1:]}") == 0
    written = (tmp_path / f"one{extension}").read_bytes()
    assert written and written == (tmp_path / "out" / f"in{extension}").read_bytes()
