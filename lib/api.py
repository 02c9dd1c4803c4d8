"""The public functions that work on images. Each is a short composition over the workflow."""

import os
import warnings
from collections.abc import Iterable, Sequence, Sized
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO, cast

import numpy as np
from numpy.typing import ArrayLike

from lib.animations import clip_palette, redraw
from lib.batches import Measurer
from lib.learning.classes import learn
from lib.learning.legend import LegendLike
from lib.learning.marks import Marks, MarksLike
from lib.mapping.analysis import Analysis
from lib.mapping.mapper import despeckled
from lib.measuring.areas import Row, class_indices, one_table
from lib.measuring.object_table import objects_by_roi, with_extras, with_object_sizes
from lib.measuring.objects import ObjectOptions, Objects, number_objects
from lib.measuring.overlay import class_colors
from lib.measuring.rois import RoiLike, as_rois, place_rois
from lib.model.animation import Cut
from lib.model.arguments import check_option
from lib.model.palette import DEFAULT_UNIT, Palette, PaletteLike
from lib.model.picture import ImageError, Picture
from lib.model.result import Result
from lib.model.settings import DEFAULT_METHODS, Settings
from lib.projects.archive import read_project
from lib.quantization.fit import fit_shared_colors
from lib.quantization.refit import refit_palette
from lib.reading.arrays import ImageLike, to_picture
from lib.reading.bands import Selection
from lib.reading.channels import Channels
from lib.reading.clips import check_is_no_frame, open_animation
from lib.reading.limits import pixel_limit
from lib.reading.load import read_bytes
from lib.reading.projecting import reprojected
from lib.reading.series import read_series
from lib.reading.sources import Plane
from lib.shrinking.files import Goal, ShrinkReport, shrink_file
from lib.workflow import measure_image, reduce_image
from lib.writing.animated import ANIMATED_FORMATS, playable
from lib.writing.atomic import write_files
from lib.writing.geojson import Outlines, geojson_bytes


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


def quantize_animation(
    source: str | os.PathLike[str] | BinaryIO,
    target: str | os.PathLike[str],
    colors: int | str = "auto",
    method: str = DEFAULT_METHODS["quantize"],
    *,
    palette: PaletteLike | None = None,
    kind: str | None = None,
    tolerance: float = Settings.tolerance,
    dither: str | None = None,
    strength: float | None = None,
) -> Palette:
    """Redraw every frame of an animated GIF, PNG or WebP in one palette.

    Parameters
    ----------
    source : path or binary file
    target : path
        Ending in `.gif`, `.png` or `.webp`.
    colors, method, kind, tolerance, dither, strength
        As in `quantize`.
    palette : Palette, or a list of colors, optional
        In place of one that is fitted to all the frames.

    Returns
    -------
    Palette

    Warns
    -----
    UserWarning
        If the file written lacks something, such as soft edges in a GIF.

    Examples
    --------
    >>> from PIL import Image
    >>> red, blue = Image.new("RGB", (8, 8), "red"), Image.new("RGB", (8, 8), "blue")
    >>> red.save("blink.gif", append_images=[blue], save_all=True)
    >>> len(quantize_animation("blink.gif", "blink.webp")), Image.open("blink.webp").n_frames
    (2, 2)
    """
    format = check_option("The target's format", Path(target).suffix[1:].lower(), ANIMATED_FORMATS)
    settings = Settings(
        "quantize", colors, method, tolerance, kind=kind, dither=dither, strength=strength,
        palette=None if palette is None else Palette.of(palette),
    )  # fmt: skip
    if (original := open_animation(read_bytes(source), pixel_limit())) is None:
        raise ImageError("The file is no animated GIF, PNG or WebP. Use quantize for a still.")
    clip = playable(original, format)
    used = settings.applied_to(clip_palette(clip, settings)).updated(kind=kind)
    redrawn = redraw(clip, used, format)
    write_files([(Path(target), redrawn.content)])
    for note in redrawn.notes[len(original.notes) :]:
        warnings.warn(note, stacklevel=2)
    return used


