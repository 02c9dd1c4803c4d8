"""The inks of thin lines and small marks in a large picture.

A large picture's inks are found on every second or third pixel, which is quick and sharpens an
enlarged image, but can step over a line. So every pixel is then searched for what they leave out.
"""

import numpy as np

from lib.artwork.evidence import FLAT, PixelClasses
from lib.artwork.inks import ARTIFACT_GAP, KINDS, MAX_INKS, Clues, cover
from lib.artwork.lines import border_inks
from lib.artwork.mixture import MAX_RESIDUAL, residuals
from lib.artwork.scan import Scan
from lib.artwork.tiles import Tile, tiles_of
from lib.artwork.ycc import YccImage, per_pixel, to_ycc
from lib.model.picture import Picture
from lib.runtime.threads import parallel_map

_CRISP_SHARE = 0.9  # An edge is crisp if it makes this share of its contrast within 3×3 pixels.
_FAINT_RING = 20  # RGB distance. An enlargement's outer rings are this near an ink, and look crisp.
_LEAST_PIXELS = 16  # Where three inks meet, a few pixels are a blend of no two.


def with_fine_inks(
    picture: Picture, scan: Scan | None, inks: np.ndarray, noise: float, slack: float, is_soft: bool
) -> np.ndarray:
    """The (K, 3) `inks`, and those that only the full picture shows.

    In a picture that `is_soft`, a new ink must have crisp edges: the rest is overshoot.
    """

    def search(tile: Tile) -> list[Clues]:
        part = tile.read()
        if tile.is_blank(part):
            return []
        classes = PixelClasses.of(YccImage.of(part, picture.least_alpha), noise, slack)
        searched = np.zeros(part.shape, bool)
        searched[tile.core] = True
        crisp = searched & per_pixel(classes.image.crisp_blocks(_CRISP_SHARE), part.shape)

        def among(kind: int, where: np.ndarray, least_gap: float) -> Clues:
            return _unexplained(Clues.of(part.rgb, classes, kind, where), inks, noise, least_gap)

        # Enlarging and compressing leave false colors near the inks. Only a flat color with crisp
        # edges, in a clean picture, is trusted that near.
        found = [among(kind, crisp if is_soft else searched, ARTIFACT_GAP) for kind in KINDS]
        return found if noise else [among(FLAT, crisp, 0), *found]

    if not (noise or scan):
        alpha = picture.alpha
        opaque = np.broadcast_to(alpha is None or alpha >= picture.least_alpha, picture.shape)
        inks = border_inks(picture.rgb, opaque, inks)[:MAX_INKS]
    found = [clues for clues in parallel_map(search, tiles_of(picture, scan)) if clues]
    known = inks
    for of_one_kind in zip(*found, strict=True):
        known = cover(Clues.joined(of_one_kind), known, noise, _LEAST_PIXELS)[:MAX_INKS]
    gaps = np.linalg.norm(known.astype(float)[:, None] - inks, axis=2).min(axis=1)
    return known[(gaps == 0) | (gaps > _FAINT_RING * is_soft)]


def _unexplained(clues: Clues, inks: np.ndarray, noise: float, least_gap: float) -> Clues:
    """Those that no ink explains or is near. Few are left, so memory stays small."""
    gaps = np.linalg.norm(clues.colors[:, None].astype(np.float32) - inks, axis=2).min(axis=1)
    clues = clues[gaps > least_gap]
    for ink in to_ycc(inks):
        clues = clues[residuals(clues.evidence, ink, noise) > MAX_RESIDUAL]
    return clues
