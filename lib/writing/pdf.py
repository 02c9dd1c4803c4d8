"""PDF pages of curves, layers and text. pydyf writes the file's objects and tables."""

import io
from typing import Any

import pydyf
from PIL import Image, ImageDraw

from lib.model.palette import Swatch
from lib.model.result import Result
from lib.outlines.shapes import Shape
from lib.outlines.trace import trace
from lib.writing.lettering import draw_text, spelled, text_width
from lib.writing.size import page_scale

Drawing = list[str]  # Operators of a content stream.

LONGEST_SIDE = 14400  # Points: the limit in ISO 32000-1, annex C.
_D50 = 0.96422, 1.0, 0.82521
_LONGEST_NAME = 100  # Bytes. Annex C allows 127, and a hex code may be added.
_EM = 160  # Dots. At 10 points, that is finer than the 1,000 dpi or so that a film printer holds.
_ASCENT, _DESCENT = 192, 64
_UNICODE_MAP = """/CIDInit /ProcSet findresource begin 12 dict begin begincmap
/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def
/CMapName /Adobe-Identity-UCS def /CMapType 2 def
1 begincodespacerange <00> <FF> endcodespacerange
1 beginbfchar <41> <{}> endbfchar
endcmap CMapName currentdict /CMap defineresource pop end end"""


def result_pdf(result: Result) -> bytes:
    """One page of the whole picture, with a named layer and a spot color for each ink."""
    height, width = result.labels.shape
    outlines = trace(result)
    scale = page_scale(result, outlines)
    if result.model.press.width and max(scale * (width, height)) > LONGEST_SIDE:
        raise ValueError("The page would be over 5 m long, which is more than a PDF holds.")
    scale *= min(1, LONGEST_SIDE / max(scale * (width, height)))
    pdf = PdfFile()
    drawing = [numbers(scale[0], 0, 0, -scale[1], 0, scale[1] * height, "cm")]
    for entry, shape in outlines.stacked():
        if not shape:
            continue
        swatch = result.model.swatches[entry]
        fill = [pdf.spot_color(swatch), path_operators(shape), "f"]
        drawing += pdf.layer(swatch.name or swatch.hex, fill)
    pdf.add_page((scale[0] * width, scale[1] * height), drawing)
    return pdf.to_bytes()


def numbers(*items: float | str) -> str:
    """Operands and their operators. PDF has no exponents."""
    return " ".join(item if isinstance(item, str) else f"{item:.6f}" for item in items)


def path_operators(shape: Shape) -> str:
    rows = []
    for path in shape:
        rows.append("{:.3f} {:.3f} m".format(*path.segments[0, 0]))
        for points, is_line in zip(
            path.segments.reshape(-1, 8).tolist(), path.is_line, strict=True
        ):
            form = (
                "{6:.3f} {7:.3f} l"
                if is_line
                else "{2:.3f} {3:.3f} {4:.3f} {5:.3f} {6:.3f} {7:.3f} c"
            )
            rows.append(form.format(*points))
        rows.append("h")
    return "\n".join(rows)


