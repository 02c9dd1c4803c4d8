"""Which class each number or color of masks and strokes is.

docs/reference/marks.md states the rule. An indexed file goes by its indices. It goes by its colors
if the files' palettes disagree, if other files are painted in RGB, or if its black or white ground
is not index 0.
"""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from lib.learning.drawn_marks import DrawnMarks
from lib.learning.legend import Legend, LegendLike
from lib.learning.mark_codes import (
    BLACK,
    CLEAR,
    COLOR,
    NO_DATA,
    SMALL,
    WHITE,
    blank_among,
    codes_of,
    color_codes,
    in_order,
    is_color,
    listed,
    title,
)
from lib.learning.mark_shapes import numbers_objects, pixel_counts, strays
from lib.model.palette import MAX_COLORS, Palette
from lib.model.picture import ImageError, Picture, naming
from lib.reading.geojson import is_geojson, read_shapes
from lib.reading.stored import Stored, read_stored

MarksLike = ArrayLike | Image.Image | bytes | str | os.PathLike[str]

_MOSTLY = 0.75  # White that covers this much may be the paper, even among grays.


@dataclass(frozen=True)
class _Survey:
    """What one file holds. `marks` are its codes without no-data and strays."""

    counts: dict[int, int]
    marks: set[int]
    has_objects: bool

    @classmethod
    def of(cls, codes: np.ndarray) -> "_Survey":
        counts = pixel_counts(codes)
        marks = counts.keys() - strays(codes, counts) - {NO_DATA}
        return cls(counts, marks, numbers_objects(codes, marks))

    @property
    def has_colors(self) -> bool:
        return any(map(is_color, self.marks))

    @property
    def blank(self) -> int | None:
        return blank_among(self.marks)


class Marks:
    """The marks of several images, in which a number or a color means the same class throughout.

    With `background`, what is unmarked is the first class. A `legend` says what each mark means.

    Attributes
    ----------
    titles, names, pixels : each class's marks, its name in the legend, and its count in all files
    ignored : the pixels of each code that is in no class
    drawn : the marks, if they are GeoJSON, which can be read only beside their images
    """

    def __init__(
        self,
        sources: Iterable[MarksLike],
        background: bool = False,
        legend: LegendLike | None = None,
    ) -> None:
        self._sources, self._background = list(sources), background
        self.drawn = _drawn(self._sources, background, legend)
        if drawn := self.drawn:
            self.titles, self.names, self.pixels = drawn.titles, drawn.names, drawn.pixels
            self.ignored = Counter[int]()
            return
        given = None if legend is None else Legend.of(legend)
        self._by_color, surveys = _surveyed(self._sources, given)
        if given is None:
            self._classes, self.names = _by_rule(surveys, background)
        else:
            self._classes, self.names = _by_legend(surveys, background, given)
        held = [Counter[int]() for _ in range(len(self.names) + 1)]
        for survey in surveys:
            for code, count in survey.counts.items():
                held[self._classes.get(code, 0)][code] += count
        self.ignored = held[0]
        self.titles = [listed(codes) for codes in held[1:]]
        self.pixels = [codes.total() for codes in held[1:]]

    def __len__(self) -> int:
        return len(self._sources)

    def of(self, index: int, image: Picture) -> np.ndarray:
        """(H, W) class numbers from 1, and 0 for unmarked. A mask's file is read again."""
        source, scene = self._sources[index], image.georeference
        with naming(source):
            if self.drawn:
                return self.drawn.on(index, image)
            stored = _stored(source)
            codes = codes_of(stored, self._by_color)
            if scene and stored.georeference and not stored.georeference.lies_with(scene):
                raise ImageError(
                    "The marks do not lie on the map where their image does. Rasterize or warp "
                    "them to the image's grid and reference system."
                )
        used = np.unique(codes)
        classes = np.array([self._classes.get(code, 0) for code in used.tolist()], np.uint16)
        return classes[np.searchsorted(used, codes)]

    def with_background(self, palette: Palette) -> Palette:
        """Learning finds a background at the images' border, but a slide's was never read."""
        if self._background:
            return palette.set_background(0)
        return palette.set_background(None) if self.drawn and self.drawn.has_slides else palette

    def class_names(self, names: Sequence[str] | None) -> Sequence[str]:
        """The given names, or else the legend's."""
        if names is not None and not isinstance(names, str) and len(names) != len(self.names):
            raise ValueError(
                f"There are {len(names)} names, but the marks make {len(self.names)} classes: "
                f"{'; '.join(self.titles)}."
            )
        return self.names if names is None else names


def _drawn(
    sources: list[MarksLike], background: bool, legend: LegendLike | None
) -> DrawnMarks | None:
    files = []
    for source in sources:
        if isinstance(source, bytes | str | os.PathLike) and is_geojson(source):
            with naming(source):
                files.append(read_shapes(source))
    if 0 < len(files) < len(sources):
        raise ImageError("Give the marks of all images as GeoJSON, or else all as masks.")
    return DrawnMarks(files, background, legend) if files else None


def _stored(source: MarksLike) -> Stored:
    if isinstance(source, bytes | str | os.PathLike):
        return read_stored(source)
    if isinstance(source, Image.Image):
        return Stored.of_image(source)
    return Stored.of_array(np.asarray(source))


