"""Measure the area and the objects of saved classes in any number of images."""

import argparse
from contextlib import closing
from pathlib import Path

from lib.batches import BatchTable, Measurer
from lib.cli.common import (
    add_reading_arguments,
    add_scheduler_argument,
    check_folder,
    check_outputs,
    selection,
    tell_notes,
)
from lib.cli.console import complain, explain, print_json, print_line, print_table, tell
from lib.cli.editing import add_palette_arguments, background_edits, given_palette
from lib.cli.inputs import expanded, find_images, folders_of
from lib.cli.references import pair_references, pair_rois
from lib.cli.targets import name_targets, write_target
from lib.learning.references import References
from lib.measuring.agreement import mean_agreement
from lib.measuring.areas import Row, class_indices
from lib.measuring.objects import ObjectOptions
from lib.measuring.overlay import class_colors
from lib.measuring.rois import Rois, as_rois
from lib.model.palette import DEFAULT_UNIT, Palette
from lib.model.picture import naming
from lib.model.pixel_size import PixelSize
from lib.model.settings import Settings
from lib.reading.sources import Plane
from lib.writing.atomic import write_files
from lib.writing.geojson import geojson_bytes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: fewhue measure slides/ --palette classes.json -o areas.csv"
    add = parser.add_argument
    add("images", metavar="IMAGE_OR_FOLDER", type=Path, nargs="+")
    add("--recursive", action="store_true", help="enter subfolders, and add a column for them")
    add_palette_arguments(parser, required=True)
    add("-o", "--output", type=Path, metavar="CSV", help="the table to write; else it is printed")
    add("--pixel-size", type=float, metavar="SIZE", help="the side of a pixel; else the file's own")
    add("--unit", help="of the pixel size (default: micrometers, or the file's own)")
    add("--overlays", type=Path, metavar="DIR", help="write each image with its classes drawn on")
    add(
        "--reference",
        type=Path,
        nargs="+",
        metavar="MASK_OR_FOLDER",
        help="masks or GeoJSON named after the images, for each class's Dice and area error",
    )
    add("--background", action="store_true", help="0 in a reference is the first class")
    add("--classes", metavar="LEGEND", help='what the references mark, as in "0=ignore,255=cell"')
    add(
        "--roi",
        type=Path,
        nargs="+",
        metavar="MASK_OR_GEOJSON",
        help="regions to measure: one file for all images, or a folder of files named after them",
    )
    add("--percent-of", metavar="CLASS,...", help="the classes that make a whole, for their shares")
    add("--channels", action="store_true", help="add the mean and the sum of every channel")
    add_scheduler_argument(parser)
    add_reading_arguments(parser, with_scale=False, all_planes=True)
    add = parser.add_argument_group("objects").add_argument
    add("--objects", type=Path, metavar="FILE", help="count objects, and write a .csv or .geojson")
    add("--no-cut", action="store_true", help="leave touching objects joined")
    add("--min-size", type=int, metavar="PIXELS", help="default: a quarter of the typical area")
    add("--exclude-border", action="store_true", help="leave out objects that touch the border")


def run(options: argparse.Namespace) -> int:
    palette, objects = _palette(options), _object_options(options)
    asked = selection(options, palette.projection)
    size = options.pixel_size, options.unit
    if options.pixel_size is not None:  # Refuses a bad size before the work.
        PixelSize(options.pixel_size, options.pixel_size, DEFAULT_UNIT)
    whole = _whole(options.percent_of, palette)
    images = find_images(options.images, options.recursive)
    inputs, masks = [Path(options.palette), *images.values()], dict[Path, Path]()
    if options.reference and options.plane == "all":
        raise ValueError("A reference marks one plane, so it cannot be used with --plane all.")
    if options.reference:
        images, masks = pair_references(images, options.reference, options.recursive)
    images, rois, roi_files = _rois(options, images)
    folders = folders_of(list(images.values()), options.images) if options.recursive else {}
    planes = [
        (path.name if folders else name, plane)
        for name, path in images.items()
        for plane in (Plane.all_in(path) if options.plane == "all" else [Plane(path)])
    ]
    overlays, drawings = _targets(options, [plane for _, plane in planes], folders)
    _check_files(options, overlays, drawings, [*inputs, *masks.values(), *roi_files])
    references = None
    if masks:
        references = References(masks, palette.class_names, options.background, options.classes)

    table, failures = BatchTable(palette, *size), 0
    measurer = Measurer(
        palette, objects, bool(overlays), references, asked, rois, whole,
        channels=options.channels, outlines=bool(drawings),
    )  # fmt: skip
    with closing(measurer.measure_all([plane for _, plane in planes])) as outcomes:
        for (name, plane), found in zip(planes, outcomes, strict=True):
            place: Row = {"folder": folders[plane.path].as_posix()} if folders else {}
            place |= plane.cells()
            which = f", plane {plane.number}" if plane.number else ""
            if isinstance(found, Exception):
                complain(f"{plane.path}{which}: {explain(found)}")
                table.add_failure(name, explain(found), place)
                failures += 1
                continue
            notes = [note for note in found.notes if not (which and note.code == "plane")]
            tell_notes(f"{plane.path if folders else name}{which}", notes)
            table.add(name, found, place)
            if found.outlines:
                rows = table.object_rows(name, found, place)
                drawing = geojson_bytes(found.outlines, rows, class_colors(palette))
                failures += not write_target(drawings[plane], drawing)
            else:
                table.add_objects(name, found, place)
            if found.overlay:
                failures += not write_target(overlays[plane], found.overlay)
    _report(options, table)
    return int(failures > 0)


