"""Labels that LZW packs well: at each place, the table's string with the least cost per pixel.

Such a string need not be the longest that spells its labels, so the search gives the codes too.
"""

from typing import NamedTuple

import numpy as np

from lib.runtime.compiled import kernel
from lib.shrinking.error import ALONG, DOWN, MOST_OWED
from lib.writing.gif import FIRST_STRING, RESET, TABLE_SIZE

FAR = np.float32(2000)  # On every axis, the point of a clear pixel. No color can stand in for it.
_CODE_BITS = np.float32(12)
_LENGTH_BITS = np.float32(4)  # A longer string also teaches the table a longer one.
# So many strings stay in the running, within so many bits of the leader and of the best so far.
_BEAM, _MARGIN, _SLACK = 8, np.float32(12), np.float32(14)
# LZW pays more for a pattern than deflate does, so only half as much error is passed on.
_ALONG, _DOWN = ALONG / np.float32(2), DOWN / np.float32(2)
_STALE = 0.9
_MOST_CHANGE = np.float32(4)  # A larger one is no flicker, but something new.
_ENDLESS = np.float32(1e30)
_CHECKED_CODES = 256  # A full table is judged after so many codes.


class Patch(NamedTuple):
    """A box of pixels. Points are (3, H, W) float32, and the rest is (H, W).

    Attributes
    ----------
    targets : The points to be shown.
    beneath : What label 0 shows at each pixel.
    gains : The bits that a squared error of 1 is worth.
    tolls : The bits that a change of 1 from what is beneath costs besides, since it flickers.
    is_firm : True where a pixel neither takes errors from its neighbors nor passes any on.
    """

    targets: np.ndarray
    beneath: np.ndarray
    gains: np.ndarray
    tolls: np.ndarray
    is_firm: np.ndarray


