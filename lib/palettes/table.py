"""Palettes in CSV: a header says which column holds what."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

from lib.color.notation import munsell_notation
from lib.model.palette import HEX_CODE, Palette, PaletteError, Swatch
from lib.palettes.lines import (
    MARKED,
    from_levels,
    is_comment,
    marked_color,
    on_line,
    refuse_number,
)
from lib.writing.tables import csv_bytes, unescaped

# Titles, the surest first. "Code" is as often a catalog's, so it yields to red, green and blue.
_HEX_TITLES = r"hex", r"(.*\W)?(hex(adecimal|code|colou?r|value)?|html)(\W.*)?"
_LEVEL_TITLES = [rf"(s?rgb )?({name[0]}|{name})( ?\(.*\))?" for name in ("red", "green", "blue")]
_VAGUE_TITLES = r"colou?r ?code", r"code", r"colou?rs?|value|rgb"
_NAME_TITLES = r"name", r".*name", r"class|ink|label|colou?r"


class Header(NamedTuple):
    titles: list[str]
    color: list[int]  # One column of codes, or three of levels
    name: int | None


def write(palette: Palette) -> bytes:
    pairs = zip(palette.swatches, munsell_notation(palette.colors), strict=True)
    return csv_bytes(
        [
            {"name": swatch.name, "hex": swatch.hex}
            | dict(zip(("red", "green", "blue"), swatch.color, strict=True))
            | {"munsell": notation}
            for swatch, notation in pairs
        ]
    )


def header(cells: list[str]) -> Header | None:
    """Which column holds what, if this row is a header. A lone title is none."""
    titles = _titles(cells)
    if sum(map(bool, titles)) < 2 or any(MARKED.search(t) or HEX_CODE.fullmatch(t) for t in titles):
        return None
    choices = (
        [[index] for index in _find(titles, *_HEX_TITLES)]
        or _level_columns(titles)
        or [[index] for index in _find(titles, *_VAGUE_TITLES)]
    )
    if not choices:
        return None
    if len(choices) > 1:
        raise PaletteError("Several columns may hold the colors. Keep one, or call one “hex”.")
    others = ["" if index in choices[0] else title for index, title in enumerate(titles)]
    return Header(titles, choices[0], next(iter(_find(others, *_NAME_TITLES)), None))


def _titles(cells: list[str]) -> list[str]:
    return [" ".join(cell.lower().replace("_", " ").split()) for cell in cells]


def _find(titles: list[str], *patterns: str) -> list[int]:
    """The columns that match the first pattern that any matches."""
    matches = ([i for i, title in enumerate(titles) if re.fullmatch(p, title)] for p in patterns)
    return next(filter(None, matches), [])


def _level_columns(titles: list[str]) -> list[list[int]]:
    """A "b" that follows an "a" is Lab's, and one that follows an "s" is HSB's."""
    red, green, blue = (_find(titles, pattern)[:3] for pattern in _LEVEL_TITLES)
    if len(blue) > 1:
        blue = [index for index in blue if titles[index - 1] not in ("a", "s")]
    return [[r, g, b] for r in red for g in green for b in blue]


def read(lines: list[str], start: int, delimiter: str, header: Header) -> Iterator[Swatch]:
    """The rows from `lines[start]` on. A quoted cell may span lines."""
    rest = (line + "\n" for line in lines[start:])
    rows = csv.reader(rest, delimiter=delimiter, skipinitialspace=True)
    while (index := start + rows.line_num) < len(lines):
        with on_line(index + 1, lines[index]):
            cells = [cell.strip() for cell in next(rows)]
            spanned = lines[index : start + rows.line_num]
            if len(spanned) > 1 and "".join(spanned).count('"') % 2:
                raise PaletteError("A quotation mark is never closed.")
            is_note = not any(cells[1:]) and is_comment(lines[index].strip())
            is_blank = not "".join(cells).strip("-:")  # Or the rule under a Markdown header
            if not is_blank and not is_note and _titles(cells) != header.titles:
                yield _swatch(cells, header)


def _swatch(cells: list[str], header: Header) -> Swatch:
    if len(header.color) == 3 and any(cells[len(header.titles) :]):
        raise PaletteError("It has more cells than the header. Put a name with a comma in quotes.")
    cells = cells + [""] * (len(header.titles) - len(cells))
    name = "" if header.name is None else unescaped(cells[header.name])
    if len(header.color) == 3:
        return from_levels([cells[index] for index in header.color], name)
    code, title = cells[header.color[0]].lstrip("'"), header.titles[header.color[0]]
    if not code:
        raise PaletteError("It has no color.")
    if title == "rgb" and len(levels := re.split(r"[\s,;/]+", code)) == 3 and code[0].isdigit():
        return from_levels(levels, name)
    if code.isdigit() and title in ("code", "value"):
        raise PaletteError(f"{code} may be a number or a color. Write #, or call the column “hex”.")
    if not re.fullmatch(r"0\d\d|(\d)\1\1", code):  # Short codes, such as 000 and 333
        refuse_number(code)
    return Swatch(marked_color(code), name)
