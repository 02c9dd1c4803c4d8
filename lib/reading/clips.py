"""`open_clip`: an animated GIF, PNG or WebP, a video, or a folder of frames."""

import io
import os
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from PIL import Image

from lib.model.animation import Clip, Shape
from lib.model.arguments import Scale
from lib.model.picture import ImageError, Picture, naming
from lib.reading.decode import EXTENSIONS, format_of
from lib.reading.failures import decoding
from lib.reading.limits import check_size, pixel_limit
from lib.reading.load import load_image, reading, upright_srgb
from lib.reading.openers import open_webp
from lib.reading.patches import drawn, gif_patches, png_patches
from lib.reading.pillow import decode_pillow
from lib.reading.raster import FIRST_FRAME, Decoded
from lib.reading.resampling import resampled
from lib.reading.video import is_video, open_video

ClipFile = str | os.PathLike[str] | bytes

_PATCHES = {"GIF": gif_patches, "PNG": png_patches}


def open_clip(file: ClipFile, max_pixels: int | None = None) -> Clip | None:
    """An animation or a video, or None for a still. `max_pixels` limits one frame."""
    limit = pixel_limit() if max_pixels is None else max_pixels
    return open_video(file, limit) if is_video(file) else open_animation(file, limit)


def open_animation(file: ClipFile, limit: int) -> Clip | None:
    """An animated GIF, PNG or WebP, or None for any other image."""
    with reading(file) as stream:
        if (kind := format_of(stream)).name not in (*_PATCHES, "WebP"):
            return None
        stream.seek(0)
        content = stream.read()
    image = kind.open(io.BytesIO(content), limit)
    canvases: Callable[[], Iterator[Image.Image]]
    if kind.name == "WebP":
        delays, plays = list(_webp_delays(content)), image.info["loop"]
        canvases = partial(_webp_canvases, content, limit, len(delays))
    else:
        patches, plays = _PATCHES[kind.name](content)
        for left, top, right, bottom in (patch.box for patch in patches):
            check_size(right - left, bottom - top, limit)
        delays, canvases = [patch.seconds for patch in patches], partial(drawn, patches, image.size)
    if len(delays) < 2:
        return None
    tags = decode_pillow(image, None).tags

    def read(numbers: Sequence[int], shape: Shape) -> Iterator[Picture]:
        wanted = set(numbers)
        for number, canvas in zip(range(numbers[-1] + 1), canvases(), strict=False):
            if number in wanted:
                yield resampled(upright_srgb(Decoded(canvas, tags)), shape)

    first = upright_srgb(Decoded(next(canvases()), tags))
    # Browsers show a frame of a hundredth of a second or less for a tenth.
    shown = tuple(delay if delay > 0.01 else 0.1 for delay in delays)
    return Clip(first.shape, shown, plays, read, first.notes)


def _webp_delays(content: bytes) -> Iterator[float]:
    """Pillow tells a frame's delay only once it has decoded the frame."""
    at = 12
    while at < len(content):
        length = int.from_bytes(content[at + 4 : at + 8], "little")
        if content[at : at + 4] == b"ANMF":
            yield int.from_bytes(content[at + 20 : at + 23], "little") / 1000
        at += 8 + length + length % 2


def _webp_canvases(content: bytes, limit: int, count: int) -> Iterator[Image.Image]:
    image = open_webp(io.BytesIO(content), limit)
    for number in range(count):
        with decoding():
            image.seek(number)
            image.load()
        yield image


def frame_files(folder: Path) -> list[Path]:
    """The folder's images in natural order, in which 2.png comes before 10.png."""

    def key(path: Path) -> tuple[list[int | str], str]:
        parts = re.split(r"(\d+)", path.stem.casefold())
        return [int(part) if part.isdecimal() else part for part in parts], path.name

    files = [path for path in folder.iterdir() if path.is_file() and path.name[0] != "."]
    return sorted((path for path in files if path.suffix[1:].lower() in EXTENSIONS), key=key)


def check_is_no_frame(target: Path, folder: Path) -> None:
    if target.exists() and any(map(target.samefile, frame_files(folder))):
        raise ValueError(f"{target} is one of the frames. Write to another folder.")


def open_frames(files: Sequence[Path], fps: float) -> Clip:
    """A clip that plays for ever, with a frame from each file."""
    if not files:
        raise ImageError("The folder has no images.")
    first = _frame(files[0])
    # On scales of their own, frames of 16 bits would flicker.
    (height, width), scale = first.shape, first.scale

    def read(numbers: Sequence[int], shape: Shape) -> Iterator[Picture]:
        for path in (files[number] for number in numbers):
            if (picture := _frame(path, scale)).shape != (height, width):
                raise ImageError(
                    f"{path.name} has {picture.shape[1]} × {picture.shape[0]} pixels, and "
                    f"{files[0].name} has {width} × {height}. Frames must have one size."
                )
            yield resampled(picture, shape)

    return Clip(first.shape, (1 / fps,) * len(files), 0, read, first.notes)


def _frame(path: Path, scale: Scale | None = None) -> Picture:
    with naming(path.name):
        picture = load_image(path, scale=scale, any_level=False)
    if has_more_frames(picture):
        raise ImageError(f"{path.name} has several frames or pages, so it cannot be one frame.")
    return picture


def has_more_frames(picture: Picture) -> bool:
    """Whether its file has frames or pages besides."""
    return picture.planes > 1 or any(note.code == FIRST_FRAME.code for note in picture.notes)
