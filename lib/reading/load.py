"""`load_image`: any ordinary image file to upright sRGB pixels."""

import io
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import BinaryIO, cast

import numpy as np
from PIL import Image

from lib.model.arguments import Scale, check_scale
from lib.model.notes import Note
from lib.model.picture import ImageError, Picture
from lib.model.projection import Projection
from lib.reading.bands import Selection
from lib.reading.decode import (
    TIFF_SIGNATURES,
    decode,
    format_of,
)
from lib.reading.depth import on_mask_scale
from lib.reading.failures import NO_MEMORY, decoding
from lib.reading.limits import pixel_limit
from lib.reading.pillow import UPRIGHT, cropped
from lib.reading.profiles import as_rgb, converter, in_mode
from lib.reading.raster import Decoded
from lib.reading.readers import whole_reader
from lib.runtime.threads import spans

ImageFile = str | os.PathLike[str] | bytes | bytearray | memoryview | BinaryIO

_PIXELS_PER_STRIP = 2**18  # Converting a strip at a time avoids whole extra copies of the image.
# For each EXIF orientation: the upright image's row and column steps, and whether it is transposed.
ORIENTATIONS = {
    2: (1, -1, False),
    3: (-1, -1, False),
    4: (-1, 1, False),
    5: (1, 1, True),
    6: (1, -1, True),
    7: (-1, -1, True),
    8: (-1, 1, True),
}


def load_image(
    file: ImageFile,
    *,
    scale: Scale | None = None,
    max_pixels: int | None = None,
    any_level: bool = True,
    bands: Sequence[int] | int | None = None,
    plane: int | None = None,
    projection: Projection | None = None,
) -> Picture:
    """Read a PNG, JPEG, WebP, AVIF, HEIC, TIFF, BMP or GIF, recognized by its content.

    Parameters
    ----------
    file : path, bytes or binary file
    scale : (low, high), optional
        The values of a 16-bit or float source that become 0 and 255. By default they are chosen
        from the source's type and range.
    max_pixels : int, optional
        Larger images are refused before they are decoded. By default 250 million.
    any_level : bool, default True
        A pyramid that is too large opens at its largest level that fits, with that level's pixel
        size and map transform. A note and `downsample` say so. False refuses it.
    bands : int or sequence of int, optional
        The bands or channels to use, from 1. By default all. Up to three are shown as they are,
        and more are projected to false colors.
    plane : int, optional
        The plane of a TIFF stack, from 1. By default the first.
    projection : Projection, optional
        A palette's, to read the image as those were that it was made from.

    Returns
    -------
    Picture
        Upright sRGB pixels. Its `notes` say what was converted.

    Raises
    ------
    ImageError
        If the file is missing, empty, damaged, too large, no image, or of a kind that is not read.

    Examples
    --------
    >>> from pathlib import Path
    >>> from skimage.data import data_dir
    >>> load_image(Path(data_dir) / "coffee.png").shape
    (400, 600)
    """
    scale = None if scale is None else check_scale(scale)
    asked = Selection(cast(tuple[int, ...] | None, bands), plane, projection)
    limit = pixel_limit() if max_pixels is None else max_pixels
    with reading(file) as stream:
        if not any_level:
            format_of(stream).count(stream, limit, any_level=False)
        return on_mask_scale(upright_srgb(decode(stream, limit, scale, asked)), scale)


def load_stored(file: ImageFile) -> Image.Image:
    """An image's values as the file stores them, with no scale, profile or orientation applied."""
    with reading(file) as stream:
        image = format_of(stream).open(stream, pixel_limit())
        with decoding():
            image.load()
        return image


def read_bytes(file: ImageFile) -> bytes:
    """A file that is no image is refused by its first bytes, however large it is."""
    with reading(file) as stream:
        format_of(stream)
        stream.seek(0)
        return stream.read()


def count_pixels(file: ImageFile, max_pixels: int) -> int:
    """The size that `load_image` would give, from the header alone."""
    with reading(file) as stream:
        return format_of(stream).count(stream, max_pixels, any_level=True)