def _surveyed(sources: list[MarksLike], legend: Legend | None) -> tuple[bool, list[_Survey]]:
    """Whether indexed files go by their colors, and what each file then holds."""

    def survey_all(by_color: bool) -> tuple[list[_Survey], list[dict[int, int]]]:
        surveys, palettes = [], []
        for source in sources:
            with naming(source):
                stored = _stored(source)
                surveys.append(_Survey.of(codes_of(stored, by_color)))
            if stored.colors is not None and not by_color:
                colors = color_codes(stored.colors).tolist()
                palettes.append({i: colors[i] for i in surveys[-1].counts if i < COLOR})
        return surveys, palettes

    surveys, palettes = survey_all(False)
    if not palettes:
        return False, surveys
    is_painted = any(survey.has_colors for survey in surveys) or _are_packed(palettes)
    if not is_painted and not (legend and _unexplained(surveys, legend)):
        return False, surveys
    painted = survey_all(True)[0]
    if legend and _unexplained(painted, legend):
        is_painted = is_painted and bool(_unexplained(surveys, legend))
        return is_painted, painted if is_painted else surveys
    return True, painted


def _are_packed(palettes: list[dict[int, int]]) -> bool:
    """Whether an editor gave out the indices, so that only their colors mean anything."""
    pairs = {pair for palette in palettes for pair in palette.items()}
    if len(pairs) > len(dict(pairs)):
        return True
    for palette in palettes:
        if all(color == WHITE - index for index, color in palette.items()):
            continue  # ImageJ shows a mask inverted.
        blank = next((code for code in (BLACK, WHITE) if code in palette.values()), None)
        if blank is not None and palette.get(0, blank) != blank:
            return True
    indices = {(color, index) for index, color in pairs}
    return len(indices) > len(dict(indices)) and all(
        len(set(palette.values())) == len(palette) for palette in palettes
    )


def _by_rule(surveys: list[_Survey], background: bool) -> tuple[dict[int, int], list[str]]:
    """The class of each code, and the classes' names."""
    found = set[int]().union(*(survey.marks for survey in surveys))
    blanks = {survey.blank for survey in surveys if survey.blank is not None}
    marks = set[int]().union(*(survey.marks - {survey.blank} for survey in surveys))
    if any(survey.has_objects for survey in surveys):
        raise _undecided("Each object seems to have its own mark.", found, "0=ground,*=cell")
    if both := marks & blanks:
        raise _undecided(f"{listed(both)} is unmarked in one file, but a mark in another.", found)
    others = marks - {WHITE}
    has_small = any(0 < code < SMALL for code in others)
    if WHITE in marks and has_small and max(others) < SMALL:
        marks = others
    for code in marks:
        is_top = code == 2**16 - 1 or (code == WHITE and max(others, default=0) < COLOR)
        if code < 0 or (is_top and has_small):
            raise _undecided(f"{code} may be a class, or mean that a pixel is ignored.", found)
    if WHITE in marks and _may_be_on_white(surveys, background):
        raise _undecided("White (255) may be a class, or the unmarked paper.", found)
    if background and not blanks and surveys:
        raise _undecided("Nothing is unmarked, so nothing can be the background.", found)
    if len(marks) + background > MAX_COLORS:
        raise _undecided(f"There are over {MAX_COLORS} marks.", found, "0=ground,*=cell")
    classes = {code: number for number, code in enumerate(in_order(marks), 1 + background)}
    return classes | dict.fromkeys(blanks, int(background)), [""] * (len(marks) + background)


def _may_be_on_white(surveys: list[_Survey], background: bool) -> bool:
    opaque = [survey for survey in surveys if survey.blank != CLEAR]
    if any(s.has_colors and s.counts.get(WHITE, 0) > s.counts.get(BLACK, 0) for s in opaque):
        return True
    white = sum(survey.counts.get(WHITE, 0) for survey in opaque)
    return not background and white > _MOSTLY * sum(sum(s.counts.values()) for s in opaque)


def _unexplained(surveys: list[_Survey], legend: Legend) -> set[int]:
    marks = set[int]().union(*(survey.marks - {survey.blank} for survey in surveys))
    return {code for code in marks if legend.rest is None and legend.class_of(code) is None}


def _by_legend(
    surveys: list[_Survey], background: bool, legend: Legend
) -> tuple[dict[int, int], list[str]]:
    if unexplained := _unexplained(surveys, legend):
        raise ImageError(
            f"The legend does not say what these marks mean: {listed(unexplained)}. "
            'Add them, or end it with "*=ignore".'
        )
    found = set[int]().union(*(survey.counts for survey in surveys))
    named = {code: number for code in found if (number := legend.class_of(code)) is not None}
    blanks = {survey.blank for survey in surveys if survey.blank is not None} - named.keys()
    first = int(background and bool(blanks))
    rest = {code: legend.rest or 0 for survey in surveys for code in survey.marks}
    classes = {code: number and number + first for code, number in (rest | named).items()}
    return classes | dict.fromkeys(blanks, first), [""] * first + list(legend.names)


def _undecided(reason: str, found: set[int], example: str = "") -> ImageError:
    shown = [code for code in in_order(found) if code != WHITE][:3]
    example = example or ",".join(
        [f"{title(code)}={name}" for code, name in zip(shown, "abc", strict=False)]
        + ["255=ignore"] * (WHITE in found)
    )
    return ImageError(
        f"{reason} The marks are {listed(found)}. Say what each means with --classes "
        f'(legend= in the library), as in "{example}".'
    )
