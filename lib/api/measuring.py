"""The public functions that measure areas and objects."""

import os
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import cast

import numpy as np

from lib.batches import Measurer
from lib.mapping.analysis import Analysis
from lib.measuring.areas import Row, class_indices, one_table
from lib.measuring.object_table import objects_by_roi, with_extras, with_object_sizes
from lib.measuring.objects import ObjectOptions, Objects, number_objects
from lib.measuring.overlay import class_colors
from lib.measuring.rois import RoiLike, as_rois, place_rois
from lib.model.arguments import check_option
from lib.model.palette import DEFAULT_UNIT, Palette, PaletteLike
from lib.model.picture import Picture
from lib.model.result import Result, check_result
from lib.reading.arrays import ImageLike, picture_for
from lib.reading.bands import Selection
from lib.reading.channels import Channels
from lib.reading.sources import Plane
from lib.workflow import measure_image
from lib.writing.atomic import write_files
from lib.writing.geojson import ObjectOutlines, geojson_bytes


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
        analysis = Analysis(picture_for(palette, image))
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
    >>> from lib import apply_palette
    >>> result = apply_palette(np.array([[255, 0, 255, 255]], np.uint8), ["#000", "#fff"])
    >>> find_objects(result, 1).tolist()
    [[1, 0, 2, 2]]
    """
    options = ObjectOptions(cut, min_size, exclude_border)
    return number_objects(check_result(result).area(index), options)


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
    >>> from lib import apply_palette
    >>> result = apply_palette(np.array([[255, 0, 255, 255]], np.uint8), ["#000", "#fff"])
    >>> [(row["class"], row["x"], row["area"]) for row in measure_objects(result, 0.5)]
    [('Class 1', 1.0, 0.25), ('Class 2', 0.0, 0.25), ('Class 2', 2.5, 0.5)]
    """
    objects = Objects.of(check_result(result), ObjectOptions(cut, min_size, exclude_border))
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
    >>> from lib import apply_palette
    >>> result = apply_palette(np.array([[255, 0, 255, 255]], np.uint8), ["#000", "#fff"])
    >>> save_objects(result, "objects.geojson")
    """
    check_option("The file's format", Path(path).suffix[1:].lower(), ("geojson",))
    objects = Objects.of(check_result(result), ObjectOptions(cut, min_size, exclude_border))
    rows = _object_rows(result, objects, None, DEFAULT_UNIT, roi, channels)
    outlines = ObjectOutlines.of(objects, result.picture, result.shape)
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
        rows, extras = objects_by_roi(objects, result.model.class_names, rois, result.shape, reader)
    return with_extras(
        rows if pixel_size is None else with_object_sizes(rows, pixel_size, unit), extras
    )
