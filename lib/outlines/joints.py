"""Making fitted pieces meet: sharply at corners and junctions, and smoothly elsewhere."""

import numpy as np

from lib.outlines.fitting import refit_curves
from lib.outlines.shapes import Curves, lines, unit

# Pieces share a tangent if they meet at a small angle, and no control must swing far for it.
_SMOOTH_TURN, _SMOOTH_SWING = np.radians(20), 0.4
# Pieces that turn back this sharply, with their ends this many pixels apart, are a stroke's sides.
_CAP_TURN, _CAP_WIDTH = np.radians(135), 0.7
_BEVEL, _BEVEL_DEPTH = 2.5, 0.8  # Pixels: the most that anti-aliasing cuts off a corner
_LINE_WEIGHT = 10  # A line knows better than a curve where its end is.
_FRAME_WEIGHT = 1e7
_ANCHOR_WEIGHT = 0.01  # Holds a joint in place where its pieces are parallel.
_MAX_MOVE = 2.0  # Pixels


def join(points: np.ndarray, spans: np.ndarray, pieces: Curves, is_frame: np.ndarray) -> Curves:
    """Move each joint to where the pieces' tangents cross, which restores a blurred corner."""
    pieces, anchors, kept = _sharpened(pieces, points[spans])
    (controls, is_line, starts), anchors, sources = _capped(pieces, anchors)
    del pieces  # A grainy photo has millions of them.
    spans, is_frame = spans[kept[sources]], is_frame[kept[sources]]
    tangents = unit(controls[:, 1::2] - controls[:, ::2])
    lengths = np.abs(controls[:, 3] - controls[:, 0])
    weights = np.where(is_line, _LINE_WEIGHT, 1) * np.minimum(lengths / 8, 1) ** 2
    weights[is_frame] = _FRAME_WEIGHT
    ends = _crossings(anchors, controls[:, ::3], tangents, weights, lengths)
    del anchors, weights
    joined = controls + np.repeat(ends - controls[:, ::3], 2, axis=1)
    del controls
    joined[:, ::3] = ends  # Exactly, since shapes link borders by their ends.
    joined[is_line] = lines(*ends[is_line].T)
    tangents[is_line] = unit(np.diff(ends[is_line]))

    following = _following(starts)
    arriving, leaving = tangents[:, 1], tangents[following, 0]
    say = np.where(is_line, 1e6, lengths)
    turns = np.abs(np.angle(leaving * arriving.conj()))
    swings = turns * np.minimum(say, say[following]) / 3
    is_smooth = (turns < _SMOOTH_TURN) & (swings < _SMOOTH_SWING)
    is_smooth &= ends[:, 1] == ends[following, 0]
    shared = unit(say * arriving + say[following] * leaving)
    held = np.zeros_like(tangents)
    held[:, 1] = held[following, 0] = shared * is_smooth

    curved = ~is_line
    joined[curved] = _refitted(points, spans[curved], joined[curved], held[curved])
    return Curves(joined, is_line, starts)


def _following(starts: np.ndarray) -> np.ndarray:
    """The piece after each, as if every border were a loop."""
    following = np.arange(1, starts[-1] + 1)
    following[starts[1:] - 1] = starts[:-1]
    return following


def _runs_on(anchors: np.ndarray, following: np.ndarray) -> np.ndarray:
    """Whether each piece ends at the following one, and at no junction."""
    _, joints, counts = np.unique(anchors.ravel(), return_inverse=True, return_counts=True)
    return (counts[joints[1::2]] == 2) & (anchors[:, 1] == anchors[following, 0])


