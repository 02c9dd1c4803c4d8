"""Animations: a frame, a clip that reads its frames on demand, and the part of it to keep."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lib.model.arguments import check_range
from lib.model.notes import Note
from lib.model.picture import ImageError, Picture, fitted_shape
from lib.runtime.progress import report

Shape = tuple[int, int]

MAX_FPS = 50  # Browsers slow a frame of a hundredth of a second down to a tenth.
MAX_FRAMES = 100_000
MAX_CLIP_PIXELS = 5 * 10**9  # Frames times pixels: 80 seconds of 1920 × 1080 at 30 a second.
_LATEST = 10**6
_INSTANT = 1e-6  # Sums of delays are not exact.


@dataclass(frozen=True)
class Frame:
    """The whole canvas as a viewer shows it, for `seconds`."""

    picture: Picture
    seconds: float


@dataclass(frozen=True)
class Cut:
    """From `start` to `end` in seconds, with at most `fps` frames a second."""

    start: float | None = None
    end: float | None = None
    fps: float | None = None

    def __post_init__(self) -> None:
        for name, low, high in ("start", 0, _LATEST), ("end", 0, _LATEST), ("fps", 0.01, MAX_FPS):
            if (value := getattr(self, name)) is not None:
                check_range(name, value, low, high)
        if self.end is not None and self.end <= (self.start or 0):
            raise ValueError("end must be later than start.")


@dataclass(frozen=True, eq=False)
class Clip:
    """An animation that holds no pixels.

    Attributes
    ----------
    shape : The height and width of every frame.
    delays : How long each frame shows, in seconds.
    plays : How often it plays, or 0 for ever.
    read : Gives the frames that have these rising numbers, in this shape.
    notes : What was converted, in words for the user.
    """

    shape: Shape
    delays: tuple[float, ...]
    plays: int
    read: Callable[[Sequence[int], Shape], Iterator[Picture]]
    notes: tuple[Note, ...] = ()

    @property
    def count(self) -> int:
        return len(self.delays)

    @property
    def seconds(self) -> float:
        return sum(self.delays)

    def frames(self) -> Iterator[Frame]:
        """Each call decodes them anew, one at a time."""
        self.check_size()
        for number, picture in enumerate(self.read(range(self.count), self.shape)):
            report(f"Frame {number + 1} of {self.count}")
            yield Frame(picture, self.delays[number])

    def check_size(self, most_pixels: int = MAX_CLIP_PIXELS) -> None:
        height, width = self.shape
        if self.count > MAX_FRAMES or self.count * height * width > most_pixels:
            raise ImageError(
                f"The clip is too large: it has {self.count:,} frames of {width} × {height} "
                f"pixels, and the limits are {MAX_FRAMES:,} frames and {most_pixels / 1e6:,.0f} "
                "megapixels in all. Take a part of it, fewer frames a second, or a smaller size."
            )

    def resized(self, longer_side: int | None) -> "Clip":
        """The clip itself, if it is no larger than that."""
        shape = fitted_shape(self.shape, longer_side)
        return self if shape == self.shape else replace(self, shape=shape)

    def cut(self, cut: Cut) -> "Clip":
        """The clip itself, if that leaves nothing out. No frame is ever repeated."""
        ends = np.cumsum(self.delays)
        start, end = cut.start or 0, min(cut.end or ends[-1], ends[-1])
        if start >= end - _INSTANT:
            raise ImageError(f"The clip ends at {end:g} seconds, so it cannot start at {start:g}.")
        numbers = np.flatnonzero((ends > start + _INSTANT) & (ends - self.delays < end - _INSTANT))
        times = np.maximum((ends - self.delays)[numbers], start)
        if cut.fps:
            # A frame waits for the next tick, and of those that wait the last one shows.
            ticks = np.ceil((times - start) * cut.fps - _INSTANT)
            shown = np.append(np.diff(ticks) > 0, start + ticks[-1] / cut.fps < end - _INSTANT)
            if not shown.all():
                numbers, times = numbers[shown], start + ticks[shown] / cut.fps
        if len(numbers) == self.count and (start, end) == (0, ends[-1]):
            return self
        return replace(self.only(numbers.tolist()), delays=tuple(np.diff([*times, end]).tolist()))

    def only(self, numbers: Sequence[int]) -> "Clip":
        """The frames that have these rising numbers."""
        return replace(
            self,
            delays=tuple(self.delays[number] for number in numbers),
            read=lambda places, shape: self.read([numbers[place] for place in places], shape),
        )
