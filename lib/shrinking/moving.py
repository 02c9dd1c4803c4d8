"""An animation as a small GIF file.

Label 0 keeps what the canvas shows. It is judged against the source like any color, so no ghost
builds up.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import BinaryIO

import numpy as np

from lib.model.animation import Frame
from lib.model.palette import MAX_COLORS
from lib.runtime.compiled import kernel
from lib.runtime.threads import parallel_map
from lib.shrinking.entries import fit_centers, nearest_error
from lib.shrinking.error import to_colors, to_points
from lib.shrinking.outlook import Outlook, outlooks
from lib.shrinking.strings import FAR, Patch, choose_codes
from lib.writing import gif
from lib.writing.animated import unpacked

_SAMPLE_PIXELS = 2**13
_CELL = 4  # Colors are counted in cells of this side, to find the rare ones.
_ENTRIES_PER_ROOT = 1.5  # Times the square root of the pixels that they are for.
_ENTRY_BITS = 24
# A pixel is wrong from so many bits of error. One whose source is unchanged has had its turn.
_WRONG, _WRONG_AGAIN = np.float32(2), np.float32(200)
_TOLL, _CALM = np.float32(7), np.float32(1.3)  # Flicker's price, and the motion that hides it.
_REFIT = 0.7  # A whole step would undo the errors that were passed on.
_BLACK = np.array([[0, 0, 0, 255]], np.uint8)


def write_gif(
    frames: Callable[[], Iterable[Frame]], stream: BinaryIO, quality: float, plays: int
) -> None:
    """Write whole frames of one size, at a quality from 0 to 100. `plays` 0 means for ever."""
    timed = gif.with_delays((frame.picture, frame.seconds) for frame in frames())
    coming = outlooks(timed, quality)
    first = next(coming)
    canvas = _Canvas(first.gains.shape, stream, plays)
    outlook: Outlook | None = first
    while outlook is not None:
        # The next frame is read and measured while this one is coded.
        steps: list[Callable[[], Outlook | None]] = [
            partial(next, coming, None),
            partial(canvas.paint, outlook),
        ]
        outlook, _ = parallel_map(lambda step: step(), steps)
    stream.write(gif.TRAILER)


class _Canvas:
    """What a viewer shows of the frames written so far."""

    def __init__(self, shape: tuple[int, ...], stream: BinaryIO, plays: int) -> None:
        self._points = np.full((3, *shape), FAR)
        self._stream, self._plays = stream, plays
        self._shared: np.ndarray | None = None  # The header's entries, from label 1.

    def paint(self, frame: Outlook) -> None:
        is_first, is_bare = self._shared is None, self._points[0] == FAR
        costs = _costs(frame.targets, self._points, frame.gains)
        is_wrong = costs > np.where(frame.is_changed, _WRONG, _WRONG_AGAIN)
        box = gif.bounding_box(is_wrong | frame.vanishes | is_first)
        entries = self._entries(frame, is_wrong)
        beneath = self._points[:, *box]
        tolls = _TOLL * np.maximum(1 - frame.motion[box] / _CALM, 0) * ~is_bare[box]
        is_firm = frame.is_fill[box] | (frame.motion[box] == 0) & ~is_bare[box]
        targets, gains = map(np.ascontiguousarray, (frame.targets[:, *box], frame.gains[box]))
        patch = Patch(targets, beneath, gains, tolls, is_firm)
        codes, labels = choose_codes(patch, to_points(entries)[:3])
        if entries is not self._shared:
            entries[len(frame.fills) :] = _refitted(entries, patch, labels)[len(frame.fills) :]
        table = np.vstack([np.zeros((1, 4), np.uint8), entries])
        painted = np.where(labels > 0, to_points(table)[:3].take(labels, axis=1), beneath)
        if is_first:
            self._shared = entries
            self._stream.write(gif.header(is_bare.shape, table, self._plays))
        is_local = entries is not self._shared
        if is_local:
            codes, table = gif.without_unused(codes, table)
        image, erases = gif.image(box, codes, table, is_local), bool(frame.vanishes.any())
        left = _costs(patch.targets, painted, patch.gains)
        is_worth_it = (costs[box] - left).sum() > 8 * (len(image) - len(gif.EMPTY_IMAGE))
        if is_first or erases or is_worth_it:
            beneath[:] = FAR if erases else painted
        else:
            image = gif.EMPTY_IMAGE
        self._stream.write(gif.control(frame.delay, 0, erases) + image)

    def _entries(self, frame: Outlook, is_wrong: np.ndarray) -> np.ndarray:
        """Entries fitted to the wrong pixels, or the header's where those cost less."""
        if not is_wrong.any():
            return _BLACK.copy() if self._shared is None else self._shared
        points, gains, pixels = _sample(frame.targets, frame.gains, np.flatnonzero(is_wrong))
        fills = unpacked(frame.fills)
        # A table's length is a power of two, and label 0 has a place in it.
        count = (
            min(2 ** round(np.log2(_ENTRIES_PER_ROOT * pixels.sum() ** 0.5 + 2)), MAX_COLORS) - 1
        )
        count = max(count, 2 ** (len(fills) + 1).bit_length() - 1)
        centers, _ = fit_centers(points, gains, to_points(fills), count)
        entries = np.vstack([fills, to_colors(centers[:, len(fills) :])])
        if self._shared is None:
            return entries
        own = nearest_error(points, gains, to_points(entries)) + _ENTRY_BITS * len(entries)
        return (
            entries if own < nearest_error(points, gains, to_points(self._shared)) else self._shared
        )


