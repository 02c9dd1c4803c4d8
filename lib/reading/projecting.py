"""Finding three axes through many bands, and taking pixels along them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from lib.color.srgb import to_bytes
from lib.model.picture import ImageError, Picture
from lib.model.projection import Calibration, Projection
from lib.runtime.threads import parallel_map, spans

SAMPLE_SIZE = 2**16
_MOST_SAMPLE_VALUES = 2**24  # Past 256 bands, the sample has fewer pixels.
_PIXELS_PER_STRIP = 2**15
_VALUES_PER_STRIP = 2**20  # Only so many are held as floats at a time.
_TAIL = 0.1  # The percent at each end that does not set the range, such as hot pixels
_MARGIN = 0.1  # Of the range, at each end, for the other images of a series
_SHRINKAGE = 0.1
_UNDECLARED = 1.0, 0.0
# The first axis becomes lightness and the others hue. It is a rotation, so distances are kept.
_TO_RGB = np.array([[1, 1, 1], [1, -1, 0], [1, 1, -2]]).T / np.sqrt([3, 2, 6])


def band_sample(
    samples: np.ndarray, visible: np.ndarray | None, no_data: float | None = None
) -> np.ndarray:
    """(N, bands) values of some pixels that hold data, the same ones on every run."""
    height, width, count = samples.shape
    size = min(SAMPLE_SIZE, _MOST_SAMPLE_VALUES // count)
    places = Picture(samples, None if visible is None else visible.view(np.uint8))
    values = samples[np.unravel_index(places.sample(size), (height, width))]
    is_known = np.isfinite(values)
    if no_data is not None:
        is_known &= values != no_data
    is_empty = ~is_known.any(axis=0)
    values[:, is_empty], is_known[:, is_empty] = 0, True  # An empty band is a constant one.
    is_whole = is_known.all(axis=1)
    if not is_whole.any():
        raise ImageError("No pixel of this image has data in every band.")
    # Scenes have a border of zeros, which they may not declare.
    is_filled = is_whole & values.any(axis=1)
    is_kept = is_filled if is_filled.any() else is_whole
    return values if is_kept.all() else values[is_kept]


def principal_projection(values: np.ndarray, count: int, bands: tuple[int, ...]) -> Projection:
    """Along the first principal components of the standardized (N, bands) values."""
    factors = _standardizing(values)
    axes = _leading(_covariance(values, factors))
    return _filling(_strips(values), axes, factors, count, bands)


def discriminant_projection(
    values: np.ndarray, classes: Sequence[np.ndarray], like: Projection
) -> Projection:
    """Along the axes that best part the classes (Fisher's), each of which counts equally."""
    factors = _standardizing(values, *classes)
    within = np.mean([_covariance(own, factors) for own in classes], axis=0)
    # A few strokes understate how a class varies. Elsewhere it varies much as the images do, and a
    # little in every direction, so its covariance is shrunk toward theirs and toward a sphere.
    overall = _covariance(values, factors)
    size = max(np.trace(within) / max(np.count_nonzero(factors), 1), 1e-4)
    prior = overall + _SHRINKAGE * np.eye(len(factors))
    variances, vectors = np.linalg.eigh(within + size * prior)
    whitening = vectors / np.sqrt(variances)
    means = np.array([_mean(own) for own in classes])
    # Under four classes, the axes that they leave free go to what varies most in the images.
    between = _covariance(means, factors) + 1e-3 * overall
    axes = whitening @ _leading(whitening.T @ between @ whitening)
    share = len(values) // len(classes) + 1
    balanced = (own[np.linspace(0, len(own) - 1, share).astype(int)] for own in classes)
    strips = chain.from_iterable(map(_strips, chain([values], balanced)))
    found = _filling(strips, axes, factors, like.count, like.bands)
    return replace(like, weights=found.weights, offsets=found.offsets)


def mixed(samples: np.ndarray, projection: Projection) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The (H, W, 3) bytes, where a band holds no number, and where a level was clipped."""
    height, width = samples.shape[:2]
    rgb = np.empty((height, width, 3), np.uint8)
    unknown, clipped = np.empty((2, height, width), bool)

    def fill(rows: slice) -> None:
        levels = np.rint(projection.mix(samples[rows]))
        unknown[rows] = ~np.isfinite(levels[..., 0])
        rgb[rows] = np.nan_to_num(levels).clip(0, 255)
        clipped[rows] = (rgb[rows] != levels).any(axis=2)

    parallel_map(fill, spans(height, max(_PIXELS_PER_STRIP // width, 1)))
    return rgb, unknown, clipped


def reprojected(picture: Picture, projection: Projection | None) -> Picture:
    """The picture through a palette's projection, or an ImageError that says why it cannot be."""
    own = picture.projection
    if projection is None:
        if own and own.weights:
            raise ImageError(
                f"The image is a projection of {own}, but the palette is for one of three bands or "
                "fewer. Choose up to three, with --bands or load_image(bands=)."
            )
        if picture.empty_bands:
            raise empty_band_error(picture.empty_bands[0])
        return picture
    if own == projection:
        return picture
    if own is None and projection.is_plain:  # It has no names, and declares nothing.
        if picture.empty_bands:
            raise empty_band_error(picture.empty_bands[0])
        if set(projection.calibration) <= {_UNDECLARED}:
            return replace(picture, projection=projection)
    places = _places_among(own, projection) if own else None
    if own and places:
        used = (own.bands[places[projection.bands.index(b)]] for b in projection.used_bands)
        if lacking := set(picture.empty_bands) & set(used):
            raise empty_band_error(min(lacking))
        if (found := _rearranged(picture, own, places, projection)) is not None:
            return found
    elif lacking := set(picture.empty_bands) & set(projection.used_bands):
        raise empty_band_error(min(lacking))
    raise ImageError(
        f"The palette is for {projection}. Load such an image with "
        "load_image(path, projection=palette.projection)."
    )


def _places_among(own: Projection, wanted: Projection) -> list[int] | None:
    """Where each wanted band is among a picture's own, from 0. None unless they are the same."""
    if own.names and wanted.names:
        if len(own.bands) == own.count or set(own.names) >= set(wanted.names):
            places = named_places(own.names, wanted)
            return places if len(places) == len(own.bands) else None
        return None
    if wanted.is_plain and len(own.bands) == wanted.count:
        return list(range(wanted.count))
    check_count(own.count, wanted)
    return list(range(len(own.bands))) if own.bands == wanted.bands else None


def _rearranged(
    picture: Picture, own: Projection, places: list[int], projection: Projection
) -> Picture | None:
    """None if that takes samples which the picture did not keep."""
    kept = "samples" if own.weights else "shown_samples"
    samples, stated = (
        getattr(picture, kept),
        tuple(own.calibration[k] for k in places if own.calibration),
    )
    if samples is not None:
        samples = samples if places == sorted(places) else samples[..., places]
        samples = recalibrated(samples, stated, projection)
    picture = replace(picture, projection=projection, **{kept: samples})
    if not projection.weights and is_calibrated_as(stated, projection):
        order = [*places, *range(len(places), 3)]
        return picture if order == sorted(order) else replace(picture, rgb=picture.rgb[..., order])
    if samples is None:
        return None
    if projection.weights:
        rgb, _, clipped = mixed(samples, projection)
    else:
        low, high = picture.scale or (0, 255)
        levels = np.nan_to_num((samples.astype(float) - low) * (255 / (high - low)))
        rgb, clipped = np.zeros_like(picture.rgb), ((levels < 0) | (levels > 255)).any(axis=2)
        rgb[..., : 2 if len(places) == 2 else 3] = to_bytes(levels)
    return replace(picture, rgb=rgb, clipped=visible_share(clipped, picture.alpha))


def named_places(names: tuple[str, ...], projection: Projection) -> list[int]:
    """Where each of the projection's bands is among these, from 0."""
    if lacking := [name for name in projection.names if name not in names]:
        raise ImageError(
            f"The image has no band or channel named “{lacking[0]}”, which the palette needs. "
            f"It has {', '.join(names)}."
        )
    return [names.index(name) for name in projection.names]


def is_calibrated_as(stated: Calibration, projection: Projection) -> bool:
    """A projection without a calibration is for values as they are stored."""
    return projection.calibration in ((), stated or (_UNDECLARED,) * len(projection.bands))


def recalibrated(samples: np.ndarray, stated: Calibration, projection: Projection) -> np.ndarray:
    """The values that mean under the projection's calibration what these do under their own."""
    if is_calibrated_as(stated, projection):
        return samples
    scale, offset = np.transpose(stated or [_UNDECLARED])
    new_scale, new_offset = np.transpose(projection.calibration)
    values = np.empty(samples.shape, np.promote_types(samples.dtype, np.float32))
    with np.errstate(over="ignore"):
        for rows in spans(len(samples), max(_PIXELS_PER_STRIP // samples.shape[1], 1)):
            values[rows] = samples[rows] * (scale / new_scale) + (offset - new_offset) / new_scale
    return values


def visible_share(marked: np.ndarray, alpha: np.ndarray | None) -> float:
    if alpha is None:
        return np.count_nonzero(marked) / marked.size
    return int(np.count_nonzero(marked & (alpha > 0))) / max(int(np.count_nonzero(alpha)), 1)


def empty_band_error(band: int) -> ImageError:
    return ImageError(
        f"Band {band} holds no data. Choose others, with --bands or load_image(bands=), and make "
        "any palette from those."
    )


def check_count(count: int, projection: Projection) -> None:
    if count != projection.count:
        raise ImageError(
            f"The palette is for images of {projection.count} bands, but this one has {count}."
        )


def _strips(*parts: np.ndarray) -> Iterator[np.ndarray]:
    """The rows of (N, bands) arrays, some at a time, as floats."""
    for values in parts:
        for rows in spans(len(values), max(_VALUES_PER_STRIP // values.shape[1], 1)):
            yield values[rows].astype(float)


def _mean(*parts: np.ndarray) -> np.ndarray:
    return np.asarray(sum(strip.sum(axis=0) for strip in _strips(*parts)) / sum(map(len, parts)))


def _standardizing(*parts: np.ndarray) -> np.ndarray:
    """Each band's factor to a deviation of 1, whatever its unit. A constant band's is 0."""
    ends = np.array([end for part in parts for end in (part.min(axis=0), part.max(axis=0))], float)
    varies, mean = np.ptp(ends, axis=0) > 0, _mean(*parts)
    squares = sum(np.square(strip - mean).sum(axis=0) for strip in _strips(*parts))
    return np.asarray(varies / np.where(varies, np.sqrt(squares / sum(map(len, parts))), 1))


def _covariance(values: np.ndarray, factors: np.ndarray) -> np.ndarray:
    """Of the values times their bands' factors."""
    mean = sum((strip * factors).sum(axis=0) for strip in _strips(values)) / len(values)
    centered = (strip * factors - mean for strip in _strips(values))
    return np.asarray(sum(strip.T @ strip for strip in centered) / len(values))


def _leading(covariance: np.ndarray) -> np.ndarray:
    return np.linalg.eigh(covariance)[1][:, :-4:-1]


def _filling(
    strips: Iterator[np.ndarray],
    axes: np.ndarray,
    factors: np.ndarray,
    count: int,
    bands: tuple[int, ...],
) -> Projection:
    """The projection along the (bands, 3) axes in which the values fill the cube of colors."""
    axes = axes * np.where((axes**3).sum(axis=0) < 0, -1, 1)  # Not by the order of the bands
    weights = _TO_RGB @ axes.T * factors
    levels = np.vstack([strip @ weights.T for strip in strips])
    low, high = np.percentile(levels, [_TAIL, 100 - _TAIL], axis=0)
    span = (high - low).max() or np.ptp(levels, axis=0).max() or 1
    gain = 255 / (span * (1 + 2 * _MARGIN))
    offsets = 127.5 - gain * (low + high) / 2
    return Projection(count, bands, (gain * weights).tolist(), offsets.tolist())
