"""The pixels that every algorithm starts from."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lib.model.georeference import Georeference
from lib.model.notes import Note
from lib.model.pixel_size import PixelSize
from lib.model.projection import Projection
from lib.runtime.compiled import frozen
from lib.runtime.threads import spans

Window = tuple[slice, slice]  # Rows and columns, possibly in steps.

NO_COLORS = "Every pixel of this image is transparent, so it has no colors."
_PIXELS_PER_RUN = 2**16


class ImageError(ValueError):
    """An image that cannot be used. The message names the cause in words for the user."""


@contextmanager
def naming(file: object) -> Iterator[None]:
    """An ImageError from the block starts with the file's name. Bytes and arrays have none."""
    try:
        yield
    except ImageError as error:
        if isinstance(file, str | os.PathLike):
            raise ImageError(f"{os.fspath(file)}: {error}") from error
        raise


@dataclass(frozen=True, eq=False)
class Picture:
    """An upright sRGB image. It is also a source of one block.

    Attributes
    ----------
    rgb : (H, W, 3) uint8
    alpha : (H, W) uint8, or None when opaque. A fit weights each pixel by it.
    notes : What was converted on loading, in words for the user.
    scale : The source values that became 0 and 255, for a 16-bit or float source.
    dpi : The source's resolution tag, across and down.
    clipped : The share of the visible pixels that had a value outside the scale.
    pixel_size : What a microscope's or a map's file states, in µm or m.
    georeference : A map's reference system and transform.
    projection : The bands that were chosen, and how more than three became false colors.
    samples : (H, W, N), those bands if they are over three, for another projection of them.
    shown_samples : A map's bands if they are three or fewer, for another calibration of them.
    band_count, planes : How many the file has to choose from. A color image counts no bands.
    downsample : For a smaller level of a pyramid, a pixel's side in the full image's pixels.
    empty_bands : Those that were left out unasked, from 1, because they hold no data.
    """

    rgb: np.ndarray
    alpha: np.ndarray | None = None
    notes: tuple[Note, ...] = ()
    scale: tuple[float, float] | None = None
    dpi: tuple[float, float] | None = None
    clipped: float = 0.0
    pixel_size: PixelSize | None = None
    georeference: Georeference | None = None
    projection: Projection | None = None
    samples: np.ndarray | None = None
    band_count: int = 0
    planes: int = 1
    downsample: float = 1.0
    empty_bands: tuple[int, ...] = ()
    shown_samples: np.ndarray | None = None

    @property
    def shape(self) -> tuple[int, int]:
        return self.rgb.shape[0], self.rgb.shape[1]

    @property
    def size(self) -> int:
        return self.rgb.shape[0] * self.rgb.shape[1]

    @property
    def stated(self) -> "Picture":
        return self

    @property
    def grid(self) -> tuple[list[slice], list[slice]]:
        return [slice(0, self.shape[0])], [slice(0, self.shape[1])]

    def read(self, window: Window) -> "Picture":
        return self if [[part] for part in window] == list(self.grid) else self.crop(window)

    def window(self, longest_side: int) -> Window:
        """All of it, in the smallest whole steps that bring it down to `longest_side`."""
        step = -(-max(self.shape) // longest_side)
        return slice(0, self.shape[0], step), slice(0, self.shape[1], step)

    def crop(self, window: Window) -> "Picture":
        return Picture(self.rgb[window], None if self.alpha is None else self.alpha[window])

    @cached_property
    def least_alpha(self) -> int:
        """Half of the highest opacity. A fainter pixel is drawn, but is on no plate and in no area.

        Half is where an anti-aliased edge lies, so a shape keeps the area that it covers.
        """
        return 0 if self.alpha is None else max((int(self.alpha.max()) + 1) // 2, 1)

    def solid(self) -> np.ndarray | None:
        """(H, W) bool, True from `least_alpha` up; None when every pixel is."""
        if self.alpha is None or self.alpha.min() >= self.least_alpha:
            return None
        return self.alpha >= self.least_alpha

    def flat(self) -> tuple[np.ndarray, np.ndarray]:
        """(N, 3) colors and (N,) alpha as kernels take them. The alpha is empty when opaque."""
        alpha = np.empty(0, np.uint8) if self.alpha is None else self.alpha
        return frozen(self.rgb).reshape(-1, 3), frozen(alpha).reshape(-1)

    def sample(self, count: int) -> np.ndarray:
        """Flat indices of at most `count` solid pixels, the same ones on every run."""
        generator = np.random.default_rng(0)
        if (solid := self.solid()) is None:
            if self.size <= count:
                return np.arange(self.size)
            return np.sort(generator.integers(self.size, size=count))
        # A run at a time, because a list of all solid pixels would take 8 bytes for each.
        flat, runs = solid.reshape(-1), spans(self.size, _PIXELS_PER_RUN)
        ends = np.cumsum([0, *(np.count_nonzero(flat[run]) for run in runs)])
        total = ends[-1]
        ranks = (
            np.arange(total) if total <= count else np.sort(generator.integers(total, size=count))
        )
        by_run = np.split(ranks, np.searchsorted(ranks, ends[1:-1]))
        return np.concatenate(
            [
                run.start + np.flatnonzero(flat[run])[chosen - before]
                for run, chosen, before in zip(runs, by_run, ends[:-1], strict=True)
            ]
        )


def whole_window(shape: tuple[int, ...]) -> Window:
    return slice(0, shape[0]), slice(0, shape[1])


def fitted_shape(shape: tuple[int, int], longer_side: int | None) -> tuple[int, int]:
    """In the same proportions, and never larger."""
    factor = min((longer_side or max(shape)) / max(shape), 1)
    return max(round(shape[0] * factor), 1), max(round(shape[1] * factor), 1)


def as_picture(image: Picture | np.ndarray) -> Picture:
    """Check a picture, or make one from a uint8 gray, RGB or RGBA array."""
    if isinstance(image, Picture):
        picture = image
    else:
        pixels = np.asarray(image)
        if pixels.ndim == 2:
            pixels = np.stack([pixels] * 3, axis=-1)
        has_alpha = pixels.ndim == 3 and pixels.shape[2] == 4
        picture = Picture(pixels[..., :3], pixels[..., 3]) if has_alpha else Picture(pixels)
    rgb, alpha = picture.rgb, picture.alpha
    if rgb.dtype != np.uint8 or rgb.ndim != 3 or rgb.shape[2] != 3 or rgb.size == 0:
        raise ImageError(
            f"Expected a picture or a uint8 array of shape (H, W, 3), not {rgb.dtype} of shape "
            f"{rgb.shape}. Use load_image for files."
        )
    if alpha is not None:
        if alpha.dtype != np.uint8 or alpha.shape != picture.shape:
            raise ImageError("The alpha must be a uint8 array as high and wide as the image.")
        if not alpha.any():
            raise ImageError(NO_COLORS)
        alpha = None if alpha.min() == 255 else frozen(alpha)
    return replace(picture, rgb=frozen(rgb), alpha=alpha)
