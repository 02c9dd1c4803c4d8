"""Labels that deflate packs well: each row's cheapest path through literals, runs and copies.

The rows above are fixed, so dynamic programming finds the path. The packer is told nothing of it,
and finds the copies again by itself.
"""

from typing import NamedTuple

import numpy as np

from lib.runtime.compiled import kernel
from lib.shrinking.error import ALONG, DOWN, MOST_OWED

FREE = 255  # In `pins`, a pixel that may take any entry.
_ROWS, _REACH = 8, 16  # Copies come from so many rows above, and so far to either side.
_COPIES = _ROWS * 2 * _REACH
_TRACKS = 256  # The most runs, or copies, that are under way at once.
_COST, _START = 3, 4  # A track's rows, after the error that it owes along the three axes of color.
_RUN = -1  # A step's source is this, or how many pixels back its copy begins.
_WINDOW = 2**15  # Deflate looks no farther back.
_LONGEST = 258  # Of one copy.
_REPEAT = 4  # The pixels by which a repeat in the source is found.
_HASH_BITS = 15
_COPY_BITS, _RUN_BITS = np.float32(5), np.float32(8)  # Besides the distance, or the literal.
_SETTLED = 8  # After so many pixels of one exact color, the path goes on as it is.
_BARRED = np.float32(1e8)
_MOST_BITS = np.float32(60000)

_Step = tuple[np.float32, ...]


class Costs(NamedTuple):
    """The entries as (4, K) points, the bits of each as a literal, and the price of a bit."""

    centers: np.ndarray
    bits: np.ndarray
    price: float


class Strip(NamedTuple):
    """Whole rows: packed colors, (4, H, W) points, weights, and the entries they must take."""

    codes: np.ndarray
    points: np.ndarray
    weights: np.ndarray
    pins: np.ndarray


class Choice(NamedTuple):
    """`sums` is (6, K): each entry's weighted targets, their weight, and its count as a literal."""

    labels: np.ndarray
    sums: np.ndarray


def choose_labels(strip: Strip, costs: Costs) -> Choice:
    gain = np.float32(1 / costs.price)
    return Choice(*_choose(*strip, costs.centers, costs.bits, gain, ALONG, DOWN, MOST_OWED))


@kernel
def _choose(
    codes: np.ndarray,
    points: np.ndarray,
    weights: np.ndarray,
    pins: np.ndarray,
    centers: np.ndarray,
    bits: np.ndarray,
    gain: np.float32,
    share_along: np.float32,
    shares_down: np.ndarray,
    most_owed: np.float32,
) -> tuple[np.ndarray, np.ndarray]:
    height, width = codes.shape
    labels, sums = np.zeros(height * width, np.uint8), np.zeros((6, len(bits)))
    repeats = _repeats(codes.ravel())
    # The rows above are interleaved, so that all of a pixel's copies lie side by side.
    above = np.full((4, (width + 2 * _REACH) * _ROWS), 1e4, np.float32)
    distances, openings = np.empty(_COPIES, np.int32), np.empty(_COPIES, np.float32)
    targets, errors = np.empty((6, width), np.float32), np.zeros((4, width + 4), np.float32)
    for y in range(height):
        for k in range(_COPIES):
            up = (y - 1 - k) % _ROWS + 1
            distances[k] = up * width + _REACH - k // _ROWS
            is_near = 0 < distances[k] < _WINDOW - _ROWS
            openings[k] = _COPY_BITS + np.log2(distances[k] + 1) if is_near else _BARRED
        for x in range(width):
            pin, is_opaque = pins[y, x], points[3, y, x] == 0
            for c in range(4):
                carried = np.float32(0)
                for i in range(len(shares_down)):
                    carried += shares_down[i] * errors[c, x + i]
                targets[c, x] = points[c, y, x] + carried if pin == FREE else centers[c, pin]
            targets[4, x] = targets[5, x] = weights[y, x] * gain if pin == FREE else _BARRED
            if is_opaque:
                targets[3, x], targets[5, x] = 0, _BARRED
        literals = _row(
            targets,
            centers,
            bits,
            above,
            distances,
            openings,
            repeats,
            labels,
            y * width,
            pins[y],
            share_along,
        )
        for x in range(width):
            label = labels[y * width + x]
            for c in range(4):
                above[c, (x + _REACH) * _ROWS + y % _ROWS] = centers[c, label]
                if c < 3 and pins[y, x] == FREE:
                    targets[c, x] += share_along * errors[c, x + 1]
                errors[c, x + 2] = min(
                    max(targets[c, x] - centers[c, label], -most_owed), most_owed
                )
                sums[c, label] += weights[y, x] * targets[c, x]
            sums[4, label] += weights[y, x]
            sums[5, label] += literals[x]
    return labels.reshape(height, width), sums


