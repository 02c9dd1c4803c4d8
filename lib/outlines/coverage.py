"""Where an edge lies within the pixel, from how much of the pixel each ink covers."""

import numpy as np

from lib.model.result import Result
from lib.outlines.borders import CLEAR, OUTSIDE, Borders

# JPEG keeps chroma at half the resolution, so it says less than luma about where an edge is.
_CHROMA_WEIGHT = 0.25
_TO_YCC = np.array([[0.299, 0.587, 0.114], [-0.169, -0.331, 0.5], [0.5, -0.419, -0.081]]).T
TO_WEIGHTED = _TO_YCC * (1, _CHROMA_WEIGHT, _CHROMA_WEIGHT)
_MAX_SHIFT = 1.0  # Pixels. An edge stays within the two pixels that it parts.
_FLAT_REACH = 3  # Pixels. An ink is flat where it reaches this far all round.
_SAMPLES, _LEAST_SAMPLES = 2**15, 30
_STEPS_PER_RUN = 2**16


def edge_shifts(result: Result, borders: Borders, steps: np.ndarray) -> np.ndarray:
    """(2, n): how far the edge lies right of each step, and how steeply coverage falls there."""
    runs = np.array_split(steps, len(steps) // _STEPS_PER_RUN + 1)
    sources = source_colors(result)
    return np.concatenate([_shifts(result, borders, sources, run) for run in runs], axis=1)


def _shifts(
    result: Result, borders: Borders, sources: list[np.ndarray], steps: np.ndarray
) -> np.ndarray:
    near, far = borders.beside(steps), borders.beside(steps, 1)
    sides = borders.labels[near]
    # Four pixels across the edge, from the left, and the share of the left ink in each.
    rows, columns = (np.stack([f[0], n[0], n[1], f[1]]) for n, f in zip(near, far, strict=True))
    height, width = result.labels.shape
    pixels = (rows - 1).clip(0, height - 1), (columns - 1).clip(0, width - 1)
    is_thin = borders.labels[far] != sides
    colors = result.picture.rgb[pixels] @ TO_WEIGHTED
    inks = _inks_at(sources, sides, np.where(is_thin[..., None], colors[1:3], colors[::3]))
    contrast = inks[0] - inks[1]
    shares = ((colors - inks[1]) * contrast).sum(axis=2) / ((contrast**2).sum(axis=1) + 1e-9)
    is_clear = (sides == CLEAR).any(axis=0)
    is_known = ~is_clear
    if result.alpha is not None:
        opacity = printed_alpha(result)[pixels] / (2 * result.picture.least_alpha - 1)
        shares = np.where(is_clear, np.where(sides[0] == CLEAR, 1 - opacity, opacity), shares)
        is_known |= opacity[1:3].min(axis=0) < 0.5
    shares = shares.clip(0, 1)
    # What the left pixel lacks of its ink and the right one has of it, and the reverse. A line one
    # pixel wide lacks ink at two edges, and lies toward the neighbor that has more of it.
    lacks, spills, behind = (
        np.stack([1 - shares[1], shares[2]]),
        np.stack([shares[2], 1 - shares[1]]),
        np.stack([shares[0], 1 - shares[3]]),
    )
    lacks *= np.where(is_thin, (behind + 0.02) / (behind + spills + 0.04), 1)
    # The areas give a sharp edge exactly. A soft one is where the shares pass one half.
    slope = shares[1] - shares[2]
    shifts = (lacks[1] - lacks[0]) / (2 * slope).clip(0.3, 1)
    is_known &= (sides != OUTSIDE).all(axis=0) & (slope > 0)
    return np.where(is_known, [shifts.clip(-_MAX_SHIFT, _MAX_SHIFT), slope], 0)


def source_colors(result: Result) -> list[np.ndarray]:
    """The (n, 3) colors that each entry has in the source: its centers, which recoloring keeps.

    Artwork may be mapped to inks that are not its own, so there they are read from flat areas.
    """
    inks = [np.array(swatch.centers) @ TO_WEIGHTED for swatch in result.model.swatches]
    if not result.labeling.is_traced:
        return inks
    height, width = result.labels.shape
    rows, columns = np.divmod(result.picture.sample(_SAMPLES), width)
    down, across = _FLAT_REACH * (np.indices((3, 3)).reshape(2, 9, 1) - 1)
    around = result.labels[(rows + down).clip(0, height - 1), (columns + across).clip(0, width - 1)]
    is_flat = (around == around[0]).all(axis=0)
    if result.mask is not None:
        is_flat &= result.mask[rows, columns]
    colors, entries = result.picture.rgb[rows, columns][is_flat] @ TO_WEIGHTED, around[0, is_flat]
    for entry, centers in enumerate(inks):
        own = colors[entries == entry]
        nearest = _nearest(centers, own)
        for center in np.flatnonzero(np.bincount(nearest) >= _LEAST_SAMPLES):
            centers[center] = np.median(own[nearest == center], axis=0)
    return inks


def _nearest(centers: np.ndarray, colors: np.ndarray) -> np.ndarray:
    return ((centers**2).sum(axis=1) - 2 * colors @ centers.T).argmin(axis=1)


def _inks_at(sources: list[np.ndarray], entries: np.ndarray, colors: np.ndarray) -> np.ndarray:
    """Of the source's colors of each entry, the nearest. A merged entry has several."""
    inks = np.zeros_like(colors)
    for entry in np.unique(entries[entries >= 0]):
        here = entries == entry
        inks[here] = sources[entry][_nearest(sources[entry], colors[here])]
    return inks


def printed_alpha(result: Result) -> np.ndarray:
    """The source's alpha, with a translucent shape made opaque, and a shadow clear."""
    alpha, solid, least = result.alpha, result.labeling.solid, result.picture.least_alpha
    assert alpha is not None
    if solid is None or not (differs := solid != (alpha >= least)).any():
        return alpha
    from scipy import ndimage  # noqa: PLC0415 (It is slow to import.)

    # A translucent shape's edge lies at half of its own opacity, and its inside is all printed.
    own = np.maximum(ndimage.maximum_filter(alpha, 3), 1, dtype=np.float32)
    shares = np.where(solid, (alpha / own).clip(0.55), (alpha / own).clip(None, 0.45))
    shares *= ndimage.maximum_filter(solid, 3)
    levels = np.where(ndimage.maximum_filter(differs, 7), shares * (2 * least - 1), alpha)
    is_inside = ndimage.minimum_filter(solid, 3)
    return np.where(is_inside, 2 * least - 1, levels).astype(np.uint8)
