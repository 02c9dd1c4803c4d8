import io
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image

from lib import ImageError, load_image
from lib.reading import load
from lib.reading.arrays import to_picture
from tests.support.helpers import encoded, noise

pytestmark = pytest.mark.filterwarnings("error::PIL.Image.DecompressionBombWarning")


@pytest.mark.parametrize("host_limit", [100, 1000])  # Pillow would refuse, or warn.
@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "GIF", "WEBP", "BMP"])
def test_only_our_limit_applies_to_our_loads(kind, host_limit, monkeypatch):
    data = encoded(noise(30, 40), kind)
    opened = Image.open(io.BytesIO(data))
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", host_limit)
    np.testing.assert_array_equal(load_image(data, max_pixels=1200).rgb, to_picture(opened).rgb)
    assert load.count_pixels(data, 1200) == 1200
    with pytest.raises(ImageError, match="40 × 30"):
        load_image(data, max_pixels=1199)
    assert host_limit == Image.MAX_IMAGE_PIXELS


def test_the_host_keeps_its_guard_during_a_load_and_after(monkeypatch):
    data, seen, converter = encoded(noise(30, 40)), [], load.converter
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 100)

    def look():
        with pytest.raises(Image.DecompressionBombError):
            Image.open(io.BytesIO(data))
        seen.append(Image.MAX_IMAGE_PIXELS)

    def interrupted(*arguments):
        with ThreadPoolExecutor(1) as other:
            other.submit(look).result()
        return converter(*arguments)

    monkeypatch.setattr(load, "converter", interrupted)
    load_image(data)
    look()
    assert seen == [100, 100]
