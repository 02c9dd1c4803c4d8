"""What `quantize` and `segment` write and print."""

import argparse
import io
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from lib.cli import printing
from lib.cli.common import check_folder, check_outputs, tell_notes
from lib.cli.console import print_json, print_line, print_table, tell
from lib.clustering.settle import Fit
from lib.color.notation import munsell_notation
from lib.mapping.analysis import Analysis
from lib.mapping.labeler import Labeler
from lib.model.palette import Palette
from lib.model.record import FitRecord
from lib.model.result import Result
from lib.palettes import WRITERS, losses, writer_for
from lib.printing.plates import is_untouched_plate, write_plates
from lib.runtime.progress import report
from lib.writing.atomic import write_files
from lib.writing.save import (
    IMAGE_FORMATS,
    check_image_extension,
    check_label_extension,
    image_notes,
    label_bytes,
    result_bytes,
)

_WITH_CONTEXT = " Its classes see texture and context."
_TIFF_EXTENSIONS = ".tif", ".tiff"


class _Output(argparse.Action):
    """It notes a closing slash, which says that a folder is meant, and which `Path` drops."""

    def __call__(self, parser: Any, options: Any, text: Any, option_string: Any = None) -> None:
        options.output = Path(text)
        options.into_folder = text.endswith(("/", os.sep)) or os.path.isdir(text)


def add_output_arguments(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(into_folder=False, probabilities=None)
    parser.add_argument(
        "-o",
        "--output",
        action=_Output,
        metavar="OUT",
        help=f"the image to write: {', '.join(IMAGE_FORMATS)}",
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


def extension_of(options: argparse.Namespace) -> str | None:
    return options.output and options.output.suffix


def check(options: argparse.Namespace, palette: Palette | None) -> None:
    if options.output:
        check_image_extension(options.output.suffix)
    printing.check(options, extension_of(options), palette)
    if options.save_palette:
        writer_for(options.save_palette.suffix)
    if options.labels:
        check_label_extension(options.labels.suffix)
    if options.probabilities and options.probabilities.suffix.lower() not in _TIFF_EXTENSIONS:
        raise ValueError("--probabilities writes a TIFF, so its name must end in .tif.")
    asked = options.output, options.save_palette, options.labels, options.films
    paths = [path for path in (*asked, options.probabilities) if path]
    inputs = [Path(path) for path in (options.image, options.palette, options.match) if path]
    if options.plates:
        check_folder(options.plates)
        # An input that is one of the folder's plates would be replaced with the rest.
        sources = [path.resolve() for path in inputs if os.path.isfile(path)]
        folder = options.plates.resolve()
        paths += [path for path in sources if path.parent == folder and is_untouched_plate(path)]
    check_outputs(paths, inputs, options.force)


def needing_whole(options: argparse.Namespace) -> str | None:
    """The first output that cannot be written by strips."""
    for option, path in ("-o", options.output), ("--labels", options.labels):
        if path and path.suffix.lower() not in _TIFF_EXTENSIONS:
            return f"{option} as {path.suffix}. Write a .tif"
    names = "plates", "films", "paper", "match", "width", "mirror", "trap", "underbase"
    return next((f"--{name}" for name in names if vars(options)[name]), None)


def deliver(options: argparse.Namespace, result: Result) -> None:
    report("Writing")
    job = printing.Job.of(options, result, extension_of(options))
    result, printed = job.result, job.printed
    files = _palette_file(options, result.model)
    if output := options.output:
        files[output] = result_bytes(printed, output.suffix, options.exact_alpha)
    if options.labels:
        files[options.labels] = label_bytes(result, options.labels.suffix)
    if options.probabilities:
        files[options.probabilities] = _probability_bytes(result)
    if options.films:
        files[options.films] = printing.film_bytes(printed)
    if options.plates:
        write_plates(printed, options.plates, files.items())
    else:
        write_files(files.items())
    for note in image_notes(result, output.suffix) if output else ():
        tell(f"note: {note}")
    for problem in job.problems or ():
        mend = problem.merge and " Mend it with --merge {} {}.".format(*np.add(problem.merge, 1))
        # After a merge, the numbers are no longer those that --merge takes.
        tell(f"warning: {problem.text}{mend if mend and not options.merge else ''}")
    _print(options, result.model, job.added_to(summary_of(result)))


def _probability_bytes(result: Result) -> bytes:
    from lib.writing.tiles import write_probabilities  # noqa: PLC0415 (It imports tifffile.)

    write_probabilities(stream := io.BytesIO(), Analysis(result.picture), result.model)
    return stream.getvalue()


def deliver_by_strips(options: argparse.Namespace, analysis: Analysis, fit: Fit) -> None:
    from lib.writing.tiles import write_by_strips  # noqa: PLC0415 (It imports tifffile.)

    others = _palette_file(options, fit.palette).items()
    labeler = Labeler(analysis, fit.palette)
    chances = (options.probabilities, analysis) if options.probabilities else None
    counts, visible = write_by_strips(
        labeler, fit.palette, options.output, options.labels, others, chances
    )
    tell_notes(options.image.name, notes := labeler.seen.notes)
    told = summary(labeler.source.shape, fit.palette, fit.record, counts, visible, notes)
    _print(options, fit.palette, told)


def deliver_file(
    options: argparse.Namespace, content: bytes, palette: Palette, told: dict[str, Any]
) -> None:
    write_files((_palette_file(options, palette) | {options.output: content}).items())
    tell_notes(options.image.name, told["notes"])
    _print(options, palette, told)


def summary_of(result: Result) -> dict[str, Any]:
    palette, notes = result.model, result.picture.notes
    told = summary(result.shape, palette, result.record, result.counts, result.visible, notes)
    return told | {"seconds": result.seconds}


def _palette_file(options: argparse.Namespace, palette: Palette) -> dict[Path, bytes]:
    path = options.save_palette
    return {path: writer_for(path.suffix)(palette)} if path else {}


def _print(options: argparse.Namespace, palette: Palette, summary: dict[str, Any]) -> None:
    for loss in losses(palette, options.save_palette.suffix) if options.save_palette else ():
        tell(f"note: {loss}")
    if options.json:
        print_json({"image": str(options.image)} | summary)
        return
    print_line(f"{len(palette)} color{'s' * (len(palette) > 1)}. {summary['reason']}")
    print_table(summary["palette"])
    if "inks" in summary:
        paper = f" Color {summary['paper']} is the paper." if "paper" in summary else ""
        print_line(f"{summary['inks']} ink{'s' * (summary['inks'] != 1)} to print.{paper}")
    if summary["unclassified"]:
        print_line(f"{summary['unclassified']} pixels are unclassified.")


def summary(
    shape: tuple[int, int],
    palette: Palette,
    record: FitRecord,
    counts: np.ndarray,
    visible: int,
    notes: Sequence[str],
) -> dict[str, Any]:
    entries = zip(palette.swatches, munsell_notation(palette.colors), counts.tolist(), strict=False)
    rows = [
        {
            "number": number,
            "hex": swatch.hex,
            "munsell": notation,
            "pixels": pixels,
            "percent": 100 * pixels / visible,
            "name": swatch.name,
        }
        for number, (swatch, notation, pixels) in enumerate(entries, 1)
    ]
    return {
        "width": shape[1],
        "height": shape[0],
        "method": record.method,
        "colors": len(rows),
        "reason": record.reason + _WITH_CONTEXT * palette.has_context,
        "palette": rows,
        "unclassified": visible - int(counts.sum()),
        "iterations": {stage.name: stage.iterations for stage in record.stages},
        "seconds": record.seconds,
        "notes": list(notes),
    }
