"""What a TIFF's compressed pieces say that tifffile does not pass on."""

import copy
import math
from functools import partial
from typing import Any

import imagecodecs
import numpy as np
from tifffile import COMPRESSION, TIFF, TiffFrame, TiffPage

from lib.model.picture import ImageError

_CODESTREAM, _CODING_STYLE = b"\xff\x4f\xff\x51", b"\xff\x52\x00"  # SOC with SIZ, and COD
_MAY_HOLD_YCBCR = COMPRESSION.APERIO_JP2000_YCBC, COMPRESSION.JPEG_2000_LOSSY
# These decode to plain bytes, of which a short piece simply gives fewer.
_BYTE_CODECS = {
    COMPRESSION[name]
    for name in ("NONE", "LZW", "ADOBE_DEFLATE", "DEFLATE", "PACKBITS", "LZMA", "ZSTD")
}
_START_OF_SCAN, _END_OF_IMAGE = b"\xff\xda", b"\xff\xd9"
_TELLING_TILES = 4
_TO_RGB = np.array([[1, 1, 1], [0, -0.344136, 1.772], [1.402, -0.714136, 0]], np.float32)


def decode_piece(
    frame: TiffPage | TiffFrame, content: bytes, index: int, place: tuple[int, int]
) -> Any:
    """A tile or a strip. Left to themselves, tifffile and libjpeg fill in one that is cut short."""
    page = frame.keyframe
    assert page is not None
    if page.compression in _BYTE_CODECS and not page.is_subsampled:
        return _uncompressed(page).decode(_inflated(page, content, place), index)[0]
    is_jpeg = page.compression == COMPRESSION.JPEG and not page.jpegheader
    if is_jpeg and content.rfind(_END_OF_IMAGE) <= content.rfind(_START_OF_SCAN):
        raise ValueError("its JPEG data ends early")
    return page.decode(content, index, jpegtables=frame.jpegtables, jpegheader=page.jpegheader)[0]


def _inflated(page: TiffPage, content: bytes, place: tuple[int, int]) -> Any:
    bits = page.bitspersample
    pixel_bits = bits * page.shaped[4] if isinstance(bits, int) else sum(bits)

    def size(rows: int, columns: int) -> int:
        return page.tiledepth * rows * math.ceil(columns * pixel_bits / 8)

    width = page.tilewidth or page.imagewidth
    height = page.tilelength or min(page.rowsperstrip, page.imagelength)
    rows, columns = min(height, page.imagelength - place[1]), min(width, page.imagewidth - place[0])
    if page.fillorder == 2:
        content = bytes(imagecodecs.bitorder_decode(content))
    data = TIFF.DECOMPRESSORS[page.compression](content, out=size(height, width))
    # A piece at the image's edge may hold only what lies within the image.
    needed = size(height if page.is_tiled else rows, width)
    if len(data) < needed and len(data) not in (size(rows, width), size(rows, columns)):
        raise ValueError(f"it holds {len(data)} of {needed} bytes")
    return data


def _uncompressed(page: TiffPage) -> Any:
    """A copy of the page that decodes inflated pieces, so that none is inflated twice."""
    if "uncompressed" not in vars(page):
        plain = copy.copy(page)
        plain.compression, plain.fillorder = COMPRESSION.NONE, 1
        vars(plain).pop("decode", None)
        vars(page)["uncompressed"] = plain
    return vars(page)["uncompressed"]


def holds_ycbcr(page: TiffPage) -> bool:
    """Whether its JPEG 2000 decodes to YCbCr, which Aperio and libvips store under an RGB tag.

    The decoder converts it only if the chroma is subsampled.
    """
    if page.compression not in _MAY_HOLD_YCBCR:
        return False
    file = page.parent.filehandle
    file.seek(next((offset for offset in page.dataoffsets if offset), 0))
    header = file.read(256)
    if not header.startswith(_CODESTREAM) or header[40:42] != b"\0\3":
        return False
    is_subsampled = header[46:48] != b"\1\1"
    style = header[51:].partition(_CODING_STYLE)[2]
    if page.compression == COMPRESSION.APERIO_JP2000_YCBC:
        return not is_subsampled and style[5:6] == b"\0"  # It has no color transform of its own.
    # tifffile and Bio-Formats store RGB under libvips's code, but unlike it they name themselves.
    if is_subsampled or b"OpenJPEG" not in style or page.parent.pages.first.software:
        return False
    return page.dtype != np.uint8 or _looks_like_ycbcr(page)


def _looks_like_ycbcr(page: TiffPage) -> bool:
    """libvips writes the same header for RGB and for YCbCr, so only the fullest tiles can tell.

    YCbCr stays within RGB's gamut, and has its detail in the first channel. RGB has it in all.
    """
    file, outside, as_ycbcr, as_rgb = page.parent.filehandle, [], 0.0, 0.0
    for index in np.argsort(page.databytecounts)[-_TELLING_TILES:].tolist():
        if not page.databytecounts[index]:
            continue
        file.seek(page.dataoffsets[index])
        piece: Any
        piece, (*_, y, x, _), _ = page.decode(file.read(page.databytecounts[index]), index)
        tile = piece[0, : page.imagelength - y, : page.imagewidth - x].astype(np.float32)
        rgb = (tile - (0, 128, 128)) @ _TO_RGB
        outside.append((np.abs(rgb - 127.5).max(axis=2) > 160).mean())
        for axis in 0, 1:
            detail = np.diff(tile, axis=axis)
            as_ycbcr += np.abs(detail[..., 1:]).sum()
            as_rgb += np.abs(detail[..., 1:] - detail[..., :1]).sum()
    if np.mean(outside) > 0.05 or 2 * as_rgb < as_ycbcr:
        return False
    if 1.5 * as_ycbcr < as_rgb:
        return True
    raise ImageError(
        "The TIFF does not say whether its JPEG 2000 holds RGB or YCbCr, and its pixels could be "
        "either. Save it with another compression."
    )


def keep_lerc_masks(page: TiffPage) -> None:
    """LERC stores NaN as a mask, without which it would be read as 0."""
    is_float = page.dtype is not None and page.dtype.kind == "f"
    if page.compression == COMPRESSION.LERC and is_float and not isinstance(page.decode, partial):
        vars(page)["decode"] = partial(_decode_masked, page.decode)


def _decode_masked(decode: Any, content: bytes | None, *place: Any, **options: Any) -> Any:
    piece, *rest = decode(content, *place, **options)
    if content and (valid := imagecodecs.lerc_decode(content, masks=True)[1]) is not None:
        piece = np.where(valid[: piece.shape[1], : piece.shape[2], None], piece, np.nan)
    return piece, *rest
