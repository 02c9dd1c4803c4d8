"""CSV files and pasted hex codes: a table if there is a header, and else line by line."""

import csv
import re

from lib.model.palette import PaletteError, Swatch
from lib.model.swatch_book import SwatchBook
from lib.palettes import table
from lib.palettes.lines import is_comment, on_line, swatches_in


def read(lines: list[str]) -> SwatchBook:
    lines = [re.sub(r"[\u200b\ufeff]", "", line).strip(" \xa0") for line in lines]
    swatches = _as_table(lines)
    if swatches is None:
        swatches = _line_by_line(lines)
    if not swatches:
        first = [f": line {n} is “{line[:60]}”" for n, line in enumerate(lines, 1) if line][:1]
        raise PaletteError(f"No color such as #3c286e was found{''.join(first)}.")
    if max(max(swatch.color) for swatch in swatches) == 1 and not re.search(
        r"(0[01]){3}", "\n".join(lines)
    ):
        raise PaletteError("No level is above 1. Give red, green and blue from 0 to 255.")
    return SwatchBook(tuple(swatches))


def _as_table(lines: list[str]) -> list[Swatch] | None:
    """What stands above a header is a title, even "Order 123456", unless it has a marked code."""
    for number, line in enumerate(lines, 1):
        if is_comment(line):
            continue
        with on_line(number, line):
            header = table.header(_cells(line))
        if header:
            return list(table.read(lines, number, _delimiter(line), header))
        if re.search(r"(?i)#[0-9a-f]{3}", line):
            break
    return None


def _line_by_line(lines: list[str]) -> list[Swatch]:
    swatches: list[Swatch] = []
    for number, line in enumerate(lines, 1):
        with on_line(number, line):
            if is_comment(line) or not any(cells := _cells(line)):
                continue
            found = swatches_in(cells)
            if swatches and not found:  # Before the first color, a line of words is a title.
                raise PaletteError("It holds no color such as #3c286e.")
            swatches += found
    return swatches


def _delimiter(line: str) -> str:
    unquoted = re.sub(r'"[^"]*"', "", line)
    return next((mark for mark in "\t;|" if mark in unquoted), ",")


def _cells(line: str) -> list[str]:
    reader = csv.reader([line], delimiter=_delimiter(line), skipinitialspace=True)
    return [cell.strip() for cell in next(reader)]
