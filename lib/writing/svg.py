"""Results as SVG: one named group and one fill for each ink."""

import re
from html import escape

from lib.model.result import Result
from lib.outlines.shapes import Path, Shape
from lib.outlines.trace import trace
from lib.writing.size import page_scale

_INKSCAPE = "http://www.inkscape.org/namespaces/inkscape"
_NOT_XML = dict.fromkeys((0xFFFE, 0xFFFF))  # A swatch's name holds no other character XML forbids.


def svg_bytes(result: Result) -> bytes:
    outlines = trace(result)
    width, height = outlines.width, outlines.height
    size = f'width="{width}" height="{height}"'
    if result.dpi or result.model.press.width:
        across, down = page_scale(result, outlines) / 72
        size = f'width="{width * across:.6g}in" height="{height * down:.6g}in"'
        if result.dpi and result.dpi[0] != result.dpi[1]:
            size += ' preserveAspectRatio="none"'
    rows = [
        f'<svg xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="{_INKSCAPE}" {size} '
        f'viewBox="0 0 {width} {height}">'
    ]
    for entry, shape in outlines.stacked():
        if not shape:
            continue
        swatch = result.model.swatches[entry]
        name = escape((swatch.name or swatch.hex).translate(_NOT_XML))
        # Illustrator names a group by its id, which allows few characters, and Inkscape by label.
        words = re.findall(r"[A-Za-z0-9]+", swatch.name or swatch.hex)
        rows += [
            f'<g id="{"-".join(["ink", str(entry + 1), *words])}" inkscape:groupmode="layer" '
            f'inkscape:label="{name}" fill="{swatch.hex}"><title>{name}</title>',
            f'<path d="{path_data(shape)}"/></g>',
        ]
    return "\n".join([*rows, "</svg>\n"]).encode()


def path_data(shape: Shape) -> str:
    """The `d` attribute of a path, to a hundredth of a pixel."""
    return "\n".join(map(_subpath, shape))


def _subpath(path: Path) -> str:
    rows = path.segments.round(2).reshape(-1, 8).tolist()
    steps = (
        "L{6:.7g} {7:.7g}".format(*row)
        if is_line
        else "C{2:.7g} {3:.7g} {4:.7g} {5:.7g} {6:.7g} {7:.7g}".format(*row)
        for row, is_line in zip(rows, path.is_line.tolist(), strict=True)
    )
    return f"M{rows[0][0]:.7g} {rows[0][1]:.7g}{''.join(steps)}Z"
