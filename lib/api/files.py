"""The public functions that read one file and write another."""

import os
import warnings
from pathlib import Path
from typing import BinaryIO

from lib.animations import clip_palette, redraw
from lib.model.animation import Cut
from lib.model.arguments import check_option
from lib.model.palette import Palette, PaletteLike
from lib.model.picture import ImageError
from lib.model.settings import DEFAULT_METHODS, Settings
from lib.reading.clips import check_is_no_frame, open_animation
from lib.reading.limits import pixel_limit
from lib.reading.load import read_bytes
from lib.shrinking.files import Goal, ShrinkReport, shrink_file
from lib.writing.animated import ANIMATED_FORMATS, playable
from lib.writing.atomic import write_files


def quantize_animation(
    source: str | os.PathLike[str] | BinaryIO,
    target: str | os.PathLike[str],
    colors: int | str = "auto",
    method: str = DEFAULT_METHODS["quantize"],
    *,
    palette: PaletteLike | None = None,
    kind: str | None = None,
    tolerance: float = Settings.tolerance,
    dither: str | None = None,
    strength: float | None = None,
) -> Palette:
    """Redraw every frame of an animated GIF, PNG or WebP in one palette.

    Parameters
    ----------
    source : path or binary file
    target : path
        Ending in `.gif`, `.png` or `.webp`.
    colors, method, kind, tolerance, dither, strength
        As in `quantize`.
    palette : Palette, or a list of colors, optional
        In place of one that is fitted to all the frames.

    Returns
    -------
    Palette

    Warns
    -----
    UserWarning
        If the file written lacks something, such as soft edges in a GIF.

    Examples
    --------
    >>> from PIL import Image
    >>> red, blue = Image.new("RGB", (8, 8), "red"), Image.new("RGB", (8, 8), "blue")
    >>> red.save("blink.gif", append_images=[blue], save_all=True)
    >>> len(quantize_animation("blink.gif", "blink.webp")), Image.open("blink.webp").n_frames
    (2, 2)
    """
    format = check_option("The target's format", Path(target).suffix[1:].lower(), ANIMATED_FORMATS)
    settings = Settings(
        "quantize", colors, method, tolerance, kind=kind, dither=dither, strength=strength,
        palette=None if palette is None else Palette.of(palette),
    )  # fmt: skip
    if (original := open_animation(read_bytes(source), pixel_limit())) is None:
        raise ImageError("The file is no animated GIF, PNG or WebP. Use quantize for a still.")
    clip = playable(original, format)
    found = clip_palette(clip, settings)
    used = settings.applied_to(found).updated(kind=kind or found.kind)
    redrawn = redraw(clip, used, format)
    write_files([(Path(target), redrawn.content)])
    for note in redrawn.notes[len(original.notes) :]:
        warnings.warn(note, stacklevel=2)
    return used


def shrink(
    source: str | os.PathLike[str] | BinaryIO,
    target: str | os.PathLike[str] | BinaryIO,
    quality: int | None = None,
    max_bytes: int | None = None,
    resize: int | None = None,
    fps: float | None = None,
    *,
    start: float | None = None,
    end: float | None = None,
    format: str | None = None,
) -> ShrinkReport:
    """Write an image or an animation in fewer bytes, so that it looks the same.

    Parameters
    ----------
    source, target : path or binary file
        A target's extension chooses the format. If that is the source's own and nothing smaller
        looks as good, the original's bytes are written. A source may also be a video, or a
        folder of frames.
    quality : int, optional
        0 to 100. With `max_bytes` it is the highest to try, and by default 100.
    max_bytes : int, optional
        The best quality that fits is used.
    resize : int, optional
        The longer side, in pixels. It never enlarges.
    fps : float, optional
        The most frames a second, up to 50. A folder of frames needs it, and plays at this rate.
    start, end : float, optional
        The part of an animation or a video to keep, in seconds.
    format : str, optional
        "png", "gif" or "webp", for a binary file. By default PNG, or the original if it is smaller.
        An animation keeps its format, and a video becomes a GIF.

    Returns
    -------
    ShrinkReport

    Raises
    ------
    ImageError
        If the source cannot be read, or nothing fits. Nothing is written then.

    Examples
    --------
    >>> import io
    >>> from pathlib import Path
    >>> from skimage.data import data_dir
    >>> report = shrink(Path(data_dir) / "coffee.png", io.BytesIO(), resize=300)
    >>> report.format, report.width, report.bytes_after < report.bytes_before
    ('png', 300, True)
    """
    goal = Goal(quality, max_bytes, resize, Cut(start, end, fps))
    if not isinstance(target, str | os.PathLike):
        shrunk = shrink_file(source, goal, format)
        target.write(shrunk.content)
        return shrunk.report
    suffix = Path(target).suffix[1:].lower()
    if suffix and format not in (None, suffix):
        raise ValueError(f"{target} is not a name for the format {format!r}.")
    if isinstance(source, str | os.PathLike) and os.path.isdir(source):
        check_is_no_frame(Path(target), Path(source))
    shrunk = shrink_file(source, goal, format or suffix)
    write_files([(Path(target), shrunk.content)])
    return shrunk.report
