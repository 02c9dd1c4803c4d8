"""Films for screen printing: a PDF with a page for each ink, in solid black and at true size."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lib.color.srgb import luminance
from lib.model.press import MM
from lib.model.result import Result
from lib.outlines import shapes
from lib.outlines.trace import trace
from lib.printing.checks import MOST_FILMS
from lib.writing.atomic import write_files
from lib.writing.paper import Paper, printed_entries, without_paper
from lib.writing.pdf import LONGEST_SIDE, Drawing, PdfFile, numbers, path_operators
from lib.writing.size import bounds, fitted_scale

_MARGIN = 25 * MM  # Around the artwork, for the marks and the caption.
_MARK_OFFSET, _MARK_ARM, _MARK_RADIUS, _MARK_LINE = 12 * MM, 5 * MM, 2.5 * MM, 0.3 * MM
_CAPTION_SIZE, _CAPTION_BASELINE = 10.0, 3.5 * MM
_NARROWEST_PAGE = 110 * MM  # A small print's caption needs room too.
_CIRCLE_HANDLE = 0.5523  # Of the Bézier curve that is nearest to a quarter of a unit circle.


def save_films(
    result: Result,
    path: str | os.PathLike[str],
    *,
    width: str | None = None,
    paper: Paper | None = None,
    keep_enclosed: bool | None = None,
    mirror: bool | None = None,
    trap: str | None = None,
    underbase: bool | None = None,
    choke: str | None = None,
) -> None:
    """Write a PDF with a film for each ink: solid black, with registration marks and a caption.

    An option that is left out is as the result's palette has it.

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
    result = without_paper(
        result, paper, keep_enclosed=keep_enclosed, width=width,
        mirror=mirror, trap=trap, underbase=underbase, choke=choke,
    )  # fmt: skip
    write_files([(Path(path), films_pdf(result))])


def check_films_extension(extension: str) -> None:
    if extension.lower() != ".pdf":
        raise ValueError(f"Films must end in .pdf, not {extension!r}.")


def why_no_films(result: Result) -> str:
    if result.unclassified:
        return "Films must cover every pixel, but the distance limit leaves some out."
    if (count := np.count_nonzero(result.counts)) > MOST_FILMS:
        return f"Films are for at most {MOST_FILMS} inks, not {count}. Ask for fewer colors."
    return ""


def films_pdf(result: Result) -> bytes:
    if why := why_no_films(result):
        raise ValueError(why)
    outlines, inks, press = trace(result), printed_entries(result), result.model.press
    whole = outlines.region(*inks)
    sheet, films = _Sheet.around(whole, result), []
    if press.underbase:
        films.append(("White underbase", sheet.choked(whole, press.choke_points)))
    lightness = luminance(result.palette)
    dark_first = sorted(inks, key=lambda entry: lightness[entry])
    for entry in inks:
        shape = sheet.path(outlines.region(entry))
        artwork, rank = [shape, "f"], dark_first.index(entry)
        if press.trap_points and rank:
            # The ink spreads only where a darker one covers it, so the print looks as it did. The
            # clip includes the ink itself, or its edge would leave a hairline through the spread.
            clip = sheet.path(outlines.region(*dark_first[: rank + 1]))
            artwork += [clip, "W n", numbers(2 * press.trap_points, "w"), shape, "S"]
        films.append((f"{result.model.swatches[entry].hex} {result.names[entry]}".strip(), artwork))

    pdf = PdfFile()
    for number, (name, artwork) in enumerate(films, 1):
        # The name is last, where one that runs from right to left disturbs nothing.
        caption = f"{number}/{len(films)}  ·  {sheet.size}  ·  {name}"
        sheet.add_to(pdf, artwork, caption, press.mirror)
    return pdf.to_bytes()


@dataclass(frozen=True)
class _Sheet:
    """What all the pages share. `corner` is the print's top left in pixels, the rest in points."""

    corner: np.ndarray
    scale: np.ndarray
    width: float
    height: float

    @classmethod
    def around(cls, shape: shapes.Shape, result: Result) -> "_Sheet":
        corner, extent = bounds(shape)
        scale = fitted_scale(result, extent[0])
        if max(extent * scale) + 2 * _MARGIN > LONGEST_SIDE:
            raise ValueError("The films would be over 5 m long, which is more than a PDF holds.")
        return cls(corner, scale, *(extent * scale))

    @property
    def size(self) -> str:
        return f"{self.width / MM:.1f} × {self.height / MM:.1f} mm"

    def path(self, shape: shapes.Shape) -> str:
        """In points, so that a trap or a choke is even where pixels are not square."""
        return path_operators(
            [path._replace(segments=path.segments * self.scale) for path in shape]
        )

    def choked(self, shape: shapes.Shape, choke: float) -> Drawing:
        """A white line along the edge takes the choke off it."""
        if not choke:
            return [self.path(shape), "f"]
        return ["1 G", numbers(2 * choke, "w"), self.path(shape), "B"]

    def add_to(self, pdf: PdfFile, artwork: Drawing, caption: str, mirror: bool) -> None:
        page = max(self.width + 2 * _MARGIN, _NARROWEST_PAGE), self.height + 2 * _MARGIN
        left, top, scale = (page[0] - self.width) / 2, _MARGIN + self.height, self.scale
        origin = left - self.corner[0] * scale[0], top + self.corner[1] * scale[1]
        indent = _MARK_OFFSET
        drawing = [
            numbers(-1, 0, 0, 1, page[0], 0, "cm") if mirror else "",
            "0 g 0 G q 1 j 1 J",
            numbers(1, 0, 0, -1, *origin, "cm"),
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
