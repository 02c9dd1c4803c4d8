"""GIMP palettes, which Inkscape and Krita read too."""

import re

from lib.model.palette import Palette, PaletteError
from lib.model.swatch_book import SwatchBook
from lib.palettes.lines import from_levels, on_line

SIGNATURE = "GIMP Palette"


def write(palette: Palette) -> bytes:
    rows = [
        "{:3} {:3} {:3}\t{}".format(*swatch.color, swatch.name or swatch.hex)
        for swatch in palette.swatches
    ]
    return "\n".join([SIGNATURE, "Name: Fewhue", "#", *rows, ""]).encode()


def read(lines: list[str]) -> SwatchBook:
    swatches, has_alpha = [], False
    for number, line in enumerate(map(str.strip, lines), 1):
        has_alpha |= line == "Channels: RGBA"  # As Aseprite writes it.
        if not line or re.match(rf"(?i)#|{SIGNATURE}|(Name|Columns|Channels)\s*:", line):
            continue
        with on_line(number, line):
            words = line.split()
            if len(words) < 3:
                raise PaletteError("Expected red, green and blue, and then a name.")
            swatches.append(from_levels(words[:3], " ".join(words[3 + has_alpha :])))
    return SwatchBook(tuple(swatches))
