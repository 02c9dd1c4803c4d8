"""Cutting one connected region into the objects that touch in it."""

import math
from itertools import product

import numpy as np

from lib.runtime.compiled import kernel
from lib.runtime.threads import SLOW_IMPORTS

_LEAST_PIXELS = 50  # Fewer cannot show two round things and a neck between them.
_LEAST_FILL = 0.05  # A region that fills less of its box is a thread, and its box would be slow.
_WORKING_RADIUS = 16  # Larger objects are cut on a coarser grid, so time does not grow with size.
_MOST_POINTS = 2**23  # Of one grid. Cutting takes some 100 bytes for each.
_SMOOTHING = 0.15  # In typical radii.
_NECK = 0.98  # A neck is at most this thick, beside the thinner of the two parts that it joins.
_GAP_NECK = 0.7  # Between the cells around a gap. The rim around a nucleolus is far more even.
_LEAST_CORE = 0.3  # In typical radii. A thinner part is a bump on its neighbor.


def may_be_cut(pixels: np.ndarray, box_pixels: np.ndarray) -> np.ndarray:
    """Which regions, of these areas and bounding boxes, go to `cut_grid`."""
    return pixels >= np.maximum(_LEAST_PIXELS, _LEAST_FILL * box_pixels)


def grid_step(radius: float, box_pixels: int) -> int:
    """The pixels from one point to the next of the grid that a region is cut on."""
    return max(int(radius / _WORKING_RADIUS), math.ceil(math.sqrt(box_pixels / _MOST_POINTS)))


def cut_grid(grid: np.ndarray, radius: float, step: int) -> np.ndarray | None:
    """The part, from 1, that each point of a region's grid lies in, or None if it is one object.

    It is a watershed on the smoothed distance to the region's edge, with holes filled but for the
    gaps between cells. It depends on nothing but the region and its class's typical `radius`.
    """
    with SLOW_IMPORTS:
        from skimage.measure import label  # noqa: PLC0415
        from skimage.segmentation import expand_labels  # noqa: PLC0415

    radius, inside = radius / step, np.pad(grid, 1)
    around = label(~inside, connectivity=1)
    filled = around != around[0, 0]
    if around.max() > 1 and (cells := _watershed(inside, radius, _GAP_NECK)) is not None:
        filled &= ~np.isin(around, _gaps(around, cells))
    if (parts := _watershed(filled, radius, _NECK)) is None:
        return None
    if step > 1:  # The coarse grid misses pixels along the edge.
        parts = expand_labels(parts, np.inf)
    return parts[1:-1, 1:-1]


def _gaps(holes: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """The holes that three or more cells enclose. Any other lies inside an object."""
    pairs = []
    for shift, axis in product((1, -1), (0, 1)):
        beside = np.roll(cells, shift, axis)
        meets = (holes > 0) & (beside > 0)
        pairs.append(holes[meets].astype(np.int64) << 32 | beside[meets])
    numbers, neighbors = np.unique(np.unique(np.concatenate(pairs)) >> 32, return_counts=True)
    return numbers[neighbors >= 3]


def _watershed(inside: np.ndarray, radius: float, neck: float) -> np.ndarray | None:
    with SLOW_IMPORTS:
        from scipy import ndimage  # noqa: PLC0415
        from skimage.measure import label  # noqa: PLC0415
        from skimage.morphology import local_maxima  # noqa: PLC0415
        from skimage.segmentation import watershed  # noqa: PLC0415

    depth = ndimage.gaussian_filter(ndimage.distance_transform_edt(inside), _SMOOTHING * radius)
    is_core = inside & (depth >= max(_LEAST_CORE * radius, 1))
    if np.count_nonzero(is_core & (depth == ndimage.maximum_filter(depth, 3))) < 2:
        return None
    # Peaks with no neck between them become one plateau.
    plateaus = _reconstruct(neck * depth, depth)
    seeds, count = label(local_maxima(plateaus) & is_core, return_num=True)
    return watershed(-depth, seeds, connectivity=2, mask=inside) if count > 1 else None


@kernel
def _reconstruct(seed: np.ndarray, limit: np.ndarray) -> np.ndarray:
    """Reconstruction by dilation: each value spreads to its neighbors, but never above `limit`.

    scikit-image's sorts the pixels first, and would double the time that cutting takes.
    """
    height, width = seed.shape
    out = np.zeros((height + 2, width + 2))
    out[1:-1, 1:-1] = seed
    step, quiet = 1, 0
    while quiet < 2:  # Sweeps take turns, forward and backward, until neither changes a value.
        quiet += 1
        for y in range(1, height + 1) if step > 0 else range(height, 0, -1):
            for x in range(1, width + 1) if step > 0 else range(width, 0, -1):
                above = max(out[y - step, x - 1], out[y - step, x], out[y - step, x + 1])
                reached = min(max(above, out[y, x - step]), limit[y - 1, x - 1])
                if reached > out[y, x]:
                    out[y, x], quiet = reached, 1
        step = -step
    return out[1:-1, 1:-1]
