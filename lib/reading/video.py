"""Videos, through PyAV."""

import os
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from lib.model.animation import Clip, Shape
from lib.model.notes import Note
from lib.model.picture import ImageError, Picture
from lib.reading.color_codes import HDR_CURVES
from lib.reading.decode import FORMATS
from lib.reading.failures import damaged, decoding
from lib.reading.limits import check_size
from lib.reading.load import reading
from lib.reading.resampling import picture_of

VideoFile = str | os.PathLike[str] | bytes

# FFmpeg is told the container, since one that it guessed could be a playlist of other files.
_CONTAINERS = {
    "mov": rb"....(ftyp(?!crx )|moov|mdat|wide|free)",
    "matroska": rb"\x1a\x45\xdf\xa3",
    "avi": rb"RIFF....AVI ",
}
_HDR = Note("hdr", "The video is HDR, which is not converted, so its colors look pale.")


def is_video(file: VideoFile) -> bool:
    """By its first bytes. A pipe is none, since it can be read only once."""
    return (isinstance(file, bytes) or os.path.isfile(file)) and _container(file) is not None


def _container(file: VideoFile) -> str | None:
    with reading(file) as stream:
        start = stream.read(64)
    if any(re.match(image.signature, start, re.DOTALL) for image in FORMATS):
        return None
    return next((name for name, sign in _CONTAINERS.items() if re.match(sign, start, re.S)), None)


def open_video(file: VideoFile, limit: int) -> Clip:
    """The times come from the packets, so only the first frame is decoded."""
    with _opened(file) as video:
        check_size(video.codec_context.width, video.codec_context.height, limit)
        stamps, keys, last = list[int](), list[int](), 0
        for packet in video.container.demux(video):
            if packet.is_corrupt:
                raise damaged(f"frame {len(stamps) + 1} is cut off")
            if packet.size and not packet.is_discard:
                stamps.append(packet.dts if _is_unstamped(video) else packet.pts)
                keys += [packet.pts] * (packet.is_keyframe and not _is_unstamped(video))
                last = packet.duration or last
        stamps = sorted(set(stamps))
        delays = np.diff(stamps).tolist()
        delays.append(last or (delays[-1] if delays else 0.1 / video.time_base))
        seconds = tuple(float(delay * video.time_base) for delay in delays)
    with _opened(file) as video:
        if (first := next(video.container.decode(video), None)) is None:
            raise damaged("it has no frames")
        shape = first.height, max(round(first.width * (video.sample_aspect_ratio or 1)), 1)
        turns = round(first.rotation / 90) % 4
        notes = (_HDR,) * (video.codec_context.color_trc in HDR_CURVES)
    check_size(*shape, limit)
    read = partial(_read, file, stamps, keys, turns)
    return Clip(shape[::-1] if turns % 2 else shape, seconds, 0, read, notes)


@contextmanager
def _opened(file: VideoFile) -> Iterator[Any]:
    """The video stream. FFmpeg gets an open file, and no protocol to open another with."""
    try:
        import av  # noqa: PLC0415
    except ImportError as error:
        raise ImageError("Reading a video needs PyAV: pip install av") from error
    options = {"protocol_whitelist": "none"}
    with (
        reading(file) as stream,
        decoding(),
        av.open(stream, "r", _container(file), container_options=options) as container,
    ):
        if (video := container.streams.best("video")) is None:
            raise ImageError("The file has no video.")
        video.codec_context.thread_type = "AUTO"
        yield video


def _is_unstamped(video: Any) -> bool:
    """An AVI says when a frame is decoded, and not when it shows."""
    return bool(video.container.format.name == "avi")


def _read(
    file: VideoFile,
    stamps: list[int],
    keys: list[int],
    turns: int,
    numbers: Sequence[int],
    shape: Shape,
) -> Iterator[Picture]:
    height, width = shape[::-1] if turns % 2 else shape
    with _opened(file) as video:
        from av.video.reformatter import VideoReformatter  # noqa: PLC0415

        # A seek to the frame itself may land on a key frame that is stored first but shows later.
        if earlier := [key for key in keys[1:] if key <= stamps[numbers[0]]]:
            video.container.seek(earlier[-1], stream=video)
        frames, place = enumerate(video.container.decode(video)), -1
        reformat = VideoReformatter().reformat
        for number in numbers:
            while place < number:
                count, frame = next(frames, (0, None))
                if frame is None:
                    raise damaged(f"frame {number + 1} cannot be decoded")
                place = count if _is_unstamped(video) else bisect_left(stamps, frame.pts)
            assert frame is not None
            has_alpha = frame.format.has_palette or any(c.is_alpha for c in frame.format.components)
            mode = "rgba" if has_alpha else "rgb24"
            pixels = reformat(frame, width, height, mode, interpolation="LANCZOS").to_ndarray()
            yield picture_of(np.rot90(pixels, turns))
