"""A picture with its classes drawn on, by which to check a measurement."""

from functools import cache, lru_cache

import numpy as np
from PIL import Image

from lib.color.spaces import PERCEPTUAL
from lib.color.srgb import to_bytes
from lib.model.labels import relabel
from lib.model.picture import Picture, Window
from lib.model.result import Result

OVERLAY_OPACITY = 0.5
_BOLDEST = 8  # So many overlay colors are easy to tell apart, even when they are translucent.


def original(picture: Picture, window: Window) -> Image.Image:
    part = picture.crop(window)
    if part.alpha is None:
        return Image.fromarray(part.rgb)
    return Image.fromarray(np.dstack([part.rgb * (part.alpha > 0)[..., None], part.alpha]))


def overlay(
    picture: Picture, result: Result, window: Window, colors: np.ndarray | None = None
) -> Image.Image:
    """The picture, under each class but the background, in `colors` or `overlay_colors`."""
    pixels = np.array(original(picture, window))
    colors = overlay_colors(result) if colors is None else colors
    tints = Image.fromarray(relabel(result.labels[window], colors))
    blend = np.asarray(Image.blend(Image.fromarray(pixels[..., :3]), tints, OVERLAY_OPACITY))
    background = result.model.background
    is_tinted = result.labels[window] != (-1 if background is None else background)
    if result.mask is not None:
        is_tinted &= result.mask[window]
    np.copyto(pixels[..., :3], blend, where=is_tinted[..., None])
    return Image.fromarray(pixels)


def overlay_colors(result: Result) -> np.ndarray:
    """(K, 3) uint8. Each class in turn takes the free color that stands out most once blended.

    The blend should be unlike the class itself, unlike gray, and unlike the classes just before.
    """
    return class_tints(result.palette)


def class_tints(colors: np.ndarray) -> np.ndarray:
    """The `overlay_colors` of classes with these (K, 3) uint8 colors."""
    return _overlay_colors(colors.tobytes()).copy()


@lru_cache(16)  # A batch asks for the same ones with each image.
def _overlay_colors(packed: bytes) -> np.ndarray:
    colors = np.frombuffer(packed, np.uint8).reshape(-1, 3)
    choices = _distinct_colors(max(len(colors), _BOLDEST))
    gray = PERCEPTUAL.from_rgb(np.full((1, 3), 128.0))[0]
    taken: list[int] = []
    shown: list[np.ndarray] = []
    for color, point in zip(colors, PERCEPTUAL.from_rgb(colors), strict=True):
        blends = PERCEPTUAL.from_rgb(OVERLAY_OPACITY * choices + (1 - OVERLAY_OPACITY) * color)
        rivals = np.array([point, gray, *shown[-_BOLDEST:]])
        gaps = np.linalg.norm(blends[:, None] - rivals, axis=2).min(axis=1)
        gaps[taken] = -1
        taken.append(int(gaps.argmax()))
        shown.append(blends[taken[-1]])
    return choices[taken]


@cache
def _distinct_colors(count: int) -> np.ndarray:
    """Vivid colors, each as far as it can be from those before it."""
    cube = to_bytes(np.indices((9, 9, 9)).reshape(3, -1).T * 255 / 8)
    vivid = cube[np.ptp(cube, axis=1) > 150]
    points = PERCEPTUAL.from_rgb(vivid)
    gaps, taken = np.full(len(vivid), np.inf), []
    for _ in range(count):
        taken.append(gaps.argmax())
        gaps = np.minimum(gaps, np.linalg.norm(points - points[taken[-1]], axis=1))
    return vivid[taken]