def _sharpened(pieces: Curves, anchors: np.ndarray) -> tuple[Curves, np.ndarray, np.ndarray]:
    """Drop each short piece that only cuts off the corner between two longer ones.

    Also returns the new (S, 2) anchors, and the pieces that are kept.
    """
    controls, is_line, starts = pieces
    after = _following(starts)
    before, runs_on = np.argsort(after), _runs_on(anchors, after)
    lengths = np.abs(np.diff(controls)).sum(axis=1)
    arriving = (controls[:, 3] - controls[:, 2])[before]
    leaving = (controls[:, 1] - controls[:, 0])[after]
    depths = lengths / 2 * np.tan(np.abs(np.angle(leaving * arriving.conj())) / 2)
    is_bevel = (lengths < _BEVEL) & (depths < _BEVEL_DEPTH) & runs_on & runs_on[before]
    is_bevel &= np.minimum(lengths[before], lengths[after]) > _BEVEL
    # The two must cross near it, which the two levels of a small step do not.
    gap = controls[after, 0] - controls[before, 3]
    is_bevel &= (gap * arriving.conj()).imag * (gap * leaving.conj()).imag < 0
    is_bevel &= np.repeat(np.diff(starts) > 4, np.diff(starts))
    at, kept, anchors = np.flatnonzero(is_bevel), np.flatnonzero(~is_bevel), anchors.copy()
    anchors[before[at], 1] = anchors[after[at], 0] = anchors[at].mean(axis=1)
    return Curves(controls[kept], is_line[kept], np.searchsorted(kept, starts)), anchors[kept], kept


def _capped(pieces: Curves, anchors: np.ndarray) -> tuple[Curves, np.ndarray, np.ndarray]:
    """Close the end of each thin stroke with a line, since its two sides would meet in a spike.

    Also returns the new (S, 2) anchors, and the old piece that each new one is or follows.
    """
    controls, is_line, starts = pieces
    following = _following(starts)
    end, start = controls[:, 3], controls[following, 0]
    arriving, leaving = unit(end - controls[:, 2]), unit(controls[following, 1] - start)
    is_cap = np.abs(np.angle(leaving * arriving.conj())) > _CAP_TURN
    is_cap &= np.abs(((start - end) * unit(arriving - leaving).conj()).imag) > _CAP_WIDTH
    is_cap &= _runs_on(anchors, following)
    at, anchors = np.flatnonzero(is_cap), anchors.copy()
    caps = lines(end[at], start[at])
    anchors[at, 1], anchors[following[at], 0] = end[at], start[at]
    sources = np.insert(np.arange(len(controls)), at + 1, at)
    controls, is_line = np.insert(controls, at + 1, caps, axis=0), np.insert(is_line, at + 1, True)
    capped = Curves(controls, is_line, np.searchsorted(sources, starts))
    return capped, np.insert(anchors, at + 1, caps[:, ::3], axis=0), sources


def _crossings(
    anchors: np.ndarray,
    ends: np.ndarray,
    tangents: np.ndarray,
    weights: np.ndarray,
    lengths: np.ndarray,
) -> np.ndarray:
    """(S, 2) for the ends that share an anchor, the point nearest to all of their tangents."""
    places, joints = np.unique(anchors.ravel(), return_inverse=True)
    normals = 1j * tangents
    offsets = ((ends - anchors) * normals.conj()).real

    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(joints, (weights[:, None] * values).ravel())

    x, y = normals.real, normals.imag
    xx, xy, yy = total(x * x) + _ANCHOR_WEIGHT, total(x * y), total(y * y) + _ANCHOR_WEIGHT
    across, down = total(x * offsets), total(y * offsets)
    moves = (yy * across - xy * down + 1j * (xx * down - xy * across)) / (xx * yy - xy * xy)
    reach = np.full(len(places), _MAX_MOVE)  # A short piece must not be turned round.
    np.minimum.at(reach, joints, np.repeat(np.maximum(lengths / 2, 0.5), 2))
    places += unit(moves) * np.minimum(np.abs(moves), reach)
    return places[joints].reshape(-1, 2)


def _refitted(
    points: np.ndarray, spans: np.ndarray, controls: np.ndarray, held: np.ndarray
) -> np.ndarray:
    """Curves between fixed ends, along the (S, 2) `held` tangents where those are not 0."""
    is_held = held != 0
    handles = controls[:, 1::2] - controls[:, ::2]
    handles = np.where(is_held, held * np.abs(handles), handles)
    controls[:, 1:3] = controls[:, ::3] + handles * (1, -1)
    ways = np.zeros((len(controls), 6), complex)
    ways[:, 1:5:2], ways[:, 2:5:2] = np.where(is_held, held, 1), np.where(is_held, 0, 1j)
    fitted = controls.copy()
    refit_curves(points, spans, fitted, ways)
    is_ahead = ((fitted[:, 1::2] - fitted[:, ::2]) * handles.conj()).real.min(axis=1) > 0
    return np.where(is_ahead[:, None], fitted, controls)
