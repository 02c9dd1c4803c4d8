"""Names in any script. Alphabets come from a package, and ideographs from the system's fonts."""

import io
import unicodedata
from functools import cache, lru_cache
from itertools import groupby

from PIL import ImageDraw, ImageFont

ADVICE = (
    "For Chinese, Japanese or Korean, install the font Noto Sans CJK (fonts-noto-cjk on Debian and "
    "Ubuntu). For Arabic, Hebrew or Devanagari, install FriBiDi."
)
_PACKAGED = "figo"  # FiraGO: Latin, Greek, Cyrillic, Georgian, Thai, Arabic, Hebrew and Devanagari.
# Pillow looks for the others in the system's font folders. The first to have a letter draws it.
_FACES = (
    _PACKAGED,
    *("NotoSansCJK-Regular.ttc", "NotoSansCJKjp-Regular.otf", "NotoSansCJK-VF.ttc"),  # Linux
    *("Hiragino Sans GB.ttc", "AppleSDGothicNeo.ttc", "Arial Unicode.ttf"),  # macOS
    *("YuGothR.ttc", "msyh.ttc", "msjh.ttc", "malgun.ttf"),  # Windows
)
_NO_LETTER = "\uffff"  # Every font draws its box for this.
_SHAPED_SCRIPTS = "ARABIC", "HEBREW", "DEVANAGARI"
_TRIAL_SIZE = 20

_Font = ImageFont.FreeTypeFont


def has_letter(letter: str) -> bool:
    return _face_for(letter) is not None


def spelled(name: str) -> str:
    """A letter that no font has is written as its code point."""
    letters = unicodedata.normalize("NFC", name)
    return "".join(c if has_letter(c) else f"[U+{ord(c):04X}]" for c in letters)


def text_width(text: str, size: int) -> float:
    return sum(font.getlength(run) for font, run in _runs(text, size))


def draw_text(draw: ImageDraw.ImageDraw, x: float, baseline: int, text: str, size: int) -> float:
    """Draws in black, and returns the text's width."""
    width = 0.0
    for font, run in _runs(text, size):
        draw.text((x + width, baseline), run, "black", font, anchor="ls")
        width += font.getlength(run)
    return width


def _runs(text: str, size: int) -> list[tuple[_Font, str]]:
    return [(_font(face, size), "".join(run)) for face, run in groupby(text, _face_for) if face]


@lru_cache(4096)
def _face_for(letter: str) -> str | None:
    # Without Raqm, which needs the system's FriBiDi, these would come out unjoined or backward.
    is_shaped = unicodedata.name(letter, "").startswith(_SHAPED_SCRIPTS)
    if is_shaped and _font(_PACKAGED, _TRIAL_SIZE).layout_engine != ImageFont.Layout.RAQM:
        return None
    for face in filter(_is_installed, _FACES):
        font = _font(face, _TRIAL_SIZE)
        if bytes(font.getmask(letter)) != bytes(font.getmask(_NO_LETTER)):
            return face
    return None


@cache
def _is_installed(face: str) -> bool:
    try:
        _font(face, _TRIAL_SIZE)
    except OSError:
        return False
    return True


@cache
def _font(face: str, size: int) -> _Font:
    from pymupdf_fonts import myfont  # noqa: PLC0415 (It is slow to import.)

    return ImageFont.truetype(io.BytesIO(myfont(face)) if face == _PACKAGED else face, size)
