"""An image's values as its file stores them: upright, but with no scale, profile or inversion."""

import os
from dataclasses import dataclass, replace
from typing import BinaryIO

import numpy as np
from PIL import ExifTags, Image, ImageOps

from lib.model.georeference import Georeference
from lib.model.picture import ImageError, whole_window
from lib.reading.decode import TIFF_SIGNATURES
from lib.reading.failures import decoding
from lib.reading.limits import pixel_limit
from lib.reading.load import ORIENTATIONS, load_stored, reading, upright
from lib.reading.raster import interleaved
from lib.reading.readers import whole_reader

_PNG_HEADER = 26  # It ends with the bit depth and the color type.


@dataclass(frozen=True, eq=False)
class Stored:
    values: np.ndarray  # (H, W, C), without the alpha.
    alpha: np.ndarray | None = None
    missing: np.ndarray | None = None  # True where there is no data.
    colors: np.ndarray | None = None  # (N, 3) bytes, if the values are indices.
    georeference: Georeference | None = None

    @classmethod
    def of_array(cls, values: np.ndarray) -> "Stored":
        if not values.size or values.ndim not in (2, 3) or values[0, 0].size > 4:
            raise ImageError(f"Expected (H, W) numbers or an image, not the shape {values.shape}.")
        raster = interleaved(values, 8 * values.itemsize, "instrument")
        return cls(raster.samples, raster.alpha)

    @classmethod
    def of_image(cls, image: Image.Image) -> "Stored":
        if image.format in ("JPEG", "MPO"):
            raise ImageError("JPEG changes the values of marks. Save them as PNG or TIFF.")
        image = ImageOps.exif_transpose(image)
        is_gray = image.mode in ("1", "L", "F") or image.mode.startswith("I")
        if not is_gray and image.mode != "P":
            return cls.of_array(np.asarray(image.convert("RGBA")))
        values = np.atleast_3d(np.asarray(image))
        if is_gray:
            clear = image.info.get("transparency")
            return cls(values, missing=None if clear is None else values[..., 0] == clear)
        entries = image.crop((0, 0, 256, 1))
        entries.putdata(range(256))
        table = np.asarray(entries.convert("RGBA"))[0]
        return cls(values, table[values[..., 0], 3], colors=table[:, :3])


def read_stored(path: bytes | str | os.PathLike[str]) -> Stored:
    with reading(path) as stream:
        start = stream.read(_PNG_HEADER)
        stream.seek(0)
        if start.startswith(TIFF_SIGNATURES):
            return _read_tiff(stream)
        image = load_stored(stream)
        if image.format == "PNG" and start[-2] == 16 and start[-1]:  # Pillow cut it to 8 bits.
            import imagecodecs  # noqa: PLC0415 (It is slow to import.)

            stream.seek(0)
            with decoding():
                samples = imagecodecs.png_decode(stream.read())
            stored = Stored.of_array(samples)
            return _upright(stored, image.getexif().get(ExifTags.Base.Orientation, 1))
        return Stored.of_image(image)


def _read_tiff(stream: BinaryIO) -> Stored:
    import tifffile  # noqa: PLC0415 (It is slow to import.)

    reader = whole_reader(stream, pixel_limit(), None, any_level=False)
    raster, tags = reader.read(whole_window(reader.shape))
    if raster.model in ("cmyk", "lab") or raster.samples.shape[2] not in (1, 3):
        raise ImageError("Marks must have one band of numbers, or be RGB.")
    stored = Stored(raster.samples, raster.alpha, raster.gaps(), None, tags.georeference)
    with decoding():
        stream.seek(0)
        page = tifffile.TiffFile(stream, _multifile=False).pages.first
        # A reader gives an indexed file's colors, which several indices may share.
        if page.photometric == tifffile.PHOTOMETRIC.PALETTE and page.shape == reader.shape:
            indices = page.asarray().astype(np.uint16)
            colors = np.zeros((max(int(indices.max()) + 1, 256), 3), np.uint8)
            colors[indices] = raster.samples
            stored = replace(stored, values=indices[..., None], colors=colors)
    return _upright(stored, tags.orientation)


def _upright(stored: Stored, orientation: int) -> Stored:
    if orientation not in ORIENTATIONS:
        return stored
    alpha, missing = (
        a if a is None else upright(a, orientation) for a in (stored.alpha, stored.missing)
    )
    return Stored(upright(stored.values, orientation), alpha, missing, stored.colors)
