"""Labels on a finer grid, which can hold the strokes and gaps that are under a pixel wide.

Each pixel is read as a blend of its own ink and up to two others. That gives a map of each ink's
coverage, which is enlarged. A thin stroke covers less than half of any pixel, but is a ridge in
its map, so ridges are raised and valleys deepened before the highest map takes each place.
"""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from lib.artwork.inks import MAX_INKS
from lib.mapping.specks import remove_specks
from lib.model.result import Result
from lib.outlines.borders import CLEAR, OUTSIDE, Borders, labels_of
from lib.outlines.coverage import TO_WEIGHTED, printed_alpha, source_colors

ZOOM = 3
_MOST_PIXELS = 2**17  # A larger picture has pixels enough for its strokes.
_MOST_WORK = 2**20  # Pixels times inks
# Levels. On a scan's paper most pixels are farther from their ink than this, and are no blends.
_FLAT_MISS = 2.0
_WINDOWS = 3, 9  # Pixels. An ink that is rare this near must fit better than a common one:
_FAR_PRICE, _RARE = 3.0, 0.01  # by these levels, times the log of its share, down to this share.
_MOST_SHARE, _MOST_SHARES = 0.5, 0.8  # Of one other ink and of two. The labels chose the main one.
_THIRD = 0.5  # The share of that price that a third ink must save.
_MOST_LEFT = 0.7  # A second ink must explain the rest of a pixel's distance from its own.
_RIPPLE = 24.0  # Levels. A fainter mark is no sign of an ink that is not beside it.
_RIDGE_SCALE = 0.33  # Pixels, over which curvature is measured
_RIDGE_GAIN = 0.3
_DUST = 1.0  # Square pixels


@dataclass(frozen=True, eq=False)
class FineLabels:
    """Int16 `labels` at ZOOM times the size, and each one's `lead` over the next best."""

    labels: np.ndarray
    leads: np.ndarray

    def shifts(self, borders: Borders, steps: np.ndarray) -> np.ndarray:
        """How far right of each step the two maps cross."""
        beside = borders.beside(steps)
        left, right = np.pad(self.leads, 1)[beside] + 1e-6
        return np.where(
            (borders.labels[beside] == OUTSIDE).any(axis=0), 0, left / (left + right) - 0.5
        )


def fine_labels(result: Result) -> FineLabels | None:
    """None unless the result is small artwork whose pixels are blends of its inks."""
    entries, size = np.flatnonzero(result.counts), result.labels.size
    # Inks on a transparent ground may have no blends to trace but those of their alpha.
    has_blends = result.labeling.is_traced or result.alpha is not None
    if not has_blends or result.labeling.classified is not None:
        return None
    inks = sum(len(swatch.centers) for swatch in result.model.swatches)
    if not len(entries) or inks > MAX_INKS or size > min(_MOST_PIXELS, _MOST_WORK / inks):
        return None
    if (maps := _coverage(result, entries)) is None:
        return None
    if result.alpha is not None:
        opacity = (printed_alpha(result) / (2 * result.picture.least_alpha - 1)).clip(0, 1)
        maps = np.concatenate([maps * opacity, [1 - opacity]])
    best = np.zeros(np.multiply(result.shape, ZOOM), np.uint8)
    first, second = np.full((2, *best.shape), -1, np.float32)
    for index, height in enumerate(map(_heights, maps)):
        best[height > first] = index
        first, second = np.maximum(first, height), np.maximum(second, np.minimum(first, height))
    remove_specks(best, None, round(_DUST * ZOOM**2))
    remove_specks(best, best < len(entries), result.model.despeckle * ZOOM**2)
    return FineLabels(np.append(entries, CLEAR).astype(np.int16)[best], first - second)


def fine_mask(fine: np.ndarray, result: Result, mask: np.ndarray | None) -> np.ndarray | None:
    """False on each area of the `fine` labels that the result's own `mask` leaves out as paper."""
    from scipy.ndimage import label  # noqa: PLC0415 (It is slow to import.)

    labels = labels_of(result)
    if mask is None or not (is_bare := ~mask & (labels != CLEAR)).any():
        return None
    paper = labels[is_bare][0]
    votes = np.where(mask, 1, -1) * (labels == paper)
    areas = label(fine == paper)[0]
    is_kept = np.bincount(areas.ravel(), votes.repeat(ZOOM, 0).repeat(ZOOM, 1).ravel()) > 0
    return is_kept[areas] | (areas == 0)


