"""Is it flat artwork? It is if every ink explains its own pixels, and they redraw its lines.

Each ink answers for itself, so neither a white surround nor a page of text can hide a photo.
The limits are tuned with benchmarks/inks.py and benchmarks/photos.py.
"""

import numpy as np

from lib.artwork.edges import label_inks
from lib.artwork.evidence import RIDGE, PixelClasses
from lib.artwork.scan import Scan
from lib.artwork.ycc import per_pixel, to_ycc
from lib.clustering.grids import box_sums
from lib.model.picture import Picture

_MOST_UNEXPLAINED = 0.18  # Of any ink's pixels. Heavy compression leaves nearly this much.
_MOST_IN_SCAN = 0.08  # Restoring takes that ripple away, and makes a photo flatter too.
_MOST_IN_SPRITE = 0.03  # A JPEG has no transparency, so what looks like ripple there is shading.
_DARK_FIELD = 32  # Levels. A scan has an area that is lighter.
_PRIOR = 90  # Pixels added to each ink's, so that a speck cannot decide.
_GRID = np.s_[::2, ::2]  # The pixels that are judged, and that _PRIOR and _REACH count.

# A fill is close to its ink.
_ROUNDING = 1.25  # Levels. The heaviest compression doubles this.
_CHROMA = 0.6  # Its weight against luma, which the heaviest compression halves.
_RIPPLE = 0.045  # Resizing and JPEG add up to this share of the contrast nearby.
_GRADIENT = 0.38  # But colors past this share of the way to the next ink are steps of a gradient.

# An edge is steep, and has a calm fill near it, which texture has not.
_STEEP, _LEAST_STEP = 0.44, 16  # Its 3×3 range, as a share of the contrast nearby and in levels.
_REACH = 5

# A thin mark is lost if it is faint and no edge is drawn near it, and broken if far from its ink.
_FAINT, _FAINT_RIPPLE, _FAR = 12, 0.12, 48  # Levels; JPEG's share of the contrast; levels
_LOST_WEIGHT, _MOST_MISDRAWN = 3, 0.09

# The quick test. Artwork has many uniform pixels, and nearly all of them have one of a few colors.
_SPOTS = 1500  # Pixels sampled, which is enough to know a share to about 1%.
_UNIFORM_RANGE, _LEAST_UNIFORM = 2, 0.15
_COMMON_COLORS, _LEAST_COMMON = 48, 0.97

# Even heavy grain takes only a quarter of the pixels far from their ink. A photo has over half.
_FAR_SHARE, _FAR_LEVELS, _MOST_FAR = 1 / 6, (2.5, 16), 0.4


