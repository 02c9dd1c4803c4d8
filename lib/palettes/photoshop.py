"""Photoshop's swatches (.aco) and color tables (.act), after Adobe's File Formats Specification."""

import colorsys
import struct

import numpy as np

from lib.color.adobe import CMYK_NOTE, from_cmyk
from lib.color.srgb import to_bytes
from lib.model.notes import Note
from lib.model.palette import PaletteError, Swatch, as_color
from lib.model.swatch_book import SwatchBook

ACO_SIGNATURES = b"\0\1", b"\0\2"
ACT_SIZES = 768, 772  # A color table has no signature.
_RGB, _HSB, _CMYK, _LAB, _GRAY = 0, 1, 2, 7, 8
_INK_BOOKS = {3: "Pantone", 4: "Focoltone", 5: "Trumatch", 6: "Toyo", 10: "HKS"}

_Record = tuple[int, bytes, str]  # A color space, four 16-bit values, and a name


def is_aco(data: bytes) -> bool:
    """A color table may begin with the same two bytes, but does not go on like swatches."""
    if not data.startswith(ACO_SIGNATURES):
        return False
    try:
        return len(data) not in ACT_SIZES or bool(_records(data))
    except PaletteError:
        return False


def read_aco(data: bytes) -> SwatchBook:
    records = _records(data)
    notes = (Note("cmyk", CMYK_NOTE),) if any(space == _CMYK for space, _, _ in records) else ()
    return SwatchBook(tuple(_swatch(*record) for record in records), notes=notes)


def _records(data: bytes) -> list[_Record]:
    """Version 1 has no names. Version 2, which may follow it, repeats the colors with names."""
    try:
        version, count = struct.unpack_from(">HH", data)
        start = 4 + 10 * count
        if version == 1 and len(data) <= start:
            colors = (struct.unpack_from(">H8s", data, at) for at in range(4, start, 10))
            return [(space, values, "") for space, values in colors]
        if version == 1 and struct.unpack_from(">HH", data, start) != (2, count):
            raise struct.error("The two versions differ.")
        records, start = [], start + 4 if version == 1 else 4
        for _ in range(count):
            space, values, length = struct.unpack_from(">H8sI", data, start)
            name = struct.unpack_from(f"{2 * length}s", data, start + 14)[0]
            records.append((space, values, name.decode("utf-16-be")))
            start += 14 + 2 * length
    except (struct.error, UnicodeDecodeError) as error:
        raise PaletteError("The Photoshop swatch file is truncated or damaged.") from error
    return records


def _swatch(space: int, values: bytes, name: str) -> Swatch:
    words = np.frombuffer(values, ">u2").astype(float)
    shares = words / 65535
    if space == _LAB:
        return Swatch.of_lab(np.frombuffer(values, ">i2")[:3] / 100, name)
    if space == _RGB:
        rgb = to_bytes(255 * shares[:3])
    elif space == _HSB:
        rgb = to_bytes(255 * np.array(colorsys.hsv_to_rgb(*shares[:3])))
    elif space == _CMYK:
        rgb = from_cmyk(1 - shares)  # 0 is full ink.
    elif space == _GRAY:
        rgb = to_bytes(np.full(3, 255 * (1 - words[0] / 10_000)))  # The coverage of black ink
    else:
        raise PaletteError(
            f"A swatch refers to {_INK_BOOKS.get(space, 'an unknown')} color book, and holds no "
            "color of its own. Export the swatches for exchange, as .ase."
        )
    return Swatch(as_color(rgb), name)


def read_act(data: bytes) -> SwatchBook:
    """256 colors, and perhaps how many are in use and which one is transparent."""
    count, transparent = struct.unpack(">HH", data[768:] or b"\0\0\xff\xff")
    if count > 256:
        raise PaletteError(f"This is not a palette: as a color table, it claims {count} colors.")
    colors = list(struct.iter_unpack("3B", data[: 3 * (count or 256)]))
    notes = []
    if transparent < len(colors):
        del colors[transparent]
        notes.append(Note("transparency", "The table's transparent color was left out."))
    if not count and colors[-1] == colors[-2]:
        colors = list(dict.fromkeys(colors))
        text = (
            "The table does not say how many of its colors are in use, so "
            f"#{bytes(colors[-1]).hex()} may be only what fills the rest."
        )
        notes.append(Note("filler", text))
    return SwatchBook(tuple(map(Swatch, colors)), notes=tuple(notes))
