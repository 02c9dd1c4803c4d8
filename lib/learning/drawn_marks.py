"""Marks that are shapes in GeoJSON, each of which names its class."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from lib.learning.canvas import Canvas
from lib.learning.legend import IGNORE, LegendLike, pairs_of
from lib.learning.slide_tiles import marked_tiles, stacked_marks, stacked_picture
from lib.model.arguments import Scale
from lib.model.palette import MAX_COLORS
from lib.model.picture import ImageError, Picture, Window, naming, whole_window
from lib.reading.bands import WHOLE, Selection
from lib.reading.geojson import Shapes
from lib.reading.series import ImageOrPath, on_one_scale, read_series
from lib.reading.sources import has_blocks, open_source

_NO_CLASS = "", "Region*"  # QuPath's users draw these around the part that they work in.


class DrawnMarks:
    """`titles` and `names` are as for `Marks`. Reading sets `pixels` and `has_slides`."""

    def __init__(
        self, files: Sequence[Shapes], background: bool, legend: LegendLike | None
    ) -> None:
        self._files, self._ground = files, int(background)
        found = {name for shapes in files for name in shapes.class_names}
        meanings = _meanings(sorted(found.difference(_NO_CLASS) or found, key=_order), legend)
        names = list(dict.fromkeys(name for name in meanings.values() if name.lower() != IGNORE))
        if len(names) + background > MAX_COLORS:
            raise ImageError(f"The shapes have over {MAX_COLORS} names. Give each shape a class.")
        numbers = {name: number for number, name in enumerate(names, 1 + background)}
        self._numbers = {own: numbers.get(name, 0) for own, name in meanings.items()}
        self.names = [""] * background + names
        self.titles = ["unmarked"] * background + [
            ", ".join(own or "unnamed" for own in meanings if meanings[own] == name)
            for name in names
        ]
        self.pixels = [0] * len(self.names)
        self.has_slides = False

    def on(self, index: int, image: Picture) -> np.ndarray:
        """One file's (H, W) class numbers."""
        return self._canvas(index, image, image.shape).marks(whole_window(image.shape))

    def beside(
        self, images: Sequence[ImageOrPath], asked: Selection = WHOLE, scale: Scale | None = None
    ) -> Iterator[tuple[Picture, np.ndarray]]:
        """Each image and its class numbers. Of a slide, only the marked tiles are read."""
        slides: dict[int, tuple[Canvas, list[Window]]] = {}

        def read(index: int, scale: Scale | None) -> Picture:
            source = open_source(Path(images[index]), scale, asked)  # type: ignore[arg-type]
            if isinstance(source, Picture):
                return source
            canvas = self._canvas(index, source.stated, source.shape)
            slides[index] = canvas, (tiles := marked_tiles(canvas))
            return stacked_picture(source, tiles)

        are_paths = all(map(_is_path, images))
        pictures = (
            on_one_scale(range(len(images)), read, scale) if are_paths else read_series(images)
        )
        for index, picture in zip(range(len(self._files)), pictures, strict=True):
            with naming(images[index] if are_paths else f"Image {index + 1}"):
                if isinstance(picture, Exception):
                    raise ImageError(str(picture))
                if index in slides:
                    self.has_slides = True
                    marks = stacked_marks(*slides.pop(index))
                else:
                    marks = self.on(index, picture)
            for place in range(len(self.pixels)):
                self.pixels[place] += int(np.count_nonzero(marks == place + 1))
            yield picture, marks

    @staticmethod
    def adjustment_for(images: Sequence[ImageOrPath], asked: str) -> str:
        """An adjustment goes by a whole image's colors, which marked tiles do not show."""
        if not any(_is_path(image) and has_blocks(Path(image)) for image in images):  # type: ignore[arg-type]
            return asked
        if asked not in ("auto", "none"):
            raise ValueError("A slide is read only around its marks, so it takes no adjustment.")
        return "none"

    def _canvas(self, index: int, stated: Picture, shape: tuple[int, int]) -> Canvas:
        polygons = self._files[index].as_marks(stated, shape)
        numbered = [(p, self._numbers[p.name]) for p in polygons if p.name in self._numbers]
        return Canvas(numbered, shape, self._ground)


def _is_path(image: ImageOrPath) -> bool:
    return isinstance(image, str | os.PathLike)


def _order(name: str) -> tuple[int, str, str]:
    """Numbers rising, and then words by the alphabet."""
    return len(name) if name.isdecimal() else 2**31, name.casefold(), name


def _meanings(found: list[str], legend: LegendLike | None) -> dict[str, str]:
    """The class of each name in the files, in the order of the classes."""
    if legend is None:
        return {name: name for name in found}
    given, meanings = dict(pairs_of(legend)), dict[str, str]()
    rest = [name for name in found if name not in given]
    if rest and "*" not in given:
        raise ImageError(
            f"The legend does not say what these shapes mean: {', '.join(rest[:20])}. "
            'Add them, or end it with "*=ignore".'
        )
    for own, name in given.items():
        meanings |= {each: name or each for each in (rest if own == "*" else [own])}
    return meanings
