"""How classes are drawn on their picture, in the viewer and in a download alike."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from PIL import Image

from lib.learning.strokes import Stroke, draw_marks
from lib.measuring.numbered import numbered_outlines
from lib.measuring.objects import ObjectMap, ObjectOptions, Objects
from lib.measuring.overlay import OVERLAY_OPACITY, overlay
from lib.model.picture import Picture, Window
from lib.model.result import Result
from lib.ui import layers
from lib.ui.source import Run
from lib.writing.png import quick_png

_Part = tuple[int, int, int]  # A slice, which cannot be part of a key.


@dataclass(frozen=True)
class Look:
    """It holds no pixels, so a download may keep it.

    Attributes
    ----------
    tints : (K, 3) uint8, the color that stands for each class
    style : "overlay", "mean", "gray", "outlines", "unsure", or "objects" for the bare picture
    objects : the objects to outline and number, if any
    isolated : the one class to show, if any
    strokes, marks : the strokes to draw in the file, and the mark of each class. The browser draws
        the viewer's own.
    """

    shown: Run[Result]
    tints: np.ndarray
    style: str = "overlay"
    opacity: float = OVERLAY_OPACITY
    objects: ObjectOptions | None = None
    isolated: int | None = None
    strokes: tuple[Stroke, ...] = ()
    marks: tuple[int, ...] = ()

    def layer(self, window: Window) -> Image.Image:
        return self._drawn(self.shown.value(), window)

    def _drawn(self, result: Result, window: Window) -> Image.Image:
        if self.isolated is not None and self.isolated < len(result.palette):
            return layers.only(result.picture, result, self.isolated, window)
        if result.unclassified:
            return layers.hatched(result, partial(self._classes, result), window)
        return self._classes(result, window)

    def png(self, result: Result) -> bytes:
        """At the picture's full size."""
        image = self._drawn(result, result.picture.window(max(result.shape)))
        if self.strokes:
            image = image.convert("RGBA" if image.has_transparency_data else "RGB")
            marks = draw_marks(result.shape, self.strokes)
            for mark, tint in zip(self.marks, self.tints.tolist(), strict=True):
                image.paste(tuple(tint), mask=Image.fromarray(marks == mark))
        return quick_png(image)

    def _classes(self, result: Result, window: Window) -> Image.Image:
        picture = result.picture
        styles: dict[str, layers.Layer] = {
            "overlay": partial(overlay, picture, result, colors=self.tints, opacity=self.opacity),
            "mean": partial(layers.mean_colors, result),
            "gray": partial(layers.gray_levels, result),
            "outlines": partial(layers.outlines, picture, result),
            "unsure": self._unsure,
            "objects": partial(layers.original, picture),
        }
        image = styles[self.style](window)
        if self.objects is None:
            return image
        objects = self.shown.source.run(_objects, self.shown, self.objects).value()
        return numbered_outlines(result, objects, window, self.tints, under=image)

    def _unsure(self, window: Window) -> Image.Image:
        """It scores the pixels again, so it waits its turn and is kept."""
        parts = tuple((part.start, part.stop, part.step) for part in window)
        return Image.fromarray(self.shown.source.run(_unsure, self.shown, *parts).value())


def _unsure(_picture: Picture, result: Result, rows: _Part, columns: _Part) -> np.ndarray:
    return np.asarray(layers.unsure_map(result, (slice(*rows), slice(*columns))))


def _objects(_picture: Picture, result: Result, options: ObjectOptions) -> ObjectMap:
    """They are found once, in the whole picture, and kept in the store."""
    return Objects.of(result, options).map(result.shape)
