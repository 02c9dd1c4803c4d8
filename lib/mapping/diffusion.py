"""Error diffusion to a fitted palette, in strips that run on all cores."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from lib.clustering.counts import ColorCounts
from lib.mapping.patterns import Spread
from lib.model.picture import Picture
from lib.runtime.compiled import intrinsic, kernel
from lib.runtime.threads import parallel_map, spans

CHOICES = 16  # The entries that a pixel chooses from, all compared in one vector operation.
STEPS_PER_UNIT = 64  # Coordinates are kept as 16-bit integers, to halve their memory.

_PIXELS_PER_STRIP, _LEAST_ROWS = 2**17, 64
_LEAD_IN = 6  # Rows above a strip that are dithered and dropped, so that no seam shows.

# Passing on all of an error adds more grain than it hides contours. Between entries as far apart
# as black and white, though, the dots are the picture, and all of it must be passed on.
_SPACINGS, _SHARES = (60.0, 170.0), (0.68, 1.0)
# The largest error that is passed on: in visual units, or in spacings if that is larger.
_CAP, _CAP_SPACINGS = 12.0, 1.0


def diffuse(
    picture: Picture,
    counts: ColorCounts,
    table: np.ndarray,
    choices: np.ndarray,
    labels: np.ndarray,
    strength: float,
    spread: Spread,
) -> np.ndarray:
    """(H, W) labels.

    Parameters
    ----------
    table : (U, 4) int16
        Each counted color's coordinates and nearest entry, or -1 - label if it stays solid.
    choices, labels : (K, CHOICES, 3) float32 and (K, CHOICES) uint8
        Each entry's own point and label, and then its neighbors', the nearest first.
    """
    spacings = np.linalg.norm(choices[:, 1] - choices[:, 0], axis=1)
    limits = np.column_stack(
        [
            strength * np.interp(spacings, _SPACINGS, _SHARES),
            np.maximum(_CAP, _CAP_SPACINGS * spacings),
        ]
    ).astype(np.float32)
    planes = np.ascontiguousarray(choices.transpose(0, 2, 1)).reshape(-1)
    weights = np.array(spread, np.float32)
    height, width = picture.shape
    image = np.empty((height, width), np.uint8)

    def strip(rows: slice) -> None:
        top = max(rows.start - _LEAD_IN, 0)
        places = counts.places(picture.crop(np.s_[top : rows.stop, :]))
        image[rows] = _diffuse(places, table, planes, labels, limits, weights)[rows.start - top :]

    parallel_map(strip, spans(height, max(_PIXELS_PER_STRIP // width, _LEAST_ROWS)))
    return image


@intrinsic
def _nearest_choice(_context: Any, planes: Any, start: Any, x: Any, y: Any, z: Any) -> Any:
    """The nearest of the CHOICES points whose x, y and z follow each other from `start`.

    numba leaves so short a loop unvectorized. A positive float sorts as its bits do, so with the
    index in the lowest bits, one integer minimum finds it.
    """

    def build(target: Any, builder: Any, _signature: Any, values: Any) -> Any:
        data = target.make_array(planes)(target, builder, values[0]).data
        word = ir.IntType(32)
        floats, words = ir.VectorType(ir.FloatType(), CHOICES), ir.VectorType(word, CHOICES)
        total = None
        for axis, value in enumerate(values[2:]):
            at = builder.gep(data, [builder.add(values[1], values[1].type(axis * CHOICES))])
            points = builder.load(builder.bitcast(at, floats.as_pointer()), align=4, typ=floats)
            first = builder.insert_element(floats(ir.Undefined), value, word(0))
            gaps = builder.fsub(points, builder.shuffle_vector(first, first, words([0] * CHOICES)))
            squares = builder.fmul(gaps, gaps)
            total = squares if total is None else builder.fadd(total, squares)
        keys = builder.and_(builder.bitcast(total, words), words([-CHOICES] * CHOICES))
        smallest = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(word, [words]), f"llvm.vector.reduce.smin.v{CHOICES}i32"
        )
        key = builder.call(smallest, [builder.or_(keys, words(list(range(CHOICES))))])
        return builder.zext(builder.and_(key, word(CHOICES - 1)), ir.IntType(64))

    return types.int64(planes, types.int64, *[types.float32] * 3), build


@kernel
def _diffuse(
    places: np.ndarray,
    table: np.ndarray,
    planes: np.ndarray,
    labels: np.ndarray,
    limits: np.ndarray,
    weights: np.ndarray,
) -> np.ndarray:
    height, width = places.shape
    image = np.zeros((height, width), np.uint8)
    wanted, owns = np.empty((3, width), np.float32), np.empty(width, np.int64)
    errors = np.zeros((3, width + 2), np.float32)  # What each pixel of the last row passes on.
    higher = np.zeros((3, width), np.float32)  # What the row before that passes straight down.
    ahead, two_ahead, below, two_below = weights[0], weights[1], weights[3], weights[5]
    for row in range(height):
        way = 1 - 2 * (row % 2)  # Going back and forth keeps the grain from leaning.
        for i in range(width):
            place = np.uint64(max(places[row, i], 0))
            owns[i] = table[place, 3] if places[row, i] >= 0 else -1
            for axis in range(3):
                wanted[axis, i] = table[place, axis]
        # The last row ran the other way, so what it left behind lies ahead in this row.
        left, right = weights[3 + way], weights[3 - way]
        for axis in range(3):
            levels, above, older = wanted[axis], errors[axis], higher[axis]
            for i in range(width):
                spread = right * above[i] + below * above[i + 1] + left * above[i + 2]
                levels[i] = levels[i] * np.float32(1 / STEPS_PER_UNIT) + spread
            if two_below:
                for i in range(width):
                    levels[i] += two_below * older[i]
                    older[i] = above[i + 1]

        dx = dy = dz = np.float32(0)
        for step in range(width):
            at = np.uint64(step if way > 0 else width - 1 - step)
            own = owns[at]
            if own < 0:
                image[row, at] = -1 - own
                dx = dy = dz = np.float32(0)
            else:
                x, y = wanted[0, at] + ahead * dx, wanted[1, at] + ahead * dy
                z = wanted[2, at] + ahead * dz
                choice = _nearest_choice(planes, 3 * CHOICES * own, x, y, z)
                image[row, at] = labels[np.uint64(own), np.uint64(choice)]
                start = 3 * CHOICES * own + choice
                share, cap = limits[np.uint64(own), 0], limits[np.uint64(own), 1]
                dx = min(max(share * (x - planes[np.uint64(start)]), -cap), cap)
                dy = min(max(share * (y - planes[np.uint64(start + CHOICES)]), -cap), cap)
                dz = min(max(share * (z - planes[np.uint64(start + 2 * CHOICES)]), -cap), cap)
            after = at + np.uint64(1)
            errors[0, after], errors[1, after], errors[2, after] = dx, dy, dz
            if two_ahead and step + 2 < width:
                for axis in range(3):
                    wanted[axis, np.int64(at) + 2 * way] += two_ahead * errors[axis, after]
    return image
