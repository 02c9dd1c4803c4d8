"""How large an image may be."""

import os

from lib.model.picture import ImageError

LIMIT_VARIABLE = "FEWHUE_MAX_MEGAPIXELS"
LOCAL_MEGAPIXELS = 250  # Above a 200 MP phone photo.
PUBLIC_MEGAPIXELS = 25  # What fits in the 690 MB of a small public host.
METADATA_MEGABYTES = 64  # Of a PNG's text and profile, once inflated.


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


def check_size(width: int, height: int, limit: int) -> None:
    if width * height > limit:
        raise too_large(limit, f"it has {width} × {height} pixels, and ")
    if width * height == 0:
        raise ImageError("The image has no pixels.")
