"""The same classes, measured on many images."""

from dataclasses import replace
from functools import partial

import streamlit as st

from lib.batches import BatchTable
from lib.mapping.analysis import Analysis
from lib.measuring.areas import Row
from lib.measuring.drift import FLAG
from lib.measuring.measurement import Measurement
from lib.measuring.objects import ObjectOptions
from lib.measuring.overlay import class_tints
from lib.model.arguments import Scale
from lib.model.palette import Palette
from lib.model.picture import ImageError
from lib.model.pixel_size import PIXEL_SIZE_RANGE
from lib.model.settings import Settings
from lib.reading.series import distinct_names, on_one_scale
from lib.ui.busy import in_turn
from lib.ui.charts.batch import areas_by_image
from lib.ui.charts.frame import hexes, show_chart
from lib.ui.source import SessionImage
from lib.ui.text import counted, escaped, literal
from lib.ui.widgets.areas import area_columns
from lib.ui.widgets.object_options import COUNT, show_object_options
from lib.ui.widgets.picker import choose_more_images
from lib.ui.widgets.table import show_table
from lib.ui.widgets.thumbnails import show_thumbnails
from lib.ui.widgets.uploads import show_failure
from lib.ui.workspace import pixel_size
from lib.workflow import measure_image

_MOST_ROWS_SHOWN = 400
_GALLERY_SIZE, _THUMBNAIL_SIDE = 12, 256

_Size = tuple[float | None, str | None]


def show_measuring(first: SessionImage, palette: Palette, asked: Settings) -> None:
    """`palette` is as shown on the open image, and `asked` is what gave it."""
    if asked.palette:  # The open image lends its scale to a palette with none, for itself alone.
        palette = replace(palette, scale=asked.source_scale, projection=asked.projection)
    st.subheader("Measure these classes on many images", anchor="measure")
    sources, missing = choose_more_images("measured", "Images to measure", check_pixels=False)
    is_smaller = first.picture().downsample > 1
    if not sources and not missing and not is_smaller:
        sources = [first]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        size, is_counted = _choose_size(palette), COUNT.draw(st.toggle)
    if is_smaller:
        st.caption(
            "The open slide is too large to measure here, so use the command above. A side that "
            "you type is saved with the classes for it: give that of the full slide's pixels."
        )
    options = show_object_options()
    try:
        measured, failed = _measure_all(sources, palette, first, options if is_counted else None)
    except ValueError as error:  # No one scale suits the images.
        st.error(escaped(str(error)), icon=":material/error:")
        return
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
    _show_areas(table.rows(), table.flagged())
    notes = {name: " ".join(found.notes) for name, found in measured.items() if found.notes}
    if notes and sources != [first]:  # Such as values that the classes' scale clipped.
        columns = {"File": list(notes), "What was converted": list(notes.values())}
        show_table("Conversions", columns, 240, wrap=True)
    download = partial(
        st.download_button, mime="text/csv", on_click="ignore", icon=":material/download:"
    )
    with st.container(horizontal=True):
        areas = table.areas_csv()
        download("Download areas", areas, "areas.csv", key="download_areas")
        if any(found.objects for found in measured.values()):
            objects = partial(_object_table, measured, palette, size)
            download("Download objects", objects, "objects.csv", key="download_objects")
    if sources != [first]:
        _show_checks(measured, table.images, palette)


def _choose_size(palette: Palette) -> _Size:
    """A size that the user gave. The one saved with the classes gives way to a file's own."""
    size = pixel_size.SIZE.draw(st.number_input, format="%g", width=200)
    unit = pixel_size.UNIT.draw(max_chars=20, width=120)
    if size < PIXEL_SIZE_RANGE[0] or (size, unit) == (palette.pixel_size, palette.unit):
        return None, None
    return size, unit


