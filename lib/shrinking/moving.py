"""An animation as a small GIF file."""

from collections.abc import Callable, Iterable
from typing import BinaryIO

from lib.model.animation import Frame
from lib.shrinking.still import Still
from lib.writing import gif


def write_gif(
    frames: Callable[[], Iterable[Frame]], stream: BinaryIO, quality: float, plays: int
) -> None:
    """Write whole frames of one size. `plays` 0 means for ever."""
    timed = gif.with_delays((frame.picture, frame.seconds) for frame in frames())
    for index, (picture, delay) in enumerate(timed):
        labels, entries = Still(picture)._hard_coder.indexed(quality)
        if index == 0:
            stream.write(gif.header(picture.shape, entries, plays))
        stream.write(gif.control(delay, 0 if entries[0, 3] == 0 else None, erases=True))
        box = slice(0, picture.shape[0]), slice(0, picture.shape[1])
        stream.write(gif.image(box, gif.exact_codes(labels), entries, is_local=True))
    stream.write(gif.TRAILER)
