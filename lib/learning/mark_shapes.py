"""What the shapes of marks tell: which are a brush's blends, and whether they number objects."""

from collections.abc import Mapping

import numpy as np

from lib.learning.mark_codes import CLEAR, SMALL, WHITE, is_color, rgb_of
from lib.model.picture import ImageError

_FEW = 16  # More colors than this, most of them in no shape, are a photo.
_LEAST_DRAWN = 0.25  # The share of painted pixels that lie in a patch or a line, at the least.
_MOST_COLORS = 2**14  # No soft brush leaves more.
_NEAR = 8  # In RGB. Colors that are closer look the same.
_LEAST_BLENDS = 3  # One or two colors between others are classes, such as the borders of cells.
_LEAST_LINE = 8  # Pixels.
# The most classes of one region each: round ones, any on a ground of 0, and any with no ground.
_MOST_ROUND, _MOST_ISLANDS, _MOST_PIECES = 4, 12, 64


def strays(codes: np.ndarray, counts: Mapping[int, int]) -> set[int]:
    """Colors that fill no 3 by 3 square, and are a shade off another or are blends of others."""
    used = [code for code in counts if code < CLEAR]
    has_levels = any(is_color(code) or SMALL <= code < WHITE for code in used)
    if not has_levels or any(not (is_color(code) or 0 <= code <= WHITE) for code in used):
        return set()
    patches, lines = _patches_and_lines(codes, counts)
    if not any(map(is_color, used)) and any(0 < code < SMALL for code in patches):
        return set()  # These are numbers, which do not blend.
    ground = max(counts, key=counts.__getitem__)
    painted = {code: count for code, count in counts.items() if code != ground}
    drawn = sum(painted.get(code, 0) for code in patches | lines)
    is_shapeless = drawn < _LEAST_DRAWN * sum(painted.values())
    if len(used) > (_FEW if is_shapeless else _MOST_COLORS):
        raise ImageError(
            f"These marks have {len(used):,} colors, like a photo. Give the marks alone, after "
            "their image, with one color for each class."
        )
    thin = set(used) - patches - {ground}
    if not thin:
        return set()
    from scipy.optimize import nnls  # noqa: PLC0415 (It is slow to import.)

    pure, near, blends = [rgb_of(code) for code in set(used) - thin], set(), set()
    for code in sorted(thin, key=lambda code: (-counts[code], code)):
        color, others = np.array(rgb_of(code)), np.reshape(pure, (-1, 3))
        # The heavy last row makes the shares of the mixed colors add up to 1.
        mixer = np.vstack([others.T, np.full(len(pure), 1e4)])
        if pure and np.linalg.norm(others - color, axis=1).min() < _NEAR:
            near.add(code)
        elif pure and code not in lines and nnls(mixer, np.append(color, 1e4))[1] < _NEAR:
            blends.add(code)
        else:
            pure.append(rgb_of(code))
    if len(near | blends) >= _LEAST_BLENDS:
        return near | blends
    return near | {code for code in blends if counts[code] < _LEAST_LINE and is_color(code)}


def _patches_and_lines(codes: np.ndarray, counts: Mapping[int, int]) -> tuple[set[int], set[int]]:
    """The marks that fill a 3 by 3 square, and those with the same ground on both sides."""
    middle = codes[1:-1, 1:-1]
    height, width = middle.shape
    is_flat, is_line = np.ones(middle.shape, bool), np.zeros(middle.shape, bool)
    for row, column in (0, 0), (0, 1), (0, 2), (1, 0):
        one = codes[row:, column:][:height, :width]
        opposite = codes[2 - row :, 2 - column :][:height, :width]
        is_even = one == opposite
        is_flat &= is_even & (one == middle)
        is_line |= is_even & (one != middle)
    lines = {
        code
        for code, count in pixel_counts(middle[is_line]).items()
        if count >= max(_LEAST_LINE, 0.8 * counts[code])
    }
    return set(np.unique(middle[is_flat]).tolist()), lines


def pixel_counts(codes: np.ndarray) -> dict[int, int]:
    found, counts = np.unique(codes, return_counts=True)
    return dict(zip(found.tolist(), counts.tolist(), strict=True))


def numbers_objects(codes: np.ndarray, marks: set[int]) -> bool:
    """Whether nearly each mark is one region, and they are many, or are several and round."""
    own = sorted(code for code in marks if 0 < code < CLEAR)
    has_ground = bool(marks & {0, CLEAR})
    if len(own) <= (_MOST_ROUND if has_ground else _MOST_PIECES):
        return False
    from scipy import ndimage  # noqa: PLC0415 (It is slow to import.)

    tried, fills = own[:: -(-len(own) // 20)], []
    for code in tried:
        regions, count = ndimage.label(codes == code, np.ones((3, 3)))
        if count == 1:
            fills.append(regions[ndimage.find_objects(regions)[0]].mean())
    if len(fills) < 0.75 * len(tried):
        return False
    # An ellipse fills about 0.79 of its box, a drawn rectangle all, and a bent stroke little.
    is_round = own[-1] == len(own) and 0.6 < float(np.median(fills)) < 0.9
    return len(own) > _MOST_ISLANDS or is_round
