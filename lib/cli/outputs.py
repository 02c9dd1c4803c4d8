"""What `quantize` and `segment` write and print."""

import argparse
import os
from pathlib import Path
from typing import Any

from lib.cli import printing
from lib.cli.common import check_folder, check_outputs
from lib.cli.console import print_json, print_line, print_table, tell
from lib.color.notation import munsell_notation
from lib.color.srgb import to_hex
from lib.model.picture import Picture
from lib.model.result import Result
from lib.palettes import WRITERS, losses, writer_for
from lib.printing.plates import is_untouched_plate, write_plates
from lib.runtime.progress import report
from lib.writing.atomic import write_files
from lib.writing.save import check_image_extension, check_label_extension, label_bytes, result_bytes


class _Output(argparse.Action):
    """It notes a closing slash, which says that a folder is meant, and which `Path` drops."""

    def __call__(self, parser: Any, options: Any, text: Any, option_string: Any = None) -> None:
        options.output = Path(text)
        options.into_folder = text.endswith(("/", os.sep)) or os.path.isdir(text)


def add_output_arguments(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(into_folder=False)
    parser.add_argument(
        "-o",
        "--output",
        action=_Output,
        metavar="OUT",
        help="the image to write: .png, .gif, .webp, .tif, .svg or .pdf",
    )
    parser.add_argument(
        "--save-palette", type=Path, metavar="FILE", help=f"write the palette: {', '.join(WRITERS)}"
    )
    parser.add_argument(
        "--labels",
        type=Path,
        metavar="FILE",
        help="write each pixel's class number, from 1, and 0 for none: .png or .tif",
    )
    parser.add_argument(
        "--plates",
        type=Path,
        metavar="DIR",
        help="write a 1-bit PNG for each ink, in place of earlier plates",
    )
    parser.add_argument(
        "--exact-alpha",
        action="store_true",
        help="keep every level of a PNG's transparency, in a larger file",
    )
    parser.add_argument("--force", action="store_true", help="let an output replace an input")
    printing.add_print_arguments(parser)


def check(options: argparse.Namespace) -> None:
    printing.check(options)
    if options.output:
        check_image_extension(options.output.suffix)
    if options.save_palette:
        writer_for(options.save_palette.suffix)
    if options.labels:
        check_label_extension(options.labels.suffix)
    asked = options.output, options.save_palette, options.labels, options.films
    paths = [path for path in asked if path]
    inputs = [options.image, *([Path(options.palette)] if options.palette else [])]
    if options.plates:
        check_folder(options.plates)
        # An input that is one of the folder's plates would be replaced with the rest.
        sources = [path.resolve() for path in inputs if os.path.isfile(path)]
        folder = options.plates.resolve()
        paths += [path for path in sources if path.parent == folder and is_untouched_plate(path)]
    check_outputs(paths, inputs, options.force)


def deliver(options: argparse.Namespace, picture: Picture, result: Result) -> None:
    report("Writing")
    files, printed = {}, printing.printed(options, result)
    if options.output:
        files[options.output] = image_bytes(options, printed, options.output.suffix)
    if options.save_palette:
        files[options.save_palette] = writer_for(options.save_palette.suffix)(result.model)
    if options.labels:
        files[options.labels] = label_bytes(result, options.labels.suffix)
    if options.films:
        files[options.films] = printing.film_bytes(options, printed)
    if options.plates:
        write_plates(printed, options.plates, files.items())
    else:
        write_files(files.items())
    if options.save_palette:
        for loss in losses(result.model, options.save_palette.suffix):
            tell(f"note: {loss}")
    for note in image_notes(result, options.output.suffix) if options.output else ():
        tell(f"note: {note}")
    print_result(options, picture, result)


def image_bytes(options: argparse.Namespace, result: Result, extension: str) -> bytes:
    return result_bytes(result, extension, options.exact_alpha)


def image_notes(result: Result, extension: str) -> list[str]:
    alpha = result.alpha
    if extension.lower() == ".gif" and alpha is not None and ((alpha > 0) & (alpha < 255)).any():
        return ["GIF has no partial transparency, so soft edges became hard."]
    return []


def print_result(options: argparse.Namespace, picture: Picture, result: Result) -> None:
    if options.json:
        print_json({"image": str(options.image)} | summary(picture, result))
    else:
        rows = _rows(result)
        print_line(f"{len(rows)} color{'s' * (len(rows) > 1)}. {result.reason}")
        print_table(rows)
        if result.unclassified:
            print_line(f"{result.unclassified} pixels are unclassified.")


def summary(picture: Picture, result: Result) -> dict[str, Any]:
    rows = _rows(result)
    return {
        "width": result.shape[1],
        "height": result.shape[0],
        "method": result.method,
        "colors": len(rows),
        "reason": result.reason,
        "palette": rows,
        "unclassified": result.unclassified,
        "iterations": result.iterations,
        "seconds": result.seconds,
        "notes": list(picture.notes),
    }


def _rows(result: Result) -> list[dict[str, Any]]:
    return [
        {
            "number": index + 1,
            "hex": to_hex(color),
            "munsell": notation,
            "pixels": int(result.counts[index]),
            "percent": 100 * int(result.counts[index]) / result.visible,
            "name": name,
        }
        for index, (color, notation, name) in enumerate(
            zip(result.palette, munsell_notation(result.palette), result.names, strict=True)
        )
    ]
