"""What learning keeps of a marked image. It is small, so any number of images can be learned."""

import pickle
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from tempfile import SpooledTemporaryFile

import numpy as np
from numpy.typing import ArrayLike

from lib.clustering.counts import count_colors
from lib.clustering.points import Points
from lib.color.spaces import RGB
from lib.learning.surroundings import Sample, Surroundings
from lib.mapping.adjustment import find_curves, summary, through, tones_of
from lib.mapping.context import light_needs
from lib.mapping.reach import Tones
from lib.model.palette import MAX_COLORS
from lib.model.picture import ImageError, Picture, Window, as_picture
from lib.model.projection import Projection
from lib.reading.projecting import SAMPLE_SIZE, band_sample, discriminant_projection, mixed

BLOCKS = 3  # The marks of each class are cut into this many, to be left out in turn.
_PATCH_SIDE = 512
_COMPLETE = 0.98  # Marks on this share of an image cover the edges of its classes too.
_MOST_VALUES = 2**23  # Of the marked pixels that choose the axes, counting each band.

Blocks = dict[tuple[int, int], Points]


@dataclass(frozen=True, eq=False)
class BandValues:
    """An example's pixels in all of many bands, since the marks of all images choose the axes."""

    blocks: dict[tuple[int, int], np.ndarray]
    whole: np.ndarray
    patch: Window
    border: np.ndarray
    samples: np.ndarray
    alpha: np.ndarray | None
    sample: Sample


