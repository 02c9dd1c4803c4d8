"""Named classes, the brush strokes that show examples of them, and the marks that those leave."""

import hashlib
import io
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from lib.learning.examples import Example
from lib.learning.marks import Marks
from lib.model.palette import Color, Palette, PaletteError, Swatch, as_color
from lib.model.picture import ImageError, Picture
from lib.reading.load import load_stored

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
class Mask:
    """Marks from a file, which lie under an image's strokes.

    `read` gives a gray PNG with this `digest`, and is None once that is gone. Its value k stands
    for `marks[k - 1]`, and 0 for unmarked.
    """

    image: str
    digest: str
    marks: tuple[int, ...]
    read: Callable[[], bytes] | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        vars(self).update(marks=tuple(self.marks[:255]))

    def drawn(self, shape: tuple[int, int]) -> np.ndarray:
        if self.read is None:
            return np.zeros(shape, np.uint8)
        image = load_stored(self.read())
        if image.mode != "L" or image.size != shape[::-1]:
            raise ImageError("A mask is not an 8-bit gray image of its image's size.")
        return np.asarray(image.point([0, *self.marks, *[0] * 255][:256]))


@dataclass(frozen=True)
class PaintedClass:
    """`mark` stays the same when other classes come and go. What is None is learned.

    `in_masks` is the number or color that the class has in uploaded masks.
    """

    mark: int
    name: str = ""
    color: Color | None = None
    locked: bool = True
    is_background: bool | None = None
    in_masks: str = ""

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
    masks: tuple[Mask, ...] = ()

    @property
    def marks(self) -> list[int]:
        return [entry.mark for entry in self.classes]

    @property
    def images(self) -> list[str]:
        """Those that have masks, and then those that were painted on, in that order."""
        painted = [stroke.image for stroke in self.strokes if stroke.mark]
        return list(dict.fromkeys([mask.image for mask in self.masks] + painted))

    @property
    def free_mark(self) -> int:
        return min(set(range(1, len(self.classes) + 2)) - set(self.marks))

    def strokes_on(self, image: str) -> tuple[Stroke, ...]:
        return tuple(stroke for stroke in self.strokes if stroke.image == image)

    def on(self, image: str) -> tuple[tuple[Stroke, ...], Mask | None]:
        """An image's strokes, and the mask under them."""
        return self.strokes_on(image), next((m for m in self.masks if m.image == image), None)

    def with_mask(self, image: str, picture: Picture, marks: Marks) -> "Painting":
        """Put one file's marks under the image's strokes, in place of an earlier mask.

        Each joins the class that has its name or had its value in another mask. Failing that, it
        joins the class of its number, or one that is not yet in use.
        """
        numbers = marks.of(0, picture)
        if numbers.shape != picture.shape:
            raise ImageError(
                "The mask has {1} × {0} pixels, but the open image has {3} × {2}.".format(
                    *numbers.shape, *picture.shape
                )
            )
        if not numbers.any():
            raise ImageError("Nothing is marked in it.")
        others = tuple(mask for mask in self.masks if mask.image != image)
        masked = {mark for mask in others for mark in mask.marks}
        painting, chosen = self, list[int]()
        used = masked | {stroke.mark for stroke in self.strokes}
        for value, name in zip(marks.titles, marks.names, strict=True):
            free = [entry for entry in painting.classes if entry.mark not in chosen]
            fitting = [
                *(c for c in free if name and c.name == name),
                *(c for c in free if c.mark in masked and c.in_masks == value),
                *(c for c in free if c.mark not in masked and str(c.mark) == value),
                *(c for c in free if c.mark not in used),
            ]
            chosen.append(mark := fitting[0].mark if fitting else painting.free_mark)
            named = {"name": name} if name else {}
            painting = painting.add(mark)._with(mark, in_masks=value, **named)
        png = marks_png(numbers)
        mask = Mask(image, hashlib.sha256(png).hexdigest(), tuple(chosen), lambda: png)
        return replace(painting, masks=(*others, mask))

    def paint(self, image: str, mark: int, width: int, path: Sequence[int]) -> "Painting":
        if mark != ERASER and mark not in self.marks:
            raise PaletteError("That class is gone. Choose another to paint with.")
        return replace(self, strokes=(*self.strokes, Stroke(image, mark, width, tuple(path))))

    def click(self, image: str, mark: int, x: int, y: int) -> "Painting":
        """Say that pixels like this one belong to a class, which may be a new one."""
        return self.add(mark).paint(image, mark, CLICK_WIDTH, (x, y))

    def clear(self, image: str) -> "Painting":
        strokes = tuple(stroke for stroke in self.strokes if stroke.image != image)
        return Painting(self.classes, strokes, tuple(m for m in self.masks if m.image != image))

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
            tuple(
                replace(mask, marks=tuple(mark if old == other else old for old in mask.marks))
                for mask in self.masks
            ),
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
        tinted = (
            replace(swatch, tint=None if mark == number else mark)
            for number, (swatch, mark) in enumerate(zip(swatches, marks, strict=True), 1)
        )
        palette = replace(palette, swatches=tuple(tinted))
        if all(entry.is_background is None for entry in self.classes):
            return palette
        chosen = (place for place, mark in enumerate(marks) if classes[mark].is_background)
        return palette.set_background(next(chosen, None))

    def _with(self, mark: int, **changes: Any) -> "Painting":
        classes = (replace(old, **changes) if old.mark == mark else old for old in self.classes)
        return replace(self, classes=tuple(classes))


