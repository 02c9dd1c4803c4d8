"""A result's outlines, from end to end."""

import numpy as np

from lib.artwork.pixel_art import is_pixel_art
from lib.model.result import Result
from lib.outlines.borders import OUTSIDE, Borders, find_borders, labels_of
from lib.outlines.coverage import edge_shifts
from lib.outlines.fitting import fit_pieces
from lib.outlines.joints import join
from lib.outlines.shapes import Curves, Outlines, lines, unit
from lib.outlines.strokes import ZOOM, fine_labels, fine_mask
from lib.runtime.progress import report
from lib.runtime.threads import parallel_map

_PIXEL_ART_SIDE = 320  # Pixels. A larger picture with hard edges is a drawing that has stairs.
_HARD_SHIFT = 0.01  # Pixels. If edges lie this near the pixels' sides on average, they are hard.
# Pixels: how far points stray from the true edge at least, and on the stairs of a hard edge.
_LEAST_NOISE, _STAIRS_NOISE = 0.05, 0.25
_CALM_SHARE = 0.25  # Even in small lettering, this share of the points is away from any corner.
_PRICE = 40  # A line is worth this many points that are off by the noise.
_SHARP_SLOPE = 0.65  # Across a sharp edge, coverage falls by this much from one pixel to the next.
_MAX_BLUR = 4
_FINE_BLUR, _FINE_NOISE = 1.0, 0.14  # The same on the finer grid, in its pixels
_POINTS_PER_TASK = 2**13


def trace(result: Result) -> Outlines:
    """The labels say which regions there are, and the source's pixels where their edges lie."""
    # An edge against the paper is placed by the paper's color, so that is cleared afterward.
    mask, result = result.mask, result.with_paper or result
    report("Tracing the outlines")
    borders, curves = _curves(result)
    beside = borders.beside(borders.starts[:-1])
    labels = borders.labels[1:-1, 1:-1]
    borders.clear(mask if labels.shape == result.shape else fine_mask(labels, result, mask))
    patches = _patches(borders.labels, 2)[beside]
    order = tuple(np.argsort(-result.counts, kind="stable").tolist())
    height, width = result.labels.shape
    sides = borders.labels[beside]
    return Outlines(width, height, order, curves, borders.is_loop, sides.T, patches.T)


def _patches(labels: np.ndarray, connectivity: int) -> np.ndarray:
    """The connected areas, numbered from 1."""
    from skimage.measure import label  # noqa: PLC0415 (It is slow to import.)

    return label(labels, background=-3, connectivity=connectivity)


def _curves(result: Result) -> tuple[Borders, Curves]:
    borders = find_borders(labels_of(result))
    steps, labels = borders.steps, borders.labels[1:-1, 1:-1]
    shifts, slopes = edge_shifts(result, borders, steps)
    is_inner = (borders.labels[borders.beside(steps)] != OUTSIDE).all(axis=0)
    is_hard = np.abs(shifts).sum() <= _HARD_SHIFT * np.count_nonzero(is_inner)
    # Merged colors look like blends of those that are left, so the source is asked too.
    if result.model.dither != "none" or (
        _is_coarse(labels) and (is_hard or is_pixel_art(result.picture))
    ):
        return borders, _squares(borders)
    # Blurred or enlarged artwork is fitted at the size at which it would be sharp.
    blur = 1.0
    if result.labeling.is_traced and slopes.any():
        blur = np.clip(_SHARP_SLOPE / np.median(slopes[slopes > 0]), 1, _MAX_BLUR)
    del steps, slopes, is_inner
    # The pixels' own grid places edges best, so it serves unless it breaks or joins something.
    fine = None if is_hard else fine_labels(result)
    if fine and _pieces(fine.labels) != _pieces(labels):
        borders = find_borders(fine.labels)
        curves = _fitted(borders, fine.shifts(borders, borders.steps), _FINE_BLUR, _FINE_NOISE)
        return borders, curves._replace(controls=(curves.controls / ZOOM).round(4))
    return borders, _fitted(borders, shifts, blur, _STAIRS_NOISE if is_hard else _LEAST_NOISE)


def _pieces(labels: np.ndarray) -> list[int]:
    """The label of each area that is connected by its sides, in order."""
    areas = _patches(labels, 1)
    owners = np.full(areas.max() + 1, OUTSIDE)
    owners[areas] = labels
    return sorted(owners.tolist())


