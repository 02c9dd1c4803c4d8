"""A file's bytes to fewer bytes: the format, the quality that fits, and when the original stays."""

import io
import math
import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import BinaryIO

from lib.model.animation import Clip, Cut
from lib.model.arguments import check_range, check_whole
from lib.model.byte_counts import size_text
from lib.model.notes import Note
from lib.model.picture import NO_COLORS, ImageError, Picture, as_picture
from lib.reading.clips import frame_files, has_more_frames, open_animation, open_frames
from lib.reading.decode import format_of
from lib.reading.limits import pixel_limit
from lib.reading.load import load_image, read_bytes
from lib.reading.video import is_video, open_video
from lib.runtime.progress import report
from lib.shrinking.held import Held
from lib.shrinking.moving import write_gif
from lib.shrinking.resizing import jpeg_like, resized
from lib.shrinking.still import DEFAULT_QUALITY, Still
from lib.writing.animated import playable
from lib.writing.save import check_sides

FORMATS = "png", "gif", "webp"  # The first is the default.
VIDEO_FORMAT = "gif"  # The default for a video or a folder of frames.
OWN_FORMAT = "own"  # Asks for the original's format, whichever that is.
_NO_LIMIT = 10**9
_MOST_GUESSES = 4
_KEPT = "Nothing smaller looks as good, so the original is kept."
_HARD_EDGES = Note("hard-edges", "A GIF has no partial transparency, so soft edges are hard.")

Encoder = Callable[[int], bytes]  # From a quality to a file.


@dataclass(frozen=True)
class Goal:
    """What the user asks of every file. With `max_bytes`, `quality` is the highest to try."""

    quality: int | None = None
    max_bytes: int | None = None
    resize: int | None = None
    cut: Cut = field(default_factory=Cut)  # Of an animation. A still ignores it.

    def __post_init__(self) -> None:
        if self.quality is not None:
            check_range("quality", self.quality, 0, 100)
        if self.max_bytes is not None:
            check_whole("max_bytes", self.max_bytes, 1, 10**15)
        if self.resize is not None:
            check_whole("resize", self.resize, 1, _NO_LIMIT)

    @property
    def highest_quality(self) -> int:
        if self.quality is not None:
            return round(self.quality)
        return 100 if self.max_bytes else round(DEFAULT_QUALITY)

    def allows(self, content: bytes) -> bool:
        return self.max_bytes is None or len(content) <= self.max_bytes


@dataclass(frozen=True)
class ShrinkReport:
    """What `shrink` wrote.

    Attributes
    ----------
    bytes_before, bytes_after : The sizes of the two files.
    format : Of the file written, such as "png", or "jpg" for a JPEG that stayed one.
    width, height : Of the image written.
    quality : The one used, or None if the file is the original or a resized JPEG.
    kept : Whether the file is the original, byte for byte.
    notes : What the user should know, as sentences. Each has a `code`.
    frames : How many the file written has.
    """

    bytes_before: int
    bytes_after: int
    format: str
    width: int
    height: int
    quality: int | None = None
    kept: bool = False
    notes: tuple[Note, ...] = ()
    frames: int = 1


@dataclass(frozen=True)
class Shrunk:
    content: bytes
    report: ShrinkReport

    def noting(self, *notes: Note) -> "Shrunk":
        return replace(self, report=replace(self.report, notes=(*self.report.notes, *notes)))


def shrink_file(
    source: str | os.PathLike[str] | BinaryIO, goal: Goal, asked: str | None = None
) -> Shrunk:
    """As `shrink_bytes`, also for a folder of frames. A video on disk is not read whole."""
    if not isinstance(source, str | os.PathLike):
        return shrink_bytes(source.read(), goal, asked)
    if os.path.isdir(source):
        if goal.cut.fps is None:
            raise ValueError("A folder of frames needs fps, the number of frames a second.")
        files = frame_files(Path(source))
        size = sum(file.stat().st_size for file in files)
        return _shrink_footage(open_frames(files, goal.cut.fps), size, goal, asked)
    if is_video(source):
        return _shrink_footage(
            open_video(source, pixel_limit()), os.path.getsize(source), goal, asked
        )
    return shrink_bytes(read_bytes(source), goal, asked)


