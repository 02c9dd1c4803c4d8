"""The same classes, measured on many images."""

from dataclasses import replace

import numpy as np
import streamlit as st

from lib.batches import BatchTable
from lib.measuring.drift import FLAG
from lib.measuring.measurement import Measurement
from lib.measuring.object_table import with_class_names
from lib.measuring.objects import ObjectOptions, Objects
from lib.model.palette import Palette
from lib.model.picture import Picture
from lib.model.polygons import Polygon
from lib.model.result import Result
from lib.model.settings import Settings
from lib.reading.series import distinct_names
from lib.ui.charts.batch import areas_by_image
from lib.ui.charts.frame import hexes, show_chart
from lib.ui.panels.batch import Asked, measure_all
from lib.ui.panels.overlays import (
    Overlay,
    opened_among,
    show_opened,
    show_thumbnails,
)
from lib.ui.panels.segmentation import Classes
from lib.ui.source import SessionImage
from lib.ui.text import counted, escaped, literal
from lib.ui.widgets.areas import area_columns
from lib.ui.widgets.download import download
from lib.ui.widgets.object_options import COUNT, show_object_options
from lib.ui.widgets.picker import choose_more_images
from lib.ui.widgets.setting import Several, Switch
from lib.ui.widgets.table import show_table
from lib.ui.workspace import pixel_size, regions
from lib.writing.geojson import ObjectOutlines, geojson_bytes

_MOST_ROWS_SHOWN = 400

_OBJECT_ROW_BYTES = 130  # Roughly, for the size on the button.
_OBJECT_FEATURE_BYTES = 1500
_Size = tuple[float | None, str | None]

_CHANNELS = Switch(
    "measure_channels",
    "Mean and sum of each channel",
    False,
    help="For each class and object, in the file's own values.",
)
_SHARED_REGIONS = Switch("share_regions", "Use this image's regions on images with none", False)
_WHOLE_IMAGE = Polygon.of([(0, 0), (2**31, 0), (2**31, 2**31), (0, 2**31)], "whole image")


def show_measuring(first: SessionImage, classes: Classes) -> None:
    """`first` is the open image, on which the classes are shown."""
    workspace = classes.workspace
    palette, asked = workspace.palette, workspace.settings
    if asked.palette:  # The open image lends its scale to a palette with none, for itself alone.
        palette = replace(palette, scale=asked.source_scale, projection=asked.projection)
    st.subheader("Measure these classes on many images", anchor="measure")
    sources, missing = choose_more_images("measured", "Images to measure", check_pixels=False)
    is_smaller = first.picture().downsample > 1
    if not sources and not missing and not is_smaller:
        sources = [first]
    size_place = st.container(horizontal=True, vertical_alignment="bottom")
    is_counted = COUNT.draw(st.toggle)
    if is_smaller:
        st.caption(
            "The open slide is too large to measure here, so use the command above. A side that "
            "you type is saved with the classes for it: give that of the full slide's pixels."
        )
    options = show_object_options()
    objects = options if is_counted else None
    sources = sorted(sources, key=lambda source: source.name)
    wanted = _choose_numbers(sources, first, classes)
    named = dict(zip(distinct_names([source.name for source in sources]), sources, strict=True))
    try:
        measured, failed = measure_all(named, palette, first, objects, wanted, classes.tints)
    except ValueError as error:  # No one scale suits the images.
        st.error(escaped(str(error)), icon=":material/error:")
        return
    with size_place:
        pixel_size.show_box([found.pixel_size for found in measured.values()], palette)
    typed = pixel_size.typed()
    size = typed.get("pixel_size"), typed.get("unit")
    if missing := sorted(missing + failed):
        st.warning(
            f"{counted(len(missing), 'file is', 'files are')} missing from the table of areas: "
            f"{', '.join(literal(name) for name, _ in missing)}.",
            icon=":material/warning:",
        )
    if not measured:
        return
    table = BatchTable(palette, *size, missing=dict(missing))
    for name, found in measured.items():
        table.add(name, found)
    _show_areas(table, classes.tints)
    notes = {name: " ".join(found.notes) for name, found in measured.items() if found.notes}
    if notes and sources != [first]:  # Such as values that the classes' scale clipped.
        columns = {"File": list(notes), "What was converted": list(notes.values())}
        show_table("Conversions", columns, 240, wrap=True)
    with st.container(horizontal=True):
        download("Download areas", "-areas.csv", workspace.shown, lambda _: table.areas_csv())
        if any(found.objects for found in measured.values()):
            download(
                "Download objects",
                "-objects.csv",
                workspace.shown,
                lambda _: _object_table(measured, palette, size),
                _OBJECT_ROW_BYTES * sum(len(found.objects) for found in measured.values()),
            )
        if objects and sources == [first]:
            _offer_geojson(
                first, palette, objects, next(iter(measured.values())), size, classes.tints
            )
    if sources == [first]:
        return
    overlays = [
        Overlay(
            f"{number}. {name}",
            named[name],
            replace(palette, scale=palette.scale or found.scale),
            found.overlay or b"",
            found.rows[0][FLAG],
        )
        for number, (name, found) in enumerate(measured.items(), 1)
    ]
    if opened := opened_among(overlays):
        show_opened(opened, classes, objects)
        if objects:
            found = list(measured.values())[overlays.index(opened)]
            _offer_geojson(opened.source, opened.palette, objects, found, size, classes.tints)
        return
    overlay_side, chart_side = st.columns([3, 2], gap="medium")
    with chart_side:
        show_chart(areas_by_image(table.images, hexes(classes.tints)), "Each image's classes.")
    with overlay_side:
        show_thumbnails(overlays)


