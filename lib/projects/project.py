"""What a project holds, and the classes that its marks teach."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from PIL import Image

from lib.learning.classes import ADJUSTMENT_CHOICES, CONTEXT_CHOICES, Learned, learn
from lib.learning.examples import Example
from lib.learning.strokes import Painting, marks_left, numbered_marks
from lib.model.arguments import Scale, check_option
from lib.model.palette import DEFAULT_UNIT, Palette
from lib.model.picture import ImageError, Picture, as_picture, naming
from lib.model.settings import Settings
from lib.reading.bands import WHOLE, Selection
from lib.reading.limits import pixel_limit
from lib.reading.load import count_pixels, load_image
from lib.reading.series import on_one_scale


@dataclass(frozen=True)
class ProjectImage:
    """`digest` is the file's SHA-256. `pixels` tells which level of a slide was painted on."""

    name: str
    read: Callable[[], bytes]
    digest: str
    pixels: int
    selection: Selection = WHOLE
    is_in_batch: bool = False

    def picture(self, scale: Scale | None = None) -> Picture:
        data, limit = self.read(), min(self.pixels, pixel_limit())
        with naming(self.name):
            self.check_level(count_pixels(data, limit))
            return as_picture(
                load_image(data, scale=scale, max_pixels=limit, **vars(self.selection))
            )

    def check_level(self, pixels: int) -> None:
        if pixels != self.pixels:
            raise ImageError(
                f"It was painted at {self.pixels:,} pixels, but opens here at {pixels:,}, so the "
                "marks would not fit. Open it with the same limit of megapixels."
            )


@dataclass(frozen=True)
class Learning:
    """The options of learning. A `despeckle` of None is chosen from the marks."""

    adjustment: str = "auto"
    scale: Scale | None = None
    despeckle: int | None = None
    max_distance: float | None = None
    pixel_size: float | None = None
    unit: str = DEFAULT_UNIT
    context: str = "auto"

    def __post_init__(self) -> None:
        check_option("adjustment", self.adjustment, ADJUSTMENT_CHOICES)
        check_option("context", self.context, CONTEXT_CHOICES)
        vars(self).update(scale=Settings(scale=self.scale).scale)
        self.applied_to(Palette.of(["#000"]))  # A palette knows what the other fields may hold.

    @property
    def possible_context(self) -> str:
        """A distance limit is one of color, so it leaves nothing to choose."""
        return "no" if self.context == "auto" and self.max_distance is not None else self.context

    def applied_to(self, palette: Palette) -> Palette:
        asked = Settings("segment", despeckle=self.despeckle, max_distance=self.max_distance)
        return replace(asked.applied_to(palette), pixel_size=self.pixel_size, unit=self.unit)


@dataclass(frozen=True)
class LearnedProject:
    """With each class's number in the marks' PNGs, and its count of marked pixels."""

    learned: Learned
    numbers: list[int]
    pixels: list[int]


@dataclass(frozen=True)
class Project:
    """`palette` was on the page when it was saved. Only the app reads `workspace`."""

    images: tuple[ProjectImage, ...]
    painting: Painting = field(default_factory=Painting)
    learning: Learning = field(default_factory=Learning)
    palette: Palette | None = None
    workspace: dict[str, Any] = field(default_factory=dict)

    @property
    def marked_images(self) -> list[ProjectImage]:
        """In the order in which they were first marked."""
        found = {image.digest: image for image in self.images if not image.is_in_batch}
        return [found[digest] for digest in self.painting.images if digest in found]

    def learn(self) -> LearnedProject:
        """The classes that the app shows for these marks."""
        painting, images, asked = self.painting, self.marked_images, self.learning
        left = set[int]()
        for image in images:
            left |= marks_left(image.picture(), *painting.on(image.digest))
        marks = [mark for mark in painting.marks if mark in left]
        if len(marks) < 2:
            raise ValueError(
                "The project has marks of fewer than two classes. Paint examples in the app, or "
                "use the palette.json in it as it is."
            )

        pixels = np.zeros(len(marks) + 1, np.int64)

        def examples() -> Iterator[Example]:
            pictures = on_one_scale(images, ProjectImage.picture, asked.scale)
            for image, picture in zip(images, pictures, strict=True):
                if isinstance(picture, Exception):
                    raise picture
                numbers = numbered_marks(picture.shape, marks, *painting.on(image.digest))
                pixels[:] += Image.fromarray(numbers).histogram()[: len(pixels)]
                yield Example.of(picture, numbers)

        learned = learn(examples(), adjustment=asked.adjustment, context=asked.possible_context)
        palette = asked.applied_to(painting.applied_to(learned.palette, marks))
        numbers = [painting.marks.index(mark) + 1 for mark in marks]
        return LearnedProject(replace(learned, palette=palette), numbers, pixels[1:].tolist())
