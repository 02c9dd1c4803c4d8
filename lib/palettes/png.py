"""A PNG of swatches: a strip or a grid of flat colors, or our own card."""

import io

import numpy as np
from PIL import PngImagePlugin

from lib.model.notes import Note
from lib.model.palette import MAX_COLORS, PaletteError, Swatch, as_color
from lib.model.swatch_book import SwatchBook
from lib.palettes import card, gpl
from lib.reading.load import load_image

SIGNATURE = b"\x89PNG"
_MOST_PIXELS = 16_000_000  # A card of 256 colors has 14 million.
_MOST_CELLS = 2048  # 256 swatches with gaps between them make about 1,100.


def read(data: bytes) -> SwatchBook:
    try:
        head = PngImagePlugin.PngImageFile(io.BytesIO(data))
    except (OSError, SyntaxError, ValueError) as error:
        raise PaletteError("The PNG is truncated or damaged.") from error
    if head.width * head.height > _MOST_PIXELS:
        raise PaletteError("The PNG is too large for a palette: the limit is 16 megapixels.")
    try:
        picture = load_image(data)
    except ValueError as error:
        raise PaletteError(str(error)) from error
    pixels = picture.rgb
    codes = pixels[..., 0].astype(np.int32) << 16 | pixels[..., 1].astype(np.int32) << 8
    codes |= pixels[..., 2]
    if picture.alpha is not None:
        codes[picture.alpha == 0] = -1
    cells = _without_repeats(_without_repeats(codes).T).T

    if text := head.info.get(card.KEYWORD):
        palette = gpl.read(text.splitlines())
        # An editor may keep the text of a card that was painted over.
        if np.isin([int(swatch.hex[1:], 16) for swatch in palette.swatches], cells).all():
            return palette
    return _from_cells(cells)


def _without_repeats(rows: np.ndarray) -> np.ndarray:
    return rows[np.r_[True, (rows[1:] != rows[:-1]).any(axis=1)]]


def _from_cells(cells: np.ndarray) -> SwatchBook:
    """The colors in reading order. Lettering and soft edges would each add colors of their own."""
    if cells.size > _MOST_CELLS or len(np.unique(cells[cells >= 0])) > MAX_COLORS:
        raise PaletteError(
            f"This PNG is not a palette: expected up to {MAX_COLORS} flat swatches in a strip or a "
            "grid, without lettering. To take a picture's colors, reduce it and save its palette."
        )
    codes = dict.fromkeys(cells[cells >= 0].tolist())
    frame = np.unique(np.r_[cells[0], cells[-1], cells[:, 0], cells[:, -1]])
    notes: tuple[Note, ...] = ()
    if len(codes) > 1 and len(frame) == 1 and frame[0] >= 0:
        notes = (
            Note("background", f"The background, #{frame[0]:06x}, was taken for a color too."),
        )
    return SwatchBook(tuple(Swatch(as_color(f"{code:06x}")) for code in codes), notes=notes)