def _sample(
    targets: np.ndarray, gains: np.ndarray, places: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(4, N) points that favor rare colors, with the gains and the pixels that each stands for."""
    targets, gains = targets.reshape(3, -1), gains.reshape(-1)
    chances = 1 / np.sqrt(_crowds(targets, places))
    chances = np.minimum(chances * (_SAMPLE_PIXELS / chances.sum()), 1)
    # Multiples of the golden ratio are spread evenly, and fall in with no pattern of the picture.
    spread = np.arange(len(places), dtype=np.uint32).astype(np.uint16) * np.uint16(40503)
    chosen = np.flatnonzero(spread < 65536 * chances)
    points = np.zeros((4, len(chosen)), np.float32)
    points[:3] = targets[:, places[chosen]]
    return points, gains[places[chosen]] / chances[chosen], 1 / chances[chosen]


def _refitted(entries: np.ndarray, patch: Patch, labels: np.ndarray) -> np.ndarray:
    """Each entry moved toward the pixels that took it, which costs no bit."""
    totals = _totals(patch.targets, patch.gains, labels)[:, 1 : len(entries) + 1]
    centers = to_points(entries)
    centers[:3] += _REFIT * (totals[:3] - totals[3] * centers[:3]) / np.maximum(totals[3], 1e-30)
    return to_colors(centers)


@kernel
def _crowds(targets: np.ndarray, places: np.ndarray) -> np.ndarray:
    """For each of the places, how many of them have a color in the same cell."""
    cells, crowds = np.zeros(len(places), np.int32), np.zeros(64**3, np.float32)
    for i, place in enumerate(places):
        for axis in range(3):
            cells[i] = cells[i] << 6 | int(targets[axis, place] / _CELL + 512) & 63
        crowds[cells[i]] += 1
    return crowds[cells]


@kernel
def _totals(targets: np.ndarray, gains: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """For each label but 0, the weighted sums of its targets, and then their weight."""
    totals = np.zeros((4, 256))
    for y in range(labels.shape[0]):
        for x in range(labels.shape[1]):
            label = labels[y, x]
            if label:
                for axis in range(3):
                    totals[axis, label] += gains[y, x] * targets[axis, y, x]
                totals[3, label] += gains[y, x]
    return totals


@kernel
def _costs(targets: np.ndarray, shown: np.ndarray, gains: np.ndarray) -> np.ndarray:
    """Each pixel's error, in bits."""
    costs = np.zeros_like(gains)
    for y in range(len(gains)):
        for axis in range(3):
            row, gain, target, point = costs[y], gains[y], targets[axis, y], shown[axis, y]
            for x in range(len(row)):
                row[x] += gain[x] * (target[x] - point[x]) ** 2
    return costs
