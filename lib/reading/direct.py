"""Large, ordinary PNGs and JPEGs straight to an array, in 2/3 of Pillow's time.

Pillow has read the header. It also reads any file that is in doubt here, and words the refusals.
"""

from typing import BinaryIO

import numpy as np
from PIL import Image

_FEWEST_PIXELS = 2**20  # A smaller file would not earn back the import.
_PNG_BIT_DEPTH_OFFSET = 24
_JPEG_SCAN, _JPEG_END = b"\xff\xda", b"\xff\xd9"


def read_directly(stream: BinaryIO, image: Image.Image) -> np.ndarray | None:
    """The (H, W, 3) pixels of an opaque 8-bit RGB file whose tags all come before them."""
    if image.width * image.height < _FEWEST_PIXELS:
        return None
    is_plain = image.mode == "RGB" and not image.has_transparency_data
    if not is_plain or image.format not in ("PNG", "JPEG") or getattr(image, "is_animated", False):
        return None
    import imagecodecs  # noqa: PLC0415 (Other formats do not need it.)

    stream.seek(0)
    content = stream.read()
    pixels = None
    try:
        if image.format == "PNG" and _is_plain_png(content):
            pixels = imagecodecs.png_decode(content)
        # libjpeg would fill in the rest of a truncated file with gray.
        elif image.format == "JPEG" and content.rfind(_JPEG_END) > content.rfind(_JPEG_SCAN):
            pixels = imagecodecs.jpeg8_decode(content)
    except (RuntimeError, ValueError):
        return None
    return pixels if pixels is not None and pixels.shape == (*image.size[::-1], 3) else None


def _is_plain_png(content: bytes) -> bool:
    """Whether it has 8 bits, and ends with its pixels or with the dates that ImageMagick adds."""
    start, has_pixels = 8, False
    while header := content[start + 4 : start + 13]:
        if header.startswith(b"IEND"):
            return content[_PNG_BIT_DEPTH_OFFSET] == 8
        if has_pixels and not header.startswith((b"IDAT", b"tEXtdate:")):
            break
        has_pixels |= header.startswith(b"IDAT")
        start += int.from_bytes(content[start : start + 4]) + 12
    return False