def _coverage(result: Result, entries: np.ndarray) -> np.ndarray | None:
    """(K, H, W): each entry's share of each pixel. None if the inks are not flat."""
    from scipy.ndimage import uniform_filter  # noqa: PLC0415 (It is slow to import.)

    sources, labels = source_colors(result), result.labels
    colors = result.picture.rgb @ TO_WEIGHTED
    own = _own_inks(sources, labels, colors)
    misses = np.linalg.norm(colors - own, axis=2)
    if np.median(misses if result.mask is None else misses[result.mask]) > _FLAT_MISS:
        return None
    maps = (labels == entries[:, None, None]).astype(np.float32)
    is_blend = (misses > _FLAT_MISS) & maps.any(axis=0)
    if result.labeling.speckled:
        is_blend &= result.labeling.speckled.labels == labels
    rows, columns = np.nonzero(is_blend)
    areas = maps if result.mask is None else maps * result.mask
    near, far = (uniform_filter(areas, (1, side, side))[:, is_blend] for side in _WINDOWS)
    prices = -_FAR_PRICE * np.log((near + far) / 2 + _RARE)
    prices[(maps[:, is_blend] > 0) | ((near < _RARE) & (misses[is_blend] < _RIPPLE))] = np.inf
    # A merged entry has several inks.
    owners = np.repeat(np.arange(len(entries)), [len(sources[entry]) for entry in entries])
    steps = np.concatenate([sources[entry] for entry in entries])[:, None] - own[is_blend]
    mains = maps[:, is_blend].argmax(axis=0)
    for inks, shares in _unmixed((colors - own)[is_blend], steps, prices[owners]):
        maps[owners[inks], rows, columns] += shares
        maps[mains, rows, columns] -= shares
    return maps


def _own_inks(sources: list[np.ndarray], labels: np.ndarray, colors: np.ndarray) -> np.ndarray:
    """Each pixel's main ink. Of a merged entry's, it is the one whose blends come nearest."""
    own, every = np.array([inks[0] for inks in sources])[labels], np.concatenate(sources)
    for entry, inks in enumerate(sources):
        if len(inks) > 1:
            here, misses = labels == entry, []
            for ink in inks:
                offsets, steps = colors[here] - ink, (every - ink)[:, None]
                misses.append(_along(offsets, steps)[1].min(axis=0))
            own[here] = inks[np.argmin(misses, axis=0)]
    return own


def _along(offsets: np.ndarray, steps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(K, N): the share of each step that comes nearest to each offset, and the distance left."""
    parts = (steps * offsets).sum(axis=2) / (np.square(steps).sum(axis=2) + 1e-9)
    parts = parts.clip(0, _MOST_SHARE)
    return parts, np.linalg.norm(offsets - parts[..., None] * steps, axis=2)


def _unmixed(
    offsets: np.ndarray, steps: np.ndarray, prices: np.ndarray
) -> list[tuple[np.ndarray, np.ndarray]]:
    """The second and the third ink of N pixels, each with its shares, which may be 0.

    From a pixel's own ink, (N, 3) `offsets` lead to its color and (K, N, 3) `steps` to each ink.
    """
    pixels = np.arange(len(offsets))
    spans, alongs = np.square(steps).sum(axis=2) + 1e-9, (steps * offsets).sum(axis=2)
    parts, lefts = _along(offsets, steps)
    costs = np.where(lefts < _MOST_LEFT * np.linalg.norm(offsets, axis=1), lefts + prices, np.inf)
    second = costs.argmin(axis=0), pixels
    # Least squares for the shares of the second ink and of each third one together.
    crosses = (steps * steps[second]).sum(axis=2)
    determinants = spans * spans[second] - crosses**2 + 1
    seconds = (alongs[second] * spans - alongs * crosses) / determinants
    thirds = (alongs * spans[second] - alongs[second] * crosses) / determinants
    rest = offsets - seconds[..., None] * steps[second] - thirds[..., None] * steps
    is_blend = (np.minimum(seconds, thirds) > 0) & (seconds + thirds < _MOST_SHARES)
    gains = np.where(is_blend, lefts[second] - np.linalg.norm(rest, axis=2) - _THIRD * prices, 0)
    third, has_second = (gains.argmax(axis=0), pixels), np.isfinite(costs[second])
    has_third = has_second & (gains[third] > 0)
    return [
        (second[0], np.where(has_third, seconds[third], parts[second] * has_second)),
        (third[0], thirds[third] * has_third),
    ]


def _heights(coverage: np.ndarray) -> np.ndarray:
    """The enlarged map, less its stronger curvature. That is 0 along the middle of an edge."""
    from scipy.ndimage import gaussian_filter  # noqa: PLC0415 (It is slow to import.)

    size = coverage.shape[1] * ZOOM, coverage.shape[0] * ZOOM
    image = Image.fromarray(coverage.astype(np.float32))
    fine = np.asarray(image.resize(size, Image.Resampling.LANCZOS))
    s = np.pad(gaussian_filter(fine, _RIDGE_SCALE * ZOOM, mode="nearest"), 1, mode="edge")
    xx, yy = np.diff(s[1:-1], 2, axis=1), np.diff(s[:, 1:-1], 2, axis=0)
    xy = (s[2:, 2:] + s[:-2, :-2] - s[2:, :-2] - s[:-2, 2:]) / 4
    mean = (xx + yy) / 2
    spread = np.hypot((xx - yy) / 2, xy)
    # At a saddle the two curvatures cancel gradually, so that the map has no step there.
    curvature = mean + (2 * mean).clip(-spread, spread)
    return fine - _RIDGE_GAIN * ZOOM**2 * curvature
