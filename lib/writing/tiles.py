"""Writing a slide's picture and labels, strip by strip, as tiled and compressed BigTIFFs."""

import os
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from itertools import repeat
from pathlib import Path
from typing import Any, BinaryIO

import imagecodecs
import numpy as np
import tifffile

from lib.mapping.labeler import Labeler
from lib.model.palette import MAX_COLORS, Palette
from lib.model.record import FitRecord
from lib.model.result import Result
from lib.reading.geotiff import geo_tags, label_options, palette_options
from lib.reading.slide import Slide
from lib.runtime.threads import parallel_map, spans
from lib.writing.atomic import drafting
from lib.writing.save import class_numbers

_SIDE = 256


def write_by_strips(
    labeler: Labeler,
    palette: Palette,
    image: Path | None,
    labels: Path | None,
    others: Iterable[tuple[Path, bytes]] = (),
) -> tuple[np.ndarray, int]:
    """Write all the files or none. Returns each label's pixels, and the visible ones."""
    slide, colors = labeler.source, palette.colors
    assert isinstance(slide, Slide)
    stated, is_rgba = slide.stated, slide.may_be_clear or palette.max_distance is not None
    counts, visible = np.zeros(MAX_COLORS, np.int64), 0
    files: list[tuple[_TileWriter, Callable[[Result], np.ndarray]]] = []
    with drafting() as draft:
        with ExitStack() as stack:

            def start(path: Path, shape: tuple[int, ...], dtype: type, tags: Any) -> _TileWriter:
                stream = stack.enter_context(draft(path))
                return _TileWriter(stream, shape, dtype, resolution=stated.dpi, **tags)

            position = {"extratags": geo_tags(stated.georeference)}
            if image and is_rgba:
                tags = position | {"photometric": "rgb", "extrasamples": ["unassalpha"]}
                files.append((start(image, (*slide.shape, 4), np.uint8, tags), _rgba))
            elif image:
                tags = position | palette_options(colors)
                files.append((start(image, slide.shape, np.uint8, tags), lambda part: part.labels))
            if labels:
                number, tags = (
                    np.min_scalar_type(len(colors)),
                    label_options(colors, stated.georeference),
                )
                files.append((start(labels, slide.shape, number.type, tags), class_numbers))
            for strip in labeler.strips(bool(image) and slide.may_be_clear):
                part = Result(palette, strip.labeling, FitRecord(colors), strip.picture or stated)
                counts, visible = counts + strip.labeling.counts, visible + part.visible
                for writer, pixels in files:
                    writer.add(pixels(part))
            for writer, _ in files:
                writer.finish()
        for path, content in others:
            with draft(path) as stream:
                stream.write(content)
    return counts, visible


def _rgba(part: Result) -> np.ndarray:
    alpha = part.shown_alpha()
    opaque = np.broadcast_to(np.uint8(255), part.labels.shape)
    return np.dstack([part.to_rgb(), opaque if alpha is None else alpha])


class _TileWriter:
    """tifffile pulls a file's tiles itself, which would let one reading fill only one file.

    So it writes a file of empty tiles. The real ones are appended, and their places put in last.
    """

    def __init__(
        self, stream: BinaryIO, shape: tuple[int, ...], dtype: type, **options: Any
    ) -> None:
        count = len(spans(shape[0], _SIDE)) * len(spans(shape[1], _SIDE))
        with tifffile.TiffWriter(stream, bigtiff=True) as file:
            file.write(
                repeat(b"\0", count),
                shape=shape,
                dtype=dtype,
                tile=(_SIDE, _SIDE),
                compression="zlib",
                metadata=None,
                software=False,
                **options,
            )
        stream.seek(0, os.SEEK_END)
        self._stream = stream
        self._rest: np.ndarray = np.empty((0, *shape[1:]), dtype)
        self._offsets: list[int] = []
        self._sizes: list[int] = []

    def add(self, rows: np.ndarray) -> None:
        if len(self._rest):
            rows = np.concatenate([self._rest, rows])
        whole = len(rows) - len(rows) % _SIDE
        self._append(rows[:whole])
        self._rest = rows[whole:].copy()

    def finish(self) -> None:
        self._append(self._rest)
        self._stream.seek(0)
        with tifffile.TiffFile(self._stream) as file:
            tags = file.pages.first.tags
            tags["TileOffsets"].overwrite(self._offsets, dtype="Q")
            tags["TileByteCounts"].overwrite(self._sizes, dtype="Q")

    def _append(self, rows: np.ndarray) -> None:
        tiles = [rows[y, x] for y in spans(len(rows), _SIDE) for x in spans(rows.shape[1], _SIDE)]
        for content in parallel_map(_encode, tiles):
            self._offsets.append(self._stream.tell())
            self._sizes.append(self._stream.write(content))


def _encode(part: np.ndarray) -> bytes:
    tile = np.zeros((_SIDE, _SIDE, *part.shape[2:]), part.dtype)
    tile[: len(part), : part.shape[1]] = part
    return bytes(imagecodecs.deflate_encode(tile.tobytes(), level=1))
