"""A number of bytes, as people write it."""

import re
from decimal import Decimal

_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "ki": 2**10, "mi": 2**20, "gi": 2**30}


def size_text(size: float, is_exact: bool = True) -> str:
    """Such as "812 B" or "about 1.4 MB"."""
    rounded = float(f"{size:.{3 if is_exact else 2}g}")
    unit, name = (1e6, "MB") if rounded >= 1e6 else (1e3, "kB") if rounded >= 1e3 else (1, "B")
    return f"{'' if is_exact else 'about '}{rounded / unit:g} {name}"


def parse_size(text: str) -> int:
    """
    >>> parse_size("200kB"), parse_size("1.5 MB"), parse_size("2KiB"), parse_size("900")
    (200000, 1500000, 2048, 900)
    """
    match = re.fullmatch(r"(\d*\.?\d+) *([kmg]i?|)b?", text.strip().lower())
    if not match or (size := int(Decimal(match[1]) * _UNITS[match[2]])) < 1:
        raise ValueError(f"expected a size such as 200kB or 1.5MB, not {text!r}")
    return size
