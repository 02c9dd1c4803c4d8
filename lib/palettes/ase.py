"""Adobe Swatch Exchange: big-endian blocks, each a color or the start or end of a group."""

import struct

import numpy as np

from lib.color.adobe import CMYK_NOTE, from_cmyk
from lib.color.srgb import to_bytes
from lib.model.notes import Note
from lib.model.palette import Palette, PaletteError, Swatch, as_color
from lib.model.swatch_book import SwatchBook

SIGNATURE = b"ASEF"
_COLOR_BLOCK, _SPOT_COLOR = 1, 1
_CHANNELS = {b"RGB ": 3, b"LAB ": 3, b"CMYK": 4, b"GRAY": 1}
_LAB_UNITS = np.array([100, 1, 1])  # The file's lightness runs from 0 to 1.


def write(palette: Palette) -> bytes:
    parts = [SIGNATURE + struct.pack(">HHI", 1, 0, len(palette))]
    for swatch in palette.swatches:
        name = f"{swatch.name or swatch.hex}\0".encode("utf-16-be")
        if swatch.lab:
            model, values = b"LAB ", np.divide(swatch.lab, _LAB_UNITS)
        else:
            model, values = b"RGB ", np.divide(swatch.color, 255)
        color = struct.pack(">4s3fH", model, *values, _SPOT_COLOR)
        block = struct.pack(">H", len(name) // 2) + name + color
        parts.append(struct.pack(">HI", _COLOR_BLOCK, len(block)) + block)
    return b"".join(parts)


def read(data: bytes) -> SwatchBook:
    swatches, notes, start = [], set(), 12
    try:
        for _ in range(struct.unpack_from(">I", data, 8)[0]):
            kind, size = struct.unpack_from(">HI", data, start)
            block, start = data[start + 6 : start + 6 + size], start + 6 + size
            if kind == _COLOR_BLOCK:
                end = 2 + 2 * struct.unpack_from(">H", block)[0]
                model = block[end : end + 4].upper()
                values = np.array(struct.unpack_from(f">{_CHANNELS[model]}f", block, end + 4))
                swatches.append(_swatch(model, values, block[2:end].decode("utf-16-be")))
                if model == b"CMYK":
                    notes.add(Note("cmyk", CMYK_NOTE))
    except (struct.error, KeyError, UnicodeDecodeError) as error:
        raise PaletteError(
            f"The ASE file is truncated or damaged after {len(swatches)} colors."
        ) from error
    return SwatchBook(tuple(swatches), notes=tuple(notes))


def _swatch(model: bytes, values: np.ndarray, name: str) -> Swatch:
    if not np.isfinite(values).all():
        raise PaletteError("The ASE file is damaged: a color is not a number.")
    if model == b"LAB ":
        # Further decimals are the noise of 32-bit floats.
        return Swatch.of_lab((values * _LAB_UNITS).round(4), name)
    rgb = from_cmyk(values) if model == b"CMYK" else to_bytes(255 * np.resize(values, 3))
    return Swatch(as_color(rgb), name)
