"""Learn classes from masks or painted strokes, and save them as a palette."""

import argparse
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from lib.cli.common import add_reading_arguments, check_outputs, selection, tell_notes
from lib.cli.console import print_json, print_line, print_table, tell
from lib.cli.inputs import read_in_series
from lib.learning.classes import ADJUSTMENT_CHOICES, CONTEXT_CHOICES, Learned, learn
from lib.learning.examples import Example
from lib.learning.mark_codes import listed
from lib.learning.marks import Marks
from lib.model.arguments import Scale
from lib.model.palette import DEFAULT_UNIT
from lib.model.picture import ImageError, Picture, naming
from lib.palettes import save_palette
from lib.projects.archive import read_project
from lib.reading.bands import Selection
from lib.reading.series import on_one_scale


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: fewhue learn a.tif a-marks.png --save-palette classes.json"
    add = parser.add_argument
    add(
        "files",
        metavar="IMAGE MARKS",
        type=Path,
        nargs="+",
        help="each image, then its marks: a number or a color for each class, and 0 for unmarked; "
        "or GeoJSON from QuPath or QGIS; or one project that the app saved",
    )
    add("--save-palette", type=Path, metavar="JSON", required=True, help="the file to write")
    add("--names", metavar="A,B", help="of the classes, in order, with commas between them")
    add("--background", action="store_true", help="take all that is unmarked as the first class")
    add("--classes", metavar="LEGEND", help='what each mark means, as in "0=ignore,1-255=cell"')
    add(
        "--adjustment",
        choices=ADJUSTMENT_CHOICES,
        help="for each image's light or stain (default: the best on left-out images)",
    )
    add(
        "--context",
        choices=CONTEXT_CHOICES,
        help="whether classes see the texture around a pixel (default: if that does better)",
    )
    add("--despeckle", type=int, metavar="PIXELS", help="the speck size (default: from the marks)")
    add("--pixel-size", type=float, metavar="SIZE", help="the side of a pixel, for physical areas")
    add("--unit", help="of the pixel size (default: micrometers)")
    add_reading_arguments(parser)


def run(options: argparse.Namespace) -> int:
    is_project = len(options.files) == 1 and options.files[0].suffix.lower() == ".zip"
    if len(options.files) % 2 and not is_project:
        raise ValueError("Give pairs of files: each image, and then its marks. Or give a project.")
    if options.save_palette.suffix.lower() != ".json":
        raise ValueError("--save-palette must end in .json, the one format that holds classes.")
    check_outputs([options.save_palette], options.files)
    (_learn_project if is_project else _learn_pairs)(options)
    return 0


def _learn_pairs(options: argparse.Namespace) -> None:
    marks = Marks(options.files[1::2], options.background, options.classes)
    names = marks.class_names(options.names.split(",") if options.names else None)
    adjustment = options.adjustment or "auto"
    if marks.drawn:
        adjustment = marks.drawn.adjustment_for(options.files[::2], adjustment)
    context = options.context or "auto"
    learned = learn(_examples(options, marks), names, adjustment, options.despeckle, context)
    unit = DEFAULT_UNIT if options.unit is None else options.unit
    palette = replace(learned.palette, pixel_size=options.pixel_size, unit=unit)
    palette = marks.with_background(palette)
    _finish(options, replace(learned, palette=palette), marks.titles, marks.pixels, marks.ignored)


def _learn_project(options: argparse.Namespace) -> None:
    """An option that is given takes the place of the project's."""
    for name in "names", "background", "classes", "bands", "plane":
        if getattr(options, name):
            raise ValueError(f"--{name} does not go with a project, which says that itself.")
    names = "adjustment", "context", "scale", "despeckle", "pixel_size", "unit"
    asked = {name: value for name in names if (value := getattr(options, name)) is not None}
    with naming(options.files[0]):
        project = read_project(options.files[0])
        found = replace(project, learning=replace(project.learning, **asked)).learn()
    _finish(options, found.learned, list(map(str, found.numbers)), found.pixels, Counter())


def _finish(
    options: argparse.Namespace,
    learned: Learned,
    titles: list[str],
    pixels: list[int],
    unused: Counter[int],
) -> None:
    """Save the classes, and print each one's marks and accuracy."""
    palette = learned.palette
    save_palette(palette, options.save_palette)
    rows = [
        {"class": index + 1, "mark": titles[index], "name": swatch.name}
        | {
            "pixels": pixels[index],
            "dice": dice,
            "area_error_percent": learned.area_errors[index],
        }
        for index, (swatch, dice) in enumerate(zip(palette.swatches, learned.accuracy, strict=True))
    ]
    for warning in learned.warnings:
        tell(f"warning: {warning}")
    ignored = {"mark": listed(unused), "pixels": unused.total()}
    if options.json:
        choices = {"adjustment": palette.adjustment, "despeckle": palette.despeckle}
        print_json(
            choices
            | {"context": palette.has_context}
            | {
                "left_out": learned.left_out,
                "is_upper_bound": learned.is_upper_bound,
                "trials": learned.trials,
                "classes": rows,
                "ignored": ignored,
            }
        )
        return
    print_table(
        [{key: "too few marks" if v is None else v for key, v in row.items()} for row in rows]
    )
    if unused:
        print_line(f"In no class: {ignored['mark']} ({ignored['pixels']} pixels)")
    print_line(f"Dice is the accuracy on left-out {learned.left_out}, from 0 to 1.")
    print_line("The area error is on the same marks, without its sign.")
    if learned.is_upper_bound:
        print_line(
            "Dice is an upper bound, and the area error a lower one: these marks avoid the edges "
            "of the classes, where most errors are."
        )
    print_line(f"Kind: color {'with context' if palette.has_context else 'alone'}")
    trials = ", ".join(f"{name} {dice:.3f}" for name, dice in learned.trials.items())
    # Context rules adjustments out, so beside it "none" would read as a bad choice among them.
    if not palette.has_context:
        print_line(f"Adjustment: {palette.adjustment}" + f" (mean Dice: {trials})" * bool(trials))
    elif trials:
        print_line(f"Mean Dice by color alone, for each adjustment: {trials}")
    print_line(f"Speck size: {palette.despeckle} pixels")


def _examples(options: argparse.Namespace, marks: Marks) -> Iterator[Example]:
    images, asked, scale = options.files[::2], selection(options), options.scale
    read = marks.drawn.beside if marks.drawn else partial(_beside_masks, marks)
    for path, (picture, own) in zip(
        images, read(images, asked, scale and tuple(scale)), strict=True
    ):
        tell_notes(path.name, picture.notes)
        try:
            yield Example.of(picture, own)
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from error


def _beside_masks(
    marks: Marks, images: list[Path], asked: Selection, scale: Scale | None
) -> Iterator[tuple[Picture, np.ndarray]]:
    pictures = on_one_scale(images, partial(read_in_series, asked=asked), scale)
    for index, (path, picture) in enumerate(zip(images, pictures, strict=True)):
        if isinstance(picture, Exception):
            raise ImageError(f"{path}: {picture}")
        yield picture, marks.of(index, picture)
