"""The colors of a file, which may be more than a palette holds."""

from dataclasses import dataclass

from lib.model.notes import Note
from lib.model.palette import Swatch

MAX_SWATCHES = 5000


@dataclass(frozen=True)
class SwatchBook:
    """`notes` say what was converted on reading."""

    swatches: tuple[Swatch, ...]
    notes: tuple[Note, ...] = ()