def shrink_bytes(original: bytes, goal: Goal, asked: str | None = None) -> Shrunk:
    """`asked` is an extension without its dot, or `OWN_FORMAT`. None leaves the format open.

    The result is larger than the original only if it was asked for in another format.
    """
    if is_video(original):
        return _shrink_footage(open_video(original, pixel_limit()), len(original), goal, asked)
    extensions = format_of(io.BytesIO(original)).extensions.split()
    own = extensions[0]
    asked = own if asked == OWN_FORMAT or asked in extensions else asked
    may_keep = asked in (None, own)
    if not may_keep:
        _check_format(asked)
    if clip := open_animation(original, pixel_limit()):
        return _shrink_animation(clip, original, goal, own, asked or own)
    written = asked or FORMATS[0]

    source = _as_shown(original, own)
    report = ShrinkReport(len(original), len(original), own, *source.shape[::-1], kept=True)
    kept, must_resize = Shrunk(original, report), max(source.shape) > (goal.resize or _NO_LIMIT)
    can_stay = may_keep and goal.allows(original) and not must_resize
    if obstacle := _obstacle(source, written, must_resize):
        if not can_stay:
            raise ImageError(obstacle)
        return kept.noting(Note("kept", f"{obstacle} The original is kept."))
    notes, picture = source.notes, resized(as_picture(source), goal.resize)
    del source
    if written in FORMATS:
        check_sides(picture.shape, written)
    notes += (_HARD_EDGES,) * (written == "gif" and _is_soft(picture))

    def made(content: bytes, format: str, quality: int | None = None) -> Shrunk:
        sizes = len(original), len(content)
        shape = picture.shape[::-1]
        return Shrunk(content, ShrinkReport(*sizes, format, *shape, quality, notes=notes))

    # What a palette file has to beat: the original, or what a JPEG becomes with fewer pixels.
    rival = kept.noting(Note("kept", _KEPT)) if can_stay else None
    if may_keep and must_resize and own == "jpg":
        jpeg = jpeg_like(original, picture)
        if goal.allows(jpeg) and len(jpeg) < len(original):
            text = "It is resized and stays a JPEG, at the original's quality."
            rival = made(jpeg, own).noting(Note("resized-jpeg", text))
    if written not in FORMATS:
        if rival is None:
            raise ImageError("No smaller JPEG was found that fits. Try PNG, or fewer pixels.")
        return rival

    blank = made(b"", written).report
    return _encoded(_encoder(picture, written), blank, goal, rival, may_grow=not may_keep)


def _check_format(asked: str | None) -> None:
    if asked not in FORMATS:
        raise ValueError(f"The output must be PNG, GIF or WebP, not {asked!r}.")


def _shrink_footage(clip: Clip, size: int, goal: Goal, asked: str | None) -> Shrunk:
    """A video or a folder of frames, which cannot stay what it is."""
    if asked == OWN_FORMAT:
        raise ValueError("A video cannot be shrunk in place. Write a GIF, a PNG or a WebP.")
    _check_format(written := asked or VIDEO_FORMAT)
    return _encoded(*_clip_encoder(clip, size, goal, written), goal, None, may_grow=True)


def _shrink_animation(clip: Clip, original: bytes, goal: Goal, own: str, written: str) -> Shrunk:
    size, rival = len(original), None
    if written == own and goal.allows(original) and clip.cut(goal.cut).resized(goal.resize) is clip:
        report = ShrinkReport(size, size, own, *clip.shape[::-1], kept=True, frames=clip.count)
        rival = Shrunk(original, report).noting(Note("kept", _KEPT))
    return _encoded(*_clip_encoder(clip, size, goal, written), goal, rival, written != own)


def _clip_encoder(clip: Clip, size: int, goal: Goal, format: str) -> tuple[Encoder, ShrinkReport]:
    clip = playable(clip.cut(goal.cut).resized(goal.resize), format)
    notes = clip.notes
    if format == "gif":
        # A clip that begins opaque is spared a pass over all its frames.
        if next(clip.frames()).picture.alpha is not None:
            notes += (_HARD_EDGES,) * any(_is_soft(frame.picture) for frame in clip.frames())
        encode: Encoder = partial(_moving_gif, clip)
    else:
        encode = partial(Held(clip).encode, format=format)
    blank = ShrinkReport(size, 0, format, *clip.shape[::-1], notes=notes, frames=clip.count)
    return cache(encode), blank