@kernel
def _repeats(codes: np.ndarray) -> np.ndarray:
    """For each pixel, how far back the source has the same stretch, as a letter does, or 0."""
    repeats = np.zeros(len(codes), np.int32)
    latest, earlier = np.full(2**_HASH_BITS, -_WINDOW, np.int32), np.empty(len(codes), np.int32)
    covered = 0
    for at in range(len(codes) - _REPEAT):
        mixed = 0
        for i in range(_REPEAT):
            mixed = (mixed + codes[at + i]) * 0x2545F491 & 0x7FFFFFFF
        slot = mixed >> (31 - _HASH_BITS)
        source = earlier[at] = latest[slot]
        latest[slot] = at
        if at < covered:
            continue
        longest, distance = 0, 0
        for _ in range(32):
            if at - source >= _WINDOW or longest >= _LONGEST:
                break
            length = 0
            while at + length < len(codes) and codes[at + length] == codes[source + length]:
                length += 1
            if length > longest:
                longest, distance = length, at - source
            source = earlier[source]
        if longest >= _REPEAT:
            covered = at + longest
            repeats[at:covered] = distance
    return repeats


@kernel
def _key(cost: np.float32, index: int) -> np.int32:
    """A cost and an index below 256 as one integer, so that a vector minimum finds both."""
    return np.int32(np.int32(min(cost, _MOST_BITS) * np.float32(128)) << 8 | index)


