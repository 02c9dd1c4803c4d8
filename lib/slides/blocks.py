"""Reading a part of a TIFF's full level, from only the tiles or strips that it covers."""

import math
import threading
import weakref
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from tifffile import TiffFrame, TiffPage

from lib.model.picture import ImageError, Window
from lib.reading.bands import WHOLE, Selection
from lib.reading.raster import Raster, Tags
from lib.reading.tiff import block_reader, main_page, read_main_page
from lib.runtime.threads import spans

BLOCK_PIXELS = 2**22
NO_LIMIT = 2**60
_LEAST_ROWS = 256

_this_thread = threading.local()


@dataclass(frozen=True)
class Source:
    """A file as it was when the work began. It can be sent to another machine."""

    path: Path
    stamp: tuple[int, int]
    asked: Selection = field(default=WHOLE, compare=False)

    @classmethod
    def of(cls, path: Path, asked: Selection = WHOLE) -> "Source":
        status = path.stat()
        return cls(path.resolve(), (status.st_size, status.st_mtime_ns), asked)

    def page(self) -> TiffPage:
        """Each thread keeps its last file open, since a slide's header lists every tile."""
        opened = getattr(_this_thread, "opened", None)
        if opened is None or opened.source != self:
            opened = _this_thread.opened = _Opened(self)
        return opened.page

    def read(self, window: Window) -> tuple[Raster, Tags]:
        page = self.page()
        token, photometric = block_reader.set(partial(_samples, window)), page.photometric
        try:
            return read_main_page(page, NO_LIMIT, self.asked.plane)
        finally:
            block_reader.reset(token)
            page.photometric = photometric  # Reading planar JPEG changes it.


class _Opened:
    def __init__(self, source: Source) -> None:
        stream = source.path.open("rb")
        weakref.finalize(self, stream.close)
        self.source, self.page = source, main_page(stream, NO_LIMIT)


def piece_shape(page: TiffPage) -> tuple[int, int]:
    """The least that can be read: a tile, a strip, or a row that is stored as it is."""
    if page.is_tiled:
        return page.tilelength, page.tilewidth
    return 1 if page.is_final else min(page.rowsperstrip, page.imagelength), page.imagewidth


def block_grid(page: TiffPage) -> tuple[list[slice], list[slice]]:
    """The rows and columns of blocks of whole pieces. Low blocks keep a band of them small."""
    height, width = piece_shape(page)
    across = min(
        max(BLOCK_PIXELS // (max(height, _LEAST_ROWS) * width), 1) * width, page.imagewidth
    )
    down = max(BLOCK_PIXELS // (across * height), 1) * height
    return spans(page.imagelength, down), spans(page.imagewidth, across)


def _samples(window: Window, frame: TiffPage | TiffFrame) -> np.ndarray:
    page, (rows, columns) = frame.keyframe, window
    assert page is not None and page.dtype is not None
    planes, _, full_height, full_width, depth = page.shaped
    shape = planes, rows.stop - rows.start, columns.stop - columns.start, depth
    block, file = np.empty(shape, page.dtype), page.parent.filehandle
    height, width = piece_shape(page)
    down, across = math.ceil(full_height / height), math.ceil(full_width / width)
    layers = math.ceil(page.imagedepth / page.tiledepth)  # Of a volume, whose first slice is read.
    if page.is_final and not page.is_tiled:
        stored, line = page.dtype.newbyteorder(page.parent.byteorder), full_width * depth
        for plane in range(planes):
            first = plane * page.shaped[1] * full_height + rows.start
            file.seek(frame.dataoffsets[0] + first * line * stored.itemsize)
            values = np.frombuffer(file.read(shape[1] * line * stored.itemsize), stored)
            block[plane] = values.reshape(-1, full_width, depth)[:, columns]
    else:
        for plane, row, column in product(
            range(planes),
            range(rows.start // height, math.ceil(rows.stop / height)),
            range(columns.start // width, math.ceil(columns.stop / width)),
        ):
            index = (plane * layers * down + row) * across + column
            y, x = row * height - rows.start, column * width - columns.start
            target = block[plane, max(y, 0) : y + height, max(x, 0) : x + width]
            try:
                piece = _decode(frame, page, index)
                target[:] = (
                    page.nodata
                    if piece is None
                    else piece[0, max(-y, 0) :, max(-x, 0) :][: len(target), : target.shape[1]]
                )
            except NotImplementedError:
                raise
            except (RuntimeError, ValueError, IndexError) as error:
                kind = "Tile" if page.is_tiled else "Strip"
                raise ImageError(
                    f"{kind} {index + 1}, at x = {column * width} and y = {row * height}, "
                    f"is damaged ({str(error).rstrip('.')})."
                ) from error
    samples = block[0] if planes == 1 else np.moveaxis(block[..., 0], 0, -1)
    return samples.view(np.uint8) if samples.dtype == bool else samples


def _decode(frame: TiffPage | TiffFrame, page: TiffPage, index: int) -> np.ndarray | None:
    """None for a piece that a sparse file leaves out."""
    offset, size = frame.dataoffsets[index], frame.databytecounts[index]
    if not (offset and size):
        return None
    page.parent.filehandle.seek(offset)
    content = page.parent.filehandle.read(size)
    return page.decode(content, index, jpegtables=frame.jpegtables, jpegheader=page.jpegheader)[0]
