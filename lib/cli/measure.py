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
from lib.cli.inputs import find_images
from lib.cli.references import pair_references
from lib.cli.targets import name_targets, write_target
from lib.learning.references import References
from lib.measuring.agreement import mean_agreement
from lib.measuring.areas import Row
from lib.measuring.objects import ObjectOptions
from lib.model.palette import DEFAULT_UNIT, Palette
from lib.model.pixel_size import PixelSize
from lib.model.settings import Settings
from lib.writing.atomic import write_files


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: fewhue measure slides/ --palette classes.json -o areas.csv"
    add = parser.add_argument
    add(
        "images", metavar="IMAGE_OR_FOLDER", type=Path, nargs="+", help="subfolders are not entered"
    )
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
        help="masks named after the images, for each class's Dice and area error",
    )
    add("--background", action="store_true", help="0 in a reference is the first class")
    add("--classes", metavar="LEGEND", help='what the references mark, as in "0=ignore,255=cell"')
    add_scheduler_argument(parser)
    add_reading_arguments(parser, with_scale=False)
    add = parser.add_argument_group("objects").add_argument
    add("--objects", type=Path, metavar="CSV", help="write a row for each object, and count them")
    add("--no-cut", action="store_true", help="leave touching objects joined")
    add("--min-size", type=int, metavar="PIXELS", help="default: a tenth of the typical area")
    add("--exclude-border", action="store_true", help="leave out objects that touch the border")


def run(options: argparse.Namespace) -> int:
    palette, objects = _palette(options), _object_options(options)
    asked = selection(options, palette.projection)
    size = options.pixel_size, options.unit
    if options.pixel_size is not None:  # Refuses a bad size before the work.
        PixelSize(options.pixel_size, options.pixel_size, DEFAULT_UNIT)
    images = find_images(options.images)
    inputs, masks = [Path(options.palette), *images.values()], dict[Path, Path]()
    if options.reference:
        images, masks = pair_references(images, options.reference)
    paths = list(images.values())
    overlays = name_targets(paths, options.overlays, ".png") if options.overlays else {}
    _check_files(options, list(overlays.values()), [*inputs, *masks.values()])
    references = None
    if masks:
        names = [swatch.name for swatch in palette.swatches]
        references = References(masks, len(palette), options.background, options.classes, names)

    table, failures = BatchTable(palette, *size), 0
    measurer = Measurer(palette, objects, bool(overlays), references, asked)
    with closing(measurer.measure_all(paths)) as outcomes:
        for (name, path), found in zip(images.items(), outcomes, strict=True):
            if isinstance(found, Exception):
                complain(f"{path}: {explain(found)}")
                table.missing[name] = explain(found)
                continue
            tell_notes(name, found.notes)
            table.add(name, found)
            table.add_objects(name, found)
            if found.overlay:
                failures += not write_target(overlays[path], found.overlay)
    _report(options, table)
    return int(failures + len(table.missing) > 0)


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


def _check_files(options: argparse.Namespace, overlays: list[Path], inputs: list[Path]) -> None:
    tables = [path for path in (options.output, options.objects) if path]
    for path in tables:
        if path.suffix.lower() != ".csv":
            raise ValueError(f"The output must end in .csv, not {path.suffix!r}.")
    if folder := options.overlays:
        check_folder(folder)
        # There an overlay could replace a file that is not measured, or be measured next time.
        if folder.resolve() in {path.parent.resolve() for path in inputs[1:]}:
            raise ValueError(f"{folder} holds an input. Give the overlays a folder of their own.")
    check_outputs([*tables, *overlays], inputs, new_folder=folder)


def _report(options: argparse.Namespace, table: BatchTable) -> None:
    rows = table.rows()
    files = (options.output, table.areas_csv()), (options.objects, table.objects_csv())
    write_files([(path, content) for path, content in files if path])
    if flagged := len(table.flagged()):
        tell(f"note: {flagged} of {len(table.images)} images are flagged, and may be wrong.")
    if options.json:
        print_json(rows)
        return
    if rows and not options.output:
        # The notes have been told already, and an empty column says nothing.
        used = [key for key in rows[0] if any(row[key] not in (None, "") for row in rows)]
        _print([{key: row[key] for key in used if key != "notes"} for row in rows])
    if means := mean_agreement(table.images):
        if not options.output:
            print_line("")
        _print(means)


def _print(rows: list[Row]) -> None:
    print_table([{key: "" if cell is None else cell for key, cell in row.items()} for row in rows])
