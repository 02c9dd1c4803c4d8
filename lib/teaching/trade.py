"""The lesson on dithering: real files of a small copy, with their sizes and their errors."""

from dataclasses import dataclass

import numpy as np

from lib.api import quantize
from lib.color.spaces import MUNSELL
from lib.color.srgb import from_linear, to_linear
from lib.model.picture import Picture
from lib.writing.save import result_png

COUNTS = 2, 4, 8, 16, 32, 64, 256
DITHERS = {"none": "Nearest color", "floyd-steinberg": "Dithered"}
BLOCK = 4  # From afar, the eye mixes the light of about this many pixels each way.


@dataclass(frozen=True)
class PngFile:
    """A PNG of at most `colors` colors. `error` is its mean error from afar, in NBS."""

    colors: int
    dither: str
    png: bytes
    error: float


def files(small: Picture) -> list[PngFile]:
    seen, weights = _from_afar(small.rgb, small)

    def file(colors: int, dither: str) -> PngFile:
        result = quantize(small, colors, "kmeans", kind="photo", dither=dither)
        gaps = np.linalg.norm(_from_afar(result.to_rgb(), small)[0] - seen, axis=1)
        return PngFile(colors, dither, result_png(result), float(np.average(gaps, weights=weights)))

    return [file(colors, dither) for dither in DITHERS for colors in COUNTS]


def _from_afar(rgb: np.ndarray, small: Picture) -> tuple[np.ndarray, np.ndarray]:
    """Each block's mean light as a point of Munsell space, and how much of the block is visible."""
    opacity = np.ones((*small.shape, 1)) if small.alpha is None else small.alpha[..., None] / 255
    sums = np.dstack([to_linear(rgb) * opacity, opacity])
    for axis, side in enumerate(small.shape):
        sums = np.add.reduceat(sums, np.arange(0, side, BLOCK), axis)
    sums = sums[sums[..., 3] > 0]
    return MUNSELL.from_rgb(from_linear(sums[:, :3] / sums[:, 3:])), sums[:, 3]
