"""The RGBA entries of a palette: those that must be exact, and those fitted to the rest."""

import numpy as np

from lib.runtime.compiled import frozen, kernel
from lib.shrinking.paths import FREE
from lib.writing.animated import unpacked

_CLEAR, _BLACK, _WHITE = np.array([[0, 0, 0, 0], [0, 0, 0, 255], [255] * 4], np.uint8).view("u4")
_MOST_FILLS = 64
_FILL_PIXELS, _FILL_SHARE = 16, 0.0005  # A fill has at least so many pixels inside it.
# The first centers favor rare colors, or a small green label on a yellow machine would get none.
_CELL, _EVENING = 12, 0.3
_ROUNDS = 12
_FAR = 3.0  # Far points pull harder: no mix of entries reaches a color outside them all.
_OVER_RELAXATION = 1.5


def exact_colors(codes: np.ndarray) -> np.ndarray:
    """Clear, black, white and the largest flat fills, of (H, W) RGBA colors packed as uint32."""
    across = (codes[:, 1:-1] == codes[:, :-2]) & (codes[:, 1:-1] == codes[:, 2:])
    middle = codes[1:-1, 1:-1]
    is_inside = across[:-2] & across[1:-1] & across[2:]
    is_inside &= (middle == codes[:-2, 1:-1]) & (middle == codes[2:, 1:-1])
    fills, counts = np.unique(middle[is_inside], return_counts=True)
    largest = np.argsort(-counts, kind="stable")[:_MOST_FILLS]
    largest = largest[counts[largest] >= max(_FILL_PIXELS, _FILL_SHARE * codes.size)]
    pure = [code[0] for code in (_CLEAR, _BLACK, _WHITE) if (codes == code[0]).any()]
    return np.union1d(fills[largest], np.array(pure, np.uint32))


def places_in(fills: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """(H, W) uint8: each packed color's index among the `fills`, or `FREE`."""
    return _places(frozen(fills), frozen(codes).reshape(-1), FREE).reshape(codes.shape)


def hardened(codes: np.ndarray) -> np.ndarray:
    """Packed colors with every pixel clear or opaque, as a GIF's are."""
    return np.where(unpacked(codes)[..., 3] < 128, _CLEAR, codes | _BLACK)


def nearest_error(points: np.ndarray, weights: np.ndarray, centers: np.ndarray) -> float:
    """The sum of the weighted errors of (4, N) points, each at its nearest center."""
    return _gather(np.ascontiguousarray(np.vstack([points, weights]).T), centers)[1]


def fit_centers(
    points: np.ndarray, weights: np.ndarray, fixed: np.ndarray, count: int
) -> tuple[np.ndarray, float]:
    """Up to `count` centers that begin with `fixed`, and the sum of their weighted errors.

    Points and centers are (4, N). Opaque points get opaque centers.
    """
    rows = np.ascontiguousarray(np.vstack([points, weights]).T)
    is_opaque = points[3] == 0
    rows = np.vstack([rows[is_opaque], rows[~is_opaque]])
    evened = rows.copy()
    cells = (rows[:, :4] // _CELL).astype(np.int64) @ 256 ** np.arange(4)
    _, cells, crowds = np.unique(cells, return_inverse=True, return_counts=True)
    evened[:, 4] /= crowds[cells] ** _EVENING
    centers = np.hstack([fixed, _split(evened, int(is_opaque.sum()), count - fixed.shape[1])])
    for left in reversed(range(_ROUNDS)):
        sums, error = _gather(rows, centers)
        moves = (sums[:4] - sums[4] * centers) / np.maximum(sums[4], 1e-30)
        moves[:, : fixed.shape[1]] = 0
        moves[3, centers[3] == 0] = 0
        moves[:3] *= _OVER_RELAXATION if left > 1 else 1
        centers = (centers + moves).astype(np.float32)
    return centers, error


@kernel
def _places(fills: np.ndarray, codes: np.ndarray, none: int) -> np.ndarray:
    places, place = np.empty(len(codes), np.uint8), none
    for i in range(len(codes)):
        if i == 0 or codes[i] != codes[i - 1]:
            place = none
            for j in range(len(fills)):
                if fills[j] == codes[i]:
                    place = j
        places[i] = place
    return places


@kernel
def _split(rows: np.ndarray, opaque: int, count: int) -> np.ndarray:
    """Halve the run of rows with the most error along an axis. The `opaque` first begin as one."""
    starts, stops = np.zeros(count, np.int64), np.zeros(count, np.int64)
    means, errors = np.zeros((4, count), np.float32), np.zeros((count, 4))
    made = 0
    for start, stop in ((0, opaque), (opaque, len(rows))):
        if stop > start:
            starts[made], stops[made] = start, stop
            _describe(rows[start:stop], means[:, made], errors[made])
            made += 1
    while made < count:
        worst = axis = 0
        for i in range(made):  # With `argmax`, loading this kernel would import SciPy.
            for c in range(4):
                if errors[i, c] > errors[worst, axis]:
                    worst, axis = i, c
        if errors[worst, axis] <= 1e-3:
            break
        middle = starts[worst]
        for i in range(starts[worst], stops[worst]):
            if rows[i, axis] < means[axis, worst]:
                for c in range(5):
                    rows[i, c], rows[middle, c] = rows[middle, c], rows[i, c]
                middle += 1
        if middle == starts[worst] or middle == stops[worst]:
            errors[worst, axis] = 0
            continue
        starts[made], stops[made], stops[worst] = middle, stops[worst], middle
        for half in (worst, made):
            _describe(rows[starts[half] : stops[half]], means[:, half], errors[half])
        made += 1
    return means[:, :made]


@kernel
def _describe(rows: np.ndarray, mean: np.ndarray, errors: np.ndarray) -> None:
    for c in range(4):
        total = first = second = 0.0
        for i in range(len(rows)):
            value, weight = np.float64(rows[i, c]), rows[i, 4]
            total, first, second = (
                total + weight,
                first + weight * value,
                second + weight * value**2,
            )
        mean[c], errors[c] = first / total, second - first * first / total


@kernel
def _gather(rows: np.ndarray, centers: np.ndarray) -> tuple[np.ndarray, float]:
    """Each center's weighted sums and weight, from the rows nearest to it, and the error."""
    sums, error = np.zeros((5, centers.shape[1])), 0.0
    for first in range(0, len(rows), 256):
        block = np.ascontiguousarray(rows[first : first + 256].T)
        size = block.shape[1]
        best, owners = np.full(size, 1e30, np.float32), np.zeros(size, np.int32)
        for j in range(centers.shape[1]):
            a, b, c, d = centers[0, j], centers[1, j], centers[2, j], centers[3, j]
            barred = np.float32(1e9 if d else 0)
            for i in range(size):
                p, q, r, s = block[0, i] - a, block[1, i] - b, block[2, i] - c, block[3, i] - d
                square = p * p + q * q + r * r + (s * s if block[3, i] else barred)
                owners[i] = np.int32(j) if square < best[i] else owners[i]
                best[i] = min(square, best[i])
        for i in range(size):
            pull = block[4, i] * (1 + _FAR * np.sqrt(best[i]))
            for axis in range(4):
                sums[axis, owners[i]] += pull * block[axis, i]
            sums[4, owners[i]] += pull
            error += block[4, i] * best[i]
    return sums, error