def shrink(
    source: str | os.PathLike[str] | BinaryIO,
    target: str | os.PathLike[str] | BinaryIO,
    quality: int | None = None,
    max_bytes: int | None = None,
    resize: int | None = None,
    fps: float | None = None,
    *,
    start: float | None = None,
    end: float | None = None,
    format: str | None = None,
) -> ShrinkReport:
    """Write an image or an animation in fewer bytes, so that it looks the same.

    Parameters
    ----------
    source, target : path or binary file
        A target's extension chooses the format. If that is the source's own and nothing smaller
        looks as good, the original's bytes are written. A source may also be a video, or a
        folder of frames.
    quality : int, optional
        0 to 100. With `max_bytes` it is the highest to try, and by default 100.
    max_bytes : int, optional
        The best quality that fits is used.
    resize : int, optional
        The longer side, in pixels. It never enlarges.
    fps : float, optional
        The most frames a second, up to 50. A folder of frames needs it, and plays at this rate.
    start, end : float, optional
        The part of an animation or a video to keep, in seconds.
    format : str, optional
        "png", "gif" or "webp", for a binary file. By default PNG, or the original if it is smaller.
        An animation keeps its format, and a video becomes a GIF.

    Returns
    -------
    ShrinkReport

    Raises
    ------
    ImageError
        If the source cannot be read, or nothing fits. Nothing is written then.

    Examples
    --------
    >>> import io
    >>> from pathlib import Path
    >>> from skimage.data import data_dir
    >>> report = shrink(Path(data_dir) / "coffee.png", io.BytesIO(), resize=300)
    >>> report.format, report.width, report.bytes_after < report.bytes_before
    ('png', 300, True)
    """
    goal = Goal(quality, max_bytes, resize, Cut(start, end, fps))
    if not isinstance(target, str | os.PathLike):
        shrunk = shrink_file(source, goal, format)
        target.write(shrunk.content)
        return shrunk.report
    suffix = Path(target).suffix[1:].lower()
    if suffix and format not in (None, suffix):
        raise ValueError(f"{target} is not a name for the format {format!r}.")
    if isinstance(source, str | os.PathLike) and os.path.isdir(source):
        check_is_no_frame(Path(target), Path(source))
    shrunk = shrink_file(source, goal, format or suffix)
    write_files([(Path(target), shrunk.content)])
    return shrunk.report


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
    return _checked(result).model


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
    settings = Settings(palette=Palette.of(palette), dither=dither, strength=strength)
    picture = reprojected(to_picture(image, settings.source_scale), settings.projection)
    return reduce_image(Analysis(picture), settings)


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
    return refit_palette(
        Analysis(reprojected(to_picture(image, palette.scale), palette.projection)), palette
    )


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
    palette = replace(_checked(result).model, despeckle=size)
    if palette.despeckle <= result.model.despeckle:
        return result
    return replace(result, model=palette, labeling=despeckled(result.labeling, palette.despeckle))


def measure(
    image: ImageLike | str | os.PathLike[str],
    palette: PaletteLike,
    pixel_size: float | None = None,
    unit: str | None = None,
    *,
    roi: RoiLike | None = None,
    percent_of: Iterable[str | int] = (),
    objects: bool = False,
    channels: bool = False,
    plane: int | str | None = None,
) -> list[Row]:
    """The area of each class in an image. It never dithers.

    Parameters
    ----------
    image : Picture, Pillow image, array or path
        A file is read on the palette's scale and bands. A TIFF or a slide may be of any size.
    palette : Palette, or a list of colors
    pixel_size : float, optional
        The side of a pixel, for physical areas. By default the file's own, or else the palette's.
    unit : str, optional
        Of a given `pixel_size`, where it is "µm" by default. Alone, it converts the file's own.
    roi : path, (H, W) array, list or dict, optional
        Regions, each of which gets rows in place of the whole image's: a GeoJSON file, a mask, or
        polygons as lists of (x, y). A dict names them.
    percent_of : list of names, or of entries from 0
        The classes that make a whole, for their shares by area and, with `objects`, by count.
    objects : bool
        Whether each class's objects are counted.
    channels : bool
        Whether to add the mean and the sum of every channel, in the file's or the array's values.
    plane : int or "all", optional
        Of a file that is a stack, from 1.

    Returns
    -------
    list of dict
        A row for each class, and one for the unclassified if the palette has a distance limit.
        Percentages are of the visible pixels. `clipped_percent` is the share of the image that lay
        outside the scale. `flag` has a text if its colors lie far from what was taught.

    Examples
    --------
    >>> import numpy as np
    >>> rows = measure(np.array([[0, 250, 9, 9]], np.uint8), ["#000", "#fff"], pixel_size=0.5)
    >>> [(row["pixels"], row["regions"], row["area"]) for row in rows]
    [(3, 2, 0.75), (1, 1, 0.25)]
    """
    palette = Palette.of(palette)
    counted, whole = ObjectOptions() if objects else None, class_indices(percent_of, palette)
    rois = None if roi is None else as_rois(roi)
    if not isinstance(image, str | os.PathLike):
        if plane is not None:
            raise ValueError("plane needs the path of a file.")
        analysis = Analysis(reprojected(to_picture(image, palette.scale), palette.projection))
        values = _channels_of(image) if channels else None
        return measure_image(
            analysis, palette, objects=counted, regions=rois, percent_of=whole, channels=values
        ).areas(pixel_size, unit)
    measurer = Measurer(palette, counted, rois=rois, percent_of=whole, channels=channels)
    if plane != "all":
        asked = Selection(plane=cast(int | None, plane))
        return replace(measurer, asked=asked).measure(Path(image)).areas(pixel_size, unit)
    rows, planes = [], Plane.all_in(Path(image))
    for each, found in zip(planes, measurer.measure_all(planes), strict=True):
        if isinstance(found, Exception):
            raise found
        cells = each.cells()
        rows += [row | cells for row in found.areas(pixel_size, unit)]
    return one_table(rows)


