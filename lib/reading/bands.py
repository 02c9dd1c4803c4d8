"""Choosing among a file's bands, and taking them through a projection."""

from dataclasses import dataclass, replace

import numpy as np

from lib.model.arguments import Scale, check_whole
from lib.model.notes import Note
from lib.model.picture import ImageError
from lib.model.projection import MOST_MIXED, SHOWN_BANDS, Projection, check_bands
from lib.reading.projecting import (
    band_sample,
    check_count,
    empty_band_error,
    mixed,
    principal_projection,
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
        if self.bands and self.projection and self.bands != self.projection.bands:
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
    every = tuple(range(1, raster.samples.shape[2] + 1))
    bands = asked.bands or every
    if not empty or empty == set(every):
        return asked, tags
    if asked.projection:
        check_count(len(every), asked.projection)
        bands = asked.projection.used_bands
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
    count = raster.samples.shape[2]
    projection = asked.projection or own_projection(raster, asked.bands)
    if projection or raster.model == "bands":
        tags = replace(tags, band_count=count)
        tags.notes.append(Note("bands", _how_shown(projection, count)))
    if projection is None:
        return render(raster, tags, scale)
    check_count(count, projection)
    chosen = _choose(raster, projection.bands)
    if not projection.weights:
        return replace(render(chosen, tags, scale), projection=projection)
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


def project(raster: Raster, projection: Projection) -> Raster:
    """A raster of all the file's bands, as one of at most three that `render` takes.

    Each pixel depends on itself alone, so a tile comes out as it does in the whole image.
    """
    check_count(raster.samples.shape[2], projection)
    chosen = _choose(raster, projection.bands)
    return _mix(chosen, projection)[0] if projection.weights else chosen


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
    return Raster(rgb, "bands", 8, alpha, missing=missing if missing.any() else None), clipped


def _how_shown(projection: Projection | None, count: int) -> str:
    if projection and projection.weights:
        return f"The colors are false: they are a projection of {projection}."
    shown = len(projection.bands) if projection else count
    colors = ("gray", "red and green", "red, green and blue")[shown - 1]
    if projection:
        return f"It shows {projection} as {colors}."
    return f"Its {count} bands or channels are shown as {colors}."
