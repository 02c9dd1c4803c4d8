"""CSS custom properties."""

import re

from lib.color.notation import munsell_notation
from lib.model.palette import Palette, PaletteError, Swatch
from lib.model.swatch_book import SwatchBook
from lib.palettes.lines import MARKED, marked_color, on_line
from lib.writing.names import safe_name

SIGNATURE = re.compile(r"(?m)^[ \t]*(:root\s*\{|--\w[\w-]*[ \t]*:)")
_PROPERTY = re.compile(r"(?<![\w-])--([\w-]+)\s*:([^;}]*)")


def write(palette: Palette) -> bytes:
    lines, taken = [], set()
    pairs = zip(palette.swatches, munsell_notation(palette.colors), strict=True)
    for number, (swatch, notation) in enumerate(pairs, 1):
        name = safe_name(swatch.name).lower() or f"color-{number}"
        while name in taken:
            name += f"-{number}"
        taken.add(name)
        lines.append(f"  --{name}: {swatch.hex}; /* {notation} */")
    return "\n".join([":root {", *lines, "}", ""]).encode()


def read(lines: list[str]) -> SwatchBook:
    # A comment leaves its line breaks, so that messages count lines as an editor does.
    text = re.sub(r"(?s)/\*.*?(\*/|\Z)", lambda c: "\n" * c[0].count("\n"), "\n".join(lines))
    swatches: list[Swatch] = []
    for number, line in enumerate(text.split("\n"), 1):
        with on_line(number, line):
            for name, value in _PROPERTY.findall(line):
                if not MARKED.fullmatch(value.strip()):
                    raise PaletteError(f"--{name[:40]} is not a hex code or an rgb() color.")
                is_unnamed = name == f"color-{len(swatches) + 1}"
                swatches.append(Swatch(marked_color(value.strip()), "" if is_unnamed else name))
    return SwatchBook(tuple(swatches))