def _fitted(borders: Borders, shifts: np.ndarray, blur: float, least_noise: float) -> Curves:
    corners, steps = borders.corners, borders.steps
    edge = corners[steps] + (corners[steps + 1] - corners[steps]) * (0.5 + 1j * shifts)
    points, starts = _rows_of_points(borders, edge)
    points /= blur
    noises = np.maximum(_noises(points, starts), least_noise)
    # A small mark has few points to speak for it, so its pieces must come cheaper.
    prices = np.minimum(_PRICE, np.diff(starts) / 2) * noises**2

    def fit(run: slice) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return fit_pieces(points, starts[run.start : run.stop + 1], noises[run], prices[run])

    report("Fitting the curves")
    cuts = np.unique(
        np.searchsorted(starts, [*range(0, len(points), _POINTS_PER_TASK), len(points)])
    )
    parts = parallel_map(fit, list(map(slice, cuts, cuts[1:])))
    spans, controls, is_line = map(np.concatenate, zip(*parts, strict=True))
    del parts, steps, edge  # Joining is the peak of memory.
    report("Joining the curves")
    pieces = Curves(controls, is_line, np.searchsorted(spans[:, 0], starts))
    is_frame = (borders.labels[borders.beside(borders.starts[:-1])] == OUTSIDE).any(axis=0)
    curves = join(points, spans, pieces, np.repeat(is_frame, np.diff(pieces.starts)))
    return curves._replace(controls=(curves.controls * blur).round(4))


def _is_coarse(labels: np.ndarray) -> bool:
    """Whether it is small, or enlarged so that no row or column stands alone."""
    changes = (labels[1:] != labels[:-1]).any(axis=1), (labels[:, 1:] != labels[:, :-1]).any(axis=0)
    is_enlarged = not any((change[1:] & change[:-1]).any() for change in changes)
    return is_enlarged or max(labels.shape) <= _PIXEL_ART_SIDE


def _rows_of_points(borders: Borders, edge: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each border's points. Those of a loop start and end at its sharpest turn."""
    firsts, is_open = borders.starts - np.arange(len(borders.starts)), ~borders.is_loop
    counts = np.diff(firsts)
    starts = np.r_[0, (counts + 1 + is_open).cumsum()]
    points = np.empty(starts[-1], complex)
    points[np.arange(len(edge)) + np.repeat(starts[:-1] + is_open - firsts[:-1], counts)] = edge
    points[starts[:-1][is_open]] = borders.corners[borders.starts[:-1][is_open]]
    points[starts[1:][is_open] - 1] = borders.corners[borders.starts[1:][is_open] - 1]
    for loop in np.flatnonzero(borders.is_loop):
        own = edge[firsts[loop] : firsts[loop + 1]]
        ring = np.concatenate([own[-4:], own, own[:4]])
        turn = np.abs(np.angle((ring[8:] - own) * (own - ring[:-8]).conj())).argmax()
        points[starts[loop] : starts[loop + 1]] = np.concatenate([own[turn:], own[: turn + 1]])
    return points, starts


def _noises(points: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """How far each border's points stray, from how its bend changes. Corners are outliers."""
    at = np.arange(len(points))
    before, after = points[(at - 2).clip(0)], points[(at + 2).clip(max=at[-1])]
    bends = ((points - before) * unit(after - before).conj()).imag
    strays = np.abs(bends - np.roll(bends, 1))
    counts = np.diff(starts)
    ranked = strays[np.lexsort((strays, np.repeat(np.arange(len(counts)), counts)))]
    own = ranked[starts[:-1] + (counts * _CALM_SHARE).astype(int)]
    # A short border is mostly corners, so it goes by the whole picture.
    trust = counts / (counts + 100)
    return 1.5 * (trust * own + (1 - trust) * np.quantile(strays, _CALM_SHARE))


def _squares(borders: Borders) -> Curves:
    """The pixels' own sides, with each straight run as one line."""
    corners, first, last = borders.corners, borders.starts[:-1], borders.starts[1:] - 1
    is_start = np.r_[True, np.diff(corners, 2) != 0, True]
    is_end = is_start.copy()
    is_start[first], is_start[last], is_end[first], is_end[last] = True, False, False, True
    controls = lines(corners[is_start], corners[is_end])
    starts = np.searchsorted(np.flatnonzero(is_start), borders.starts)
    return Curves(controls, np.ones(len(controls), bool), starts)