def draw_marks(
    shape: tuple[int, int], strokes: Iterable[Stroke], mask: Mask | None = None
) -> np.ndarray:
    """Turn strokes into marks. A later stroke covers an earlier one.

    Parameters
    ----------
    shape : the image's height and width
    strokes : in the order of painting. They may run off the image.
    mask : what lies under them

    Returns
    -------
    (H, W) uint8, with 0 where nothing is marked

    Examples
    --------
    >>> draw_marks((1, 5), [Stroke("", 2, 1, (0, 0, 3, 0)), Stroke("", ERASER, 1, (1, 0))])
    array([[2, 0, 2, 2, 0]], dtype=uint8)
    """
    image = Image.fromarray(mask.drawn(shape)).copy() if mask else Image.new("L", shape[::-1])
    draw = ImageDraw.Draw(image)
    for stroke in strokes:
        draw.line(stroke.path, stroke.mark, stroke.width)
        draw.point(stroke.path, stroke.mark)
        for point in zip(stroke.path[::2], stroke.path[1::2], strict=True):
            draw.circle(point, (stroke.width - 1) // 2, stroke.mark)
    return np.asarray(image)


def marks_left(picture: Picture, strokes: Iterable[Stroke], mask: Mask | None = None) -> set[int]:
    """Those that are not wholly erased, covered, off the image or on transparent pixels."""
    marks, solid = draw_marks(picture.shape, strokes, mask), picture.solid()
    is_marked = marks > 0 if solid is None else (marks > 0) & solid
    return set(np.unique(marks[is_marked]).tolist())


def numbered_marks(
    shape: tuple[int, int], marks: Sequence[int], strokes: Iterable[Stroke], mask: Mask | None
) -> np.ndarray:
    """With the classes numbered from 1, in the order of `marks`."""
    numbers = np.zeros(256, np.uint8)
    numbers[list(marks)] = range(1, len(marks) + 1)
    return numbers[draw_marks(shape, strokes, mask)]


def example_of(
    picture: Picture, marks: Sequence[int], strokes: Iterable[Stroke], mask: Mask | None = None
) -> Example:
    """What `learn` takes, with the classes in the order of `marks`."""
    return Example.of(picture, numbered_marks(picture.shape, marks, strokes, mask))


def marks_png(numbers: np.ndarray) -> bytes:
    stream = io.BytesIO()
    Image.fromarray(numbers.astype(np.uint8, copy=False)).save(stream, "PNG")
    return stream.getvalue()
