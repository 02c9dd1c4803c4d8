"""Which of the colors that were traced are shades of one ink, as a printer would count them.

Two inks meet in an edge. The shades of a gradient pass gently into each other, and a fringe is a
sliver that follows an edge far stronger than its own.
"""

import numpy as np

from lib.model.picture import Picture

_ACROSS = np.arange(-2, 4)[:, None]  # The pixels read across a border, which lies after pixel 0.
_CROSS = np.array([[0, -1, 1, 0, 0], [0, 0, 0, -1, 1]])[..., None]  # A pixel and its neighbors.
_GENTLE = 14  # Levels over 3 pixels. A gradient changes less, and by less than its shades differ.
_FRINGE, _STRONGER = 64, 2  # A fringe is this many levels off its ink, by an edge so much stronger.
_SAMPLE = 30_000  # Pixels.
_HALFWAY, _LEAST_HALFWAY = 0.08, 5  # A share of the smaller shade's pixels, and some besides.
_SLIVER = 0.8  # Sides of border for each pixel. A line two pixels wide has 1.


def join_shades(picture: Picture, labels: np.ndarray, shades: np.ndarray) -> np.ndarray:
    """For each of the (K, 3) `shades`, the index of the one that it is printed in.

    Pixels that are not printed have the label K.
    """
    count, colors = len(shades), shades.astype(int)
    gaps = np.pad(np.abs(colors[:, None] - colors).max(axis=2), (0, 1))
    pixels = np.bincount(labels.ravel(), minlength=count + 1)
    borders = _borders(picture.rgb, labels, gaps) + _borders(
        picture.rgb.swapaxes(0, 1), labels.T, gaps
    )
    blended = np.pad(_are_blended(picture, labels, colors), (0, 1))
    owners = np.arange(count + 1)
    while True:
        members = (owners == np.arange(count + 1)[:, None]).astype(float)
        shared, gentle, faint = members @ borders @ members.T * (1 - np.eye(count + 1))
        outline = shared.sum(axis=1, keepdims=True)
        is_sliver = outline > _SLIVER * (members @ pixels)[:, None]
        # A few stray pixels are no border, so a tenth of the shorter outline counts against them.
        # Colors in between count as a gentle border, since a gradient may span several letters.
        prior = np.minimum(outline, outline.T) / 10 + 1
        between = 3 * prior * (members @ blended @ members.T > 0) * (1 - np.eye(count + 1))
        scores = (np.maximum(gentle, faint * is_sliver) + between) / (shared + between + prior)
        if scores.max() <= 0.5:
            break
        joined, kept = np.unravel_index(scores.argmax(), scores.shape)
        owners[owners == joined] = kept
    is_kin = owners[:, None] == owners
    return np.where(is_kin, (gaps * is_kin) @ pixels, np.inf).argmin(axis=1)[:count]


def _are_blended(picture: Picture, labels: np.ndarray, shades: np.ndarray) -> np.ndarray:
    """(K, K) bool: whether smooth areas have the colors halfway between two shades."""
    rows, columns = np.divmod(picture.sample(_SAMPLE), picture.shape[1])
    around = (
        np.clip(rows + _CROSS[0], 0, picture.shape[0] - 1),
        np.clip(columns + _CROSS[1], 0, picture.shape[1] - 1),
    )
    colors = picture.rgb[around]
    colors = np.where(labels[around][..., None] == len(shades), colors[0], colors)
    steps = np.linalg.norm(np.ptp(colors, axis=0), axis=1)
    distances = np.linalg.norm(colors[0][:, None] - shades, axis=2)
    nearest = distances.argsort(axis=1)[:, [0, min(1, len(shades) - 1)]].T
    near, far = np.take_along_axis(distances.T, nearest, axis=0)
    gaps = np.linalg.norm(shades[nearest[0]] - shades[nearest[1]], axis=1)
    is_halfway = (near > far / 2) & (far < gaps) & (steps < np.minimum(_GENTLE, gaps / 2))
    halfway = np.zeros((len(shades), len(shades)))
    np.add.at(halfway, tuple(nearest[:, is_halfway]), 1)
    areas = np.bincount(nearest[0], minlength=len(shades))
    return halfway + halfway.T > _HALFWAY * np.minimum(areas, areas[:, None]) + _LEAST_HALFWAY


def _borders(rgb: np.ndarray, labels: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """(3, K + 1, K + 1): how often two labels meet in a row; gently; by a stronger edge.

    The last label is for clear pixels, which join nothing.
    """
    rows, columns = np.nonzero(labels[:, 1:] != labels[:, :-1])
    across = rows, np.clip(columns + _ACROSS, 0, labels.shape[1] - 1)
    colors, is_clear = rgb[across], labels[across] == len(gaps) - 1
    pair = labels[rows, columns], labels[rows, columns + 1]
    gap, is_inked = gaps[pair], ~is_clear[2:4].any(axis=0)
    colors = np.where(is_clear[..., None], colors[2], colors)
    step = np.ptp(colors[1:-1], axis=0).max(axis=1)
    contrast = np.where(is_clear.any(axis=0), 255, np.ptp(colors, axis=0).max(axis=1))
    is_gentle = is_inked & (step < np.minimum(_GENTLE, 0.75 * gap))
    is_faint = is_inked & (gap < _FRINGE) & (contrast > _STRONGER * gap)
    codes = np.ravel_multi_index(pair, gaps.shape)
    counts = [np.bincount(codes, kind, gaps.size) for kind in (None, is_gentle, is_faint)]
    found = np.reshape(counts, (3, *gaps.shape))
    return found + found.swapaxes(1, 2)
