"""Ways to draw a window of a picture or a result. Only the window's pixels are worked on."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PIL import Image
from plotly.colors import hex_to_rgb, sequential

from lib.clustering.counts import count_colors
from lib.color.srgb import luminance, to_bytes
from lib.mapping.chances import unsure
from lib.measuring.errors import nbs_errors
from lib.measuring.overlay import original as original  # noqa: PLC0414  (It is a layer too.)
from lib.model.picture import Picture, Window
from lib.model.result import Result
from lib.runtime.threads import parallel_map, spans
from lib.writing.save import labeled_image

Layer = Callable[[Window], Image.Image]

ERROR_RANGE = 9.0  # NBS at the bright end of the error map
RAMP_COLORS = sequential.Inferno  # Its lightness rises steadily, so it needs no color vision.
_RAMP = to_bytes(
    np.column_stack(
        [
            np.interp(np.linspace(0, len(RAMP_COLORS) - 1, 256), range(len(RAMP_COLORS)), channel)
            for channel in zip(*map(hex_to_rgb, RAMP_COLORS), strict=True)
        ]
    )
)
_STRIPES = np.array([[0, 0, 0, 255], [255, 230, 0, 255]], np.uint8)
_STRIPE_WIDTH = 4
_VALUES_PER_TASK = 2**16


def mean_colors(result: Result, window: Window) -> Image.Image:
    return labeled_image(result.labels[window], result.palette, result.shown_alpha(window))


def gray_levels(result: Result, window: Window) -> Image.Image:
    """Evenly spaced grays, as in Dong's figures: 0, 127 and 255 for three clusters."""
    levels = np.linspace(0, 255, len(result.palette)).astype(np.uint8)
    return labeled_image(
        result.labels[window], np.stack([levels] * 3, 1), result.shown_alpha(window)
    )


def only(picture: Picture, result: Result, index: int, window: Window) -> Image.Image:
    """One entry's pixels, as they are in the picture. All others are transparent."""
    is_shown = result.labels[window] == index
    if result.mask is not None:
        is_shown &= result.mask[window]
    pixels = np.array(original(picture, window).convert("RGBA"))
    return Image.fromarray(pixels * is_shown[..., None])


def outlines(picture: Picture, result: Result, window: Window) -> Image.Image:
    """The picture, with class borders in black or white, whichever shows better."""
    labels = result.labels[window]
    border = np.zeros(labels.shape, bool)
    border[:-1] |= labels[:-1] != labels[1:]
    border[:, :-1] |= labels[:, :-1] != labels[:, 1:]
    pixels = np.array(original(picture, window))
    ink = np.where(luminance(result.palette) > 0.18, 0, 255)
    pixels[border, :3] = ink[labels[border], None]
    return Image.fromarray(pixels)


def hatched(result: Result, layer: Layer, window: Window) -> Image.Image:
    """Another layer, with stripes over the unclassified pixels."""
    assert result.labeling.classified is not None
    pixels, outside = np.array(layer(window).convert("RGBA")), ~result.labeling.classified[window]
    if result.alpha is not None:
        outside &= result.alpha[window] > 0
    rows, columns = np.nonzero(outside)
    pixels[outside] = _STRIPES[(rows + columns) // _STRIPE_WIDTH % 2]
    return Image.fromarray(pixels)


def error_map(picture: Picture, result: Result, window: Window) -> Image.Image:
    colors, labels = picture.rgb[window], result.labels[window]
    strips = parallel_map(
        lambda rows: to_bytes(
            nbs_errors(colors[rows], labels[rows], result.palette) * 255 / ERROR_RANGE
        ),
        spans(len(labels), max(_VALUES_PER_TASK // labels.shape[1], 1)),
    )
    return labeled_image(np.vstack(strips), _RAMP, result.shown_alpha(window))


def unsure_map(result: Result, window: Window) -> Image.Image:
    """The picture in dim gray, which lights up where the two likeliest classes are close."""
    gray = np.asarray(original(result.picture, window).convert("L"))[..., None] // 3
    glow = _RAMP[to_bytes(255 * unsure(result, window))]
    return Image.fromarray(np.maximum(gray, glow))


def membership_map(
    picture: Picture, result: Result, entry: int | None, window: Window
) -> Image.Image:
    """Each pixel's membership of one palette entry, or with None its highest."""
    part = Picture(picture.rgb[window])
    counts = count_colors(part)

    def levels(run: slice) -> np.ndarray:
        shares = result.memberships(counts.colors[:, run].T)
        return to_bytes(255 * (shares.max(axis=1) if entry is None else shares[:, entry]))

    runs = spans(len(counts), _VALUES_PER_TASK // len(result.palette))
    painted = counts.paint(part, np.concatenate(parallel_map(levels, runs)))
    return labeled_image(painted, _RAMP, result.shown_alpha(window))


def enlarged(picture: Picture, shape: tuple[int, int], window: Window) -> Image.Image:
    """A window of an image of this `shape`, drawn from a picture that may have fewer pixels."""
    places: Any = np.ix_(
        *(
            (2 * np.arange(side)[part] + 1) * own // (2 * side)
            for side, own, part in zip(shape, picture.shape, window, strict=True)
        )
    )
    return original(picture.crop(places), np.s_[:, :])
