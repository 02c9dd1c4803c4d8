"""The options for printing: the paper, and films."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from lib.model.palette import as_color
from lib.model.result import Result
from lib.writing.paper import without_paper

if TYPE_CHECKING:
    from lib.printing.films import Press


def add_print_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("printing", "Lengths are in mm, cm, in or pt.").add_argument
    add("--paper", metavar="HEX", help="the color that is not printed: transparent, with no film")
    add("--keep-enclosed", action="store_true", help="print enclosed areas of the paper's color")
    add("--films", type=Path, metavar="FILE", help="write a PDF with a page for each ink")
    add("--width", metavar="LENGTH", help="of the print on the films, ink to ink, such as 200mm")
    add("--mirror", action="store_true", help="flip the films from left to right")
    add("--trap", metavar="LENGTH", help="spread each ink under darker ones, such as 0.25mm")
    add("--underbase", action="store_true", help="add a film for white, for a dark garment")
    add("--choke", metavar="LENGTH", help="shrink the underbase by this (default: 0.25mm)")


def check(options: argparse.Namespace) -> None:
    if options.paper is not None:
        as_color(options.paper)
    elif options.keep_enclosed:
        raise ValueError("--keep-enclosed needs --paper.")
    if options.films:
        _press(options)
    for name in ("width", "mirror", "trap", "underbase", "choke"):
        if getattr(options, name) and not options.films:
            raise ValueError(f"--{name} is for films. Ask for them with --films films.pdf.")


def printed(options: argparse.Namespace, result: Result) -> Result:
    return without_paper(result, options.paper, options.keep_enclosed)


def film_bytes(options: argparse.Namespace, result: Result) -> bytes:
    from lib.printing.films import films_pdf  # noqa: PLC0415 (Most commands write no PDF.)

    return films_pdf(result, _press(options))


def _press(options: argparse.Namespace) -> "Press":
    from lib.printing.films import Press, check_films_extension  # noqa: PLC0415

    check_films_extension(options.films.suffix)
    if options.width is None:
        raise ValueError("--films needs the width of the print, such as --width 200mm.")
    return Press.of(options.width, options.mirror, options.trap, options.underbase, options.choke)
