"""The text palettes of Paint Shop Pro (JASC) and Paint.NET."""

import re

from lib.model.notes import Note
from lib.model.palette import PaletteError, Swatch, as_color
from lib.model.swatch_book import SwatchBook
from lib.palettes.lines import from_levels, on_line

JASC_SIGNATURE = "JASC-PAL"
_ARGB = re.compile(r"(?i)\s*([0-9a-f]{2})([0-9a-f]{6})\s*(;.*)?")


def read_jasc(lines: list[str]) -> SwatchBook:
    """The signature, a version, the number of colors, and a line for each."""
    rows = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
    swatches = []
    for number, line in rows[3:]:
        with on_line(number, line):
            if len(levels := line.split()) not in (3, 4):  # Aseprite adds an opacity.
                raise PaletteError("Expected red, green and blue.")
            swatches.append(from_levels(levels[:3], ""))
    number, line = rows[:3][-1]
    with on_line(number, line):
        if line.strip().lstrip("0") != str(len(swatches)):
            raise PaletteError(
                f"It should count the colors that follow, which are {len(swatches)}."
            )
    return SwatchBook(tuple(swatches))


def is_paint_net(lines: list[str]) -> bool:
    """Its opening comment is what says that the opacity comes first."""
    return "".join(lines).lstrip().startswith(";") and any(map(_ARGB.fullmatch, lines))


def read_paint_net(lines: list[str]) -> SwatchBook:
    """Repeats are dropped, because the program fills its 96 places with white."""
    opacities, colors = set(), []
    for number, line in enumerate(lines, 1):
        if not line.partition(";")[0].strip():
            continue
        with on_line(number, line):
            if not (code := _ARGB.fullmatch(line)):
                raise PaletteError("Expected eight digits, such as FF3C286E.")
        opacities.add(opacity := int(code[1], 16))
        if opacity:
            colors.append(as_color(code[2]))
    note = Note(
        "transparency", "Translucent colors were made opaque, and transparent ones left out."
    )
    swatches = tuple(map(Swatch, dict.fromkeys(colors)))
    return SwatchBook(swatches, notes=() if opacities == {255} else (note,))
