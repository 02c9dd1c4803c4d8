"""The public functions that find and apply a palette. Each is a short use of the workflow."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from numpy.typing import ArrayLike

from lib.mapping.analysis import Analysis
from lib.mapping.mapper import despeckled
from lib.model.palette import Palette, PaletteLike
from lib.model.result import Result, check_result
from lib.model.settings import DEFAULT_METHODS, Settings
from lib.quantization.fit import fit_shared_colors
from lib.quantization.refit import refit_palette
from lib.reading.arrays import ImageLike, picture_for, to_picture
from lib.reading.series import read_series
from lib.workflow import reduce_image


def quantize(
    image: ImageLike,
    colors: int | str = "auto",
    method: str = DEFAULT_METHODS["quantize"],
    *,
    kind: str = "auto",
    tolerance: float = Settings.tolerance,
    dither: str | None = None,
    strength: float = 1.0,
    fuzziness: float = Settings.fuzziness,
    epsilon: float = Settings.epsilon,
) -> Result:
    """Reduce an image to a few colors.

    Parameters
    ----------
    image : Picture, Pillow image or array
    colors : int or str
        1 to 256, "auto", or "paper" for Ma's weighted-mean threshold.
    method : str
        "perceptual", "kmeans", "kernel-fuzzy", "fuzzy-c-means", "octree" or "median-cut".
    kind : str
        "artwork" gives inks with traced edges, and "photo" never does. "auto" looks and decides,
        for "auto" colors and for any count with "perceptual".
    tolerance : float
        With "auto" colors, the NBS error that 99% of a photo's pixels stay within.
    dither : str, optional
        "floyd-steinberg", "atkinson", "ordered" or "blue-noise". Traced inks are never dithered.
    strength : float
        Of the dithering, from 0 to 1.
    fuzziness, epsilon : float
        Ma's m and ε (in NBS), for the fuzzy methods.

    Returns
    -------
    Result

    References
    ----------
    Ma, "A New Color Image Quantization Algorithm Based on Fuzzy Kernel Clustering", 2011.

    Examples
    --------
    >>> from skimage import data
    >>> result = quantize(data.coffee(), 8)
    >>> result.palette.shape, result.labels.shape
    ((8, 3), (400, 600))
    """
    settings = Settings(
        "quantize", colors, method, tolerance, fuzziness, epsilon,
        kind=kind, dither=dither, strength=strength,
    )  # fmt: skip
    return reduce_image(Analysis(to_picture(image)), settings)


def segment(
    image: ImageLike,
    clusters: int | None = None,
    method: str = DEFAULT_METHODS["segment"],
    init: ArrayLike | None = None,
) -> Result:
    """Split an image into classes of similar color, by k-means in RGB.

    Parameters
    ----------
    image : Picture, Pillow image or array
    clusters : int, optional
        1 to 256; by default 4, or the number of centers in `init`.
    method : str
        "fast", "pyramid" (Dong's) or "kmeans" (conventional).
    init : (clusters, 3) array, optional
        RGB centers to start from.

    Returns
    -------
    Result

    References
    ----------
    Dong, Ogunbona, Li, Yu, Fan and Zheng, "A fast algorithm for color image segmentation".

    Examples
    --------
    >>> import numpy as np
    >>> segment(np.array([[0, 10, 20, 250]], np.uint8), 2).shares.tolist()
    [0.75, 0.25]
    """
    start: Any = init  # Settings checks it, and makes a tuple of it.
    settings = Settings("segment", "auto" if clusters is None else clusters, method, init=start)
    return reduce_image(Analysis(to_picture(image)), settings)


def fit_palette(
    images: Iterable[ImageLike | str | os.PathLike[str]],
    colors: int | str = "auto",
    method: str = DEFAULT_METHODS["quantize"],
    *,
    kind: str = "auto",
    tolerance: float = Settings.tolerance,
    fuzziness: float = Settings.fuzziness,
    epsilon: float = Settings.epsilon,
) -> Palette:
    """Fit one palette to several images, by adding their color counts.

    Parameters
    ----------
    images : iterable of images or paths
        Only one is held at a time, so paths or a generator may name any number. Paths, and a list
        of arrays, are read on one scale that covers them all, which the palette keeps.
    colors, method, kind, tolerance, fuzziness, epsilon
        As in `quantize`.

    Returns
    -------
    Palette
        For `apply_palette`.

    Examples
    --------
    >>> import numpy as np
    >>> dark, light = np.full((4, 4), 20, np.uint8), np.full((2, 2), 230, np.uint8)
    >>> [swatch.hex for swatch in fit_palette([dark, light], 2).swatches]
    ['#141414', '#e6e6e6']
    """
    if isinstance(images, str | bytes) or not isinstance(images, Iterable):
        raise ValueError("images must be a list of images or paths, even if there is only one.")

    settings = Settings("quantize", colors, method, tolerance, fuzziness, epsilon, kind=kind)
    return fit_shared_colors(read_series(images), settings)


def palette_of(result: Result) -> Palette:
    """A result's palette, to edit or to save.

    Parameters
    ----------
    result : Result

    Returns
    -------
    Palette
        Applied to the same image, it gives the same labels.

    Examples
    --------
    >>> from skimage import data
    >>> palette_of(quantize(data.coffee(), 8, dither="ordered")).dither
    'ordered'
    """
    return check_result(result).model


def apply_palette(
    image: ImageLike,
    palette: PaletteLike,
    *,
    dither: str | None = None,
    strength: float | None = None,
) -> Result:
    """Give each pixel to a swatch. Edges are traced in flat artwork, unless the palette says not.

    Parameters
    ----------
    image : Picture, Pillow image or array
        Load a 16-bit or float file with `scale=palette.scale`.
    palette : Palette, or a list of hex codes or RGB triples
    dither, strength : optional
        In place of the palette's own. "none" turns dithering off.

    Returns
    -------
    Result
        Its entries are the palette's, in order, unused ones included.

    Examples
    --------
    >>> import numpy as np
    >>> apply_palette(np.array([[10, 240, 30]], np.uint8), ["#fff", "#000"]).labels.tolist()
    [[1, 0, 1]]
    """
    palette = Palette.of(palette)
    settings = Settings(palette=palette, dither=dither, strength=strength)
    return reduce_image(Analysis(picture_for(palette, image)), settings)


def refit(image: ImageLike, palette: PaletteLike) -> Palette:
    """Move a palette's unlocked colors to fit an image.

    Parameters
    ----------
    image : Picture, Pillow image or array
    palette : Palette, or a list of colors

    Returns
    -------
    Palette
        Order, names and locked swatches stay exactly as they were.

    Examples
    --------
    >>> import numpy as np
    >>> inks = Palette.of(["#000", "#fff"]).lock(0)
    >>> [swatch.hex for swatch in refit(np.array([[16, 224]], np.uint8), inks).swatches]
    ['#000000', '#e0e0e0']
    """
    palette = Palette.of(palette)
    return refit_palette(Analysis(picture_for(palette, image)), palette)


def despeckle(result: Result, size: int) -> Result:
    """Give each region of fewer than `size` pixels to the color that it touches most.

    Parameters
    ----------
    result : Result
        If specks were already removed from it, the larger of the two sizes holds.
    size : int
        0 to 100,000.

    Returns
    -------
    Result

    Examples
    --------
    >>> import numpy as np
    >>> despeckle(segment(np.array([[0, 0, 255, 0, 0]], np.uint8), 2), 2).labels.tolist()
    [[0, 0, 0, 0, 0]]
    """
    palette = replace(check_result(result).model, despeckle=size)
    if palette.despeckle <= result.model.despeckle:
        return result
    return replace(result, model=palette, labeling=despeckled(result.labeling, palette.despeckle))