@kernel
def _row(
    targets: np.ndarray,
    centers: np.ndarray,
    bits: np.ndarray,
    above: np.ndarray,
    distances: np.ndarray,
    openings: np.ndarray,
    repeats: np.ndarray,
    labels: np.ndarray,
    origin: int,
    pins: np.ndarray,
    share_along: np.float32,
) -> np.ndarray:
    """Fill in the row of `labels` that begins at `origin`, and say which pixels are literals.

    Costs are kept relative to the cheapest path so far, from which any new step sets out. Each
    run and copy carries the error that it still owes along the three axes of color.
    """

    def extend(
        tracks: np.ndarray,
        openings: np.ndarray,
        more_bits: np.float32,
        shown: np.ndarray,
        first: int,
        step: _Step,
    ) -> tuple[np.int32, np.int32]:
        """Take each track over a pixel, or open it anew there. Track k shows `shown[:, first + k]`.

        The keys are of the cheapest track, and of the cheapest lone pixel, which is spared
        `more_bits`. As a kernel of its own, this would take twice as long.
        """
        here, best, a, b, c, d, new_a, new_b, new_c, along, weight, clear_weight = step
        key = lone_key = np.int32(2**31 - 1)
        for k in range(len(openings)):
            at = np.uint64(first) + np.uint64(k)
            kept, fresh, start = tracks[_COST, k] - best, openings[k] + more_bits, tracks[_START, k]
            is_new = fresh < kept
            kept_a, kept_b = a + along * tracks[0, k], b + along * tracks[1, k]
            kept_c = c + along * tracks[2, k]
            shown_a, shown_b, shown_c = shown[0, at], shown[1, at], shown[2, at]
            s = d - shown[3, at]
            p = tracks[0, k] = (new_a if is_new else kept_a) - shown_a
            q = tracks[1, k] = (new_b if is_new else kept_b) - shown_b
            r = tracks[2, k] = (new_c if is_new else kept_c) - shown_c
            tracks[_START, k] = here if is_new else start
            error = weight * (p * p + q * q + r * r) + clear_weight * s * s
            cost = tracks[_COST, k] = min(kept, fresh) + error
            p, q, r = new_a - shown_a, new_b - shown_b, new_c - shown_c
            error = weight * (p * p + q * q + r * r) + clear_weight * s * s
            key, lone_key = min(key, _key(cost, k)), min(lone_key, _key(openings[k] + error, k))
        return key, lone_key

    width = targets.shape[1]
    runs, copies = np.zeros((5, _TRACKS), np.float32), np.zeros((5, _TRACKS), np.float32)
    runs[_COST] = copies[_COST] = _BARRED
    steps = np.empty((width, 3), np.int32)  # The last step to each pixel: start, source, label.
    literals = np.zeros(width, np.bool_)
    best, repeat, repeat_start, traced = np.float32(0), _BARRED, 0, 0
    held = settled = 0
    owed_a = owed_b = owed_c = repeat_a = repeat_b = repeat_c = np.float32(0)
    for x in range(width):
        settled = settled + 1 if x and pins[x] != FREE and pins[x] == pins[x - 1] else 0
        if settled > _SETTLED and x + _SETTLED < width and pins[x + _SETTLED] == pins[x]:
            steps[x, 0], steps[x, 1], steps[x, 2] = (
                steps[x - 1, 0],
                steps[x - 1, 1],
                steps[x - 1, 2],
            )
            continue
        a, b, c, d = targets[0, x], targets[1, x], targets[2, x], targets[3, x]
        weight, clear_weight, here = targets[4, x], targets[5, x], np.float32(x)
        along = share_along if weight < _BARRED else np.float32(0)

        new_a, new_b, new_c = a + along * owed_a, b + along * owed_b, c + along * owed_c
        step = here, best, a, b, c, d, new_a, new_b, new_c, along, weight, clear_weight
        copy_key, _ = extend(copies, openings, np.float32(0), above, x * _ROWS, step)
        run_key, literal_key = extend(runs, bits, _RUN_BITS, centers, 0, step)

        repeat_key, distance = np.int32(2**31 - 1), repeats[origin + x]
        if distance > 1:
            fresh = _COPY_BITS + np.float32(np.log2(distance))
            if distance != held or fresh < repeat - best:
                repeat, repeat_start = fresh + best, x
                repeat_a, repeat_b, repeat_c = owed_a, owed_b, owed_c
            if origin + x - distance >= origin + traced:  # This row's labels so far are a guess.
                _trace(steps, traced, x, labels, origin, pins, literals)
                traced = x
            j = labels[origin + x - distance]
            p = repeat_a = a + along * repeat_a - centers[0, j]
            q = repeat_b = b + along * repeat_b - centers[1, j]
            r = repeat_c = c + along * repeat_c - centers[2, j]
            s = d - centers[3, j]
            repeat += weight * (p * p + q * q + r * r) + clear_weight * s * s - best
            repeat_key = _key(repeat, 0)
        held = distance

        key = min(literal_key, run_key, copy_key, repeat_key)
        index, best = key & 255, np.float32(key >> 8) / np.float32(128)
        if key == literal_key:
            steps[x, 0], steps[x, 1], steps[x, 2] = x, _RUN, index
            owed_a, owed_b = new_a - centers[0, index], new_b - centers[1, index]
            owed_c = new_c - centers[2, index]
        elif key == run_key:
            steps[x, 0], steps[x, 1], steps[x, 2] = runs[_START, index], _RUN, index
            owed_a, owed_b, owed_c = runs[0, index], runs[1, index], runs[2, index]
        elif key == copy_key:
            steps[x, 0], steps[x, 1] = copies[_START, index], distances[index]
            owed_a, owed_b, owed_c = copies[0, index], copies[1, index], copies[2, index]
        else:
            steps[x, 0], steps[x, 1] = repeat_start, distance
            owed_a, owed_b, owed_c = repeat_a, repeat_b, repeat_c
    _trace(steps, 0, width, labels, origin, pins, literals)
    return literals


@kernel
def _trace(
    steps: np.ndarray,
    first: int,
    stop: int,
    labels: np.ndarray,
    origin: int,
    pins: np.ndarray,
    literals: np.ndarray,
) -> None:
    """Write the labels from `first` to `stop` along the cheapest path that ends there."""
    ends = np.empty(stop - first, np.int32)
    last = stop - 1
    for x in range(stop - 1, first - 1, -1):
        if x < steps[last, 0]:
            last = x
        ends[x - first] = last
    for x in range(first, stop):
        last = ends[x - first]
        source = steps[last, 1]
        literals[x] = source == _RUN and x == steps[last, 0]
        label = steps[last, 2] if source == _RUN else labels[origin + x - source]
        labels[origin + x] = label if pins[x] == FREE else pins[x]