@dataclass(frozen=True, eq=False)
class Example:
    """A marked image, reduced.

    Attributes
    ----------
    blocks : the colors under the marks, by (class from 0, block)
    colors : those of the whole image
    border : (N, 3), those of its outermost pixels that are not transparent
    tones : the whole image's
    patch, marks : the part of the image with most marks, for trying speck sizes
    is_complete : whether the marks cover the image, as a full mask does
    surroundings : None for many bands until their axes are chosen
    """

    blocks: Blocks
    colors: Points
    border: np.ndarray
    tones: Tones
    patch: Picture
    marks: np.ndarray
    scale: tuple[float, float] | None
    is_complete: bool
    surroundings: Surroundings | None
    projection: Projection | None = None
    values: BandValues | None = None

    @classmethod
    def of(cls, picture: Picture, marks: ArrayLike) -> "Example":
        picture = as_picture(picture)
        marks = _checked(marks, picture)
        counts, blocks, samples, marked = count_colors(picture), {}, picture.samples, {}
        is_used = np.zeros(MAX_COLORS + 1, bool)
        is_used[marks] = True
        windows = {}
        for index in np.flatnonzero(is_used[1:]).tolist():
            is_marked = marks == index + 1
            for block, window in enumerate(_folds(is_marked)):
                if len(pixels := picture.rgb[window][is_marked[window]]):
                    blocks[index, block] = _points(pixels[None])
                    windows[index, block] = window
                    if samples is not None:
                        step = -(-len(pixels) * BLOCKS // SAMPLE_SIZE)
                        marked[index, block] = samples[window][is_marked[window]][::step].copy()
        window = _most_marked(marks)
        patch = picture.crop(window)
        values, surroundings, sample = None, None, Sample.of(picture, marks, windows)
        if samples is not None:
            whole = band_sample(samples, picture.solid())
            values = BandValues(
                marked, whole, window, _border(samples, picture), samples, picture.alpha, sample
            )
        else:
            features = sample.features(picture.shape, picture.crop)
            surroundings = Surroundings(sample, features, light_needs(counts))
        return cls(
            blocks,
            Points.of(*summary(counts), RGB),
            _border(picture.rgb, picture),
            tones_of(counts),
            Picture(
                patch.rgb.copy(),
                None if patch.alpha is None else patch.alpha.copy(),
                pixel_size=picture.pixel_size,
                downsample=picture.downsample,
            ),
            marks[window].copy(),
            picture.scale,
            bool(np.count_nonzero(marks) >= _COMPLETE * counts.total),
            surroundings,
            picture.projection,
            values,
        )

    def through(self, projection: Projection, own: BandValues) -> "Example":
        def read(window: Window) -> Picture:
            alpha = None if own.alpha is None else own.alpha[window]
            return Picture(mixed(own.samples[window], projection)[0], alpha)

        counts = count_colors(Picture(mixed(own.whole[None], projection)[0]))
        features = own.sample.features((own.samples.shape[0], own.samples.shape[1]), read)
        return replace(
            self,
            blocks={
                key: _points(mixed(values[None], projection)[0])
                for key, values in own.blocks.items()
            },
            colors=Points.of(*summary(counts), RGB),
            border=mixed(own.border[:, None], projection)[0][:, 0],
            tones=tones_of(counts),
            patch=replace(self.patch, rgb=read(own.patch).rgb),
            surroundings=Surroundings(own.sample, features, light_needs(counts)),
            projection=projection,
        )

    def among(self, images: int) -> "Example":
        return replace(self, surroundings=self.surroundings and self.surroundings.thinned(images))

    def adjusted(self, adjustment: str) -> Blocks:
        curves = find_curves(adjustment, self.tones)
        return {
            key: Points.of(through(curves, points.coordinates), points.weights, RGB)
            for key, points in self.blocks.items()
        }


def on_one_projection(examples: Iterable[Example]) -> list[Example]:
    """Images of many bands go along the axes that best part their classes. Others stay.

    Their values and features wait in a temporary file, so that memory holds one image's at a time.
    """
    kept, marked = list[Example](), Counter[int]()
    with SpooledTemporaryFile(_MOST_VALUES) as file:
        for example in examples:
            pickle.dump((example.values, example.surroundings), file, pickle.HIGHEST_PROTOCOL)
            for (index, _), values in example.values.blocks.items() if example.values else ():
                marked[index] += values.size
            kept.append(replace(example, values=None, surroundings=None))
            del example
        projections = [example.projection for example in kept]
        if len({own and (own.count, own.bands) for own in projections}) > 1:
            kinds = sorted({str(own or "up to three bands") for own in projections})
            raise ImageError(f"The marked images have different bands: {'; '.join(kinds)}.")

        def stored() -> Iterator[tuple[BandValues, Surroundings]]:
            file.seek(0)
            return (pickle.load(file) for _ in kept)

        if not marked or projections[0] is None:
            return [
                replace(e, surroundings=own).among(len(kept))
                for e, (_, own) in zip(kept, stored(), strict=True)
            ]
        whole, classes = [], {index: list[np.ndarray]() for index in marked}
        for own, _ in stored():
            whole.append(own.whole[:: len(kept)].copy())  # Together they are one sample's worth.
            for (index, _), values in own.blocks.items():
                step = -(-marked[index] * len(marked) // _MOST_VALUES)
                classes[index].append(values[::step].copy())
        projection = discriminant_projection(
            np.vstack(whole),
            [np.nan_to_num(np.vstack(parts), copy=False) for parts in classes.values()],
            projections[0],
        )
        return [
            e.through(projection, own).among(len(kept))
            for e, (own, _) in zip(kept, stored(), strict=True)
        ]


def _border(values: np.ndarray, picture: Picture) -> np.ndarray:
    def ring(plane: np.ndarray) -> np.ndarray:
        return np.concatenate([plane[0], plane[-1], plane[1:-1, 0], plane[1:-1, -1]])

    solid = picture.solid()
    return ring(values) if solid is None else ring(values)[ring(solid)]


def _points(rgb: np.ndarray) -> Points:
    return Points.of(*summary(count_colors(Picture(rgb))), RGB)


def _checked(marks: ArrayLike, picture: Picture) -> np.ndarray:
    """As whole numbers, without the marks on transparent pixels."""
    values = np.asarray(marks)
    if values.shape != picture.shape:
        raise ValueError(
            f"The marks have the shape {values.shape}, but their image has {picture.shape}."
        )
    values = values.astype(np.min_scalar_type(int(values.max())), copy=False)
    solid = picture.solid()
    return values if solid is None else values * solid


def _folds(is_marked: np.ndarray) -> list[Window]:
    """Slabs with about equally many marks. They cut across a stroke, and never along it."""
    rows, columns = (np.count_nonzero(is_marked, axis=axis) for axis in (1, 0))
    is_tall = np.count_nonzero(rows) >= np.count_nonzero(columns)
    before = (rows if is_tall else columns).cumsum()
    cuts = np.searchsorted(before, before[-1] * np.arange(BLOCKS + 1) / BLOCKS, "right")
    slabs = [slice(cuts[block], cuts[block + 1]) for block in range(BLOCKS)]
    return [(slab, slice(None)) if is_tall else (slice(None), slab) for slab in slabs]


def _most_marked(marks: np.ndarray) -> Window:
    def densest(counts: np.ndarray) -> slice:
        side, before = min(_PATCH_SIDE, len(counts)), np.append(0, counts.cumsum())
        start = int((before[side:] - before[:-side]).argmax())
        return slice(start, start + side)

    rows = densest(np.count_nonzero(marks, axis=1))
    return rows, densest(np.count_nonzero(marks[rows], axis=0))


def by_class(parts: Iterable[tuple[int, Points]], count: int) -> list[Points]:
    classes: list[list[Points]] = [[] for _ in range(count)]
    for index, points in parts:
        classes[index].append(points)
    return [joined(own) for own in classes]


def joined(parts: Sequence[Points]) -> Points:
    return Points(
        np.hstack([np.empty((3, 0), np.float32), *(part.coordinates for part in parts)]),
        np.hstack([np.empty(0), *(part.weights for part in parts)]),
    )