def has_flat_areas(picture: Picture) -> bool:
    """A quick look at some spots, which spares most photos the search for inks."""
    rows, columns = np.divmod(picture.sample(_SPOTS), picture.shape[1])
    down, across = np.indices((3, 3)).reshape(2, 9, 1) - 1
    around = (
        np.clip(rows + down, 0, picture.shape[0] - 1),
        np.clip(columns + across, 0, picture.shape[1] - 1),
    )
    spots = picture.rgb[rows, columns]
    patches = picture.rgb[around]
    if picture.alpha is not None:
        patches = np.where(picture.alpha[around][..., None] > 0, patches, spots)
    uniform = np.ptp(to_ycc(patches), axis=0).max(axis=1) <= _UNIFORM_RANGE
    # Colors are counted at 6 bits a channel, so that slight noise does not split them.
    counts = np.sort(np.unique(spots[uniform] // 4 @ [4096, 64, 1], return_counts=True)[1])
    return bool(
        uniform.mean() >= _LEAST_UNIFORM
        and counts[-_COMMON_COLORS:].sum() >= _LEAST_COMMON * uniform.sum()
    )


def is_explained(classes: PixelClasses, inks: np.ndarray, scan: Scan | None) -> bool:
    """Whether the `inks` and their edges describe the picture."""
    if scan and (len(inks) == 1 or scan.lightest < _DARK_FIELD):
        return False  # Grain alone is sand or an empty slide. With specks of light, cells or stars.
    most = _MOST_UNEXPLAINED if classes.image.opaque.all() else _MOST_IN_SPRITE
    is_flat = unexplained(classes, inks) <= (_MOST_IN_SCAN if scan else most)
    return is_flat and misdrawn(classes, inks) <= _MOST_MISDRAWN


def misdrawn(classes: PixelClasses, inks: np.ndarray) -> float:
    """The pixels of thin marks that the inks lose or break, over those along the edges drawn."""
    image, inks = classes.image, to_ycc(inks)
    labels = np.where(image.opaque, label_inks(classes, image.opaque, inks).astype(np.int8), -1)
    is_edge = np.diff(labels, axis=0, append=labels[-1:]) != 0
    is_edge |= np.diff(labels, append=labels[:, -1:]) != 0
    marks = classes.kinds == RIDGE
    misses = np.abs(image.ycc[marks, 0].astype(int) - inks[labels[marks], 0])
    ripple = _FAINT_RIPPLE * classes.noise * per_pixel(image.contrast[..., 0], marks.shape)[marks]
    is_lost = (misses > _FAINT + ripple) & ~_near(is_edge, 2)[marks]
    faults = _LOST_WEIGHT * is_lost.sum() + (misses > _FAR).sum()
    return float(faults / (_near(is_edge, 1).sum() * 2 / 3 + _PRIOR))


def unexplained(classes: PixelClasses, inks: np.ndarray) -> float:
    """The share of an ink's pixels that are neither fill nor edge, for the ink that does worst."""
    image, coarseness = classes.image, 1 + classes.noise
    ranges = np.maximum(image.local_range[..., 0], image.local_range[..., 1])
    contrast = per_pixel(image.contrast.max(axis=2).astype(np.float32), ranges.shape)
    nearest, miss, gap = _nearest_inks(image.ycc[_GRID], inks, _CHROMA / coarseness)

    # Ripple rises and falls, so it does not excuse a smooth area that is off its ink.
    ripple = np.minimum(_RIPPLE * contrast[_GRID], ranges[_GRID])
    is_fill = miss <= np.minimum(_ROUNDING * coarseness + ripple, _GRADIENT * gap)

    is_steep = ranges > np.maximum(_STEEP * contrast, _LEAST_STEP)
    is_edge = _near(is_steep, 1)[_GRID] & _near(is_fill & ~is_steep[_GRID], _REACH)
    # Beside a uniform fill even a small step is an edge, as where navy meets black next to white.
    is_uniform = ranges[_GRID] <= _UNIFORM_RANGE
    is_edge |= (ranges[_GRID] > _LEAST_STEP) & _near(is_fill & is_uniform, 1)

    opaque = image.opaque[_GRID]
    left = np.bincount(nearest[opaque & ~is_fill & ~is_edge], minlength=len(inks))
    return float(np.max(left / (np.bincount(nearest[opaque], minlength=len(inks)) + _PRIOR)))


def is_continuous_tone(classes: PixelClasses, inks: np.ndarray) -> bool:
    """Whether the colors fill the space between the inks, as a photo's do, or gather at them."""
    _, miss, gap = _nearest_inks(classes.image.ycc[_GRID], inks, _CHROMA)
    is_far = (miss > np.clip(_FAR_SHARE * gap, *_FAR_LEVELS))[classes.image.opaque[_GRID]]
    return bool(np.count_nonzero(is_far) > _MOST_FAR * is_far.size)


def _nearest_inks(
    ycc: np.ndarray, inks: np.ndarray, chroma: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each pixel's nearest ink, its distance to it, and the distance from that ink to the next."""
    weights = np.array([1, chroma, chroma], np.float32)
    planes = [ycc[..., c] * weights[c] for c in range(3)]
    centers = to_ycc(inks) * weights
    nearest, least = np.zeros(ycc.shape[:2], np.uint8), np.full(ycc.shape[:2], np.inf, np.float32)
    for index, center in enumerate(centers):
        square = sum((plane - level) ** 2 for plane, level in zip(planes, center, strict=True))
        nearest[square < least] = index
        least = np.minimum(least, square)
    gaps = np.linalg.norm(centers[:, None] - centers, axis=2)
    np.fill_diagonal(gaps, np.inf)
    return nearest, np.sqrt(least), gaps.min(axis=1)[nearest]


def _near(chosen: np.ndarray, reach: int) -> np.ndarray:
    return box_sums(chosen.view(np.uint8), reach, axes=2) > 0
