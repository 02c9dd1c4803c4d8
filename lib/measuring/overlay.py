"""A picture with its classes drawn on, by which to check a measurement."""

from functools import cache

import numpy as np
from PIL import Image

from lib.color.spaces import PERCEPTUAL
from lib.color.srgb import to_bytes
from lib.model.labels import relabel
from lib.model.palette import MAX_COLORS, Palette, as_color
from lib.model.picture import Picture, Window
from lib.model.result import Result
from lib.runtime.threads import spans

OVERLAY_OPACITY = 0.5
# These are easy to tell apart, even when they are translucent.
_BOLDEST = "ffe119 ff2fd0 00d5ff 3cdc3c ff5030 5a78ff ff9f1a b060ff 00c9a0 ffb0c8"
_PIXELS_AT_ONCE = 2**20


def original(picture: Picture, window: Window) -> Image.Image:
    part = picture.crop(window)
    if part.alpha is None:
        return Image.fromarray(part.rgb)
    return Image.fromarray(np.dstack([part.rgb * (part.alpha > 0)[..., None], part.alpha]))


def overlay(
    picture: Picture,
    result: Result,
    window: Window,
    colors: np.ndarray | None = None,
    opacity: float = OVERLAY_OPACITY,
) -> Image.Image:
    """The picture, under each class but the background, in `colors` or `class_colors`."""
    pixels, labels = np.array(original(picture, window)), result.labels[window]
    colors = class_colors(result.model) if colors is None else colors
    background = result.model.background
    is_tinted = labels != (-1 if background is None else background)
    if result.mask is not None:
        is_tinted &= result.mask[window]
    for rows in spans(len(labels), max(_PIXELS_AT_ONCE // labels.shape[1], 1)):
        under, tints = pixels[rows, :, :3], Image.fromarray(relabel(labels[rows], colors))
        blend = np.asarray(Image.blend(Image.fromarray(under), tints, opacity))
        np.copyto(under, blend, where=is_tinted[rows, :, None])
    return Image.fromarray(pixels)


def class_colors(palette: Palette) -> np.ndarray:
    swatches = enumerate(palette.swatches, 1)
    return _tints()[[(swatch.tint or number) - 1 for number, swatch in swatches]]


def class_tints(count: int) -> np.ndarray:
    """(count, 3) uint8. A tint depends on the class's number alone, so learning never moves it."""
    return _tints()[:count].copy()


@cache
def _tints() -> np.ndarray:
    """After the boldest come vivid colors, each as far as it can be from those before it."""
    tints = [np.array(as_color(code), np.uint8) for code in _BOLDEST.split()]
    cube = to_bytes(np.indices((9, 9, 9)).reshape(3, -1).T * 255 / 8)
    vivid = cube[np.ptp(cube, axis=1) > 150]
    points = PERCEPTUAL.from_rgb(vivid)
    gaps = np.linalg.norm(points[:, None] - PERCEPTUAL.from_rgb(np.array(tints)), axis=2).min(1)
    while len(tints) < MAX_COLORS:
        farthest = gaps.argmax()
        tints.append(vivid[farthest])
        gaps = np.minimum(gaps, np.linalg.norm(points - points[farthest], axis=1))
    return np.array(tints)
