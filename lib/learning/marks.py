"""Reading masks and strokes. Their values are names, so they are never scaled or color-managed."""

import colorsys
import os
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageOps

from lib.model.palette import MAX_COLORS
from lib.model.picture import ImageError
from lib.reading.load import load_stored

MarksLike = ArrayLike | Image.Image | str | os.PathLike[str]

# A pixel's code is its 24-bit color, and the number n counts as the gray (n, n, n).
_UNMARKED, _GRAY, _WHITE = -1, 0x010101, 0xFFFFFF
_FEW = 16  # More colors than this come from a soft brush. Higher numbers are gray levels or codes.
_LEAST_SOLID = 0.25  # The share of painted pixels that lie in a brush's own color, at the least.


class Marks:
    """The marks of several images, in which a number or a color means the same class throughout.

    With `background`, what is unmarked is the first class. `titles` has each class's mark.
    """

    def __init__(self, sources: Iterable[MarksLike], background: bool = False) -> None:
        self._sources = list(sources)
        found = {int(code) for source in self._sources for code in np.unique(_codes(source))}
        codes = sorted(found - {_UNMARKED}, key=_order)
        if codes and all(code % _GRAY == 0 and 0 < code <= _FEW * _GRAY for code in codes):
            codes = list(range(_GRAY, codes[-1] + 1, _GRAY))  # Mark k is class k, gap or no gap.
        self._classes = [_UNMARKED] * background + codes
        if len(self._classes) > MAX_COLORS:
            raise ImageError(f"The marks have over {MAX_COLORS} colors. Use one for each class.")
        self.titles = [
            f"#{code:06x}" if max(code, 0) % _GRAY else str(max(code, 0) // _GRAY)
            for code in self._classes
        ]

    def __len__(self) -> int:
        return len(self._sources)

    def __iter__(self) -> Iterator[np.ndarray]:
        """(H, W) class numbers from 1, and 0 for unmarked. Files are read again, one at a time."""
        return map(self.read, self._sources)

    def read(self, source: MarksLike) -> np.ndarray:
        """The marks of one of the sources."""
        codes = _codes(source)
        marks = np.zeros(codes.shape, np.uint16)
        for number, code in enumerate(self._classes, 1):
            marks[codes == code] = number
        return marks


def _order(code: int) -> tuple[float, int]:
    """Grays from dark to light, then colors around the wheel from red."""
    hue = colorsys.rgb_to_hsv(*code.to_bytes(3))[0]
    return (hue + 1 / 24) % 1 if code % _GRAY else -1, code  # Crimson counts as a red.


def _codes(source: MarksLike) -> np.ndarray:
    if not isinstance(source, str | os.PathLike):
        return _coded(source)
    try:
        return _coded(load_stored(source))
    except ImageError as error:
        raise ImageError(f"{os.fspath(source)}: {error}") from error


def _coded(source: Any) -> np.ndarray:
    values = _values(source) if isinstance(source, Image.Image) else np.asarray(source)
    if not values.size or values.ndim not in (2, 3) or values[0, 0].size > 4:
        raise ImageError(f"Marks must be (H, W) numbers or an image, not of shape {values.shape}.")
    kind = values.dtype.kind
    is_whole = kind in "biu" or (kind == "f" and (values == values.round()).all())
    if not is_whole or values.min() < 0 or values.max() > 255:
        raise ImageError("Marks must be whole numbers up to 255, with 0 for unmarked.")
    bands = np.atleast_3d(values).astype(np.uint8, copy=False).transpose(2, 0, 1)
    red, green, blue = bands[:3] if len(bands) > 2 else [bands[0]] * 3
    codes = red.astype(np.int32) << 16 | green.astype(np.int32) << 8 | blue
    if len(bands) in (2, 4) and bands[-1].min() == 0:
        codes[bands[-1] < max(bands[-1].max() // 2, 1)] = _UNMARKED
    else:
        is_on_white = codes.all() and (codes % _GRAY).any()
        codes[codes == (_WHITE if is_on_white else 0)] = _UNMARKED
    return _without_blends(codes)


def _values(image: Image.Image) -> np.ndarray:
    if image.format in ("JPEG", "MPO"):
        raise ImageError("JPEG changes the values of marks. Save them as PNG or TIFF.")
    image = ImageOps.exif_transpose(image)
    if image.mode == "P":
        indices, colors = np.asarray(image), np.asarray(image.convert("RGBA"))
        is_blank = (colors[..., 3] == 0) | ~colors[..., :3].any(axis=2)
        # An editor that packs a painting into a palette may put the blank at any index.
        is_packed = is_blank.any() and not is_blank[indices == 0].all()
        return colors if is_packed else indices
    if image.mode in ("1", "L", "F") or image.mode.startswith("I"):
        return np.asarray(image)
    return np.asarray(image.convert("RGBA"))


def _without_blends(codes: np.ndarray) -> np.ndarray:
    """A soft brush leaves many colors along its edge, and none of them fills a 3 by 3 square."""
    used = np.unique(codes)
    is_numbered = used[-1] <= len(used) * _GRAY and not (used.clip(0) % _GRAY).any()
    if len(used) <= _FEW or is_numbered:
        return codes
    height, width = codes[2:, 2:].shape
    is_flat = np.ones((height, width), bool)
    for row, column in np.ndindex(3, 3):
        is_flat &= codes[row : row + height, column : column + width] == codes[2:, 2:]
    solid = np.where(np.isin(codes, np.unique(codes[2:, 2:][is_flat])), codes, _UNMARKED)
    if np.count_nonzero(solid >= 0) < _LEAST_SOLID * np.count_nonzero(codes >= 0):
        raise ImageError(
            f"These marks have {len(used):,} colors, like a photo. Give the marks alone, after "
            "their image, with one color for each class."
        )
    return solid
