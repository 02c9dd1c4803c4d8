"""What a TIFF's alpha is, judged once for the whole file so that every block agrees."""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np

from lib.model.picture import Window
from lib.runtime.threads import spans

_LEAST_SIDE = 256
_ENOUGH_PIXELS = 2**23  # A larger file is judged by windows from all over it.
_MOST_SOFT = 0.05  # Of the pixels, for the feathered edge of a mosaic


class AlphaSurvey(NamedTuple):
    opaque: int
    is_mask: bool  # Whether nearly all its pixels are exactly clear or exactly opaque


def survey_alpha(
    read: Callable[[Window], np.ndarray], shape: tuple[int, int], piece: tuple[int, int], bits: int
) -> AlphaSurvey:
    sides = (-(-_LEAST_SIDE // side) * side for side in piece)
    windows = list(product(*map(spans, shape, sides)))
    shown, seen, count = [], 0, 0
    for index in np.random.default_rng(0).permutation(len(windows)):
        alpha = read((windows[index][0], windows[index][1]))
        shown.append(alpha[(alpha != 0) & (alpha == alpha)])
        seen, count = seen + alpha.size, count + shown[-1].size
        if seen >= _ENOUGH_PIXELS and count:
            break
    values = np.concatenate(shown)
    highest = values.max(initial=0)
    # GDAL and libvips keep 255 as opaque in any type.
    if values.dtype.kind == "f":
        opaque = 255 if highest >= 2 else 1
    else:
        opaque = 255 if highest == 255 else 2 ** (bits - (values.dtype.kind == "i")) - 1
    soft = np.count_nonzero(values != opaque)
    # A band in a wide, empty collar is nearly all clear too, but none of the rest is opaque.
    return AlphaSurvey(opaque, bool(soft <= min(_MOST_SOFT * seen, count / 2)))


def opacity(alpha: np.ndarray, opaque: int, bits: int) -> np.ndarray:
    """On the range that `Raster` expects."""
    if alpha.dtype.kind == "f":
        return alpha / opaque
    if opaque == 2**bits - 1:
        return alpha
    unsigned = alpha.clip(0, opaque).astype(f"u{alpha.itemsize}")
    return np.asarray(unsigned * ((2**bits - 1) // opaque))
