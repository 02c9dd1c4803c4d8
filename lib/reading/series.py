"""Several images as one series: on one scale, and each under a name of its own."""

import os
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from statistics import mode
from typing import Any, Protocol, TypeVar

import numpy as np

from lib.model.arguments import Scale
from lib.model.picture import ImageError, Picture
from lib.model.projection import SHOWN_BANDS, Calibration
from lib.reading.arrays import ImageLike, to_picture
from lib.reading.depth import UNIT_SCALE, bits_of, is_mask_scale
from lib.reading.load import load_image
from lib.reading.projecting import reprojected
from lib.runtime.batch import map_images


class Scaled(Protocol):
    """A picture, or something worked out from one."""

    @property
    def scale(self) -> Scale | None: ...


ImageOrPath = ImageLike | str | os.PathLike[str]
_MOST_WIDENING = 8  # A scale this much wider leaves the other images 32 levels.
Item = TypeVar("Item")
Read = TypeVar("Read", bound=Scaled)


def read_series(images: Iterable[ImageOrPath]) -> Iterator[Picture]:
    """The pictures one by one, on a scale that covers them all.

    A generator of pixels can be read only once, so each of its images keeps its own scale.
    """
    if isinstance(images, Iterator):
        first = list(islice(images, 1))
        are_paths = all(isinstance(image, str | os.PathLike) for image in first)
        images = chain(iter(first), images)
        del first
        if not are_paths:
            yield from _on_first_bands(map(_read, images), must_fit=True)
            return
    for picture in on_one_scale(list(images), _read):
        if isinstance(picture, Exception):
            raise picture
        yield picture
        del picture


def on_one_scale(
    items: Sequence[Item],
    read: Callable[[Item, Scale | None], Read],
    scale: Scale | None = None,
    work: Callable[[Item, Read], Any] | None = None,
    run: Callable[[Callable[[Item], Any], Sequence[Item]], Generator[Any, None, None]] = map_images,
) -> Generator[Any, None, None]:
    """What is `read` of each item, or the `work` on that, on `scale` or on one that covers all.

    An item that fails gives its error. 8-bit images are read only once until a deeper one turns
    up. By default the items `run` one at a time. Pictures that name their bands, or declare what
    their values mean, come in the order and the units of the first.
    """
    with closing(_on_one_scale(items, read, scale, work, run)) as values:
        yield from _on_first_bands(values)


def _on_first_bands(values: Iterable[Any], must_fit: bool = False) -> Iterator[Any]:
    first = None
    for value in values:
        if isinstance(value, Picture) and (own := value.projection):
            first = first or own
            if (own.names, own.calibration) != (first.names, first.calibration):
                try:
                    value = reprojected(value, first)
                except ImageError as error:
                    if must_fit:
                        raise
                    value = error
        yield value
        del value  # Otherwise it would stay while the next one is decoded.


def _on_one_scale(
    items: Sequence[Item],
    read: Callable[[Item, Scale | None], Read],
    scale: Scale | None,
    work: Callable[[Item, Read], Any] | None,
    run: Callable[[Callable[[Item], Any], Sequence[Item]], Generator[Any, None, None]],
) -> Generator[Any, None, None]:
    done, odd = 0, dict[int, ImageError]()
    if scale is None and len(items) > 1:
        found: dict[int, _Deep | None] = {}
        with closing(run(partial(_step, read, work, None, False), items)) as values:
            for value in values:
                if isinstance(value, _Deep):
                    found[done] = value
                    break
                found |= {} if isinstance(value, Exception) else {done: None}
                yield value
                del value  # Otherwise it would stay while the next one is decoded.
                done += 1
        others = enumerate(run(partial(_own_scale, read), items[done + 1 :]), done + 1)
        found |= {place: own for place, own in others if not isinstance(own, Exception)}
        scales = dict(zip(found, _in_first_units(list(found.values())), strict=True))
        odd = _odd_scales({place: own for place, own in scales.items() if own})
        scale = covering_scale([own for place, own in scales.items() if place not in odd])
    places = range(done, len(items))
    joining = [items[place] for place in places if place not in odd]
    with closing(run(partial(_step, read, work, scale, True), joining)) as values:
        for place in places:
            yield odd[place] if place in odd else next(values)


