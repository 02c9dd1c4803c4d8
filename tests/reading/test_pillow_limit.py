import io
import struct
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from lib import ImageError, load_image
from lib.reading import load
from tests.support.helpers import encoded, noise

pytestmark = pytest.mark.filterwarnings("error::PIL.Image.DecompressionBombWarning")


@pytest.mark.parametrize("host_limit", [100, 1000])  # Pillow would refuse, or warn.
@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "GIF", "AVIF", "BMP"])
def test_only_our_limit_applies_to_our_loads(kind, host_limit, monkeypatch):
    data = encoded(noise(30, 40), kind)
    expected, stored = load_image(data).rgb, Image.open(io.BytesIO(data)).tobytes()
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", host_limit)
    np.testing.assert_array_equal(load_image(data, max_pixels=1200).rgb, expected)
    assert load.load_stored(data).tobytes() == stored
    assert load.count_pixels(data, 1200) == 1200
    with pytest.raises(ImageError, match="40 × 30"):
        load_image(data, max_pixels=1199)
    assert host_limit == Image.MAX_IMAGE_PIXELS


def test_a_webp_is_held_to_our_limit_without_a_warning(monkeypatch):
    data = encoded(noise(30, 40), "WEBP")
    with pytest.raises(ImageError, match="40 × 30"):
        load_image(data, max_pixels=1199)
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 1000)  # Pillow would warn.
    assert load_image(data).shape == (30, 40)
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 100)  # Pillow 13 would refuse.
    with pytest.raises(ImageError, match="too large"):
        load_image(data, max_pixels=1199)


@pytest.mark.parametrize("disposal", [0, 2, 3])
def test_a_gif_frame_beyond_its_canvas_counts(disposal, monkeypatch):
    black = Image.new("P", (40, 30))
    data = bytearray(encoded(black, "GIF", disposal=disposal, transparency=0, comment=b"a;b"))
    frame = data.index(b",\0\0\0\0" + struct.pack("<2H", 40, 30))
    data[6:10] = struct.pack("<2H", 1, 1)
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 100)
    assert load_image(data).shape == (30, 40)
    data[frame + 5 : frame + 9] = struct.pack("<2H", 60_000, 60_000)
    with pytest.raises(ImageError, match="60000 × 60000"):
        load_image(data)


def test_loading_changes_nothing_in_pillow(tmp_path):
    (tmp_path / "a.png").write_bytes(encoded(noise(3, 4)))
    script = (
        "import sys; from PIL import Image, ImageFile, PngImagePlugin;"
        "state = lambda: [dict(vars(module)) for module in (Image, ImageFile, PngImagePlugin)];"
        "before = state(); import lib; lib.load_image(sys.argv[1]); assert state() == before"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path / "a.png"], check=True)
