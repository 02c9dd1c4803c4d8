"""Fitting a palette's unlocked colors again, around its locked ones."""

from dataclasses import replace

import numpy as np

from lib.artwork.artwork import Artwork
from lib.clustering.counts import ColorCounts
from lib.clustering.lloyd import Lloyd
from lib.clustering.nearest import assign
from lib.clustering.points import binned
from lib.color.spaces import PERCEPTUAL, SPACES
from lib.color.srgb import to_bytes
from lib.mapping.analysis import Analysis
from lib.mapping.mapper import Mapper
from lib.model.labels import count_labels
from lib.model.palette import Palette, Swatch

_BINS = 2**17
_TOLERANCE = 0.02
_MAX_STEPS = 200
_ATTEMPTS = 4


def refit_palette(analysis: Analysis, palette: Palette) -> Palette:
    """Order, names and locked swatches stay exactly as they are.

    The others move from where they stand, with no search, so that a name keeps its meaning.
    """
    palette.check_by_color("be refitted")
    artwork = Mapper(palette).artwork(analysis)
    fitted = (
        _to_inks(analysis, artwork, palette) if artwork else _to_means(analysis.counts, palette)
    )
    pairs = zip(palette.swatches, fitted, strict=True)
    return replace(palette, swatches=tuple(old if old.locked else new for old, new in pairs))


def _to_inks(analysis: Analysis, artwork: Artwork, palette: Palette) -> list[Swatch]:
    """Each swatch becomes the commonest ink that it takes. A mean of two inks would be neither."""
    inks = artwork.palette
    pixels = count_labels(analysis.ink_labels(artwork), analysis.solid(palette.kind), len(inks))
    owners = palette.nearest(inks)
    fitted = []
    for index, swatch in enumerate(palette.swatches):
        own = inks[owners == index][np.argsort(-pixels[owners == index], kind="stable")]
        fitted.append(
            replace(swatch, color=tuple(own[0]), centers=tuple(own)) if len(own) else swatch
        )
    return fitted


def _to_means(counts: ColorCounts, palette: Palette) -> list[Swatch]:
    space, (centers, owners) = SPACES[palette.space], palette.centers()
    is_free = np.array([not palette.swatches[owner].locked for owner in owners])
    order = np.argsort(is_free, kind="stable")
    owners, fixed = owners[order], np.count_nonzero(~is_free)
    points = binned(counts, space, _BINS)
    lloyd = Lloyd(points, unsquared=space is PERCEPTUAL, fixed=int(fixed), relaxation=1)

    moved = space.from_rgb(centers[order])
    for attempt in range(_ATTEMPTS):  # A center can also lose its last pixel on the way.
        idle = fixed + np.flatnonzero(assign(points, moved).weights[fixed:] == 0)
        if attempt and not len(idle):
            break
        for center in idle:
            worst = (assign(points, moved).squares * points.weights).argmax()
            moved[center] = points.at([int(worst)])[0]
        moved = lloyd.run("Refitting", moved, _TOLERANCE, _MAX_STEPS).last
    pixels, rgb = assign(points, moved).weights + 1e-9, space.to_rgb(moved)
    fitted = []
    for index, swatch in enumerate(palette.swatches):
        own = owners == index
        color = to_bytes(np.average(rgb[own], axis=0, weights=pixels[own]))
        fitted.append(replace(swatch, color=tuple(color), centers=tuple(rgb[own])))
    return fitted