def choose_codes(patch: Patch, centers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The codes, and the (H, W) labels that they spell. Labels from 1 are the (3, K) centers."""
    planes = [*patch.targets, patch.gains, *patch.beneath, patch.tolls, ~patch.is_firm]
    pixels = np.stack(planes, dtype=np.float32).reshape(len(planes), -1)
    centers = np.ascontiguousarray(np.hstack([np.full((3, 1), -FAR), centers]), np.float32)
    table = RESET, FIRST_STRING, TABLE_SIZE
    codes, labels = _search(pixels, patch.gains.shape[1], centers, *table, _ALONG, _DOWN, MOST_OWED)
    return codes, labels.reshape(patch.gains.shape)


@kernel
def _least_costs(pixels: np.ndarray, centers: np.ndarray) -> np.ndarray:
    """What each pixel costs at best. No string is blamed for that."""
    least = np.empty(pixels.shape[1], np.float32)
    a, b, c = np.empty(512, np.float32), np.empty(512, np.float32), np.empty(512, np.float32)
    best, owners = np.empty(512, np.float32), np.empty(512, np.uint16)
    for first in range(0, len(least), 512):
        size, count = min(512, len(least) - first), 0
        for i in range(size):  # A stretch of one color is searched for once.
            p, q, r = pixels[0, first + i], pixels[1, first + i], pixels[2, first + i]
            if i == 0 or p != a[count - 1] or q != b[count - 1] or r != c[count - 1]:
                a[count], b[count], c[count], best[count] = p, q, r, _ENDLESS
                count += 1
            owners[i] = count - 1
        for j in range(1, centers.shape[1]):
            p, q, r = centers[0, j], centers[1, j], centers[2, j]
            for i in range(count):
                best[i] = min(best[i], (a[i] - p) ** 2 + (b[i] - q) ** 2 + (c[i] - r) ** 2)
        for i in range(size):
            least[first + i] = best[owners[i]]
    for i in range(len(least)):
        kept = np.float32(0)
        for axis in range(3):
            kept += (pixels[axis, i] - pixels[4 + axis, i]) ** 2
        least[i] = min(
            pixels[3, i] * least[i] + pixels[7, i] * min(np.sqrt(kept), _MOST_CHANGE),
            pixels[3, i] * kept,
        )
    return least


@kernel
def _search(
    pixels: np.ndarray,
    width: int,
    centers: np.ndarray,
    reset: int,
    first_string: int,
    table_size: int,
    share_along: np.float32,
    shares_down: np.ndarray,
    most_owed: np.float32,
) -> tuple[np.ndarray, np.ndarray]:
    """`pixels` is (9, N): a target, its gain, what is beneath, its toll, and 0 if it is firm."""
    total, count = pixels.shape[1], centers.shape[1]
    least = _least_costs(pixels, centers)
    codes, labels = np.empty(total + total // 1024 + 1, np.uint16), np.empty(total, np.uint8)
    carried = np.zeros((total + width + len(shares_down), 3), np.float32)
    # The table is a tree. A string has its last label, its parent, a child and a sibling.
    lasts, parents = np.arange(table_size).astype(np.uint8), np.zeros(table_size, np.uint16)
    children, siblings = np.zeros(table_size, np.uint16), np.zeros(table_size, np.uint16)
    # The strings in the running, at this length and the next: their costs and the errors owed.
    strings, states = np.empty((2, _BEAM), np.uint16), np.empty((2, _BEAM, 4), np.float32)
    firsts = np.empty(count, np.float32)
    owed = np.zeros(3, np.float32)
    at = written = opened = checked = since = 0
    size, before, first_before = first_string, -1, 0
    spent = spent_then = 0.0
    while at < total:
        grows = before >= 0 and size < table_size
        if grows:  # The newest string ends as the next begins, so only its own kin can use it.
            lasts[size], parents[size], children[size] = first_before, before, 0
            siblings[size], children[before] = children[before], size

        side, alive, length = 0, 1, 0
        states[0, 0, 0], states[0, 0, 1], states[0, 0, 2] = owed[0], owed[1], owed[2]
        states[0, 0, 3] = _CODE_BITS
        best, best_length, best_cost, rate = 0, 0, _ENDLESS, _ENDLESS
        while alive and at + length < total:
            i = at + length
            gain, toll, loose = pixels[3, i], pixels[7, i], pixels[8, i]
            length, found, leader = length + 1, 0, 0
            limit = rate * np.float32(length) + _SLACK
            for k in range(alive):
                a = pixels[0, i] + loose * (carried[i, 0] + share_along * states[side, k, 0])
                b = pixels[1, i] + loose * (carried[i, 1] + share_along * states[side, k, 1])
                c = pixels[2, i] + loose * (carried[i, 2] + share_along * states[side, k, 2])
                so_far = states[side, k, 3] - least[i]
                if length == 1:
                    string = _near_labels(a, b, c, _MARGIN / gain, centers, firsts, siblings)
                else:
                    string = int(children[strings[side, k]]) or -1
                while string >= 0:
                    label = lasts[string]
                    if label:
                        p, q, r = (
                            a - centers[0, label],
                            b - centers[1, label],
                            c - centers[2, label],
                        )
                        cost = so_far + gain * (p * p + q * q + r * r)
                        if toll and cost < limit:
                            cost += toll * _change(centers, label, pixels, i)
                    else:
                        p, q, r = a - pixels[4, i], b - pixels[5, i], c - pixels[6, i]
                        cost = so_far + gain * (p * p + q * q + r * r)
                    if cost < limit:
                        slot = found
                        if found == _BEAM:
                            slot = 0
                            for other in range(1, _BEAM):
                                if states[1 - side, other, 3] > states[1 - side, slot, 3]:
                                    slot = other
                        if found < _BEAM or cost < states[1 - side, slot, 3]:
                            if not found or cost < states[1 - side, leader, 3]:
                                leader, limit = slot, min(limit, cost + _MARGIN)
                            found = min(found + 1, _BEAM)
                            strings[1 - side, slot], states[1 - side, slot, 3] = string, cost
                            states[1 - side, slot, 0] = loose * p
                            states[1 - side, slot, 1] = loose * q
                            states[1 - side, slot, 2] = loose * r
                    string = int(siblings[string]) or -1
            side, alive = 1 - side, found
            if alive and states[side, leader, 3] <= rate * np.float32(length):
                best, best_length = int(strings[side, leader]), length
                best_cost = states[side, leader, 3]
                rate = (max(best_cost, np.float32(1)) + _LENGTH_BITS) / np.float32(length)

        string = best
        for i in range(at + best_length - 1, at - 1, -1):
            labels[i], string = lasts[string], int(parents[string])
        for i in range(at, at + best_length):
            for axis in range(3):
                shown = centers[axis, labels[i]] if labels[i] else pixels[4 + axis, i]
                error = pixels[axis, i] + carried[i, axis] + share_along * owed[axis] - shown
                owed[axis] = pixels[8, i] * min(max(error, -most_owed), most_owed)
                if pixels[8, i]:
                    for tap in range(len(shares_down)):
                        carried[max(i + width + tap - 2, 0), axis] += shares_down[tap] * owed[axis]
        if grows:
            lasts[size], size = labels[at], size + 1
        codes[written], before, first_before = best, best, labels[at]
        at, written, spent = at + best_length, written + 1, spent + float(best_cost)

        if written - since >= _CHECKED_CODES:
            # A full table stays while it does better than it has on average, learning included.
            is_stale = (spent - spent_then) * (at - opened) > _STALE * spent * (at - checked)
            if size == table_size and is_stale and at < total:
                codes[written], children[:] = reset, 0
                written, size, before, opened, spent = written + 1, first_string, -1, at, 0.0
            since, checked, spent_then = written, at, spent
    return codes[:written], labels


@kernel
def _change(centers: np.ndarray, label: int, pixels: np.ndarray, i: int) -> np.float32:
    p, q = centers[0, label] - pixels[4, i], centers[1, label] - pixels[5, i]
    r = centers[2, label] - pixels[6, i]
    return min(np.sqrt(p * p + q * q + r * r), _MOST_CHANGE)


@kernel
def _near_labels(
    a: float,
    b: float,
    c: float,
    margin: np.float32,
    centers: np.ndarray,
    squares: np.ndarray,
    siblings: np.ndarray,
) -> int:
    """Chain label 0 and those within a margin of the nearest as siblings, and return the first."""
    nearest = np.int32(2**31 - 1)
    for j in range(len(squares)):
        squares[j] = (a - centers[0, j]) ** 2 + (b - centers[1, j]) ** 2 + (c - centers[2, j]) ** 2
    ordered = squares.view(np.int32)  # Positive floats sort as their bits do, and these vectorize.
    for j in range(len(squares)):
        nearest = min(nearest, ordered[j])
    limit, last = np.int32(nearest).view(np.float32) + margin, 0
    for j in range(1, len(squares)):
        if squares[j] <= limit:
            siblings[last], last = j, j
    siblings[last] = 0
    return 0
