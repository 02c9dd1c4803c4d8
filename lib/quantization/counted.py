"""The record of a fit whose number of colors the user gave."""

from dataclasses import dataclass

from lib.model.record import FitRecord


@dataclass(frozen=True, eq=False, kw_only=True)
class CountedRecord(FitRecord):
    """The palette may be shorter than was `asked`, and soft edges can use the rest."""

    asked: int
