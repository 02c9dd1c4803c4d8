"""Decoding a window of a TIFF's page, from only the tiles or strips that it covers."""

import math
from itertools import product

import numpy as np
from tifffile import COMPRESSION, TiffFrame, TiffPage

from lib.model.picture import ImageError, Window
from lib.reading.failures import decoding
from lib.reading.tiff_codecs import decode_piece


def unread(kind: str) -> ImageError:
    return ImageError(
        f"Fewhue does not read this kind of TIFF ({kind}). Save it as gray or RGB, with LZW."
    )


def piece_shape(page: TiffPage) -> tuple[int, int]:
    """The least that can be read: a tile, a strip, or a row that is stored as it is."""
    if page.is_tiled:
        return page.tilelength, page.tilewidth
    return 1 if page.is_final else min(page.rowsperstrip, page.imagelength), page.imagewidth


def read_samples(frame: TiffPage | TiffFrame, window: Window, depth: int = 0) -> np.ndarray:
    """(H, W, C), however the file lays them out. `depth` is the slice of a volume."""
    page, (rows, columns) = frame.keyframe, window
    assert page is not None and page.dtype is not None
    planes, slices, full_height, full_width, channels = page.shaped
    shape = planes, rows.stop - rows.start, columns.stop - columns.start, channels
    block, file = np.empty(shape, page.dtype), page.parent.filehandle
    if page.is_final and not page.is_tiled:
        stored, line = page.dtype.newbyteorder(page.parent.byteorder), full_width * channels
        for plane, target in enumerate(block):
            first = (plane * slices + depth) * full_height + rows.start
            whole = target if shape[2] == full_width else None
            with decoding():
                file.seek(frame.dataoffsets[0] + first * line * stored.itemsize)
                values = file.read_array(stored, shape[1] * line, out=whole)
            if whole is None:
                target[:] = values.reshape(-1, full_width, channels)[:, columns]
    else:
        height, width = piece_shape(page)
        down, across = math.ceil(full_height / height), math.ceil(full_width / width)
        layers, (layer, level) = math.ceil(slices / page.tiledepth), divmod(depth, page.tiledepth)
        for plane, row, column in product(
            range(planes),
            range(rows.start // height, math.ceil(rows.stop / height)),
            range(columns.start // width, math.ceil(columns.stop / width)),
        ):
            index = ((plane * layers + layer) * down + row) * across + column
            y, x = row * height - rows.start, column * width - columns.start
            target = block[plane, max(y, 0) : y + height, max(x, 0) : x + width]
            part = np.s_[level, max(-y, 0) : shape[1] - y, max(-x, 0) : shape[2] - x]
            _decode(frame, index, part, target, (column * width, row * height))
    samples = block[0] if planes == 1 else np.moveaxis(block[..., 0], 0, -1)
    return samples.view(np.uint8) if samples.dtype == bool else samples


def left_out(frame: TiffPage | TiffFrame, window: Window, depth: int = 0) -> np.ndarray:
    """(H, W), True where the file has no piece, as where a scanner skipped the glass."""
    page = frame.keyframe
    assert page is not None
    (height, width), (rows, columns) = piece_shape(page), window
    down, across = math.ceil(page.imagelength / height), math.ceil(page.imagewidth / width)
    layers = math.ceil(page.imagedepth / page.tiledepth)
    ys, xs = np.r_[rows] // height, np.r_[columns] // width
    absent = np.ones((ys[-1] - ys[0] + 1, xs[-1] - xs[0] + 1), bool)
    for plane, (y, x) in product(range(page.shaped[0]), np.ndindex(absent.shape)):
        index = ((plane * layers + depth // page.tiledepth) * down + ys[0] + y) * across + xs[0] + x
        absent[y, x] &= not (frame.dataoffsets[index] and frame.databytecounts[index])
    gaps: np.ndarray = absent[ys - ys[0]][:, xs - xs[0]]
    return gaps


def _decode(
    frame: TiffPage | TiffFrame,
    index: int,
    part: tuple[int, slice, slice],
    target: np.ndarray,
    place: tuple[int, int],
) -> None:
    page = frame.keyframe
    assert page is not None
    try:
        offset, size = frame.dataoffsets[index], frame.databytecounts[index]
        if not (offset and size):  # A sparse file leaves it out.
            target[:] = page.nodata
            return
        page.parent.filehandle.seek(offset)
        target[:] = decode_piece(frame, page.parent.filehandle.read(size), index, place)[part]
    except NotImplementedError as error:
        raise unread("subsampled YCbCr" if page.is_subsampled else str(error)) from error
    except MemoryError:
        raise
    except Exception as error:  # Decoders raise almost every type on damaged files.
        if page.compression == COMPRESSION.OJPEG:  # tifffile reads only some of its dialects.
            raise unread("old-style JPEG compression") from error
        raise ImageError(
            f"{'Tile' if page.is_tiled else 'Strip'} {index + 1}, at x = {place[0]} and "
            f"y = {place[1]}, is damaged ({str(error).rstrip('.')})."
        ) from error
