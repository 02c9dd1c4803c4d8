"""16-bit, 32-bit and float samples to 8 bits.

A dark photo and a sensor's counts have the same values, so the file's origin decides how high
counts may go: to 16,383 from an instrument, and otherwise to 4,095. A picture that ended there
would be black, so it is taken for a 12-bit camera's.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, Literal

import numpy as np

from lib.color.srgb import to_bytes
from lib.model.arguments import Scale
from lib.model.notes import Note
from lib.model.picture import Picture
from lib.runtime.threads import spans

# Gives a function's value for the colors and alpha of each part of an image. With True, the parts
# overlap by a pixel.
Scan = Callable[[Callable[[np.ndarray, np.ndarray | None], Any], bool], Iterator[Any]]

# What made the samples, as far as the file says. "display" samples span their type's range.
Origin = Literal["instrument", "unknown", "photo", "display"]

UNIT_SCALE = 0.0, 1.0
SCALE_NOTE = "scale"
_FEWEST_BITS = 2  # One bit would give the scale of floats.
# Values that fit in these bits are a sensor's counts, and higher ones use the file's whole range.
# Instruments have up to 14. As a picture, 12 bits would end at level 16 of 255, which is black.
# That is a microscope camera's data, whatever program saved it last.
_SENSOR_BITS = {"instrument": 14, "unknown": 12, "photo": 12, "display": 0}
_OVERSHOOT = 0.25  # Sharpening and resizing leave a picture's floats this far outside their range.
_BRIGHTEST_LIGHT = 64  # Linear light may be some times white. Floats beyond it are 8-bit levels.
_WIDENED_LEVEL = 257  # One 8-bit level in 16 bits.
_HOT_RATIO = 2  # A hot pixel is this many times as bright as any two pixels that touch.
_MOST_HOT = 0.001  # Of the pixels. More than this are the subject, as in a field of stars.
_PIXELS_PER_STRIP = 2**18


def to_eight_bits(
    colors: np.ndarray,
    alpha: np.ndarray | None,
    scale: Scale | None,
    *,
    bits: int,
    origin: Origin,
    fixed: Scale | None = None,
) -> tuple[np.ndarray, Scale, Note]:
    """(H, W, C) samples as uint8, with the alpha last if there is any; the scale; and a note.

    NaN pixels become transparent, and transparent pixels take no part in choosing the scale.
    """
    strips = _strips(colors)
    is_float = colors.dtype.kind == "f"
    if alpha is not None or (is_float and any(np.isnan(colors[rows]).any() for rows in strips)):
        opacity = np.full(colors.shape[:2], 255, np.uint8)
        for rows in strips:
            if alpha is not None:
                full = 1 if is_float else 2**bits - 1
                opacity[rows] = to_bytes(np.nan_to_num(alpha[rows] / full * 255))
            opacity[rows][np.isnan(colors[rows]).any(axis=2)] = 0
        alpha = opacity

    def scan(function: Callable[..., Any], overlap: bool) -> Iterator[Any]:
        for rows in strips:
            rows = slice(rows.start, rows.stop + overlap)
            yield function(colors[rows], None if alpha is None else alpha[rows])

    scale, note = find_scale(scan, colors.dtype, bits, scale, origin, fixed)

    channels = colors.shape[2]
    pixels = np.empty((*colors.shape[:2], channels + (alpha is not None)), np.uint8)
    for rows in strips:
        levels = (colors[rows].astype(np.float64) - scale[0]) * (255 / (scale[1] - scale[0]))
        pixels[rows, :, :channels] = to_bytes(np.nan_to_num(levels) if is_float else levels)
    if alpha is not None:
        pixels[..., -1] = alpha
    return pixels, scale, note


def find_scale(
    scan: Scan, dtype: np.dtype, bits: int, scale: Scale | None, origin: Origin, fixed: Scale | None
) -> tuple[Scale, Note]:
    """The given scale, or the file's `fixed` one, or one that suits the image; and a note on it."""
    lows, highs = zip(*scan(_value_range, False), strict=True)
    low, high = min(lows), max(highs)
    whose = "the given" if scale else "their full"
    if (scale := scale or fixed) is None:
        scale, note = _choose_scale(scan, dtype, bits, low, high, origin)
    else:
        note = f"Values were scaled from {whose} range, {scale[0]:g} to {scale[1]:g}."
    if low < scale[0] or high > scale[1]:
        note += f" They run from {low:g} to {high:g}, so some were clipped."
    return scale, Note(SCALE_NOTE, note)


def clipped_share(colors: np.ndarray, pixels: np.ndarray, scale: Scale) -> float:
    """The share of visible pixels with a value off the scale, given `to_eight_bits`'s pixels."""
    alpha = pixels[..., -1] if pixels.shape[2] > colors.shape[2] else None
    clipped = visible = 0
    low, high = np.array(scale)
    for values in _visible(colors, alpha):
        visible += len(values)
        if values.min() < low or values.max() > high:
            clipped += int(np.count_nonzero(((values < low) | (values > high)).any(axis=1)))
    return clipped / max(visible, 1)


def bits_of(scale: Scale) -> int:
    """The bit depth whose whole range the scale is, or else 0."""
    bits = int(scale[1]).bit_length()
    return bits if tuple(scale) == (0, 2**bits - 1) else 0


def is_mask_scale(scale: Scale | None) -> bool:
    """Whether the scale spreads out a few whole numbers, which an 8-bit file could hold too."""
    return scale is not None and _FEWEST_BITS <= bits_of(scale) < 8


