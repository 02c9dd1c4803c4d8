"""Telling a large TIFF from other images, without slow imports."""

from pathlib import Path

from lib.model.picture import ImageError
from lib.reading.decode import TIFF_SIGNATURES
from lib.reading.limits import pixel_limit
from lib.reading.load import explaining_failures
from lib.runtime.batch import PIXELS_AT_ONCE


def is_large_tiff(path: Path) -> bool:
    """By its full level. False for a file that cannot be read, which `load_image` explains."""
    if not path.is_file():  # A pipe can be read only once.
        return False
    try:
        with explaining_failures(), path.open("rb") as stream:
            if not stream.read(4).startswith(TIFF_SIGNATURES):
                return False
            from lib.reading.tiff import full_page  # noqa: PLC0415

            page = full_page(stream)
    except ImageError:
        return False
    return page.imagewidth * page.imagelength > min(PIXELS_AT_ONCE, pixel_limit())
