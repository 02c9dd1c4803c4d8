"""Reference masks, by which a palette's classes are scored."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from lib.learning.marks import Marks


class References:
    """Each image's mask. The masks' classes are numbered as they are for learning."""

    def __init__(self, masks: Mapping[Path, Path], classes: int, background: bool = False) -> None:
        self._masks, self._marks = dict(masks), Marks(masks.values(), background)
        titles = self._marks.titles
        if len(titles) != classes:  # Otherwise a mark could be scored against the wrong class.
            hint = " If 0 is a class, and not unmarked, pass --background."
            raise ValueError(
                f"The palette has {classes} classes, but the references mark {len(titles)}."
                + hint * (len(titles) == classes - 1 and not background)
            )

    def of(self, image: Path) -> np.ndarray | None:
        return self._marks.read(self._masks[image]) if image in self._masks else None
