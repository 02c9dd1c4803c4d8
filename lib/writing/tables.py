"""Tables to CSV that a spreadsheet opens correctly."""

import csv
import io
from collections.abc import Mapping, Sequence

# A cell that starts with one of these is run as a formula. A leading apostrophe keeps it text.
_FORMULA_STARTS = "=", "+", "-", "@", "＝", "＋", "－", "＠"


def csv_bytes(rows: Sequence[Mapping[str, object]]) -> bytes:
    """Commas, the header first, and the byte-order mark that makes Excel read UTF-8."""
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]))
    writer.writeheader()
    writer.writerows({column: _cell(value) for column, value in row.items()} for row in rows)
    return text.getvalue().encode("utf-8-sig", "replace")


def unescaped(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it."""
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(_FORMULA_STARTS) else cell


def _cell(value: object) -> object:
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS):
        return "'" + value
    return f"{value:.10g}" if isinstance(value, float) else value
