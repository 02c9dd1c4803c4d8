"""Writing a slide's picture and labels, strip by strip, as tiled and compressed BigTIFFs."""

import os
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import repeat
from pathlib import Path
from typing import Any, BinaryIO

import imagecodecs
import numpy as np
import tifffile

from lib.mapping.analysis import Analysis
from lib.mapping.chances import probability_strips
from lib.mapping.labeler import Labeler
from lib.model.palette import MAX_COLORS, Palette
from lib.model.record import FitRecord
from lib.model.result import Result
from lib.reading.geotiff import geo_tags
from lib.reading.slide import Slide
from lib.runtime.threads import parallel_map, spans
from lib.writing.atomic import drafting
from lib.writing.save import tiff_labels, tiff_picture

_SIDE = 256


def write_by_strips(
    labeler: Labeler,
    palette: Palette,
    image: Path | None,
    labels: Path | None,
    others: Iterable[tuple[Path, bytes]] = (),
    probabilities: tuple[Path, Analysis] | None = None,
) -> tuple[np.ndarray, int]:
    """Write all the files or none. Returns each label's pixels, and the visible ones."""
    slide, record = labeler.source, FitRecord(palette.colors)
    assert isinstance(slide, Slide)
    has_alpha = slide.may_be_clear or palette.max_distance is not None
    asked = (image, partial(tiff_picture, has_alpha=has_alpha)), (labels, tiff_labels)
    counts, visible, writers = np.zeros(MAX_COLORS, np.int64), 0, dict[Path, _TileWriter]()
    with drafting() as draft, ExitStack() as stack:
        for strip in labeler.strips(bool(image) and slide.may_be_clear):
            alpha = strip.picture.alpha if strip.picture else None
            part = Result(palette, strip.labeling, record, replace(slide.stated, alpha=alpha))
            counts, visible = counts + strip.labeling.counts, visible + part.visible
            for path, lay_out in ((path, lay_out) for path, lay_out in asked if path):
                pixels, options = lay_out(part)
                if path not in writers:
                    stream, shape = stack.enter_context(draft(path)), slide.shape + pixels.shape[2:]
                    options |= {"resolution": part.dpi, "dtype": pixels.dtype}
                    writers[path] = _TileWriter(stream, shape, **options)
                writers[path].add(pixels)
        for writer in writers.values():
            writer.finish()
        if probabilities:
            with draft(probabilities[0]) as stream:
                write_probabilities(stream, probabilities[1], palette)
        for path, content in others:
            with draft(path) as stream:
                stream.write(content)
    return counts, visible


def write_probabilities(stream: BinaryIO, analysis: Analysis, palette: Palette) -> None:
    """A float32 band for each class, in the palette's order, at a map's position."""
    stated, count = analysis.source.stated, len(palette)
    options = {"dtype": np.float32, "photometric": "minisblack", "resolution": stated.dpi}
    options["extratags"] = geo_tags(stated.georeference)
    bands = (count,) if count > 1 else ()
    layout = "contig" if bands else None
    writer = _TileWriter(stream, analysis.source.shape + bands, planarconfig=layout, **options)
    for strip in probability_strips(analysis, palette):
        writer.add(strip if bands else strip[..., 0])
    writer.finish()


class _TileWriter:
    """tifffile pulls a file's tiles itself, which would let one reading fill only one file.

    So it writes a file of empty tiles. The real ones are appended, and their places put in last.
    """

    def __init__(self, stream: BinaryIO, shape: tuple[int, ...], **options: Any) -> None:
        count = len(spans(shape[0], _SIDE)) * len(spans(shape[1], _SIDE))
        with tifffile.TiffWriter(stream, bigtiff=True) as file:
            file.write(
                repeat(b"\0", count),
                shape=shape,
                tile=(_SIDE, _SIDE),
                compression="zlib",
                metadata=None,
                software=False,
                **options,
            )
        stream.seek(0, os.SEEK_END)
        self._stream = stream
        self._rest: np.ndarray = np.empty((0, *shape[1:]), options["dtype"])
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
