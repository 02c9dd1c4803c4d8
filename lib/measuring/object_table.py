"""The table with a row for each object."""

import numpy as np

from lib.measuring.areas import ROI, TOO_SMALL, Row
from lib.measuring.channel_sums import ChannelSums
from lib.measuring.objects import Objects
from lib.measuring.rois import Roi, points_in
from lib.measuring.shapes import shape_columns
from lib.model.arguments import check_range
from lib.model.palette import Palette
from lib.model.picture import ImageError
from lib.model.pixel_size import PIXEL_SIZE_RANGE
from lib.reading.channels import ChannelReader

MAX_OBJECTS = 500_000  # In one image's table. A row takes nearly a kilobyte.
LENGTHS = "perimeter", "major_axis", "minor_axis"


def object_rows(objects: Objects, names: list[str], chosen: list[int]) -> list[Row]:
    """A row for each object whose index is `chosen`. `names` are the classes'."""
    kept = np.array(chosen, np.intp)
    if len(kept) > MAX_OBJECTS:
        raise ImageError(
            f"This image has over {MAX_OBJECTS:,} objects, which are most likely noise. "
            "Raise the least size of an object, or remove specks."
        )
    columns: dict[str, np.ndarray] = {
        "class": np.array(names, object)[objects.classes],
        "class_number": objects.classes + 1,
        "object": objects.numbers,
        **shape_columns(objects.sums),
        "touches_border": objects.touches_border,
    }
    cells = zip(*(column[kept].tolist() for column in columns.values()), strict=True)
    return [dict(zip(columns, row, strict=True)) for row in cells]


def with_class_names(objects: list[Row], names: list[str]) -> list[Row]:
    """The rows, with the classes that have names called by them."""
    return [
        row | {"class": name} if (name := names[row["class_number"] - 1]) else row
        for row in objects
    ]


def objects_by_roi(
    objects: Objects,
    names: list[str],
    rois: dict[str, Roi | None],
    shape: tuple[int, int],
    reader: ChannelReader | None,
) -> tuple[list[Row], list[Row]]:
    """The rows of each region's objects in turn, and their cells for `with_extras`."""
    members = [
        (index, {ROI: name} if roi else {})
        for name, roi in rois.items()
        for index in points_in(roi, objects.centers, shape).tolist()
    ]
    rows = object_rows(objects, names, [index for index, _ in members])
    if reader is None:
        return rows, [place for _, place in members if place]
    sums = ChannelSums(reader, len(objects.classes))
    for top, serials in objects.serial_rows():
        sums.add(serials, top)
    return rows, [place | sums.cells(index) for index, place in members]


def with_extras(objects: list[Row], extras: list[Row]) -> list[Row]:
    """They are added last, so that the other columns keep their places."""
    return [row | more for row, more in zip(objects, extras, strict=True)] if extras else objects


def with_object_counts(
    areas: list[Row], objects: Objects, palette: Palette, roi: Roi | None, shape: tuple[int, int]
) -> list[Row]:
    """One region's rows, with the objects of each class but the background."""
    counts, too_small = (
        np.bincount(classes[points_in(roi, points, shape)], minlength=len(palette))
        for classes, points in (
            (objects.classes, objects.centers),
            (objects.specks, objects.speck_centers),
        )
    )
    return [
        row | {"objects": int(counts[k]), TOO_SMALL: int(too_small[k])}
        if k < len(palette) and k != palette.background
        else row | {"objects": None, TOO_SMALL: None}
        for k, row in enumerate(areas)
    ]


def with_object_sizes(objects: list[Row], pixel_size: float, unit: str) -> list[Row]:
    """The table of objects, with areas and lengths in physical units too."""
    side = check_range("The pixel size", pixel_size, *PIXEL_SIZE_RANGE)
    return [
        row
        | {"area": row["pixels"] * side**2}
        | {length: row[f"{length}_pixels"] * side for length in LENGTHS}
        | {"unit": unit}
        for row in objects
    ]
