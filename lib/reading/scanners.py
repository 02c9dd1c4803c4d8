"""Scanners' slides, which OpenSlide reads."""

from typing import BinaryIO

from lib.reading.readers import Reader
from lib.reading.tiff import TiffImage


def open_tiff(stream: BinaryIO, plane: int | None = None, limit: int | None = None) -> Reader:
    """Of the full level, or of the largest within a pixel `limit`."""
    return TiffImage(stream, plane, limit)
