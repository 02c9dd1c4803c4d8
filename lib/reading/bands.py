"""Choosing among a file's bands, and taking them through a projection."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lib.model.arguments import Scale, check_whole
from lib.model.notes import Note
from lib.model.picture import ImageError
from lib.model.projection import MOST_MIXED, SHOWN_BANDS, Projection, are_names, check_bands
from lib.reading.projecting import (
    band_sample,
    check_count,
    empty_band_error,
    mixed,
    named_places,
    principal_projection,
    recalibrated,
    visible_share,
)
from lib.reading.raster import Decoded, Raster, Tags, render
from lib.runtime.threads import spans

_ROWS_AT_ONCE = 64


@dataclass(frozen=True)
class Selection:
    """What to read of a file, as `load_image` takes it."""

    bands: tuple[int, ...] | None = None
    plane: int | None = None
    projection: Projection | None = None

    def __post_init__(self) -> None:
        if self.bands is not None:
            vars(self).update(bands=check_bands(self.bands))
        if self.plane is not None:
            vars(self).update(plane=check_whole("The plane", self.plane, 1, 2**31))
        if self.projection is not None and not isinstance(self.projection, Projection):
            raise ValueError("projection must be that of a palette or a picture.")
        if not (self.bands and self.projection) or self.bands == self.projection.bands:
            return
        if not (self.projection.is_plain and len(self.bands) == self.projection.count):
            raise ValueError(f"The palette is for {self.projection}, so choose no others.")


WHOLE = Selection()


def empty_bands(raster: Raster) -> set[int]:
    """The bands, from 1, that are no-data or NaN throughout."""
    if raster.no_data is None and raster.samples.dtype.kind != "f":
        return set()
    empty = set(range(raster.samples.shape[2]))
    for rows in spans(len(raster.samples), _ROWS_AT_ONCE):
        part = raster.samples[rows]
        empty = {
            k for k in empty if (np.isnan(part[..., k]) | (part[..., k] == raster.no_data)).all()
        }
    return {band + 1 for band in empty}


def without_empty_bands(
    raster: Raster, tags: Tags, asked: Selection, empty: set[int]
) -> tuple[Selection, Tags]:
    """What to read in place of `asked`, since an empty band would leave no pixel whole."""
    raster = _reaching_alpha(raster, asked)
    every = tuple(range(1, raster.samples.shape[2] + 1))
    bands = asked.bands or every
    if not empty or empty == set(every):
        return asked, tags
    if asked.projection:
        own = _bands_in_file(raster, tags, asked)
        bands = tuple(own[asked.projection.bands.index(b)] for b in asked.projection.used_bands)
    if not (lacking := tuple(band for band in bands if band in empty)):
        return asked, tags
    is_shown = len(bands) <= SHOWN_BANDS
    if asked.projection or lacking == bands or (asked.bands and is_shown):
        raise empty_band_error(lacking[0])
    text = f"Bands without data were left out: {', '.join(map(str, lacking))}."
    tags.notes.append(Note("empty-bands", text))
    if is_shown:  # A projection gives them no weight.
        asked = replace(asked, bands=tuple(band for band in bands if band not in empty))
    return asked, replace(tags, empty_bands=lacking)


def render_selected(raster: Raster, tags: Tags, scale: Scale | None, asked: Selection) -> Decoded:
    """As `render`, for a raster of any number of bands."""
    raster = _reaching_alpha(raster, asked)
    count = raster.samples.shape[2]
    projection = asked.projection or _described(own_projection(raster, asked.bands), raster, tags)
    choice = None if projection and projection.is_plain and not asked.bands else projection
    if choice or raster.model == "bands":
        tags = replace(tags, band_count=count)
        tags.notes.append(Note("bands", _how_shown(choice, count)))
    if projection is None:
        return render(raster, tags, scale)
    chosen = _arranged(raster, tags, replace(asked, projection=projection))
    if not projection.weights:
        if raster.samples.dtype == np.uint8 and chosen.samples.dtype != np.uint8 and not scale:
            decoded = replace(render(chosen, tags, (0, 255)), scale=None)
        else:
            decoded = render(chosen, tags, scale)
        samples = chosen.samples if projection.calibration else None
        return replace(decoded, projection=projection, samples=samples)
    shown, clipped = _mix(chosen, projection)
    decoded = render(shown, tags, None)
    share = visible_share(clipped, decoded.alpha)
    return replace(decoded, projection=projection, samples=chosen.samples, clipped=share)


def own_projection(raster: Raster, bands: tuple[int, ...] | None = None) -> Projection | None:
    """For these bands, or else for all. None if the raster is shown as it is."""
    count = raster.samples.shape[2]
    every = tuple(range(1, count + 1))
    if bands in (None, every) and (count <= SHOWN_BANDS or raster.model != "bands"):
        return None
    bands = bands or every
    if max(bands) > count:
        raise ImageError(f"There is no band {max(bands)}: the image has {count}.")
    if len(bands) <= SHOWN_BANDS:
        return Projection(count, bands)
    if len(bands) > MOST_MIXED:
        raise ImageError(f"The image has {count} bands. Choose at most {MOST_MIXED} of them.")
    visible = None if raster.alpha is None else raster.alpha > 0
    if raster.missing is not None:
        visible = ~raster.missing if visible is None else visible & ~raster.missing
    values = band_sample(_choose(raster, bands).samples, visible, raster.no_data)
    return principal_projection(values, count, bands)


def project(raster: Raster, tags: Tags, asked: Selection) -> Raster:
    """A raster of all the file's bands, as one of at most three that `render` takes.

    Each pixel depends on itself alone, so a tile comes out as it does in the whole image.
    """
    assert asked.projection
    chosen = _arranged(_reaching_alpha(raster, asked), tags, asked)
    return _mix(chosen, asked.projection)[0] if asked.projection.weights else chosen


def _reaching_alpha(raster: Raster, asked: Selection) -> Raster:
    """An alpha that looks like a mask is a band all the same to those who ask for it."""
    wanted = asked.projection.count if asked.projection else max(asked.bands or [0])
    if raster.with_alpha is None or wanted != raster.with_alpha.shape[2]:
        return raster
    plain = replace(raster, alpha=None, premultiplied=False, with_alpha=None)
    return replace(plain, samples=raster.with_alpha, model="bands")


def _names(raster: Raster, tags: Tags) -> tuple[str, ...]:
    count = raster.samples.shape[2]
    names = tags.band_names[:count]
    return names if len(names) == count and are_names(names) else ()


def _of_bands(values: tuple[Any, ...], bands: tuple[int, ...]) -> tuple[Any, ...]:
    return tuple(values[band - 1] for band in bands) if len(values) >= max(bands) else ()


def _described(projection: Projection | None, raster: Raster, tags: Tags) -> Projection | None:
    """With what the file says of its bands. A lone band cannot be out of order."""
    count = raster.samples.shape[2]
    names = _names(raster, tags) if count > 1 else ()
    if raster.model in ("cmyk", "lab", "inverted") or not (names or tags.calibration):
        return projection
    projection = projection or Projection(count, tuple(range(1, count + 1)))
    names, calibration = (_of_bands(own, projection.bands) for own in (names, tags.calibration))
    return replace(projection, names=names, calibration=calibration)


def _bands_in_file(raster: Raster, tags: Tags, asked: Selection) -> tuple[int, ...]:
    """This file's numbers for the projection's bands."""
    projection, count = asked.projection, raster.samples.shape[2]
    assert projection
    if projection.is_plain and asked.bands and max(asked.bands) <= count:
        return asked.bands
    if projection.names and (names := _names(raster, tags)):
        return tuple(place + 1 for place in named_places(names, projection))
    check_count(count, projection)
    return projection.bands


def _arranged(raster: Raster, tags: Tags, asked: Selection) -> Raster:
    """The projection's bands, in its order and under its calibration."""
    assert asked.projection
    bands = _bands_in_file(raster, tags, asked)
    chosen = _choose(raster, bands)
    values = recalibrated(chosen.samples, _of_bands(tags.calibration, bands), asked.projection)
    if values is chosen.samples:
        return chosen
    values[chosen.samples == chosen.no_data] = np.nan
    alpha = None if chosen.alpha is None else chosen.alpha / chosen.opaque
    return replace(chosen, samples=values, alpha=alpha, no_data=None)


def _choose(raster: Raster, bands: tuple[int, ...]) -> Raster:
    if bands == tuple(range(1, raster.samples.shape[2] + 1)):
        return raster
    return replace(raster, samples=raster.samples[..., np.subtract(bands, 1)], model="bands")


def _mix(raster: Raster, projection: Projection) -> tuple[Raster, np.ndarray]:
    """Also where a level was clipped."""
    rgb, unknown, clipped = mixed(raster.samples, projection)
    gaps = raster.gaps(map(projection.bands.index, projection.used_bands))
    missing = unknown if gaps is None else unknown | gaps
    alpha = raster.alpha
    if alpha is not None:
        alpha = np.rint(np.nan_to_num(alpha / raster.opaque).clip(0, 1) * 255).astype(np.uint8)
    return Raster(rgb, "bands", 8, alpha).without(missing), clipped


def _how_shown(projection: Projection | None, count: int) -> str:
    if projection and projection.weights:
        return f"The colors are false: they are a projection of {projection}."
    shown = len(projection.bands) if projection else count
    colors = ("gray", "red and green", "red, green and blue")[shown - 1]
    if projection:
        return f"It shows {projection} as {colors}."
    return f"Its {count} bands or channels are shown as {colors}."