def _whole(text: str | None, palette: Palette) -> tuple[int, ...]:
    """Classes by name, or by number from 1."""
    parts = [] if text is None else [part.strip() for part in text.split(",")]
    return class_indices(
        [f"Class {p}" if p.isdecimal() and p not in palette.names else p for p in parts], palette
    )


def _rois(
    options: argparse.Namespace, images: dict[str, Path]
) -> tuple[dict[str, Path], Rois | dict[Path, Path] | None, list[Path]]:
    """The images that are no masks, their regions, and the files that those come from."""
    if not options.roi:
        return images, None, []
    images, files = pair_rois(images, options.roi, options.recursive)
    if isinstance(files, dict):
        return images, files, list(files.values())
    with naming(files):
        return images, as_rois(files), [files]


def _targets(
    options: argparse.Namespace, planes: list[Plane], folders: dict[Path, Path]
) -> tuple[dict[Plane, Path], dict[Plane, Path]]:
    """Each image's overlay and its GeoJSON, where they were asked for."""

    def named(folder: Path, start: str, extension: str) -> dict[Plane, Path]:
        stand_ins = {}
        for plane in planes:
            path, number = plane.path, f"-plane-{plane.number}" if plane.number else ""
            words = "-".join([*folders.get(path, Path()).parts, path.stem])
            stand_ins[plane] = path.with_name(f"{start}{words}{number}{path.suffix}")
        targets = name_targets(list(stand_ins.values()), folder, extension)
        return {plane: targets[path] for plane, path in stand_ins.items()}

    overlays = named(options.overlays, "", ".png") if options.overlays else {}
    if not _is_drawing(file := options.objects):
        return overlays, {}
    if len(planes) == 1:
        return overlays, {planes[0]: file}
    return overlays, named(file.parent, f"{file.stem}-", file.suffix)


def _is_drawing(objects: Path | None) -> bool:
    return objects is not None and objects.suffix.lower() == ".geojson"


def _tables(options: argparse.Namespace) -> tuple[Path | None, Path | None]:
    return options.output, None if _is_drawing(options.objects) else options.objects


def _palette(options: argparse.Namespace) -> Palette:
    palette = given_palette(options)
    assert palette is not None
    for edit in background_edits(options, palette):
        palette = palette.set_background(*edit.arguments)
    limits = Settings("segment", despeckle=options.despeckle, max_distance=options.max_distance)
    return limits.applied_to(palette)


def _object_options(options: argparse.Namespace) -> ObjectOptions | None:
    asked = ObjectOptions(not options.no_cut, options.min_size, options.exclude_border)
    if not options.objects and asked != ObjectOptions():
        raise ValueError("--no-cut, --min-size and --exclude-border need --objects.")
    return asked if options.objects else None


def _check_files(
    options: argparse.Namespace,
    overlays: dict[Plane, Path],
    drawings: dict[Plane, Path],
    inputs: list[Path],
) -> None:
    tables = [path for path in _tables(options) if path]
    for path in tables:
        if path.suffix.lower() != ".csv":
            endings = ".csv or .geojson" if path is options.objects else ".csv"
            raise ValueError(f"The output must end in {endings}, not {path.suffix!r}.")
    if folder := options.overlays:
        check_folder(folder)
        # There an overlay could replace a file that is not measured, or be measured next time.
        if folder.resolve() in {path.parent.resolve() for path in inputs[1:]}:
            raise ValueError(f"{folder} holds an input. Give the overlays a folder of their own.")
        above = set(folder.resolve().parents) if options.recursive else set()
        if above & {place.resolve() for place in expanded(options.images)}:
            raise ValueError(f"{folder} would be measured next time. Put it outside the images.")
    check_outputs([*tables, *overlays.values(), *drawings.values()], inputs, new_folder=folder)


def _report(options: argparse.Namespace, table: BatchTable) -> None:
    rows = table.rows()
    files = zip(_tables(options), (table.areas_csv(), table.objects_csv()), strict=True)
    write_files([(path, content) for path, content in files if path])
    if flagged := len(table.flagged()):
        tell(
            f"note: {flagged} of {len(table.first_rows)} images are flagged, and may be wrong. "
            "The column flag says which, and why."
        )
    if options.json:
        print_json(rows)
        return
    if rows and not options.output:
        # The notes have been told already, and an empty column says nothing.
        used = [key for key in rows[0] if any(row[key] not in (None, "") for row in rows)]
        print_table([{key: row[key] for key in used if key != "notes"} for row in rows])
    if means := mean_agreement(table.images):
        if not options.output:
            print_line("")
        print_table(means)