def _show_areas(rows: list[Row], flagged: list[Row]) -> None:
    if flagged:
        st.warning(
            f"{counted(len(flagged), 'image is', 'images are')} flagged, so the "
            "areas may be wrong. Check the overlays, and teach the classes on such an image too.",
            icon=":material/warning:",
        )
    shown = rows[:_MOST_ROWS_SHOWN]
    show_table("Areas", area_columns(shown))
    if len(shown) < len(rows):
        st.caption(f"The first {len(shown)} of {counted(len(rows), 'row')}. The CSV has them all.")


def _object_table(measured: dict[str, Measurement], palette: Palette, size: _Size) -> bytes:
    table = BatchTable(palette, *size)
    for name, found in measured.items():
        table.add_objects(name, found)
    return table.objects_csv()


def _show_checks(
    measured: dict[str, Measurement], images: list[list[Row]], palette: Palette
) -> None:
    """The overlays, a page at a time and the flagged ones first, beside a chart of the areas."""
    gallery_side, chart_side = st.columns([3, 2], gap="medium")
    pictures = [
        (found.overlay or b"", f"{number}. {name}", found.rows[0][FLAG])
        for number, (name, found) in enumerate(measured.items(), 1)
    ]
    pictures.sort(key=lambda picture: not picture[2])
    with gallery_side:
        pages, start = -(-len(pictures) // _GALLERY_SIZE), 0
        if pages > 1:
            page = st.number_input(f"Page of overlays, of {pages}", 1, pages, width=200)
            start = (page - 1) * _GALLERY_SIZE
        shown = pictures[start : start + _GALLERY_SIZE]
        show_thumbnails(
            "Overlays", [(png, f"{name} ⚠ {flag}" if flag else name) for png, name, flag in shown]
        )
    with chart_side:
        chart = areas_by_image(images, hexes(class_tints(palette.colors)))
        show_chart(chart, "Each image's classes, in the colors of the overlays.")


def _measure_all(
    sources: list[SessionImage],
    palette: Palette,
    first: SessionImage,
    objects: ObjectOptions | None,
) -> tuple[dict[str, Measurement], list[tuple[str, str]]]:
    """Each file's measurement by its name, and the name and error of each that failed."""
    measured, failed = {}, []
    progress = st.empty()
    ordered = sorted(sources, key=lambda source: source.name)
    unnamed = palette.rename_all(*[""] * len(palette))

    def read(index: int, scale: Scale | None) -> Measurement:
        source = ordered[index]
        with progress.container():
            st.progress(index / len(ordered), f"Measuring image {index + 1} of {len(ordered)}")
            with in_turn():
                return _measure(source, replace(unnamed, scale=scale), objects, source is first)

    names = distinct_names([source.name for source in ordered])
    try:
        series = list(on_one_scale(range(len(ordered)), read, palette.scale))
    finally:
        progress.empty()
    for name, found in zip(names, series, strict=True):
        if isinstance(found, Exception):
            show_failure(name, str(found))
            failed.append((name, str(found)))
        else:
            measured[name] = found
    return measured, failed


def _measure(
    source: SessionImage, palette: Palette, objects: ObjectOptions | None, is_open: bool
) -> Measurement:
    """The open image's labels are in the store already. Of the others no pixels are kept."""
    if is_open:
        shown = source.reduce(Settings("segment", palette=palette))
        return shown.source.analyze(_measured, palette, objects, None).value()
    scaled = replace(source.through(palette.projection), scale=palette.scale)
    return scaled.run_once(_measured, palette, objects, _THUMBNAIL_SIDE)


def _measured(
    analysis: Analysis, palette: Palette, objects: ObjectOptions | None, side: int | None
) -> Measurement:
    if analysis.picture.downsample > 1:  # Its regions and objects are not the full slide's.
        raise ImageError(
            "This slide is too large to measure here in full, and a smaller level would give "
            "other numbers. Save the classes as JSON, and give both files to fewhue measure."
        )
    return measure_image(analysis, palette, objects=objects, overlay_side=side)
