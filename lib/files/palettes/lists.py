"""CSV files and pasted hex codes, as people type and save them."""

import csv
import re
from collections.abc import Iterator
from contextlib import contextmanager

from lib.files.tables import FORMULA_STARTS
from lib.palette import Palette, PaletteError, Swatch, as_color

_CODE = re.compile(r"(?i)(#|0x)?([0-9a-f]{3}|[0-9a-f]{6})")
# A marked code gone wrong, or an unmarked one with a slip of the finger.
_TYPO = re.compile(
    r"(?i)#\w+|(?=.*\d)(?=(?:.*[0-9a-f]){4})[0-9a-z]{5,8}|(?=.*[a-f])(?=.*\d)[0-9a-f]{4}"
)
_COMMENT = re.compile(r"(?i)#(?!\s*[0-9a-f]{6}$)(\s|#|$)|//")
_HEX_TITLE = re.compile(r".*hex.*|html|(colou?r ?)?code")
_COLOR_TITLE = re.compile(r"colou?rs?|value")
_NAME_TITLE = re.compile(r".*name|class|ink|label|colou?r")

Row = tuple[int, str, list[str]]  # A line's number, its text, and its cells.


@contextmanager
def on_line(number: int, line: str) -> Iterator[None]:
    try:
        yield
    except (PaletteError, csv.Error) as error:
        raise PaletteError(
            f"Line {number} (“{line.strip()[:60]}”) cannot be read. {error}"
        ) from error


def read(lines: list[str]) -> Palette:
    rows = list(_split(lines))
    swatches: list[Swatch] = []
    columns: dict[str, int] = {}
    for number, line, cells in rows:
        with on_line(number, line):
            if (titles := _header(cells)) and (not swatches or titles == columns):
                columns = titles
            elif columns:
                swatches.append(_by_columns(cells, columns))
            elif found := _by_content(cells):
                swatches += found
            elif swatches:  # Before the first color, a line of words is a title.
                raise PaletteError("It holds no color such as #3c286e.")
    if not swatches:
        where = f": line {rows[0][0]} is “{rows[0][1].strip()[:60]}”" if rows else ""
        raise PaletteError(f"No color such as #3c286e was found{where}.")
    return Palette(tuple(swatches))


def _split(lines: list[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        text = re.sub(r"[\u200b\ufeff]", "", line).strip(" \xa0")
        if _COMMENT.match(text):
            continue
        unquoted = re.sub(r'"[^"]*"', "", text)
        delimiter = next((mark for mark in "\t;|" if mark in unquoted), ",")
        with on_line(number, line):
            cells = [
                cell.strip()
                for cell in next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
            ]
        if any(cells):
            yield number, line, cells


def _header(cells: list[str]) -> dict[str, int]:
    """Which column holds what, if this row is a header."""
    titles = [cell.lower().replace("_", " ") for cell in cells]
    if any(_CODE.fullmatch(word) for title in titles for word in _words(title)):
        return {}

    def find(pattern: re.Pattern[str] | str, *taken: int) -> int | None:
        return next(
            (i for i, t in enumerate(titles) if re.fullmatch(pattern, t) and i not in taken), None
        )

    columns = {"hex": find(_HEX_TITLE)}
    if columns["hex"] is None:
        columns = {name: find(f"{name[0]}|{name}") for name in ("red", "green", "blue")}
    if None in columns.values():
        columns = {"hex": find(_COLOR_TITLE)}
    found = {name: index for name, index in columns.items() if index is not None}
    if not found or sum(map(bool, titles)) == 1:  # One title may head lines of any shape.
        return {}
    name = find(".*name", *found.values())
    name = find(_NAME_TITLE, *found.values()) if name is None else name
    return found if name is None else found | {"name": name}


def _by_columns(cells: list[str], columns: dict[str, int]) -> Swatch:
    cell = {title: cells[index] if index < len(cells) else "" for title, index in columns.items()}
    name = _name(cell.get("name", ""))
    if "hex" not in cell:
        return _from_levels([cell["red"], cell["green"], cell["blue"]], name)
    code = cell["hex"].lstrip("'")
    if re.fullmatch(r"[1-9]\d\d", code) and len(set(code)) > 1:
        raise PaletteError(f"Write #{code}, or #000{code} if a spreadsheet dropped its zeros.")
    return Swatch(as_color(code), name)


def _by_content(cells: list[str]) -> list[Swatch]:
    """Any number of codes, or one color and its name."""
    cells = [cell for cell in cells if cell]
    line = " ".join(cells)
    if calls := re.findall(r"(?i)rgb\(\s*(\d+)[\s,]+(\d+)[\s,]+(\d+)\s*\)", line):
        rest = re.sub(r"(?i)rgb\([^)]*\)", "", line)
        if len(calls) == 1 and not any(map(_CODE.fullmatch, _words(rest))):
            return [_from_levels(list(calls[0]), rest.strip(" :=,"))]
        raise PaletteError("Put each rgb() color on a line of its own.")

    words = _words(line)
    numbers = [word for word in words if word.isdecimal() and len(word) <= 3]
    marked = [word for word in words if word.startswith("#")]
    if len(numbers) == 3 and not marked and max(map(int, numbers)) <= 255:
        if all(len(word) == 3 for word in numbers) and len(set(numbers)) > 1 and len(words) == 3:
            raise PaletteError("It may be three hex codes or one RGB color. Write # or rgb( ).")
        if not any(_CODE.fullmatch(word) for word in words if word not in numbers):
            return [_from_levels(numbers, " ".join(word for word in words if word not in numbers))]
    if all(map(_CODE.fullmatch, words)):
        return [Swatch(as_color(word)) for word in words]

    # Beside a name, the clearest code is the color: "Bed 485" is a name beside #da291c.
    ranks = [_clarity(word, cells) for word in words]
    if typo := next((w for w in words if _TYPO.fullmatch(w) and not _CODE.fullmatch(w)), None):
        as_color(typo)
    if not any(ranks):
        return []
    if sum(rank >= min(max(ranks), 2) for rank in ranks) > 1:
        raise PaletteError("It has several colors and other words. Put each name on its own line.")
    code = words[ranks.index(max(ranks))]
    name = re.sub(rf"(?<![\w#]){re.escape(code)}\b", "", line, count=1)
    return [Swatch(as_color(code), _name(name.replace("()", "").strip(" :–")).strip(" -"))]


def _words(text: str) -> list[str]:
    return re.findall(r"""[^\s,;:=()\[\]"'“”‘’]+""", re.sub(r"# (?=[0-9a-fA-F]{6}\b)", "#", text))


def _clarity(word: str, cells: list[str]) -> int:
    """How surely a word among others is a color, from 0 to 3."""
    if not (code := _CODE.fullmatch(word)):
        return 0
    if code[1]:
        return 3
    looks_like_code = len(set(word.lower())) <= len(word) // 2 or not (
        word.isalpha() or word.isdigit()
    )
    if len(word) == 6:
        return 2 if looks_like_code or word.isdigit() else int(word in cells)
    return int(looks_like_code or word in cells)


def _from_levels(levels: list[str], name: str) -> Swatch:
    if not all(re.fullmatch(r"\d{1,3}([.,]0+)?", level) for level in levels):
        raise PaletteError("Red, green and blue must be whole numbers from 0 to 255.")
    return Swatch(as_color([int(re.split("[.,]", level)[0]) for level in levels]), name)


def _name(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it."""
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(FORMULA_STARTS) else cell
