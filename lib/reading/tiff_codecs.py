"""What a TIFF's compressed pieces say that tifffile does not pass on."""

from functools import partial
from typing import Any

import imagecodecs
import numpy as np
from tifffile import COMPRESSION, TiffPage

_CODESTREAM, _CODING_STYLE = b"\xff\x4f\xff\x51", b"\xff\x52\x00"  # SOC with SIZ, and COD
_MAY_HOLD_YCBCR = COMPRESSION.APERIO_JP2000_YCBC, COMPRESSION.JPEG_2000_LOSSY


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
    return not is_subsampled and b"OpenJPEG" in style and not page.parent.pages.first.software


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
