"""Users' text into a file name that is safe on every system."""

import re
import unicodedata

_LONGEST = 48  # Characters; four bytes each still leave room under the usual 255 bytes.


def safe_name(text: str) -> str:
    """Letters, digits and hyphens only; possibly empty."""
    return re.sub(r"[^\w]+", "-", unicodedata.normalize("NFC", text))[:_LONGEST].strip("-")


def folded(name: str) -> str:
    """Windows and macOS take names that differ only in case for one file."""
    return unicodedata.normalize("NFC", name).casefold()
