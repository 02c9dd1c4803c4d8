"""Reference masks and shapes, by which a palette's classes are scored."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from lib.learning.legend import LegendLike
from lib.learning.marks import Marks
from lib.model.picture import Picture


class References:
    """Each image's mask or GeoJSON. Their classes are numbered as they are for learning.

    Shapes or a legend that use only the palette's `names` are matched by name, in any order.
    """

    def __init__(
        self,
        files: Mapping[Path, Path],
        names: Sequence[str],
        background: bool = False,
        legend: LegendLike | None = None,
    ) -> None:
        self._places = {image: place for place, image in enumerate(files)}
        self._marks = Marks(files.values(), background, legend)
        own = self._marks.names
        known = {name.casefold(): number for number, name in enumerate(names, 1)}
        known |= {name: number for number, name in enumerate(names, 1)}
        numbers = [known.get(name) or known.get(name.casefold(), 0) for name in own]
        if background and own and not own[0] and 1 not in numbers:
            numbers[0] = 1
        if not numbers or not all(numbers):
            # Going by their order must not score a mark against the wrong class.
            marks = (
                f" Their marks are {'; '.join(self._marks.titles)}. --classes says what each means."
            )
            if len(own) != len(names):
                hint = " If 0 is a class, and not unmarked, pass --background."
                raise ValueError(
                    f"The palette has {len(names)} classes, but the references mark {len(own)}."
                    + hint * (len(own) == len(names) - 1 and not background)
                    + marks
                )
            if any(number not in (0, place) for place, number in enumerate(numbers, 1)):
                raise ValueError(
                    f"The references name only some of the classes {', '.join(names)}.{marks}"
                )
            numbers = list(range(1, len(own) + 1))
        self._numbers = np.array([0, *numbers], np.uint16)

    def of(self, path: Path, image: Picture) -> np.ndarray | None:
        if path not in self._places:
            return None
        numbers: np.ndarray = self._numbers[self._marks.of(self._places[path], image)]
        return numbers
