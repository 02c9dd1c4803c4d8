"""Films for screen printing: a PDF with a page for each ink, in solid black and at true size."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lib.color.srgb import luminance
from lib.model.result import Result
from lib.outlines import shapes
from lib.outlines.trace import trace
from lib.writing.atomic import write_files
from lib.writing.paper import Paper, without_paper
from lib.writing.pdf import LONGEST_SIDE, Drawing, PdfFile, numbers, path_operators

_POINTS = {"mm": 72 / 25.4, "cm": 72 / 2.54, "in": 72.0, "pt": 1.0}
_MM = _POINTS["mm"]
_INCHES = "inch", "inches", '"', "”", "″"
# A comma before three digits may be a decimal mark or part of 1,200, so it is refused.
_LENGTH = re.compile(r"(\d+(?:\.\d*|,\d{1,2})?|\.\d+)\s*(\D*)")

_MARGIN = 25 * _MM  # Around the artwork, for the marks and the caption.
_MARK_OFFSET, _MARK_ARM, _MARK_RADIUS, _MARK_LINE = 12 * _MM, 5 * _MM, 2.5 * _MM, 0.3 * _MM
_CAPTION_SIZE, _CAPTION_BASELINE = 10.0, 3.5 * _MM
_NARROWEST_PAGE = 110 * _MM  # A small print's caption needs room too.
_WIDTHS = 1 * _MM, 5000 * _MM
_WIDEST_SPREAD = 5 * _MM
_CIRCLE_HANDLE = 0.5523  # Of the Bézier curve that is nearest to a quarter of a unit circle.
MOST_FILMS = 32
DEFAULT_CHOKE = "0.25mm"


def parse_length(text: str, what: str) -> float:
    """In points, from "200mm", "20,5 cm" or "8 in". Only 0 needs no unit."""
    if found := _LENGTH.fullmatch(str(text).strip().lower()):
        number, unit = float(found[1].replace(",", ".")), found[2].rstrip(".")
        if (unit := "in" if unit in _INCHES else unit) in _POINTS or not (number or unit):
            return number * _POINTS.get(unit, 0)
    raise ValueError(
        f"The {what} must be a number and a unit (mm, cm, in or pt), such as "
        f"{'200mm or 8.5in' if what == 'width' else '0.25mm'}, not “{str(text)[:40]}”."
    )


@dataclass(frozen=True)
class Press:
    """How the films are to be made. Lengths are in points. No `choke` means no underbase."""

    width: float
    mirror: bool = False
    trap: float = 0.0
    choke: float | None = None

    @classmethod
    def of(
        cls,
        width: str,
        mirror: bool = False,
        trap: str | None = None,
        underbase: bool = False,
        choke: str | None = None,
    ) -> "Press":
        """From lengths as people type them."""
        if choke and not underbase:
            raise ValueError("A choke shrinks the underbase, so ask for an underbase too.")
        press = cls(
            parse_length(width, "width"),
            mirror,
            parse_length(trap or "0", "trap"),
            parse_length(choke or DEFAULT_CHOKE, "choke") if underbase else None,
        )
        if not _WIDTHS[0] <= press.width <= _WIDTHS[1]:
            raise ValueError("The width must be from 1 mm to 5,000 mm.")
        if max(press.trap, press.choke or 0) > _WIDEST_SPREAD:
            raise ValueError("A trap or a choke can be at most 5 mm. About 0.25 mm is usual.")
        return press


def save_films(
    result: Result,
    path: str | os.PathLike[str],
    *,
    width: str,
    paper: Paper | None = None,
    keep_enclosed: bool = False,
    mirror: bool = False,
    trap: str | None = None,
    underbase: bool = False,
    choke: str | None = None,
) -> None:
    """Write a PDF with a film for each ink: solid black, with registration marks and a caption.

    Parameters
    ----------
    result : Result
    path : path
        Ending in `.pdf`.
    width : str
        Of the print, from its leftmost ink to its rightmost, such as "200mm", "20cm" or "8in".
    paper : color, optional
        The color that is not printed, and gets no film.
    keep_enclosed : bool, default False
        Print the areas of the paper's color that other inks enclose.
    mirror : bool, default False
        Flip each page from left to right.
    trap : str, optional
        How far an ink spreads under the darker inks beside it, such as "0.25mm".
    underbase : bool, default False
        Begin with a film for white under all the inks, for a dark garment.
    choke : str, default "0.25mm"
        How far the underbase stays inside the print's edge.

    Examples
    --------
    >>> from lib import quantize
    >>> logo = np.pad(np.zeros((20, 40), np.uint8), 10, constant_values=255)
    >>> save_films(quantize(logo), "films.pdf", width="200mm", paper="ffffff")
    >>> Path("films.pdf").read_bytes()[:5]
    b'%PDF-'
    """
    check_films_extension(Path(path).suffix)
    press = Press.of(width, mirror, trap, underbase, choke)
    write_files([(Path(path), films_pdf(without_paper(result, paper, keep_enclosed), press))])


def check_films_extension(extension: str) -> None:
    if extension.lower() != ".pdf":
        raise ValueError(f"Films must end in .pdf, not {extension!r}.")


def why_no_films(result: Result) -> str:
    if result.unclassified:
        return "Films must cover every pixel, but the distance limit leaves some out."
    if (count := np.count_nonzero(result.counts)) > MOST_FILMS:
        return f"Films are for at most {MOST_FILMS} inks, not {count}. Ask for fewer colors."
    return ""


def films_pdf(result: Result, press: Press) -> bytes:
    if why := why_no_films(result):
        raise ValueError(why)
    outlines, inks = trace(result), np.flatnonzero(result.counts).tolist()
    if not (whole := outlines.region(*inks)):
        raise ValueError("Nothing is left to print.")
    sheet, films = _Sheet.around(whole, press), []
    if press.choke is not None:
        films.append(("White underbase", _choked(whole, press.choke / sheet.scale)))
    lightness = luminance(result.palette)
    dark_first = sorted(inks, key=lambda entry: lightness[entry])
    for entry in inks:
        shape = path_operators(outlines.region(entry))
        artwork, rank = [shape, "f"], dark_first.index(entry)
        if press.trap and rank:
            # The ink spreads only where a darker one covers it, so the print looks as it did. The
            # clip includes the ink itself, or its edge would leave a hairline through the spread.
            clip = path_operators(outlines.region(*dark_first[: rank + 1]))
            artwork += [clip, "W n", numbers(2 * press.trap / sheet.scale, "w"), shape, "S"]
        films.append((f"{result.model.swatches[entry].hex} {result.names[entry]}".strip(), artwork))

    pdf = PdfFile()
    for number, (name, artwork) in enumerate(films, 1):
        # The name is last, where one that runs from right to left disturbs nothing.
        caption = f"{number}/{len(films)}  ·  {sheet.size}  ·  {name}"
        sheet.add_to(pdf, artwork, caption, press.mirror)
    return pdf.to_bytes()


def _choked(shape: shapes.Shape, choke: float) -> Drawing:
    """A white line along the edge takes the choke off it."""
    if not choke:
        return [path_operators(shape), "f"]
    return ["1 G", numbers(2 * choke, "w"), path_operators(shape), "B"]


@dataclass(frozen=True)
class _Sheet:
    """What all the pages share. `corner` is the print's top left in pixels, the rest in points."""

    corner: np.ndarray
    scale: float
    width: float
    height: float

    @classmethod
    def around(cls, shape: shapes.Shape, press: Press) -> "_Sheet":
        t = np.linspace(0, 1, 17)[:, None]
        weights = np.array([1, 3, 3, 1]) * t ** np.arange(4) * (1 - t) ** np.arange(4)[::-1]
        points = (weights @ np.concatenate([path.segments for path in shape])).reshape(-1, 2)
        across, down = np.ptp(points, axis=0)
        scale = press.width / across
        if max(press.width, down * scale) + 2 * _MARGIN > LONGEST_SIDE:
            raise ValueError("The films would be over 5 m long, which is more than a PDF holds.")
        return cls(points.min(axis=0), scale, press.width, down * scale)

    @property
    def size(self) -> str:
        return f"{self.width / _MM:.1f} × {self.height / _MM:.1f} mm"

    def add_to(self, pdf: PdfFile, artwork: Drawing, caption: str, mirror: bool) -> None:
        page = max(self.width + 2 * _MARGIN, _NARROWEST_PAGE), self.height + 2 * _MARGIN
        left, top, scale = (page[0] - self.width) / 2, _MARGIN + self.height, self.scale
        origin = left - self.corner[0] * scale, top + self.corner[1] * scale
        indent = _MARK_OFFSET
        drawing = [
            numbers(-1, 0, 0, 1, page[0], 0, "cm") if mirror else "",
            "0 g 0 G q 1 j 1 J",
            numbers(scale, 0, 0, -scale, *origin, "cm"),
            *artwork,
            "Q",
            *self._marks(left),
            pdf.text(caption, indent, _CAPTION_BASELINE, _CAPTION_SIZE, page[0] - 2 * indent),
        ]
        pdf.add_page(page, drawing)

    def _marks(self, left: float) -> Drawing:
        """A target off each corner, and on the center line, by which a screen is lined up."""
        drawing = [numbers(_MARK_LINE, "w")]
        quarter = np.array([1, 1 + _CIRCLE_HANDLE * 1j, _CIRCLE_HANDLE + 1j, 1j]) * _MARK_RADIUS
        turned = quarter * 1j ** np.arange(4)[:, None]
        circle = np.dstack([turned.real, turned.imag])
        for x in left - _MARK_OFFSET, left + self.width / 2, left + self.width + _MARK_OFFSET:
            for y in _MARGIN - _MARK_OFFSET, _MARGIN + self.height + _MARK_OFFSET:
                drawing += [
                    numbers(x - _MARK_ARM, y, "m", x + _MARK_ARM, y, "l"),
                    numbers(x, y - _MARK_ARM, "m", x, y + _MARK_ARM, "l"),
                    path_operators([shapes.Path(circle + np.array([x, y]), np.zeros(4, bool))]),
                ]
        return [*drawing, "S"]
