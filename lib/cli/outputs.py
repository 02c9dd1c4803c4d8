"""What `quantize` and `segment` write and print."""

import argparse
from pathlib import Path

from lib.cli.common import check_outputs
from lib.cli.console import print_json, print_line, print_table, tell
from lib.color.srgb import to_hex
from lib.files.atomic import write_files
from lib.files.save import check_image_extension, result_bytes
from lib.picture import Picture
from lib.progress import report
from lib.result import Result


def add_output_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="OUT",
        help="the image to write: .png, .gif, .webp or .tif",
    )
    parser.add_argument("--force", action="store_true", help="let an output replace an input")


def check(options: argparse.Namespace) -> None:
    if options.output:
        check_image_extension(options.output.suffix)
        check_outputs([options.output], [options.image], options.force)


def deliver(options: argparse.Namespace, picture: Picture, result: Result, reason: str) -> None:
    report("Writing")
    if options.output:
        write_files([(options.output, result_bytes(result, options.output.suffix))])
        is_soft = result.alpha is not None and ((result.alpha > 0) & (result.alpha < 255)).any()
        if is_soft and options.output.suffix.lower() == ".gif":
            tell("note: GIF has no partial transparency, so soft edges became hard.")
    rows = [
        {"hex": to_hex(color), "pixels": int(pixels), "percent": 100 * float(share)}
        for color, pixels, share in zip(result.palette, result.counts, result.shares, strict=True)
    ]
    if options.json:
        print_json(
            {
                "image": str(options.image),
                "width": picture.shape[1],
                "height": picture.shape[0],
                "method": result.method,
                "colors": len(rows),
                "reason": reason,
                "palette": rows,
                "iterations": result.iterations,
                "seconds": result.seconds,
                "notes": list(picture.notes),
            }
        )
    else:
        print_line(f"{len(rows)} color{'s' * (len(rows) > 1)}. {reason}")
        print_table(rows)
