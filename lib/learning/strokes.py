"""Named classes, the brush strokes that show examples of them, and the marks that those leave."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from lib.learning.examples import Example
from lib.model.palette import Color, Palette, PaletteError, Swatch, as_color
from lib.model.picture import Picture

MAX_CLASSES = 32
ERASER = 0
CLICK_WIDTH = 3  # A click's stroke takes in the neighbors, since one pixel alone may be noise.


@dataclass(frozen=True)
class Stroke:
    """A round brush, `width` pixels across, drawn through the pixels x, y, x, y… of `path`.

    `image` identifies the image. `mark` is a class's, or `ERASER`.
    """

    image: str
    mark: int
    width: int
    path: tuple[int, ...]

    def __post_init__(self) -> None:
        vars(self).update(path=tuple(self.path))


@dataclass(frozen=True)
class PaintedClass:
    """`mark` stays the same when other classes come and go. What is None is learned."""

    mark: int
    name: str = ""
    color: Color | None = None
    locked: bool = True
    is_background: bool | None = None

    def __post_init__(self) -> None:
        color = self.color and as_color(self.color)
        vars(self).update(name=Swatch((0, 0, 0), self.name).name, color=color)

    @property
    def title(self) -> str:
        return self.name or f"Class {self.mark}"


@dataclass(frozen=True)
class Painting:
    """Classes, and their strokes on any number of images. Every edit returns a new painting.

    The edits are called as those of `Palette` are, but take marks in place of indices.
    """

    classes: tuple[PaintedClass, ...] = (PaintedClass(1), PaintedClass(2))
    strokes: tuple[Stroke, ...] = ()

    @property
    def marks(self) -> list[int]:
        return [entry.mark for entry in self.classes]

    @property
    def images(self) -> list[str]:
        """Those that were painted on, in that order."""
        return list(dict.fromkeys(stroke.image for stroke in self.strokes if stroke.mark))

    @property
    def free_mark(self) -> int:
        return min(set(range(1, len(self.classes) + 2)) - set(self.marks))

    def strokes_on(self, image: str) -> tuple[Stroke, ...]:
        return tuple(stroke for stroke in self.strokes if stroke.image == image)

    def paint(self, image: str, mark: int, width: int, path: Sequence[int]) -> "Painting":
        if mark != ERASER and mark not in self.marks:
            raise PaletteError("That class is gone. Choose another to paint with.")
        return replace(self, strokes=(*self.strokes, Stroke(image, mark, width, tuple(path))))

    def click(self, image: str, mark: int, x: int, y: int) -> "Painting":
        """Say that pixels like this one belong to a class, which may be a new one."""
        return self.add(mark).paint(image, mark, CLICK_WIDTH, (x, y))

    def clear(self, image: str) -> "Painting":
        return replace(self, strokes=tuple(s for s in self.strokes if s.image != image))

    def add(self, mark: int) -> "Painting":
        if mark in self.marks:
            return self
        if len(self.classes) == MAX_CLASSES:
            raise PaletteError(f"At most {MAX_CLASSES} classes can be painted.")
        return replace(self, classes=(*self.classes, PaintedClass(mark)))

    def rename(self, mark: int, name: str) -> "Painting":
        return self._with(mark, name=name)

    def recolor(self, mark: int, color: str | Color) -> "Painting":
        return self._with(mark, color=as_color(color), locked=True)

    def lock(self, mark: int, locked: bool = True) -> "Painting":
        return self._with(mark, locked=locked)

    def set_background(self, mark: int | None) -> "Painting":
        classes = (replace(old, is_background=old.mark == mark) for old in self.classes)
        return replace(self, classes=tuple(classes))

    def merge(self, mark: int, other: int) -> "Painting":
        """Give the strokes of `other` to `mark`."""
        return Painting(
            tuple(entry for entry in self.classes if entry.mark != other),
            tuple(replace(s, mark=mark) if s.mark == other else s for s in self.strokes),
        )

    def delete(self, mark: int) -> "Painting":
        """Its strokes become the eraser's, so that what they covered does not come back."""
        return self.merge(ERASER, mark)

    def applied_to(self, palette: Palette, marks: Sequence[int]) -> Palette:
        """The palette that was learned for `marks`, with the user's names and colors."""
        classes = {entry.mark: entry for entry in self.classes}
        swatches = (
            replace(old, name=new.title, color=new.color or old.color, locked=new.locked)
            for old, new in zip(palette.swatches, map(classes.__getitem__, marks), strict=True)
        )
        palette = replace(palette, swatches=tuple(swatches))
        if all(entry.is_background is None for entry in self.classes):
            return palette
        chosen = (place for place, mark in enumerate(marks) if classes[mark].is_background)
        return palette.set_background(next(chosen, None))

    def _with(self, mark: int, **changes: Any) -> "Painting":
        classes = (replace(old, **changes) if old.mark == mark else old for old in self.classes)
        return replace(self, classes=tuple(classes))


def draw_marks(shape: tuple[int, int], strokes: Iterable[Stroke]) -> np.ndarray:
    """Turn strokes into marks. A later stroke covers an earlier one.

    Parameters
    ----------
    shape : the image's height and width
    strokes : in the order of painting. They may run off the image.

    Returns
    -------
    (H, W) uint8, with 0 where nothing is marked

    Examples
    --------
    >>> draw_marks((1, 5), [Stroke("", 2, 1, (0, 0, 3, 0)), Stroke("", ERASER, 1, (1, 0))])
    array([[2, 0, 2, 2, 0]], dtype=uint8)
    """
    image = Image.new("L", shape[::-1])
    draw = ImageDraw.Draw(image)
    for stroke in strokes:
        draw.line(stroke.path, stroke.mark, stroke.width)
        draw.point(stroke.path, stroke.mark)
        for point in zip(stroke.path[::2], stroke.path[1::2], strict=True):
            draw.circle(point, (stroke.width - 1) // 2, stroke.mark)
    return np.asarray(image)


def marks_left(picture: Picture, strokes: Iterable[Stroke]) -> set[int]:
    """Those that are not wholly erased, covered, off the image or on transparent pixels."""
    marks, solid = draw_marks(picture.shape, strokes), picture.solid()
    is_marked = marks > 0 if solid is None else (marks > 0) & solid
    return set(np.unique(marks[is_marked]).tolist())


def example_of(picture: Picture, strokes: Iterable[Stroke], marks: Sequence[int]) -> Example:
    """What `learn` takes, with the classes in the order of `marks`."""
    numbers = {mark: number for number, mark in enumerate(marks, 1)}
    renumbered = (replace(stroke, mark=numbers.get(stroke.mark, ERASER)) for stroke in strokes)
    return Example.of(picture, draw_marks(picture.shape, renumbered))
