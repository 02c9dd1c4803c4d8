"""The public functions that learn classes, and say how sure they are."""

import os
import warnings
from collections.abc import Iterable, Sequence, Sized
from dataclasses import replace
from typing import BinaryIO

import numpy as np

from lib.learning.classes import learn
from lib.learning.legend import LegendLike
from lib.learning.marks import Marks, MarksLike
from lib.mapping.analysis import Analysis
from lib.mapping.chances import probability_strips
from lib.model.palette import DEFAULT_UNIT, Palette, PaletteLike
from lib.model.settings import Settings
from lib.projects.archive import read_project
from lib.reading.arrays import ImageLike, picture_for
from lib.reading.series import read_series
from lib.workflow import edited_fit


def learn_classes(
    images: Iterable[ImageLike | str | os.PathLike[str]],
    marks: Iterable[MarksLike],
    names: Sequence[str] | None = None,
    *,
    background: bool = False,
    legend: LegendLike | None = None,
    adjustment: str = "auto",
    context: str = "auto",
    despeckle: int | None = None,
    pixel_size: float | None = None,
    unit: str = DEFAULT_UNIT,
) -> Palette:
    """Learn classes from masks or strokes.

    Parameters
    ----------
    images : iterable of images or paths
    marks : iterable of (H, W) arrays, images or paths
        One for each image. 0 is unmarked, and the numbers in use become entries in rising order.
        Painted colors do in the order of the rainbow. docs/reference/marks.md has the rule.
        GeoJSON files name their classes, and can mark a slide at full size.
    names : list of str, optional
    background : bool
        Whether all that is unmarked is the first class, and the palette's background.
    legend : str or dict, optional
        What each mark means, such as "0=ignore,1-255=cell" or {0: "ground", "*": "cell"}.
    adjustment : str
        What is done for each image: "none", "white-balance", "levels" or "refit". "auto" takes
        the one that does best on each marked image when it is left out.
    context : str
        "no" goes by color alone, and "yes" also by the texture around a pixel. "auto" takes the one
        that does better on left-out marks.
    despeckle : int, optional
        The speck size. By default it is chosen from the marks.
    pixel_size, unit : optional
        The side of a pixel, which the palette keeps for `measure`.

    Returns
    -------
    Palette
        For `apply_palette` and `measure`.

    Warns
    -----
    UserWarning
        If classes cannot be told apart.

    Examples
    --------
    >>> import numpy as np
    >>> from lib import apply_palette
    >>> image = np.array([[10, 20, 30, 120, 130, 140]], np.uint8)
    >>> classes = learn_classes([image], [[[1, 0, 1, 2, 0, 2]]], ["ground", "cell"])
    >>> apply_palette(image, classes).labels.tolist()
    [[0, 0, 0, 1, 1, 1]]
    """
    if any(isinstance(each, str) or not isinstance(each, Iterable) for each in (images, marks)):
        raise ValueError("images and marks must be lists, even if there is only one of each.")
    numbered = Marks(marks, background, legend)
    if isinstance(images, Sized) and len(images) != len(numbered):
        raise ValueError(f"There are {len(images)} images, but marks for {len(numbered)}.")
    if drawn := numbered.drawn:
        images = list(images)
        adjustment, examples = drawn.adjustment_for(images, adjustment), drawn.beside(images)
    else:
        examples = (
            (picture, numbered.of(index, picture))
            for picture, index in zip(read_series(images), range(len(numbered)), strict=True)
        )
    learned = learn(examples, numbered.class_names(names), adjustment, despeckle, context)
    for warning in learned.warnings:
        warnings.warn(warning, stacklevel=2)
    return replace(numbered.with_background(learned.palette), pixel_size=pixel_size, unit=unit)


def learn_project(file: str | os.PathLike[str] | BinaryIO) -> Palette:
    """Learn the classes of a project that the app saved, with its names, colors and options.

    Parameters
    ----------
    file : path or binary file
        The ZIP. docs/reference/projects.md says what it holds.

    Returns
    -------
    Palette
        The classes that the app shows for its marks, for `apply_palette` and `measure`.

    Warns
    -----
    UserWarning
        If classes cannot be told apart.

    Examples
    --------
    >>> classes = learn_project("slide-project.zip")  # doctest: +SKIP
    """
    learned = read_project(file).learn().learned
    for warning in learned.warnings:
        warnings.warn(warning, stacklevel=2)
    return learned.palette


def probabilities(image: ImageLike, palette: PaletteLike) -> np.ndarray:
    """How likely each class is at each pixel, before specks are removed.

    Classes that see context give their network's probabilities. Classes that go by color alone
    give shares that fall with the squared distance to each, which rank but are not calibrated.

    Parameters
    ----------
    image : Picture, Pillow image or array
        Load a 16-bit or float file with `scale=palette.scale`.
    palette : Palette, or a list of colors

    Returns
    -------
    (H, W, K) float32 array
        A pixel's values add up to 1, or are all 0 if it is transparent.

    Examples
    --------
    >>> import numpy as np
    >>> probabilities(np.array([[0, 255]], np.uint8), ["#000", "#fff"]).round(2).tolist()
    [[[1.0, 0.0], [0.0, 1.0]]]
    """
    palette = Palette.of(palette)
    analysis = Analysis(picture_for(palette, image))
    used = edited_fit(analysis, Settings("segment", palette=palette)).palette
    return next(probability_strips(analysis, used))
