"""The swatch card."""

import io
import unicodedata

from PIL import Image, ImageDraw, PngImagePlugin

from lib.color.notation import munsell_notation
from lib.model.notes import Note
from lib.model.palette import Palette
from lib.palettes import gpl
from lib.writing.lettering import ADVICE, draw_text, has_letter, spelled, text_width

KEYWORD = "Fewhue palette"  # Of the PNG text that lets a card be read back
_CELL_WIDTH, _CELL_HEIGHT, _CHIP_HEIGHT, _MARGIN, _LINE, _FONT_SIZE = 240, 220, 120, 12, 26, 20


def write(palette: Palette) -> bytes:
    columns = min(len(palette), 4 if len(palette) <= 16 else 8)
    size = columns * _CELL_WIDTH + _MARGIN, -(-len(palette) // columns) * _CELL_HEIGHT + _MARGIN
    card = Image.new("RGB", size, "white")
    draw, width = ImageDraw.Draw(card), _CELL_WIDTH - _MARGIN
    pairs = zip(palette.swatches, munsell_notation(palette.colors), strict=True)
    for index, (swatch, notation) in enumerate(pairs):
        x, y = _MARGIN + index % columns * _CELL_WIDTH, _MARGIN + index // columns * _CELL_HEIGHT
        draw.rectangle((x, y, x + width, y + _CHIP_HEIGHT), swatch.hex, outline="gray")
        y += _CHIP_HEIGHT + _LINE
        indent = draw_text(draw, x, y, f"{index + 1}  ", _FONT_SIZE)
        draw_text(draw, x + indent, y, _fitted(spelled(swatch.name), width - indent), _FONT_SIZE)
        draw_text(draw, x, y + _LINE, swatch.hex, _FONT_SIZE)
        draw_text(draw, x, y + 2 * _LINE, notation, _FONT_SIZE)
    info, stream = PngImagePlugin.PngInfo(), io.BytesIO()
    info.add_itxt(KEYWORD, gpl.write(palette).decode())
    card.save(stream, "PNG", pnginfo=info)
    return stream.getvalue()


def notes(palette: Palette) -> list[Note]:
    names = unicodedata.normalize("NFC", "".join(palette.names))
    letters = "".join(c for c in dict.fromkeys(names) if not c.isascii() and not has_letter(c))
    text = f"The swatch card has no font for {letters[:20]}, and writes U+ and a number. {ADVICE}"
    return [Note("missing-letters", text)] if letters else []


def _fitted(text: str, width: float) -> str:
    text = text[: _CELL_WIDTH // 4]  # No more letters than this fit, however narrow.
    while text_width(text, _FONT_SIZE) > width:
        text = text[:-2] + "…"
    return text