def _moving_gif(clip: Clip, quality: int) -> bytes:
    stream = io.BytesIO()
    write_gif(clip.frames, stream, quality, clip.plays)
    return stream.getvalue()


def _is_soft(picture: Picture) -> bool:
    return picture.alpha is not None and bool((picture.alpha % 255).any())


def _encoded(
    encode: Encoder, blank: ShrinkReport, goal: Goal, rival: Shrunk | None, may_grow: bool
) -> Shrunk:
    """The best file that fits, or a `rival` that is smaller. `blank` lacks size and quality."""

    def made(quality: int) -> Shrunk:
        content = encode(quality)
        return Shrunk(content, replace(blank, bytes_after=len(content), quality=quality))

    highest, size = goal.highest_quality, blank.bytes_before
    if rival:
        return made(highest) if len(encode(highest)) < len(rival.content) else rival
    limits = [goal.max_bytes, None if may_grow else size]
    limit = min((each for each in limits if each), default=len(encode(highest)))
    quality = _best_fitting(encode, highest, limit)
    shrunk = made(quality)
    if quality < highest and limit != goal.max_bytes:
        text = f"The quality is lowered to {quality}, to keep the file from growing."
        return shrunk.noting(Note("lower-quality", text))
    if len(shrunk.content) > size:
        name, after, before = blank.format.upper(), size_text(len(shrunk.content)), size_text(size)
        text = f"As {name} it takes {after}, which is more than the original's {before}."
        return shrunk.noting(Note("larger", text))
    return shrunk


def _as_shown(original: bytes, own: str) -> Picture:
    """As a browser shows it, which never stretches the range of a 16-bit PNG."""
    is_deep_png = own == "png" and original[24:25] == b"\x10"
    return load_image(original, scale=(0, 2**16 - 1) if is_deep_png else None, any_level=False)


def _obstacle(picture: Picture, written: str, must_resize: bool) -> str:
    """Why no new file can be made, or "" if one can."""
    if has_more_frames(picture):
        return "The file has several frames or pages, and all but one would be lost."
    if picture.alpha is not None and not picture.alpha.any():
        return NO_COLORS
    if written not in FORMATS and not (written == "jpg" and must_resize):
        return f"A {written.upper()} file can be made smaller only as PNG, GIF or WebP."
    return ""


def _encoder(picture: Picture, format: str) -> Encoder:
    return cache(partial(Still(picture).encode, extension=f".{format}"))


def _best_fitting(encode: Encoder, highest: int, limit: int) -> int:
    """The size rises with the quality, so the search narrows from both sides."""
    tried = [(highest, len(encode(highest)))]
    if tried[0][1] <= limit:
        return highest
    fits, too_high = -1, highest
    while too_high - fits > 1:
        guess = _guess(tried, limit)
        quality = (
            (fits + too_high) // 2 if guess is None else min(max(guess, fits + 1), too_high - 1)
        )
        report(f"Trying quality {quality}")
        tried.append((quality, len(encode(quality))))
        fits, too_high = (quality, too_high) if tried[-1][1] <= limit else (fits, quality)
    if fits < 0:
        raise ImageError(
            f"Nothing fits in {limit:,} bytes: quality 0 takes {len(encode(0)):,}. "
            "Resize it to fewer pixels."
        )
    return fits


def _guess(tried: list[tuple[int, int]], limit: int) -> int | None:
    """The quality at which the size meets the limit, if it grows as between the last two tries.

    None asks for bisection: where the size does not grow, or once guesses have had their turn.
    """
    if not 2 <= len(tried) <= _MOST_GUESSES + 1:
        return None
    (before, size_before), (last, size) = tried[-2:]
    growth = math.log(size / size_before) / (last - before)
    return math.floor(last + math.log(limit / size) / growth) if growth > 0 else None
