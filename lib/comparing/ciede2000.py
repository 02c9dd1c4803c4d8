"""The CIEDE2000 color difference over every pixel, worked out once for each distinct color."""

import math

import numpy as np

from lib.clustering.counts import ColorCounts
from lib.color.srgb import cube_root, mix, to_linear
from lib.runtime.compiled import kernel
from lib.runtime.progress import report
from lib.runtime.threads import parallel_map, spans

# Linear sRGB to XYZ over the D65 white, with scikit-image's digits so that it can check a result.
_TO_XYZ = np.array(
    [[0.412453, 0.357580, 0.180423], [0.212671, 0.715160, 0.072169], [0.019334, 0.119193, 0.950227]]
) / [[0.95047], [1.0], [1.08883]]
_COLORS_PER_TASK = 2**15


def mean_ciede2000(counts: ColorCounts, labels: np.ndarray, palette: np.ndarray) -> float:
    """From each counted color to the palette entry that its label names, weighted by its pixels."""
    entries = _to_lab(palette.T)

    def summed(run: slice) -> float:
        return _sum(_to_lab(counts.colors[:, run]), entries, labels[run], counts.weights[run])

    report("Measuring CIEDE2000")
    return sum(parallel_map(summed, spans(len(counts), _COLORS_PER_TASK))) / counts.total


def _to_lab(colors: np.ndarray) -> np.ndarray:
    """(3, N) bytes to (N, 3) CIELAB."""
    x, y, z = cube_root(mix(_TO_XYZ, to_linear(colors).astype(np.float64)))
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=1)


@kernel
def _sum(colors: np.ndarray, entries: np.ndarray, labels: np.ndarray, pixels: np.ndarray) -> float:
    total = 0.0
    for i in range(len(pixels)):
        total += pixels[i] * _difference(colors[i], entries[labels[i]])
    return total


@kernel
def _saturation(chroma: float) -> float:
    return math.sqrt(chroma**7 / (chroma**7 + 25.0**7))


@kernel
def _difference(first: np.ndarray, second: np.ndarray) -> float:
    """CIE 142-2001. Hues are unit vectors here, which spares most of its trigonometry."""
    l1, a1, b1, l2, a2, b2 = first[0], first[1], first[2], second[0], second[1], second[2]
    plain_chroma = (math.sqrt(a1 * a1 + b1 * b1) + math.sqrt(a2 * a2 + b2 * b2)) / 2
    stretch = 1.5 - _saturation(plain_chroma) / 2
    a1, a2 = stretch * a1, stretch * a2
    c1, c2 = math.sqrt(a1 * a1 + b1 * b1), math.sqrt(a2 * a2 + b2 * b2)
    chroma, from_gray = (c1 + c2) / 2, ((l1 + l2) / 2 - 50) ** 2

    # The mean hue halves the angle between the two. It counts for nothing if either is a gray.
    x, y = a1 * c2 + a2 * c1, b1 * c2 + b2 * c1
    length = max(math.sqrt(x * x + y * y), 1e-30)
    hue = complex(x / length, y / length)
    twice = hue * hue
    weight = (
        1
        - 0.17 * _cosine(hue, -30)
        + 0.24 * twice.real
        + 0.32 * _cosine(twice * hue, 6)
        - 0.20 * _cosine(twice * twice, -63)
    )
    hue_gap = math.copysign(math.sqrt(max(2 * (c1 * c2 - a1 * a2 - b1 * b2), 0)), a1 * b2 - a2 * b1)

    by_lightness = (l2 - l1) / (1 + 0.015 * from_gray / math.sqrt(20 + from_gray))
    by_chroma = (c2 - c1) / (1 + 0.045 * chroma)
    by_hue = hue_gap / (1 + 0.015 * chroma * weight)
    rotation = 0.0
    if y < 0:  # The term for blues. It is about a millionth at most for hues up to 180°.
        degrees = math.degrees(math.atan2(y, x)) + 360
        turn = math.radians(60) * math.exp(-(((degrees - 275) / 25) ** 2))
        rotation = -2 * _saturation(chroma) * math.sin(turn)
    return math.sqrt(by_lightness**2 + by_chroma**2 + by_hue**2 + rotation * by_chroma * by_hue)


@kernel
def _cosine(angle: complex, degrees: float) -> float:
    """Of a unit vector's angle plus `degrees`."""
    shift = math.radians(degrees)
    return angle.real * math.cos(shift) - angle.imag * math.sin(shift)
