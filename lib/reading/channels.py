"""Every channel of an image, upright, in its file's own values and names."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from lib.model.picture import ImageError, Window, whole_window
from lib.reading.decode import TIFF_SIGNATURES, format_of
from lib.reading.limits import pixel_limit
from lib.reading.load import reading, upright
from lib.reading.raster import Raster, Tags, interleaved
from lib.reading.readers import open_reader
from lib.reading.series import distinct_names

_NAMES = {
    "gray": ("gray",),
    "inverted": ("gray",),
    "rgb": ("red", "green", "blue"),
    "cmyk": ("cyan", "magenta", "yellow", "black"),
    "lab": ("L", "a", "b"),
}


@dataclass(frozen=True)
class ChannelReader:
    """`is_whole` says that the values are whole numbers."""

    names: list[str]
    is_whole: bool
    shape: tuple[int, ...]
    read: Callable[[Window], Raster]


@dataclass(frozen=True)
class Channels:
    """Where an image's channels are: a file with its plane from 1, or an array."""

    file: Path | bytes | np.ndarray
    plane: int | None = None

    @contextmanager
    def open(self, shape: tuple[int, int], by_blocks: bool = False) -> Iterator[ChannelReader]:
        """For an image of this shape. Only a TIFF can be read `by_blocks`."""
        with self._open(by_blocks) as reader:
            if (own := reader.shape) != shape:
                raise ImageError(
                    f"The channels are {own[1]} × {own[0]}, not {shape[1]} × {shape[0]}."
                )
            yield reader

    @contextmanager
    def _open(self, by_blocks: bool) -> Iterator[ChannelReader]:
        if isinstance(self.file, np.ndarray):
            if self.file.ndim not in (2, 3):
                raise ImageError("The channels must be an array of (H, W) or (H, W, C).")
            if np.atleast_3d(self.file).shape[2] > 4:
                yield _in_memory(Raster(self.file, "bands", 8 * self.file.itemsize), Tags())
                return
            yield _in_memory(interleaved(self.file, 8 * self.file.itemsize, "unknown"), Tags())
            return
        with reading(self.file) as stream:
            is_tiff = stream.read(4) in TIFF_SIGNATURES
            stream.seek(0)
            if not is_tiff:
                yield _in_memory(*format_of(stream).raster(stream, pixel_limit()))
                return
            image = open_reader(stream, self.plane, None if by_blocks else pixel_limit())
            if by_blocks:
                first = _in_memory(*image.read((slice(0, 1), slice(0, 1))))
                yield replace(first, shape=image.shape, read=lambda window: image.read(window)[0])
            else:
                yield _in_memory(*image.read(whole_window(image.shape)))


def _in_memory(raster: Raster, tags: Tags) -> ChannelReader:
    samples = upright(raster.samples, tags.orientation)
    count = samples.shape[2]
    names = tags.band_names[:count]
    if len(names) != count or not all(names):
        names = _NAMES.get(raster.model) or tuple(f"band_{k + 1}" for k in range(count))
    return ChannelReader(
        distinct_names(names),
        samples.dtype.kind != "f",
        samples.shape[:2],
        lambda window: Raster(samples[window], raster.model, raster.bits, no_data=raster.no_data),
    )
