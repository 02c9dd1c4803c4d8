"""One line of a palette, as people type it."""

import csv
import re
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal

from lib.model.palette import HEX_CODE, Color, PaletteError, Swatch, as_color
from lib.writing.tables import unescaped

# What says that it is a color, sound or not. "Ink #2" is a name.
MARKED = re.compile(r"(?i)#\w{3,}|\b0x\w+|\brgb\([^()]*\)")
_WORD = re.compile(r"""[^\s,;:=()\[\]"'“”‘’]+""")
_OTHER_MODEL = re.compile(r"(?i)\b(rgba|hs[lvb]a?|hwb|(ok)?l(ab|ch)|cmyk) ?\( ?[\d.]")
_THREE_NUMBERS = re.compile(r"(?<!\S)(-?[\d.]{1,8}%? ){3}")
# An unmarked code with a slip of the finger.
_TYPO = re.compile(r"(?i)(?=.*\d)(?=(?:.*[0-9a-f]){4})[0-9a-z]{5,8}|(?=.*[a-f])(?=.*\d)[0-9a-f]{4}")
_SCIENTIFIC = re.compile(r"(?i)\d+([.,]\d+)?e[+-]?\d{1,3}")
_LONGEST_LINE = 10_000  # 256 codes on one line take a quarter of this.


@contextmanager
def on_line(number: int, line: str) -> Iterator[None]:
    try:
        if len(line) > _LONGEST_LINE:
            raise PaletteError(f"It has more than {_LONGEST_LINE:,} characters.")
        yield
    except (PaletteError, csv.Error) as error:
        raise PaletteError(
            f"Line {number} (“{line.strip()[:60]}”) cannot be read. {error}"
        ) from error


def is_comment(line: str) -> bool:
    return bool(re.match(r"(?i)#(?!\s*[0-9a-f]{6}\b)(\s|#|$)|//|```", line))


def swatches_in(cells: list[str]) -> list[Swatch]:
    """Any number of codes, or one color and its name. A line of mere words has none."""
    line = " ".join(filter(None, cells))
    line = re.sub(r"(?i)# (?=[0-9a-f]{6}\b)", "#", line)
    line = re.sub(r"(?i)(?<=\b[0-9a-f]{6})(-|(?=#))(?=#?[0-9a-f]{6}\b)", " ", line)  # Run together
    words = _WORD.findall(line)
    if len(words) == 3 and all(re.fullmatch(r"\d{1,3}(\.\d+)?", word) for word in words):
        if not all(map(HEX_CODE.fullmatch, words)) or (len(set(words)) == 1 and words[0] <= "255"):
            return [from_levels(words, "")]
        if max(map(int, words)) <= 255:
            raise PaletteError("It may be three hex codes or one RGB color. Write # or rgb( ).")
    if all(word[0] == "#" or HEX_CODE.fullmatch(word) for word in words):
        return _codes(words)

    # Beside a name, a marked code outranks the others: "B2B blue #14305c" has one color.
    codes = MARKED.findall(line) or [word for word in words if _is_code(word, cells)]
    if not codes:
        _refuse_near_colors(line, words)
        return []
    has_rival = any(len(word) == 6 and _is_code(word, []) for word in words if word not in codes)
    if len(codes) > 1 or has_rival:
        raise PaletteError("It has several colors and other words. Put each on a line of its own.")
    name = re.sub(rf"((?=#)|(?<!\w)){re.escape(codes[0])}(?!\w)", "", line, count=1)
    if len(name.strip()) == len(codes[0]) == 6 and _TYPO.fullmatch(name.strip()):
        raise PaletteError(
            f"{name.strip()} may be a name or a mistyped code. Write # before colors."
        )
    name = unescaped(name.replace("()", "").strip(" :=–")).strip(" -")
    return [Swatch(marked_color(codes[0]), name)]


def marked_color(code: str) -> Color:
    if code.lower().startswith("rgb("):
        return from_levels(_WORD.findall(code[3:]), "").color
    return as_color(code)


def from_levels(levels: list[str], name: str) -> Swatch:
    # A spreadsheet may write 20 as 2.0E+01.
    levels = [
        f"{Decimal(level.replace(',', '.')):f}" if _SCIENTIFIC.fullmatch(level) else level
        for level in levels
    ]
    whole = [re.sub(r"[.,]0+$", "", level) for level in levels]
    is_sound = len(whole) == 3 and all(re.fullmatch(r"\d{1,3}", level) for level in whole)
    is_fraction = all(re.fullmatch(r"[01]([.,]\d+)?", level) for level in levels)
    if is_fraction and re.search(r"0[.,]0*[1-9]|1[.,]", " ".join(levels)):
        raise PaletteError("Its levels run from 0 to 1. Give whole numbers from 0 to 255.")
    if not is_sound or max(map(int, whole)) > 255:
        raise PaletteError("Red, green and blue must be whole numbers from 0 to 255.")
    return Swatch(as_color([int(level) for level in whole]), name)


def refuse_number(cell: str) -> None:
    """A spreadsheet takes 002855 and 1e5000 for numbers, and saves them as such."""
    if re.fullmatch(r"\d{1,5}", cell):
        raise PaletteError(f"Write #{cell:0>6}, if a spreadsheet dropped its zeros.")
    if re.fullmatch(r"(?i)[\d.,]+e[+-]\d+", cell):
        raise PaletteError("A spreadsheet turned the code into a number. Type it again with #.")


def _codes(words: list[str]) -> list[Swatch]:
    if len(words) == 2 and len(words[0]) != len(words[1]):  # As in "485, #da291c"
        for word in words:
            if not (MARKED.match(word) or _is_code(word, []) or len(set(word)) == 1):
                as_color(word)
                raise PaletteError(f"Write #{word} for a color, or “Ink {word}” for a name.")
    return [Swatch(as_color(word)) for word in words]


def _is_code(word: str, cells: list[str]) -> bool:
    """Whether an unmarked word is neither a number ("123456") nor a word ("Facade")."""
    if not HEX_CODE.fullmatch(word) or word.isdigit():
        return False
    return not word.isalpha() or word in cells or len(set(word.lower())) <= len(word) // 2


def _refuse_near_colors(line: str, words: list[str]) -> None:
    """What may have been meant as a color must not pass for a title."""
    if model := _OTHER_MODEL.search(line):
        raise PaletteError(f"{model[1]}() colors are not read. Write a hex code or rgb( ).")
    if _THREE_NUMBERS.search(re.sub(r"[\s,;()]+", " ", line) + " "):
        raise PaletteError(
            "Its numbers may be RGB, Lab or another model. Write rgb( ) around RGB, or give the "
            "table a header with hex, or with red, green and blue."
        )
    if len(words) == 1:
        refuse_number(words[0])
    for word in words:
        if HEX_CODE.fullmatch(word) and word.isdigit():
            raise PaletteError(
                f"{word} may be a number or a color. Write #{word}, or put // before a title."
            )
        if _TYPO.fullmatch(word):
            as_color(word)