def _odd_scales(scales: dict[int, Scale]) -> dict[int, ImageError]:
    """The images of another kind than the typical one that would crush it, or be crushed."""

    def kind(scale: Scale) -> str:
        return (
            "floats from 0 to 1"
            if scale == UNIT_SCALE
            else "levels"
            if bits_of(scale)
            else "values"
        )

    odd, by_span = {}, sorted(scales.values(), key=np.ptp)
    for place, own in scales.items():
        typical = by_span[len(by_span) // 2]
        is_wide = np.ptp([own, typical]) > _MOST_WIDENING * np.ptp(typical)
        if kind(own) != kind(typical) and (
            is_wide or (own == UNIT_SCALE and bits_of(typical) >= 8)
        ):
            odd[place] = ImageError(
                f"It holds {kind(own)}, on a scale of {own[0]:g} to {own[1]:g}, beside images of "
                f"{typical[0]:g} to {typical[1]:g}, so no one scale suits them all. Save them in "
                "one type, or take it by itself."
            )
    return odd


@dataclass(frozen=True)
class _Deep:
    """In place of the value of an image that must wait for the series' scale."""

    scale: Scale
    calibration: Calibration

    @classmethod
    def of(cls, image: Scaled) -> "_Deep | None":
        projection = image.projection if isinstance(image, Picture) else None
        return image.scale and cls(image.scale, projection.calibration if projection else ())


def _in_first_units(images: Sequence[_Deep | None]) -> list[Scale | None]:
    """Each one's scale, as wide as it is once its values are converted to the first map's."""
    first = next((own.calibration for own in images if own and own.calibration), ())

    def converted(own: _Deep) -> Scale:
        if own.calibration in ((), first) or len(own.calibration) != len(first):
            return own.scale
        (scale, offset), (new_scale, new_offset) = (
            np.transpose(own.calibration),
            np.transpose(first),
        )
        ends = (np.outer(own.scale, scale) + offset - new_offset) / new_scale
        return float(ends.min()), float(ends.max())

    return [converted(own) if own else None for own in images]


def _step(
    read: Callable[[Item, Scale | None], Read],
    work: Callable[[Item, Read], Any] | None,
    scale: Scale | None,
    is_settled: bool,
    item: Item,
) -> Any:
    image = read(item, scale)
    if image.scale and not is_settled:
        return _Deep.of(image)
    return work(item, image) if work else image


def _own_scale(read: Callable[[Item, Scale | None], Scaled], item: Item) -> _Deep | None:
    return _Deep.of(read(item, None))


def covering_scale(own_scales: Sequence[Scale | None]) -> Scale | None:
    """The narrowest scale that holds each image's own. None stands for an 8-bit image."""
    scales = [scale for scale in own_scales if scale]
    if not scales:
        return None
    cover = min(low for low, _ in scales), max(high for _, high in scales)
    # Beside 8-bit masks, a deeper mask keeps its numbers too.
    return (0.0, 255.0) if None in own_scales and is_mask_scale(cover) else cover


def odd_bands(counts: Sequence[int | None]) -> dict[int, ImageError]:
    """The images that cannot share a palette with most of the others. None is a broken one."""
    kinds = {
        at: count * (count > SHOWN_BANDS) for at, count in enumerate(counts) if count is not None
    }
    usual = mode(kinds.values()) if kinds else 0
    return {
        at: ImageError(f"It has {own or 'at most 3'} bands, and the others {usual or 'at most 3'}.")
        for at, own in kinds.items()
        if own != usual
    }


def distinct_names(names: Sequence[str]) -> list[str]:
    """The names, with a number added to each that an earlier one has: "a.tif", "a.tif (2)"."""
    taken, numbers, distinct = set(names), Counter[str](), []
    for name in names:
        numbers[name] += 1
        own = name
        if numbers[name] > 1:
            while (own := f"{name} ({numbers[name]})") in taken:
                numbers[name] += 1
        taken.add(own)
        distinct.append(own)
    return distinct


def _read(image: ImageOrPath, scale: Scale | None = None) -> Picture:
    if isinstance(image, str | os.PathLike):
        return load_image(image, scale=scale)
    if scale and isinstance(image, np.ndarray) and image.dtype.kind == "f":
        return to_picture(image)  # An array of floats is a picture from 0 to 1, with no scale.
    return to_picture(image, scale)