def _channels_of(image: ImageLike | str | os.PathLike[str]) -> Channels:
    if isinstance(image, str | os.PathLike):
        return Channels(Path(image))
    if isinstance(image, np.ndarray):
        return Channels(image)
    if isinstance(image, Picture):
        raise ValueError("A picture no longer has its file's values. For channels, give the path.")
    is_plain = image.mode in ("L", "F", "RGB") or image.mode.startswith("I")
    return Channels(np.asarray(image if is_plain else image.convert("RGB")))


def find_objects(
    result: Result,
    index: int,
    *,
    cut: bool = True,
    min_size: int | None = None,
    exclude_border: bool = False,
) -> np.ndarray:
    """Number the objects of one class, such as cells or seeds.

    Parameters
    ----------
    result : Result
    index : int
        The palette entry, from 0.
    cut : bool
        Whether touching objects are cut apart at their necks.
    min_size : int, optional
        The fewest pixels of an object; by default a quarter of the class's typical area, or a
        tenth on the image's border.
    exclude_border : bool
        Whether objects that touch the image's border are left out.

    Returns
    -------
    (H, W) int32 array
        The objects, numbered from 1 in reading order, and 0 elsewhere.

    Examples
    --------
    >>> import numpy as np
    >>> result = apply_palette(np.array([[255, 0, 255, 255]], np.uint8), ["#000", "#fff"])
    >>> find_objects(result, 1).tolist()
    [[1, 0, 2, 2]]
    """
    options = ObjectOptions(cut, min_size, exclude_border)
    return number_objects(_checked(result).area(index), options)


def measure_objects(
    result: Result,
    pixel_size: float | None = None,
    unit: str = DEFAULT_UNIT,
    *,
    cut: bool = True,
    min_size: int | None = None,
    exclude_border: bool = False,
    roi: RoiLike | None = None,
    channels: np.ndarray | str | os.PathLike[str] | None = None,
) -> list[Row]:
    """The position, size, shape and mean color of each object of each class.

    Parameters
    ----------
    result : Result
    pixel_size, unit
        As in `measure`.
    cut, min_size, exclude_border
        As in `find_objects`.
    roi : optional
        As in `measure`. An object belongs to each region in which its centroid lies.
    channels : path or array, optional
        An image of the result's size, usually its own, for the mean and the sum of every channel.

    Returns
    -------
    list of dict
        A row for each object. docs/reference/measuring.md lists the columns.

    Examples
    --------
    >>> import numpy as np
    >>> result = apply_palette(np.array([[255, 0, 255, 255]], np.uint8), ["#000", "#fff"])
    >>> [(row["class"], row["x"], row["area"]) for row in measure_objects(result, 0.5)]
    [('Class 1', 1.0, 0.25), ('Class 2', 0.0, 0.25), ('Class 2', 2.5, 0.5)]
    """
    objects = Objects.of(_checked(result), ObjectOptions(cut, min_size, exclude_border))
    return _object_rows(result, objects, pixel_size, unit, roi, channels)


def save_objects(
    result: Result,
    path: str | os.PathLike[str],
    *,
    cut: bool = True,
    min_size: int | None = None,
    exclude_border: bool = False,
    roi: RoiLike | None = None,
    channels: np.ndarray | str | os.PathLike[str] | None = None,
) -> None:
    """Write each object's outline and its row of `measure_objects` as GeoJSON.

    Parameters
    ----------
    result : Result
    path : path
        Ending in `.geojson`.
    cut, min_size, exclude_border, roi, channels
        As in `measure_objects`.

    Examples
    --------
    >>> import numpy as np
    >>> result = apply_palette(np.array([[255, 0, 255, 255]], np.uint8), ["#000", "#fff"])
    >>> save_objects(result, "objects.geojson")
    """
    check_option("The file's format", Path(path).suffix[1:].lower(), ("geojson",))
    objects = Objects.of(_checked(result), ObjectOptions(cut, min_size, exclude_border))
    rows = _object_rows(result, objects, None, DEFAULT_UNIT, roi, channels)
    outlines = Outlines.of(objects, result.picture, result.shape)
    write_files([(Path(path), geojson_bytes(outlines, rows, class_colors(result.model)))])


def _object_rows(
    result: Result,
    objects: Objects,
    pixel_size: float | None,
    unit: str,
    roi: RoiLike | None,
    channels: np.ndarray | str | os.PathLike[str] | None,
) -> list[Row]:
    rois = place_rois(None if roi is None else as_rois(roi), result.picture, result.shape)
    with nullcontext() if channels is None else _channels_of(channels).open(result.shape) as reader:
        rows, extras = objects_by_roi(objects, result.names, rois, result.shape, reader)
    return with_extras(
        rows if pixel_size is None else with_object_sizes(rows, pixel_size, unit), extras
    )


def _checked(result: Result) -> Result:
    if not isinstance(result, Result):
        raise ValueError(f"Expected a Result, not {type(result).__name__}.")
    return result
