"""Telling pixel art, in which every color is meant, from artwork with blended edges."""

import numpy as np

from lib.model.picture import Picture

_LEAST_STAIRS = 12  # A few rectangles have corners too.
_FULL_STEP = 0.75  # A stair is hard if it has this share of the contrast that lies behind it.
_VISIBLE = 12  # Levels, over the three channels. Grain on a dark field has fainter stairs.
_LEAST_HARD = 0.85  # Hairlines make up to half of the stairs of blended artwork look hard.


def is_pixel_art(picture: Picture) -> bool:
    """Whether slanted outlines meet the ground in hard stairs, which anti-aliasing would soften."""
    rgb = picture.rgb.astype(np.int16)
    if picture.alpha is not None:
        if ((picture.alpha > 0) & (picture.alpha < 255)).any():
            return False
        rgb[picture.alpha == 0] = 255
    colors, counts = np.unique(rgb[::3, ::3].reshape(-1, 3) @ [65536, 256, 1], return_counts=True)
    ground = colors[counts.argmax()] >> np.array([16, 8, 0]) & 255
    contrast = np.abs(rgb - ground.astype(np.int16)).sum(axis=2, dtype=np.int16)
    stairs = hard = 0
    for turns in range(4):
        view = np.rot90(contrast, turns)
        own, behind = view[1:-1, 1:-1], view[2:, 2:]
        is_stair = (own > 0) & (view[:-2, 1:-1] == 0) & (view[1:-1, :-2] == 0)
        stairs += int(is_stair.sum())
        hard += int((own[is_stair] >= np.maximum(_FULL_STEP * behind[is_stair], _VISIBLE)).sum())
    return bool(stairs >= _LEAST_STAIRS and hard >= _LEAST_HARD * stairs)
