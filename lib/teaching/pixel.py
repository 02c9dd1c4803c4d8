"""Why one pixel has its label: the centers that were compared, and any step that came after."""

from dataclasses import dataclass

import numpy as np

from lib.color.spaces import RGB
from lib.mapping.analysis import Analysis
from lib.mapping.mapper import Mapper
from lib.model.labels import Labeling
from lib.model.palette import Color, as_color
from lib.model.picture import Picture
from lib.model.result import Result
from lib.segmentation.lookup import lookup_table

Place = tuple[int, int]  # Row and column

_NEAREST = 4
_DECIMALS = range(2, 9)


@dataclass(frozen=True)
class Change:
    """A step that gave the pixel to another entry. None stands for unclassified."""

    step: str  # "limit", "tracing", "dithering", "specks" or "rounding"
    entry: int | None


@dataclass(frozen=True, eq=False)
class PixelAnswer:
    """The nearest centers, nearest first, and what became of the pixel.

    Attributes
    ----------
    point, centers : the pixel and the (N, 3) centers in the palette's space, rounded to `decimals`
    owners : the entry that owns each center. A merged or corrected entry has several.
    distances : from `point` to each of `centers`, so they can be checked from the digits shown
    memberships : of each owner (Ma eq. 15), if a fuzzy method fitted these very centers
    lookups : (N, 3) entries of Dong's table (eq. 8) for `centers`, if the space is RGB
    changes : the later steps that overruled the nearest center, in their order
    """

    color: Color
    point: np.ndarray
    centers: np.ndarray
    decimals: int
    owners: np.ndarray
    distances: np.ndarray
    memberships: np.ndarray | None
    lookups: np.ndarray | None
    changes: tuple[Change, ...]

    @property
    def entry(self) -> int | None:
        """Where the pixel ended, or None if it is unclassified."""
        return self.changes[-1].entry if self.changes else int(self.owners[0])


def color_at(picture: Picture, place: Place) -> Color | None:
    """None for a pixel that is too faint to be in any area."""
    is_visible = picture.alpha is None or picture.alpha[place] >= picture.least_alpha
    return as_color(picture.rgb[place]) if is_visible else None


def explain_pixel(picture: Picture, result: Result, place: Place) -> PixelAnswer | None:
    """None for a pixel that is too faint to be in any area."""
    if (color := color_at(picture, place)) is None:
        return None
    result.model.check_by_color("be explained by the nearest centers")
    adjustment = Mapper(result.model).adjustment_for(Analysis(picture))
    color, (rgb, owners) = adjustment.color(color), adjustment.palette.centers()
    point, centers = result.space.from_rgb(np.array([color], np.uint8)), result.space.from_rgb(rgb)
    order = np.argsort(np.linalg.norm(centers - point, axis=1), kind="stable")
    ranked = owners[order].astype(int)
    changes = _changes(result, place, int(ranked[0]))

    # An entry that a later step chose is listed too, however far it is, and so is the runner-up.
    ranks = {*range(min(_NEAREST, len(order))), int(np.argmax(ranked != ranked[0]))}
    ranks |= {int(np.argmax(ranked == c.entry)) for c in changes if c.entry is not None}
    centers, owners = centers[order[sorted(ranks)]], ranked[sorted(ranks)]

    decimals = _decimals(point, centers, result.model.max_distance)
    point, centers = point.round(decimals), centers.round(decimals)
    return PixelAnswer(
        color,
        point[0],
        centers,
        decimals,
        owners,
        _distances(point, centers, decimals),
        result.memberships(color)[owners] if result.record.fuzzy else None,
        lookup_table(centers)[:, range(3), color] if result.space is RGB else None,
        changes,
    )


def _distances(point: np.ndarray, centers: np.ndarray, decimals: int) -> np.ndarray:
    gaps = centers.round(decimals) - point.round(decimals)
    return np.linalg.norm(gaps, axis=1).round(decimals)


def _decimals(point: np.ndarray, centers: np.ndarray, limit: float | None) -> int:
    """The fewest with which the distances, and the limit, still compare as they really do."""

    def comparisons(decimals: int) -> np.ndarray:
        distances = _distances(point, centers, decimals)
        return np.sign(np.append(np.diff(distances), [] if limit is None else distances[0] - limit))

    exact = comparisons(_DECIMALS[-1])
    return next(n for n in _DECIMALS if np.array_equal(comparisons(n), exact))


def _changes(result: Result, place: Place, nearest: int) -> tuple[Change, ...]:
    mapped = _entry(result.labeling.speckled or result.labeling, place)
    final = _entry(result.labeling, place)
    changes = [Change(_mapping_step(result, mapped), mapped)] if mapped != nearest else []
    return (*changes, Change("specks", final)) if final != mapped else tuple(changes)


def _mapping_step(result: Result, mapped: int | None) -> str:
    if mapped is None:
        return "limit"
    if result.labeling.is_traced:
        return "tracing"
    # The mapper works in single precision, so it may settle a near tie the other way.
    return "dithering" if Mapper(result.model).dithers else "rounding"


def _entry(labeling: Labeling, place: Place) -> int | None:
    is_classed = labeling.classified is None or labeling.classified[place]
    return int(labeling.labels[place]) if is_classed else None
