"""What each pixel of a frame should show, given how long the next frames let it stay."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from lib.model.picture import Picture
from lib.runtime.compiled import kernel
from lib.shrinking.entries import exact_colors, hardened, places_in
from lib.shrinking.error import bit_price, masking_weights, to_points
from lib.shrinking.paths import FREE
from lib.shrinking.strings import FAR
from lib.writing.animated import packed, unpacked

_FRAMES_AHEAD, _PIXELS_AHEAD = 8, 2**23
# Every clip is priced as a picture with this palette error. A price of each frame's own would
# spend most on the dither of a source that is a GIF already.
_PALETTE_ERROR = 0.75
_LASTING = np.float32(0.8)  # An error that stays for n frames counts n to this power.
_FILL_GAIN = np.float32(4)  # Nothing hides a trail on a flat fill.


class Outlook(NamedTuple):
    """A frame for the coder. Points are (3, H, W), and the other arrays but `fills` are (H, W).

    Attributes
    ----------
    targets : Each pixel's mean point for as long as it stays.
    gains : The bits that a squared error of 1 is worth over that time.
    motion : The bits that the change since the frame before is worth, as a mean of 3×3 pixels.
    is_changed : True where the color is not exactly that of the frame before.
    fills : The packed colors that should be exact. `is_fill` says where they or clear pixels are.
    vanishes : True where the next frame turns clear.
    """

    targets: np.ndarray
    gains: np.ndarray
    motion: np.ndarray
    is_changed: np.ndarray
    fills: np.ndarray
    is_fill: np.ndarray
    vanishes: np.ndarray
    delay: int


class _Measured(NamedTuple):
    codes: np.ndarray
    points: np.ndarray
    gains: np.ndarray
    motion: np.ndarray
    is_changed: np.ndarray
    delay: int


def outlooks(frames: Iterable[tuple[Picture, int]], quality: float) -> Iterator[Outlook]:
    """For pictures and their delays. Only a few frames are in memory at once."""
    window: deque[_Measured] = deque()
    for picture, delay in frames:
        window.append(_measure(picture, delay, window[-1] if window else None, quality))
        if len(window) > np.clip(_PIXELS_AHEAD // picture.size, 1, _FRAMES_AHEAD):
            yield _outlook(window.popleft(), window)
    while window:
        yield _outlook(window.popleft(), window)


def _measure(picture: Picture, delay: int, before: _Measured | None, quality: float) -> _Measured:
    codes = packed(picture) if picture.alpha is None else hardened(packed(picture))
    points = to_points(unpacked(codes))
    weights = masking_weights(points)
    gains = weights / np.float32(bit_price(quality, _PALETTE_ERROR))
    points = np.where(codes == 0, FAR, points[:3])
    if before is None:
        return _Measured(
            codes, points, gains, np.full_like(gains, FAR), np.ones(codes.shape, bool), delay
        )
    motion = _motion(points, before.points, gains)
    return _Measured(codes, points, gains, motion, codes != before.codes, delay)


def _outlook(frame: _Measured, later: deque[_Measured]) -> Outlook:
    sums, stays, chances = frame.points.copy(), np.ones_like(frame.gains), np.ones_like(frame.gains)
    for other in later:
        _add(sums, stays, chances, other.points, other.motion)
    fills = exact_colors(frame.codes)
    is_fill = places_in(fills, frame.codes) != FREE
    targets = np.divide(sums, stays, out=sums)
    np.copyto(targets, frame.points, where=is_fill)
    gains = frame.gains * stays**_LASTING * np.where(is_fill, _FILL_GAIN, np.float32(1))
    vanishes = (frame.codes != 0) & ((later[0] if later else frame).codes == 0)
    return Outlook(
        targets,
        gains,
        frame.motion,
        frame.is_changed,
        fills[fills != 0],
        is_fill,
        vanishes,
        frame.delay,
    )


@kernel
def _motion(points: np.ndarray, before: np.ndarray, gains: np.ndarray) -> np.ndarray:
    """The mean cost of the change over 3×3 pixels."""
    height, width = gains.shape
    costs, motion = np.zeros((height + 2, width + 2), np.float32), np.empty_like(gains)
    for axis in range(3):
        for y in range(height):
            row, now, then, gain = costs[y + 1, 1:], points[axis, y], before[axis, y], gains[y]
            for x in range(width):
                row[x] += gain[x] * (now[x] - then[x]) ** 2
    for y in range(height):
        columns = costs[y] + costs[y + 1] + costs[y + 2]
        for x in range(width):
            motion[y, x] = (columns[x] + columns[x + 1] + columns[x + 2]) / np.float32(9)
    return motion


@kernel
def _add(
    sums: np.ndarray, stays: np.ndarray, chances: np.ndarray, points: np.ndarray, motion: np.ndarray
) -> None:
    """Count one more frame, by each pixel's chance of lasting until it."""
    for y in range(len(stays)):
        chance, stay, moved = chances[y], stays[y], motion[y]
        for x in range(len(chance)):
            chance[x] *= max(np.float32(1) - moved[x], np.float32(0))
            stay[x] += chance[x]
        for axis in range(3):
            row, point = sums[axis, y], points[axis, y]
            for x in range(len(chance)):
                row[x] += chance[x] * point[x]
