"""`load_image`: any ordinary image file to upright sRGB pixels."""

import io
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import BinaryIO, cast

import numpy as np
from PIL import Image

from lib.model.arguments import Scale, check_scale
from lib.model.picture import ImageError, Picture
from lib.model.projection import Projection
from lib.reading.bands import Selection
from lib.reading.decode import decode, decode_pillow, read_size
from lib.reading.depth import on_mask_scale
from lib.reading.limits import pixel_limit, replacing_pillow_limit, too_much_metadata
from lib.reading.profiles import as_rgb, converter
from lib.reading.raster import Decoded
from lib.runtime.threads import spans

ImageFile = str | os.PathLike[str] | bytes | bytearray | memoryview | BinaryIO

_PIXELS_PER_STRIP = 2**20  # Converting a strip at a time avoids whole extra copies of the image.
# For each EXIF orientation: the upright image's row and column steps, and whether it is transposed.
_ORIENTATIONS = {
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
    with _reading(file) as stream, replacing_pillow_limit(limit):
        if not any_level:
            read_size(stream, limit)
        return on_mask_scale(upright_srgb(decode(stream, limit, scale, asked)), scale)


def load_pillow(image: Image.Image, scale: Scale | None = None) -> Picture:
    """Convert a Pillow image, at its current frame, as `load_image` converts a file."""
    if image.width * image.height == 0:
        raise ImageError("The image has no pixels.")
    with explaining_failures(), replacing_pillow_limit(image.width * image.height):
        return upright_srgb(decode_pillow(image, scale))


def load_stored(file: ImageFile) -> Image.Image:
    """An image's values as the file stores them, with no scale, profile or orientation applied."""
    with _reading(file) as stream, replacing_pillow_limit(pixel_limit()):
        read_size(stream, pixel_limit())  # It refuses what is too large, or no image.
        stream.seek(0)
        image = Image.open(stream)
        image.load()
        return image


def count_pixels(file: ImageFile, max_pixels: int) -> int:
    """The size that `load_image` would give, from the header alone."""
    with _reading(file) as stream, replacing_pillow_limit(max_pixels):
        return read_size(stream, max_pixels, any_level=True)


@contextmanager
def _reading(file: ImageFile) -> Iterator[BinaryIO]:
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
        with explaining_failures():
            yield stream


@contextmanager
def explaining_failures() -> Iterator[None]:
    try:
        yield
    except ImageError:
        raise
    except MemoryError as error:
        raise ImageError("There is not enough memory to decode this image.") from error
    except Exception as error:  # Decoders raise almost every type on damaged files.
        cause = " ".join(str(error).split()).rstrip(".")
        if "MAX_TEXT_MEMORY" in cause:
            raise too_much_metadata() from error
        if cause.startswith("Unsupported BMP"):
            raise ImageError(f"Fewhue does not read this kind of BMP ({cause}).") from error
        raise ImageError(f"The image is truncated or damaged ({cause}).") from error


def upright_srgb(decoded: Decoded) -> Picture:
    image, tags = decoded.image, decoded.tags
    notes = list(tags.notes)
    convert = converter(image.mode, tags.profile, notes)
    down, across, transposed = _ORIENTATIONS.get(tags.orientation, (1, 1, False))
    if tags.orientation in _ORIENTATIONS:
        notes.append("Turned upright, as its orientation tag asks.")
    elif decoded.pixels is not None and convert is as_rgb:
        return Picture(decoded.pixels, None, tuple(notes), dpi=tags.dpi, pixel_size=tags.pixel_size)

    def as_stored(upright: np.ndarray) -> np.ndarray:
        return upright[::down, ::across].swapaxes(0, 1) if transposed else upright[::down, ::across]

    shape = image.size if transposed else image.size[::-1]
    rgb = np.empty((*shape, 3), np.uint8)
    has_alpha = image.has_transparency_data or decoded.alpha is not None
    alpha = np.empty(shape, np.uint8) if has_alpha else None
    for rows in spans(image.height, max(_PIXELS_PER_STRIP // image.width, 1)):
        strip = decoded.strip(rows)
        if alpha is not None and decoded.alpha is not None:
            as_stored(alpha)[rows] = decoded.alpha[rows]
        elif alpha is not None:
            strip = strip.convert("RGBA")
            as_stored(alpha)[rows] = strip.getchannel("A")
        as_stored(rgb)[rows] = convert(strip)

    dpi = tags.dpi[::-1] if tags.dpi and transposed else tags.dpi
    size = tags.pixel_size.transposed() if tags.pixel_size and transposed else tags.pixel_size
    opaque = alpha is None or alpha.min() == 255
    picture = Picture(
        rgb, None if opaque else alpha, tuple(notes), decoded.scale, dpi, decoded.clipped, size
    )
    picture = replace(picture, downsample=tags.downsample)
    samples = decoded.samples
    if samples is not None:
        samples = (samples.swapaxes(0, 1) if transposed else samples)[::down, ::across]
    picture = replace(
        picture,
        projection=decoded.projection,
        samples=samples,
        band_count=tags.band_count,
        planes=tags.planes,
        empty_bands=tags.empty_bands,
    )
    if tags.georeference and tags.orientation in _ORIENTATIONS:
        return replace(picture, notes=(*notes, "Its map position is lost by turning it."))
    return replace(picture, georeference=tags.georeference)