class PdfFile:
    """`layer`, `spot_color` and `text` give the operators that use what they add to the file."""

    def __init__(self) -> None:
        self._pdf = pydyf.PDF()
        self._fonts, self._layers = pydyf.Dictionary(), pydyf.Dictionary()
        self._spaces = pydyf.Dictionary()
        self._inks: dict[str, tuple[Any, ...]] = {}
        resources = {"Font": self._fonts, "Properties": self._layers, "ColorSpace": self._spaces}
        self._resources = self._add(pydyf.Dictionary(resources))

    def spot_color(self, swatch: Swatch) -> str:
        """Fill with a Separation (ISO 32000-1, 8.6.6.4), which has a plate of its own."""
        name = (swatch.name or swatch.hex).encode()[:_LONGEST_NAME].decode(errors="ignore")
        ink = swatch.color, swatch.lab
        # A name stands for one plate, and these two for every plate and for none.
        if name in ("All", "None") or self._inks.setdefault(name, ink) != ink:
            name += f" {swatch.hex}"
        space: Any = "/DeviceRGB"
        bare, solid = (1, 1, 1), tuple(level / 255 for level in swatch.color)
        if swatch.lab:
            lab = {"WhitePoint": pydyf.Array(_D50), "Range": pydyf.Array([-128, 127] * 2)}
            space = pydyf.Array(["/Lab", pydyf.Dictionary(lab)])
            bare, solid = (100, 0, 0), swatch.lab
        tint = {"FunctionType": 2, "Domain": pydyf.Array([0, 1]), "N": 1}
        tint |= {"C0": pydyf.Array(bare), "C1": pydyf.Array(solid)}
        escaped = "".join(chr(c) if bytes([c]).isalnum() else f"#{c:02X}" for c in name.encode())
        key = f"S{len(self._spaces)}"
        self._spaces[key] = self._add(
            pydyf.Array(["/Separation", f"/{escaped}", space, pydyf.Dictionary(tint)])
        )
        return f"/{key} cs 1 scn"

    def layer(self, name: str, drawing: Drawing) -> Drawing:
        key = f"L{len(self._layers)}"
        group = pydyf.Dictionary({"Type": "/OCG", "Name": pydyf.String(name)})
        self._layers[key] = self._add(group)
        return [f"/OC /{key} BDC", *drawing, "EMC"]

    def text(self, text: str, x: float, baseline: float, size: float, room: float) -> str:
        """A line that is made smaller if it is wider than `room`.

        Pillow shapes it, and it becomes the one glyph of a font of its own, which maps it back to
        Unicode. So any script prints alike everywhere, and can be searched and copied.
        """
        letters = spelled(text)
        width, height = int(text_width(letters, _EM)) + _EM // 4, _ASCENT + _DESCENT
        image = Image.new("1", (width, height), 1)
        draw_text(ImageDraw.Draw(image), 0, _ASCENT, letters, _EM)
        box = [0, -_DESCENT, width, _ASCENT]
        glyph = [
            numbers(width, 0, *box, "d1"),
            numbers(width, 0, 0, height, 0, -_DESCENT, "cm"),
            f"BI /IM true /W {width} /H {height} /BPC 1 /F /AHx ID {image.tobytes().hex()}>\nEI",
        ]
        # A code maps to at most 512 bytes.
        unicode = text.encode("utf-16-be")[:512].hex()
        font = {
            "Type": "/Font",
            "Subtype": "/Type3",
            "FontBBox": pydyf.Array(box),
            "FontMatrix": pydyf.Array([1 / _EM, 0, 0, 1 / _EM, 0, 0]),
            "CharProcs": pydyf.Dictionary({"line": self._add_stream(glyph)}),
            "Encoding": pydyf.Dictionary({"Differences": pydyf.Array([ord("A"), "/line"])}),
            "FirstChar": ord("A"),
            "LastChar": ord("A"),
            "Widths": pydyf.Array([width]),
            "ToUnicode": self._add_stream([_UNICODE_MAP.format(unicode)]),
        }
        key = f"F{len(self._fonts)}"
        self._fonts[key] = self._add(pydyf.Dictionary(font))
        return numbers(
            f"BT /{key}", min(size, room * _EM / width), "Tf", x, baseline, "Td (A) Tj ET"
        )

    def add_page(self, size: tuple[float, float], drawing: Drawing) -> None:
        page = {
            "Type": "/Page",
            "Parent": self._pdf.pages.reference,
            "MediaBox": pydyf.Array([0, 0, *map(float, size)]),
            "Resources": self._resources,
            "Contents": self._add_stream(drawing),
        }
        self._pdf.add_page(pydyf.Dictionary(page))

    def to_bytes(self) -> bytes:
        catalog = self._pdf.catalog
        # Otherwise a print dialog starts at "fit to page".
        catalog["ViewerPreferences"] = pydyf.Dictionary({"PrintScaling": "/None"})
        if groups := pydyf.Array(self._layers.values()):
            shown = pydyf.Dictionary({"Order": groups})
            catalog["OCProperties"] = pydyf.Dictionary({"OCGs": groups, "D": shown})
        stream = io.BytesIO()
        self._pdf.write(stream)
        return stream.getvalue()

    def _add_stream(self, drawing: Drawing) -> bytes:
        return self._add(pydyf.Stream(drawing, compress=True))

    def _add(self, item: Any) -> bytes:
        self._pdf.add_object(item)
        return item.reference
