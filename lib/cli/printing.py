"""The options for printing: the paper, the size, films, and the shop's inks."""

import argparse
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lib.cli.console import tell
from lib.model.palette import Palette, PaletteError, as_color
from lib.model.press import Press
from lib.model.result import Result
from lib.palettes import load_swatches
from lib.printing.checks import Problem, check_print
from lib.printing.matching import match_inks
from lib.writing.paper import for_print, printed_entries, without_paper
from lib.writing.save import check_image_extension

_FOR_FILMS = "mirror", "trap", "underbase", "choke"


def add_print_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("printing", "Lengths are in mm, cm, in or pt.").add_argument
    add("--paper", metavar="HEX", help="the color that is not printed: transparent, with no film")
    add("--keep-enclosed", action="store_true", help="print enclosed areas of the paper's color")
    add("--films", type=Path, metavar="FILE", help="write a PDF with a page for each ink")
    add("--width", metavar="LENGTH", help="of films, an SVG or a PDF, ink to ink: 200mm")
    add("--mirror", action="store_true", help="flip the films from left to right")
    add("--trap", metavar="LENGTH", help="spread each ink under darker ones, such as 0.25mm")
    add("--underbase", action="store_true", help="add a film for white, for a dark garment")
    add("--choke", metavar="LENGTH", help="shrink the underbase by this (default: 0.25mm)")
    add("--match", type=Path, metavar="FILE", help="use the nearest inks of this swatch file")


def asks_for_inks(options: argparse.Namespace, extension: str | None) -> bool:
    """`extension` is that of the image to write, if there is one."""
    return bool(options.films or (extension and check_image_extension(extension).is_traced))


def check(options: argparse.Namespace, extension: str | None, palette: Palette | None) -> None:
    """Also reads the file of `--match`, once for all the images."""
    if options.paper is not None:
        as_color(options.paper)
    elif options.keep_enclosed and (palette is None or palette.paper is None):
        raise ValueError("--keep-enclosed needs --paper.")
    is_saved = options.save_palette and options.save_palette.suffix.lower() == ".json"
    for name in _FOR_FILMS:
        if getattr(options, name) and not (options.films or is_saved):
            raise ValueError(f"--{name} is for films. Ask for them with --films films.pdf.")
    if options.width and not (is_saved or asks_for_inks(options, extension)):
        raise ValueError("--width is for films, an SVG or a PDF. Ask for one with --films or -o.")
    press = (palette.press if palette else Press()).updated(**_press_fields(options))
    if options.films:
        from lib.printing.films import check_films_extension  # noqa: PLC0415 (It imports pydyf.)

        check_films_extension(options.films.suffix)
        if press.width is None:
            raise ValueError("--films needs the width of the print, such as --width 200mm.")
    try:
        options.book = options.match and load_swatches(options.match)
    except PaletteError as error:
        raise PaletteError(f"{options.match}: {error}") from error
    for note in options.book.notes if options.book else ():
        tell(f"note: {note}")


@dataclass(frozen=True)
class Job:
    """A `result` with the print's options in its palette, and the same as it is `printed`.

    `problems` is None if nothing that is made of inks was asked for.
    """

    result: Result
    printed: Result
    differences: list[float | None]
    problems: list[Problem] | None

    @classmethod
    def of(cls, options: argparse.Namespace, result: Result, extension: str | None) -> "Job":
        result = for_print(result, options.paper, **_press_fields(options))
        differences: list[float | None] = []
        if options.book:
            palette, differences = match_inks(result.model, options.book)
            result = replace(result, model=palette)
        is_checked = options.plates or asks_for_inks(options, extension)
        problems = check_print(result) if is_checked else None
        return cls(result, without_paper(result), differences, problems)

    def added_to(self, summary: dict[str, Any]) -> dict[str, Any]:
        for row, difference in zip(summary["palette"], self.differences, strict=False):
            row["difference"] = difference
        if (paper := self.result.model.paper) is not None:
            summary["paper"] = paper + 1
        if self.problems is not None:
            summary["inks"] = len(printed_entries(self.printed))
            summary["problems"] = [{"code": p.code, "text": p.text} for p in self.problems]
        return summary


def film_bytes(printed: Result) -> bytes:
    from lib.printing.films import films_pdf  # noqa: PLC0415 (Most commands write no PDF.)

    return films_pdf(printed)


def _press_fields(options: argparse.Namespace) -> dict[str, Any]:
    """A switch that is not given leaves the palette's own setting."""
    asked = {name: getattr(options, name) for name in ("width", "keep_enclosed", *_FOR_FILMS)}
    return {name: value for name, value in asked.items() if value is not False}
