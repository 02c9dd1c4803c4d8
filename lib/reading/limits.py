"""How large an image may be."""

import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from PIL import Image, PngImagePlugin

from lib.model.picture import ImageError

LIMIT_VARIABLE = "FEWHUE_MAX_MEGAPIXELS"
LOCAL_MEGAPIXELS = 250  # Above a 200 MP phone photo.
PUBLIC_MEGAPIXELS = 25  # What fits in the 690 MB of a small public host.


def pixel_limit(default_megapixels: float = LOCAL_MEGAPIXELS) -> int:
    setting = os.environ.get(LIMIT_VARIABLE) or default_megapixels
    try:
        return int(float(setting) * 1e6)
    except (ValueError, OverflowError):
        raise ImageError(f"{LIMIT_VARIABLE} must be a number, not {setting!r}.") from None


def too_large(limit: int, size: str = "") -> ImageError:
    return ImageError(
        f"The image is too large: {size}the limit is {limit / 1e6:g} megapixels. "
        f"The environment variable {LIMIT_VARIABLE} raises it."
    )


def too_much_metadata() -> ImageError:
    megabytes = PngImagePlugin.MAX_TEXT_MEMORY // 2**20
    return ImageError(f"The PNG has over {megabytes} MB of metadata. Save it without metadata.")


def check_size(width: int, height: int, limit: int) -> None:
    if width * height > limit:
        raise too_large(limit, f"it has {width} × {height} pixels, and ")
    if width * height == 0:
        raise ImageError("The image has no pixels.")


@contextmanager
def replacing_pillow_limit(limit: int) -> Iterator[None]:
    """Hold Pillow to `limit` instead of its own, in this thread and inside this block only."""
    token = _current_limit.set(limit)
    try:
        yield
    finally:
        _current_limit.reset(token)


def _check_for_pillow(size: tuple[int, int], *args: Any, **options: Any) -> None:
    limit = _current_limit.get()
    if limit is None:
        _pillow_check(size, *args, **options)
    elif size[0] * size[1] > limit:
        check_size(*size, limit)


def _inflate_for_pillow(chunk: bytes) -> bytes:
    """Pillow stops at 1 MB of a PNG's text or profile, which Photoshop's XMP often exceeds."""
    if _current_limit.get() is None:
        return bytes(_pillow_inflate(chunk))
    inflater = zlib.decompressobj()
    text = inflater.decompress(chunk, PngImagePlugin.MAX_TEXT_MEMORY)
    if inflater.unconsumed_tail:
        raise too_much_metadata()
    return text


# Pillow's only setting, MAX_IMAGE_PIXELS, is global: raising it even briefly would lower the guard
# of the host's other threads. So the function that reads it is wrapped, unchanged for them.
_current_limit: ContextVar[int | None] = ContextVar("pixel_limit", default=None)
_pillow_check: Any = getattr(Image, "_decompression_bomb_check", None)
Image._decompression_bomb_check = _check_for_pillow
_pillow_inflate: Any = getattr(PngImagePlugin, "_safe_zlib_decompress", None)
PngImagePlugin._safe_zlib_decompress = _inflate_for_pillow  # type: ignore[assignment]