def _choose_numbers(
    sources: list[SessionImage], first: SessionImage, classes: Classes
) -> dict[SessionImage, Asked]:
    workspace, history = classes.workspace, classes.workspace.history
    # A class is known by its mark or its color, since its place changes when another is deleted.
    swatches = workspace.palette.swatches
    keys = [str(mark) for mark in history.marks] or distinct_names([own.hex for own in swatches])
    titles = dict(zip(keys, distinct_names(workspace.palette.class_names), strict=True))
    whole = Several(
        "percent_of.painted" if history.is_painted else "percent_of",
        "Classes that make the whole",
        [],
        titles,
        help="Each is then given as a percentage of these together, such as lesion of leaf.",
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = whole.draw(width=420)
        with_channels = _CHANNELS.draw()
        shared = regions.of(first.digest)
        if not (shared and sources != [first] and _SHARED_REGIONS.draw()):
            shared = ()
    percent_of = tuple(index for index, key in enumerate(titles) if key in chosen)
    own = {source: regions.of(source.digest) or shared for source in sources}
    rest = (_WHOLE_IMAGE,) if any(own.values()) else None  # A table's rows have the same columns.
    return {
        source: Asked(
            own[source] or rest,
            percent_of,
            source.read if with_channels else None,
            source.selection.plane,
        )
        for source in sources
    }


def _offer_geojson(
    source: SessionImage,
    palette: Palette,
    objects: ObjectOptions,
    found: Measurement,
    size: _Size,
    tints: np.ndarray,
) -> None:
    def build(outlines: ObjectOutlines) -> bytes:
        rows = with_class_names(found.sized_objects(*size), palette.names)
        return geojson_bytes(outlines, rows, tints)

    if found.objects:
        shown = source.reduce(Settings("segment", palette=palette))
        run = shown.source.run(_outlines, shown, objects)
        about_bytes = _OBJECT_FEATURE_BYTES * len(found.objects)
        download("Objects as GeoJSON", "-objects.geojson", run, build, about_bytes)


def _outlines(picture: Picture, result: Result, objects: ObjectOptions) -> ObjectOutlines:
    return ObjectOutlines.of(Objects.of(result, objects), picture, picture.shape)


def _show_areas(table: BatchTable, tints: np.ndarray) -> None:
    rows, flagged = table.rows(), table.flagged()
    if flagged:
        st.warning(
            f"{counted(len(flagged), 'image is', 'images are')} flagged, so the "
            "areas may be wrong. Check the overlays, and teach the classes on such an image too.",
            icon=":material/warning:",
        )
    shown = rows[:_MOST_ROWS_SHOWN]
    # An image's rows are its classes in order, and then what is unclassified.
    row_tints = (tint for image in table.images for tint in [*tints, None][: len(image)])
    show_table("Areas", area_columns(shown, row_tints))
    if len(shown) < len(rows):
        st.caption(f"The first {len(shown)} of {counted(len(rows), 'row')}. The CSV has them all.")


def _object_table(measured: dict[str, Measurement], palette: Palette, size: _Size) -> bytes:
    table = BatchTable(palette, *size)
    for name, found in measured.items():
        table.add_objects(name, found)
    return table.objects_csv()
