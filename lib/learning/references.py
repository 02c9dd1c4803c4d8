"""Reference masks, by which a palette's classes are scored."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from lib.learning.legend import LegendLike
from lib.learning.marks import Marks
from lib.model.georeference import Georeference


class References:
    """Each image's mask. The masks' classes are numbered as they are for learning.

    A legend that uses only the palette's `names` is matched by name, in any order.
    """

    def __init__(
        self,
        masks: Mapping[Path, Path],
        classes: int,
        background: bool = False,
        legend: LegendLike | None = None,
        names: Sequence[str] = (),
    ) -> None:
        self._masks, self._marks = dict(masks), Marks(masks.values(), background, legend)
        if self._marks.drawn:
            raise ValueError("A reference must be a PNG or a TIFF, and not GeoJSON.")
        own, titles = self._marks.names, self._marks.titles
        numbers = [names.index(name) + 1 if name and name in names else 0 for name in own]
        if background and own and not own[0] and 1 not in numbers:
            numbers[0] = 1
        if not numbers or not all(numbers):
            numbers = list(range(1, len(own) + 1))
            if len(own) != classes:  # Otherwise a mark could be scored against the wrong class.
                hint = " If 0 is a class, and not unmarked, pass --background."
                raise ValueError(
                    f"The palette has {classes} classes, but the references mark {len(own)}."
                    + hint * (len(own) == classes - 1 and not background)
                    + f" Their marks are {'; '.join(titles)}. --classes says what each means."
                )
        self._numbers = np.array([0, *numbers], np.uint16)

    def of(self, image: Path, scene: Georeference | None = None) -> np.ndarray | None:
        if image not in self._masks:
            return None
        numbers: np.ndarray = self._numbers[self._marks.read(self._masks[image], scene)]
        return numbers
