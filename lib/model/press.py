"""The print's settings, which a palette keeps."""

import re
from dataclasses import dataclass, replace
from typing import Any

_POINTS = {"mm": 72 / 25.4, "cm": 72 / 2.54, "in": 72.0, "pt": 1.0}
MM = _POINTS["mm"]
_INCHES = "inch", "inches", '"', "”", "″"
# A comma before three digits may be a decimal mark or part of 1,200, so it is refused.
_LENGTH = re.compile(r"(\d+(?:\.\d*|,\d{1,2})?|\.\d+)\s*(\D*)")
_WIDTHS = 1 * MM, 5000 * MM
_WIDEST_SPREAD = 5 * MM
DEFAULT_CHOKE = "0.25mm"


def parse_length(text: str, what: str) -> float:
    """In points, from "200mm", "20,5 cm" or "8 in". Only 0 needs no unit."""
    if found := _LENGTH.fullmatch(str(text).strip().lower()):
        number, unit = float(found[1].replace(",", ".")), found[2].rstrip(".")
        if (unit := "in" if unit in _INCHES else unit) in _POINTS or not (number or unit):
            return number * _POINTS.get(unit, 0)
    raise ValueError(
        f"The {what} must be a number and a unit (mm, cm, in or pt), such as "
        f"{'200mm or 8.5in' if what == 'width' else '0.25mm'}, not “{str(text)[:40]}”."
    )


@dataclass(frozen=True)
class Press:
    """How the inks are printed. Lengths are as people type them, and `save_films` explains each."""

    width: str | None = None
    keep_enclosed: bool = False
    mirror: bool = False
    trap: str | None = None
    underbase: bool = False
    choke: str | None = None

    def __post_init__(self) -> None:
        if self.choke and not self.underbase:
            raise ValueError("A choke shrinks the underbase, so ask for an underbase too.")
        if self.width is not None and not _WIDTHS[0] <= self.width_points <= _WIDTHS[1]:
            raise ValueError("The width must be from 1 mm to 5,000 mm.")
        if max(self.trap_points, self.choke_points) > _WIDEST_SPREAD:
            raise ValueError("A trap or a choke can be at most 5 mm. About 0.25 mm is usual.")

    def updated(self, **asked: Any) -> "Press":
        """With those of the fields that are not None."""
        fields = {name: value for name, value in asked.items() if value is not None}
        if not fields.get("underbase", True):
            fields.setdefault("choke", None)
        return replace(self, **fields)

    @property
    def width_points(self) -> float:
        if self.width is None:
            raise ValueError("Films need the width of the print, such as 200mm.")
        return parse_length(self.width, "width")

    @property
    def trap_points(self) -> float:
        return parse_length(self.trap or "0", "trap")

    @property
    def choke_points(self) -> float:
        return parse_length(self.choke or DEFAULT_CHOKE, "choke")