def on_mask_scale(picture: Picture, scale: Scale | None) -> Picture:
    """An 8-bit mask spread out as the deeper mask of that scale was. Any other picture as it is."""
    if picture.scale or not scale or not is_mask_scale(scale) or picture.rgb.max() > scale[1]:
        return picture
    rgb, scale, note = to_eight_bits(picture.rgb, None, scale, bits=8, origin="instrument")
    return replace(picture, rgb=rgb, scale=scale, notes=(*picture.notes, note))


def _choose_scale(
    scan: Scan,
    dtype: np.dtype,
    bits: int,
    low: float,
    high: float,
    origin: Origin,
) -> tuple[Scale, str]:
    kind = dtype.kind
    may_be_measured = bits >= 16 and not _is_widened(scan, dtype, high)
    margin = 0 if origin == "instrument" else _OVERSHOOT
    is_unit = kind == "f" and low >= -margin and high <= 1 + margin
    if (
        kind == "f"
        and margin
        and low >= -255 * margin
        and _BRIGHTEST_LIGHT <= high <= 255 * (1 + margin)
    ):
        return (0.0, 255.0), "Float values were read as 0 to 255."
    # In a photo, lone bright pixels are stars and lamps.
    if may_be_measured and origin in ("instrument", "unknown") and low < high and not is_unit:
        high = _without_hot_pixels(scan, dtype, low, high)
    if kind == "f":
        if is_unit or (low >= 0 and high <= 1):
            return UNIT_SCALE, "Float values were read as 0 to 1."
    elif low >= 0 and high < 2**16:
        if may_be_measured and high < 2 ** _SENSOR_BITS[origin]:
            bits = max(int(max(high, 0)).bit_length(), _FEWEST_BITS)
            top = 2.0**bits - 1
            return (0.0, top), f"The image was scaled as {bits}-bit, from 0 to {top:g}."
        bits = min(bits - (kind == "i"), 16)
        return (0.0, 2.0**bits - 1), f"{bits}-bit values were scaled to 8 bits."
    if low == high:
        low, high = min(low, 0), max(high, 0)
    return (low, high), f"Values were scaled over their own range, {low:g} to {high:g}."


def _is_widened(scan: Scan, dtype: np.dtype, high: float) -> bool:
    """Whether this is an 8-bit picture saved in 16 bits, which keeps its colors however dark."""
    if dtype.kind != "u" or dtype.itemsize != 2 or high <= 0:
        return False
    return not any(scan(_has_fine_levels, False))


def _has_fine_levels(colors: np.ndarray, alpha: np.ndarray | None) -> bool:
    return any((values % _WIDENED_LEVEL).any() for values in _visible(colors, alpha))


def _without_hot_pixels(scan: Scan, dtype: np.dtype, low: float, high: float) -> float:
    """The highest value but for a few lone pixels, which would leave the rest only a few levels."""
    paired = low
    for highest in scan(partial(_highest_pair, low), True):
        paired = max(paired, highest)
        limit = paired + (_HOT_RATIO - 1) * (paired - min(low, 0))
        if dtype.kind != "f":
            limit = max(limit, 255)  # Up to here every level is kept, so a mask loses no label.
        if high <= limit:
            return high
    hot, visible, rests = zip(*scan(partial(_count_hot, low, limit), False), strict=True)
    return max(rests) if sum(hot) <= _MOST_HOT * sum(visible) and max(rests) > low else high


def _highest_pair(low: float, colors: np.ndarray, alpha: np.ndarray | None) -> float:
    """The highest value that two pixels which touch both reach."""
    peak = np.maximum.reduce([*np.moveaxis(colors, 2, 0)])
    peak = peak.astype(np.promote_types(peak.dtype, np.float32), copy=False)
    peak = np.where(np.isfinite(peak) & (alpha is None or alpha > 0), peak, low)
    pairs = (
        (peak[:, 1:], peak[:, :-1]),
        (peak[1:], peak[:-1]),
        (peak[1:, 1:], peak[:-1, :-1]),
        (peak[1:, :-1], peak[:-1, 1:]),
    )
    return max(float(np.minimum(one, other).max(initial=low)) for one, other in pairs)


def _count_hot(
    low: float, limit: float, colors: np.ndarray, alpha: np.ndarray | None
) -> tuple[int, int, float]:
    """The pixels above `limit`, the visible ones, and the highest value that is not above it."""
    hot, visible, rest = 0, 0, low
    for values in _visible(colors, alpha):
        is_hot = values > np.float64(limit)
        hot, visible = hot + int(np.count_nonzero(is_hot.any(axis=1))), visible + len(values)
        rest = float(np.where(is_hot, low, values).astype(np.float64).max(initial=rest))
    return hot, visible, rest


def _value_range(colors: np.ndarray, alpha: np.ndarray | None) -> Scale:
    low, high = np.inf, -np.inf
    for values in _visible(colors, alpha):
        values = values[np.isfinite(values)] if colors.dtype.kind == "f" else values
        if values.size:
            low, high = min(low, float(values.min())), max(high, float(values.max()))
    return low, high


def _visible(colors: np.ndarray, alpha: np.ndarray | None) -> Iterator[np.ndarray]:
    """The (N, C) values of the visible pixels, a strip at a time."""
    for rows in _strips(colors):
        values = colors[rows] if alpha is None else colors[rows][alpha[rows] > 0]
        if values.size:
            yield values.reshape(-1, colors.shape[2])


def _strips(colors: np.ndarray) -> list[slice]:
    return list(spans(len(colors), max(_PIXELS_PER_STRIP // colors.shape[1], 1)))