def count_tiff_bytes(file: ImageFile, max_pixels: int) -> int:
    """What a TIFF's decoded samples take, from the header alone. Other formats give 0."""
    with reading(file) as stream:
        is_tiff = stream.read(4) in TIFF_SIGNATURES
        stream.seek(0)
        return whole_reader(stream, max_pixels, None, any_level=True).size if is_tiff else 0


@contextmanager
def reading(file: ImageFile) -> Iterator[BinaryIO]:
    with ExitStack() as stack:
        stream: BinaryIO
        if isinstance(file, str | os.PathLike):
            try:
                stream = stack.enter_context(open(file, "rb"))
            except OSError as error:
                raise ImageError(f"The file cannot be opened: {error.strerror}.") from error
            if not stream.seekable():
                stream = io.BytesIO(stream.read())
        else:
            is_bytes = isinstance(file, bytes | bytearray | memoryview)
            stream = io.BytesIO(file if is_bytes else file.read())  # type: ignore[arg-type, union-attr]
        try:
            yield stream
        except MemoryError as error:
            raise ImageError(NO_MEMORY) from error


def upright(stored: np.ndarray, orientation: int) -> np.ndarray:
    down, across, transposed = ORIENTATIONS.get(orientation, (1, 1, False))
    return (stored.swapaxes(0, 1) if transposed else stored)[::down, ::across]


def upright_srgb(decoded: Decoded) -> Picture:
    tags = decoded.tags
    notes = list(tags.notes)
    convert = converter(decoded.image.mode, tags.profile, notes)
    is_turned = tags.orientation in ORIENTATIONS
    if decoded.pixels is not None and convert is as_rgb and not is_turned:
        rgb, alpha = decoded.pixels, decoded.alpha
    else:
        rgb, alpha = _upright_pixels(decoded, convert)
    if is_turned:
        notes.append(UPRIGHT)
    if is_turned and tags.georeference:
        notes.append(Note("map-position-lost", "Its map position is lost by turning it."))

    samples = None if decoded.samples is None else upright(decoded.samples, tags.orientation)
    dpi, size = tags.dpi, tags.pixel_size
    if is_turned and ORIENTATIONS[tags.orientation][2]:
        dpi, size = dpi and dpi[::-1], size and size.transposed()
    is_mixed = bool(decoded.projection and decoded.projection.weights)
    return Picture(
        rgb,
        None if alpha is None or alpha.min() == 255 else alpha,
        tuple(notes),
        scale=decoded.scale,
        dpi=dpi,
        clipped=decoded.clipped,
        pixel_size=size,
        georeference=None if is_turned else tags.georeference,
        downsample=tags.downsample,
        projection=decoded.projection,
        samples=samples if is_mixed else None,
        shown_samples=None if is_mixed else samples,
        band_count=tags.band_count,
        planes=tags.planes,
        empty_bands=tags.empty_bands,
    )


def _upright_pixels(
    decoded: Decoded, convert: Callable[[Image.Image], Image.Image]
) -> tuple[np.ndarray, np.ndarray | None]:
    image = decoded.image
    down, across, transposed = ORIENTATIONS.get(decoded.tags.orientation, (1, 1, False))

    def as_stored(turned: np.ndarray) -> np.ndarray:
        return turned[::down, ::across].swapaxes(0, 1) if transposed else turned[::down, ::across]

    shape = image.size if transposed else image.size[::-1]
    rgb = np.empty((*shape, 3), np.uint8)
    has_alpha = image.has_transparency_data or decoded.alpha is not None
    alpha = np.empty(shape, np.uint8) if has_alpha else None
    for rows in spans(image.height, max(_PIXELS_PER_STRIP // image.width, 1)):
        if decoded.pixels is None:
            strip = cropped(image, (0, rows.start, image.width, rows.stop))
        else:
            strip = Image.fromarray(decoded.pixels[rows])
        if alpha is not None and decoded.alpha is not None:
            as_stored(alpha)[rows] = decoded.alpha[rows]
        elif alpha is not None:
            strip = in_mode(strip, "RGBA")
            as_stored(alpha)[rows] = strip.getchannel("A")
        as_stored(rgb)[rows] = convert(strip)
    return rgb, alpha
