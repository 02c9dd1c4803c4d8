"""Images that are already in memory, as Pillow, NumPy and scikit-image hold them."""

import io
import os
from dataclasses import replace
from typing import TypeAlias

import numpy as np
from PIL import Image

from lib.model.arguments import Scale, check_scale
from lib.model.palette import Palette
from lib.model.picture import ImageError, Picture, as_picture
from lib.reading.depth import clipped_share, on_mask_scale, to_eight_bits
from lib.reading.load import upright_srgb
from lib.reading.pillow import decode_pillow
from lib.reading.projecting import reprojected
from lib.reading.raster import interleaved

ImageLike: TypeAlias = Picture | np.ndarray | Image.Image

# Filters and color conversions leave floats a little outside 0 to 1. Half a level is harmless.
_ROUNDING = 0.5 / 255


def to_picture(image: ImageLike, scale: Scale | None = None) -> Picture:
    """A checked picture from a picture, a Pillow image or an array.

    Parameters
    ----------
    image : Picture, PIL.Image.Image or ndarray
        An array is gray, gray and alpha, RGB or RGBA, with the channels last. It holds uint8,
        uint16, bool, or floats from 0 to 1, where NaN is transparent.
    scale : (low, high), optional
        The values that become 0 and 255. Pictures and 8-bit images ignore it, unless they are
        masks and it is the scale of a mask.

    Returns
    -------
    Picture

    Raises
    ------
    ImageError
        If `image` is none of these.

    Examples
    --------
    >>> to_picture(np.array([[0.0, 0.2, 1.0]])).rgb[0, :, 0].tolist()
    [0, 51, 255]
    """
    scale = None if scale is None else check_scale(scale)
    if isinstance(image, Picture):
        return on_mask_scale(as_picture(image), scale)
    if isinstance(image, Image.Image):
        if image.width * image.height == 0:
            raise ImageError("The image has no pixels.")
        return on_mask_scale(as_picture(upright_srgb(decode_pillow(image, scale))), scale)
    samples = _samples(image)
    if samples.dtype == bool:
        samples = samples * np.uint8(255)
    picture = _split(samples) if samples.dtype == np.uint8 else _from_deep(samples, scale)
    return on_mask_scale(as_picture(picture), scale)


def picture_for(palette: Palette, image: ImageLike) -> Picture:
    """On the palette's scale, and through its projection."""
    return reprojected(to_picture(image, palette.scale), palette.projection)


def _samples(image: object) -> np.ndarray:
    """The image as an (H, W, C) array of one to four channels."""
    if isinstance(image, str | bytes | os.PathLike | io.IOBase):
        raise ImageError("Expected an image, not a file or its name. Read it with load_image.")
    if not hasattr(image, "__array__"):
        raise ImageError(
            f"Expected a picture, a Pillow image or a NumPy array, not {type(image).__name__}. "
            "Use load_image for files."
        )
    array = np.asarray(image)
    if array.ndim not in (2, 3) or array.size == 0 or np.atleast_3d(array).shape[2] > 4:
        raise ImageError(
            "Expected an array of shape (H, W), or (H, W, C) with 1 to 4 channels last, "
            f"not of shape {array.shape}."
        )
    return np.atleast_3d(array)


def _split(pixels: np.ndarray) -> Picture:
    raster = interleaved(pixels, 8, "display")
    rgb = raster.samples.repeat(3, axis=2) if raster.model == "gray" else raster.samples
    return Picture(rgb, raster.alpha)


def _from_deep(samples: np.ndarray, scale: Scale | None) -> Picture:
    kind, bits = samples.dtype.kind, 8 * samples.itemsize
    raster = interleaved(samples, bits, "instrument" if samples.shape[2] < 3 else "unknown")
    colors, alpha = raster.samples, raster.alpha
    is_srgb = kind == "f" and scale is None
    if is_srgb:
        _check_zero_to_one(samples)
        scale = 0.0, 1.0
    elif kind not in "uif" or (scale is None and (kind, bits) != ("u", 16)):
        raise ImageError(
            f"Expected an array of uint8, uint16, bool or floats, not {samples.dtype}. "
            "If its values run from 0 to 255, convert it with astype('uint8')."
        )
    elif alpha is not None and (kind, bits) != ("u", 16):
        # No type says which value is opaque here, so the alpha has the range of the colors.
        assert scale is not None
        if kind != "f" or np.fmax.reduce(alpha, axis=None) > 1 + _ROUNDING:
            colors = colors.astype(np.float64, copy=False)
            alpha = (alpha - scale[0]) / (scale[1] - scale[0])
    pixels, scale, note = to_eight_bits(colors, alpha, scale, bits=bits, origin=raster.origin)
    picture = _split(pixels)
    if is_srgb:
        return picture
    return replace(
        picture, notes=(note,), scale=scale, clipped=clipped_share(colors, pixels, scale)
    )


def _check_zero_to_one(samples: np.ndarray) -> None:
    low, high = np.fmin.reduce(samples, axis=None), np.fmax.reduce(samples, axis=None)
    if low < -_ROUNDING or high > 1 + _ROUNDING:
        raise ImageError(
            f"A float image must run from 0 to 1, but this one runs from {low:g} to {high:g}. "
            "Rescale or clip it: for values from 0 to 255, divide by 255."
        )
