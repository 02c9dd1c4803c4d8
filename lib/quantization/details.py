"""Small things that a palette loses: windows of 5×5 pixels whose mean color is visibly wrong."""

import numpy as np

from lib.clustering.counts import ColorCounts
from lib.color.munsell import rgb_to_nbs
from lib.model.picture import Picture
from lib.runtime.compiled import frozen, kernel
from lib.runtime.threads import parallel_map, spans

SIDE = 5
_PIXELS_PER_STRIP = 2**17
_MOST_NBS_PER_LEVEL = 0.45  # No step in RGB is longer in NBS, so most windows need no conversion.
_WORST_PER_STRIP = 256
_GRAY = 128  # Translucent pixels are judged over it.
_CUBE_SIDE = 8


def missed_colors(
    picture: Picture, counts: ColorCounts, labels: np.ndarray, palette: np.ndarray, limit: float
) -> np.ndarray:
    """(M, 3) colors that would mend windows which are over `limit` NBS off, the worst first.

    `labels` are those of the counted colors. M is 0 only if every window is within the limit.
    """
    height, width = picture.shape

    def worst_in(rows: slice) -> tuple[np.ndarray, np.ndarray]:
        strip = picture.crop(np.s_[rows.start : rows.stop + SIDE - 1, :])
        pixels, alpha = strip.flat()
        painted = counts.paint(strip, labels).ravel()
        least = limit / _MOST_NBS_PER_LEVEL
        corners, means = _shifted_windows(pixels, alpha, painted, frozen(palette), width, least)
        errors = np.linalg.norm(rgb_to_nbs(means[:, :3].T) - rgb_to_nbs(means[:, 3:].T), axis=0)
        over = np.flatnonzero(errors > limit)
        worst = over[np.argsort(-errors[over], kind="stable")[:_WORST_PER_STRIP]]
        places = corners[worst, None] + (np.arange(SIDE)[:, None] * width + np.arange(SIDE)).ravel()
        gaps = np.square(pixels[places] - palette[painted[places]].astype(float)).sum(axis=2)
        return errors[worst], _medoids(pixels[places], gaps * (alpha[places] if len(alpha) else 1))

    if min(height, width) < SIDE:
        return palette[:0]
    strips = spans(height - SIDE + 1, max(_PIXELS_PER_STRIP // width, 4 * SIDE))
    errors, colors = map(np.concatenate, zip(*parallel_map(worst_in, strips), strict=True))
    return _spaced(colors[np.argsort(-errors, kind="stable")], 1.5 * limit)


def _medoids(colors: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each row of (M, N, 3) colors, the one with any weight that is nearest to their mean."""
    means = (colors * weights[..., None]).sum(axis=1) / weights.sum(axis=1, keepdims=True)
    squares = np.where(weights > 0, np.square(colors - means[:, None]).sum(axis=2), np.inf)
    return colors[np.arange(len(colors)), squares.argmin(axis=1)]


def _spaced(colors: np.ndarray, gap: float) -> np.ndarray:
    """Those that are over `gap` NBS from every earlier one that is kept."""
    points, left, kept = rgb_to_nbs(colors.T).T, np.arange(len(colors)), []
    while len(left):
        kept.append(left[0])
        left = left[np.linalg.norm(points[left] - points[left[0]], axis=1) > gap]
    return colors[kept]


def typical_windows(picture: Picture) -> np.ndarray:
    """(M, 5, 5, 3): an opaque window for each cube of RGB space that has the mean of one.

    They stand in for a picture that is not kept.
    """
    rows, columns = (length // SIDE for length in picture.shape)
    whole = picture.crop(np.s_[: rows * SIDE, : columns * SIDE]) if rows and columns else None
    if whole is None:
        return np.empty((0, SIDE, SIDE, 3), np.uint8)
    tiles = whole.rgb.reshape(rows, SIDE, columns, SIDE, 3)
    sums = tiles.sum(axis=1, dtype=np.uint16).sum(axis=2, dtype=np.uint16)
    is_opaque = np.ones((rows, columns), bool)
    if whole.alpha is not None:
        is_opaque = whole.alpha.reshape(tiles.shape[:4]).min(axis=(1, 3)) == 255
    cubes = np.ravel_multi_index(tuple(sums[is_opaque].T // (SIDE**2 * _CUBE_SIDE)), (32,) * 3)
    y, x = np.argwhere(is_opaque)[np.unique(cubes, return_index=True)[1]].T
    return tiles[y, :, x]


@kernel
def _shifted_windows(
    pixels: np.ndarray,
    alpha: np.ndarray,
    labels: np.ndarray,
    palette: np.ndarray,
    width: int,
    least: float,
) -> tuple[np.ndarray, np.ndarray]:
    """The windows whose mean moves by over `least` levels: their corners, and both RGB means."""
    corners, means = np.empty(len(pixels), np.int64), np.empty((len(pixels), 6), np.float32)
    # Sums down the window of the source less gray, and of the result less the source.
    columns, sums = np.zeros((width, 6), np.int32), np.zeros(6, np.int32)
    scale, found = 255 * SIDE * SIDE, 0
    for y in range(len(pixels) // width):
        for row, sign in ((y, 1), (y - SIDE, -1)):
            for x in range(np.uint64(width if row >= 0 else 0)):
                at = np.uint64(row * width) + np.uint64(x)
                weight = sign * (np.int64(alpha[at]) if len(alpha) else 255)
                for c in range(3):
                    level = np.int64(pixels[at, c])
                    columns[x, c] += weight * (level - _GRAY)
                    columns[x, 3 + c] += weight * (np.int64(palette[labels[at], c]) - level)
        for x in range(width - SIDE + 1 if y >= SIDE - 1 else 0):
            square = 0
            for c in range(3, 6):
                total = 0
                for step in range(SIDE):
                    total += columns[np.uint64(x + step), c]
                sums[c] = total
                square += total * total
            if square > (least * scale) ** 2:
                corners[found] = (y - SIDE + 1) * width + x
                for c in range(3):
                    total = _GRAY * scale
                    for step in range(SIDE):
                        total += columns[np.uint64(x + step), c]
                    means[found, c] = total / scale
                    means[found, 3 + c] = (total + sums[3 + c]) / scale
                found += 1
    return corners[:found], means[:found]
