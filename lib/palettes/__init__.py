"""Palette files, in and out. docs/reference/palettes.md describes each format."""

import math
import os
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from lib.model import palette_json
from lib.model.notes import Note
from lib.model.palette import Palette, PaletteError, PaletteLike
from lib.model.swatch_book import MAX_SWATCHES, SwatchBook
from lib.palettes import ase, card, css, editors, gpl, lists, photoshop, png, table
from lib.writing.atomic import write_files

MAX_BYTES = 2**20
_MOST_WORDS = 25_000  # About 100 for each of 256 colors. A line's end counts as one.
_MOST_BOOK_WORDS = 20 * MAX_SWATCHES
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # What Excel saves in Western locales
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")  # No text has these.


@dataclass(frozen=True)
class PaletteFormat:
    """A format that palettes are written in. `notes` tells of losses beside centers and Lab."""

    title: str
    mime: str
    write: Callable[[Palette], bytes]
    holds_centers: bool = False
    holds_lab: bool = False
    notes: Callable[[Palette], list[Note]] = lambda _: []


WRITERS = {
    ".json": PaletteFormat(
        "Fewhue JSON", "application/json", palette_json.write, holds_centers=True, holds_lab=True
    ),
    ".ase": PaletteFormat("Adobe ASE", "application/octet-stream", ase.write, holds_lab=True),
    ".gpl": PaletteFormat("GIMP", "application/octet-stream", gpl.write),
    ".css": PaletteFormat("CSS", "text/css", css.write),
    ".csv": PaletteFormat("CSV", "text/csv", table.write),
    ".png": PaletteFormat("Swatch card", "image/png", card.write, notes=card.notes),
}
_CENTERS_LOST = Note(
    "centers-lost",
    "Only the JSON holds merged, taught or recolored classes. Other formats keep one color for "
    "each, and will sort the pixels differently.",
)
_CONTEXT_LOST = Note(
    "context-lost",
    "Only the JSON holds classes that see texture and context. Other formats keep one color for "
    "each, and will sort the pixels by that alone.",
)
_PRINT_LOST = Note("print-lost", "Only the JSON holds the paper and the print's settings.")
_LAB_LOST = Note("lab-lost", "Only the JSON and the ASE hold the Lab values of spot colors.")


def load_palette(file: str | os.PathLike[str] | bytes) -> Palette:
    """Read a palette file, recognized by its content. See docs/reference/palettes.md.

    Parameters
    ----------
    file : path or bytes

    Returns
    -------
    Palette

    Examples
    --------
    >>> len(load_palette(b"name,hex\\nNavy,#14305c\\nGold,#ffc21a"))
    2
    """
    return _as_palette(_read_file(file, _MOST_WORDS))


def load_swatches(file: str | os.PathLike[str] | bytes) -> SwatchBook:
    """Read a shop's swatch file of up to 5,000 colors, for `match_inks`.

    Parameters
    ----------
    file : path or bytes
        In any format that `load_palette` reads.

    Returns
    -------
    SwatchBook
        With `swatches`, and `notes` on what was converted.

    Examples
    --------
    >>> load_swatches(b"#14305c Navy").swatches[0].name
    'Navy'
    """
    found = _read_file(file, _MOST_BOOK_WORDS)
    if not 1 <= (count := len(found.swatches)) <= MAX_SWATCHES:
        raise PaletteError(f"A swatch file has 1 to {MAX_SWATCHES:,} colors, not {count:,}.")
    return SwatchBook(found.swatches, found.notes)


def _as_palette(found: Palette | SwatchBook) -> Palette:
    return found if isinstance(found, Palette) else Palette(found.swatches, notes=found.notes)


