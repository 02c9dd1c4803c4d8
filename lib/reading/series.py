"""Several images as one series: on one scale, and each under a name of its own."""

import os
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Protocol, TypeVar

import numpy as np

from lib.model.arguments import Scale
from lib.model.picture import ImageError, Picture
from lib.reading.arrays import ImageLike, to_picture
from lib.reading.bands import WHOLE, Selection
from lib.reading.depth import UNIT_SCALE, bits_of, is_mask_scale
from lib.reading.load import load_image
from lib.runtime.batch import Failure, map_images
from lib.runtime.threads import WORKERS


class Scaled(Protocol):
    """A picture, or something worked out from one."""

    @property
    def scale(self) -> Scale | None: ...


ImageOrPath = ImageLike | str | os.PathLike[str]
Item = TypeVar("Item")
Value = TypeVar("Value", bound=Scaled)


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
            yield from map(_read, images)
            return
    for picture in on_one_scale(list(images), _read):
        if isinstance(picture, ImageError):
            raise picture
        yield picture
        del picture


def on_one_scale(
    items: Sequence[Item], read: Callable[[Item, Scale | None], Value], scale: Scale | None = None
) -> Iterator[Value | ImageError]:
    """`read(item, scale)` for each item, on `scale` or else on one that covers them all.

    An item that cannot be read gives its error. One value is held at a time, and 8-bit images are
    read only once until a deeper one turns up.
    """
    own_scales: list[Scale | None] = []
    for index, item in enumerate(items):
        value = _attempt(read, item, scale)
        if scale is None and not isinstance(value, ImageError):
            own_scales.append(value.scale)
            if value.scale and len(items) > 1:
                del value
                scale = covering_scale([*own_scales, *_own_scales(items[index + 1 :], read)])
                value = _attempt(read, item, scale)
        yield value
        del value


def map_on_one_scale(
    function: Callable[[Path, Scale | None], Value],
    paths: Sequence[Path],
    pixels: Callable[[Path], int],
    scale: Scale | None = None,
    workers: int = WORKERS,
    asked: Selection = WHOLE,
) -> Generator[Value | Failure, None, None]:
    """As `on_one_scale`, but on all cores, through `map_images`."""
    own_scales: list[Scale | None] = []
    done = 0
    if scale is None and len(paths) > 1:
        with closing(
            map_images(lambda path: function(path, None), paths, pixels, workers)
        ) as values:
            for value in values:
                if not isinstance(value, Exception):
                    own_scales.append(value.scale)
                    if value.scale:
                        break
                yield value
                done += 1
        others = map_images(
            lambda path: load_image(path, **vars(asked)).scale, paths[done + 1 :], pixels
        )
        own_scales += [own for own in others if not isinstance(own, Exception)]
        scale = covering_scale(own_scales)
    yield from map_images(lambda path: function(path, scale), paths[done:], pixels, workers)


def covering_scale(own_scales: Sequence[Scale | None]) -> Scale | None:
    """The narrowest scale that holds each image's own. None stands for an 8-bit image."""
    scales = [scale for scale in own_scales if scale]
    if not scales:
        return None
    if UNIT_SCALE in scales and any(bits_of(scale) >= 8 for scale in scales):
        raise ValueError(
            "Some images hold floats from 0 to 1 and others 16-bit levels, so no one scale suits "
            "them all. Save them in one type, or take each kind by itself."
        )
    cover = min(low for low, _ in scales), max(high for _, high in scales)
    # Beside 8-bit masks, a deeper mask keeps its numbers too.
    return (0.0, 255.0) if None in own_scales and is_mask_scale(cover) else cover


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


def _attempt(
    read: Callable[[Item, Scale | None], Value], item: Item, scale: Scale | None
) -> Value | ImageError:
    try:
        return read(item, scale)
    except ImageError as error:
        return error


def _own_scales(
    items: Iterable[Item], read: Callable[[Item, Scale | None], Scaled]
) -> Iterator[Scale | None]:
    for item in items:
        with suppress(ImageError):  # It is reported when its turn comes.
            yield read(item, None).scale