def _read_file(file: str | os.PathLike[str] | bytes, most_words: int) -> Palette | SwatchBook:
    if not isinstance(file, str | os.PathLike | bytes):
        raise PaletteError(f"Expected a path or bytes, not {type(file).__name__}.")
    if not isinstance(file, bytes):
        try:
            with open(file, "rb") as stream:
                file = stream.read(MAX_BYTES + 1)
        except OSError as error:
            raise PaletteError(f"The file cannot be opened: {error.strerror}.") from error
    if len(file) > MAX_BYTES:
        raise PaletteError("The file is too large for a palette: the limit is 1 MB.")
    if file.startswith(ase.SIGNATURE):
        return ase.read(file)
    if file.startswith(png.SIGNATURE):
        return png.read(file)
    if photoshop.is_aco(file):
        return photoshop.read_aco(file)
    text = _decoded(file)
    if text is not None and not _CONTROL.search(text):
        return _read_text(text, most_words)
    if len(file) in photoshop.ACT_SIZES:
        return photoshop.read_act(file)
    raise PaletteError(
        "This is not a palette: expected .ase, .aco, .act, a PNG of swatches, or text in UTF-8, "
        "UTF-16 or Windows-1252. From Excel, save as “CSV UTF-8”."
    )


def _decoded(data: bytes) -> str | None:
    """In the first encoding that fits. Ranked as prose, UTF-8 codes may lose to Windows-1252."""
    from charset_normalizer import from_bytes  # noqa: PLC0415

    matches = from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    return next((str(m) for name in _ENCODINGS for m in matches if m.encoding == name), None)


def parse_palette(text: str) -> Palette:
    """Read a palette from text, such as pasted hex codes.

    Parameters
    ----------
    text : str
        In any of the text formats that `load_palette` reads.

    Returns
    -------
    Palette

    Examples
    --------
    >>> parse_palette("#14305c Navy").swatches[0].name
    'Navy'
    """
    if not isinstance(text, str):
        raise PaletteError(f"Expected text, not {type(text).__name__}.")
    return _as_palette(_read_text(text, _MOST_WORDS))


def _read_text(text: str, most_words: int) -> Palette | SwatchBook:
    text = text.lstrip("\ufeff")
    # A code fence or a comment must not hide the signature. Lines keep their numbers.
    text = re.sub(r"(?m)^(```\w*(?=\r?$)|//[^\r\n]*)", "", text)
    start = text.lstrip().lower()
    if start.startswith("{") and len(text) <= MAX_BYTES:
        return palette_json.read(text)
    if len(text) > MAX_BYTES or len(re.findall(r"[^\s,;|(]+|\r\n?|\n", text)) > most_words:
        raise PaletteError(
            f"The text is too long for a palette: the limits are 1 MB and {most_words:,} words."
        )
    lines = text.splitlines()
    if start.startswith(gpl.SIGNATURE.lower()):
        return gpl.read(lines)
    if start.startswith(editors.JASC_SIGNATURE.lower()):
        return editors.read_jasc(lines)
    if editors.is_paint_net(lines):
        return editors.read_paint_net(lines)
    return (css if css.SIGNATURE.search(text) else lists).read(lines)


def writer_for(extension: str) -> Callable[[Palette], bytes]:
    if extension.lower() not in WRITERS:
        raise PaletteError(f"A palette's name must end in {', '.join(WRITERS)}, not {extension!r}.")
    return WRITERS[extension.lower()].write


def losses(palette: Palette, extension: str) -> list[Note]:
    """What a file of this format cannot hold of the palette."""
    kind, found = WRITERS[extension.lower()], []
    if not kind.holds_centers and palette.has_context:
        found.append(_CONTEXT_LOST)
    elif not kind.holds_centers and not all(swatch.is_plain for swatch in palette.swatches):
        found.append(_CENTERS_LOST)
    if not kind.holds_lab and any(swatch.lab for swatch in palette.swatches):
        found.append(_LAB_LOST)
    if not kind.holds_centers and palette.paper is not None:
        found.append(_PRINT_LOST)
    return found + kind.notes(palette)


def save_palette(palette: PaletteLike, path: str | os.PathLike[str]) -> None:
    """Write a palette in the format that the extension names.

    Parameters
    ----------
    palette : Palette, or a list of colors
    path : path
        Only `.json` keeps all that decides a pixel's label.

    Warns
    -----
    UserWarning
        If the format cannot hold merged, taught or recolored classes, context, or Lab values.

    Examples
    --------
    >>> save_palette(["#14305c", "#ffc21a"], "inks.gpl")
    >>> load_palette("inks.gpl").swatches[1].hex
    '#ffc21a'
    """
    palette, path = Palette.of(palette), Path(path)
    write_files([(path, writer_for(path.suffix)(palette))])
    for loss in losses(palette, path.suffix):
        warnings.warn(loss, stacklevel=2)
