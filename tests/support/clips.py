"""Small animations and videos, and what Pillow and FFmpeg show of a file."""

import av
import numpy as np
from PIL import Image, ImageSequence

DELAYS = [100, 40, 250, 70, 40, 500]


def moving_square(is_clear=False, count=6):
    """(N, 24, 40, 4): a red square crosses stripes, or nothing."""
    frames = np.zeros((count, 24, 40, 4), np.uint8)
    if not is_clear:
        frames[:], frames[:, ::4] = (250, 240, 200, 255), (20, 60, 160, 255)
    for number, frame in enumerate(frames):
        frame[5:13, 3 + 5 * number : 11 + 5 * number] = 200, 30, 30, 255
    return frames


def save_animation(path, frames, loop=0):
    first, *others = map(Image.fromarray, frames)
    options = {".gif": {"disposal": 2}, ".webp": {"lossless": True}}.get(path.suffix, {})
    options |= {} if loop is None else {"loop": loop}
    first.save(path, save_all=True, append_images=others, duration=DELAYS[: len(frames)], **options)
    return path


def save_video(path, frames, rate=10, rotation=0):
    with av.open(str(path), "w") as container:
        video = container.add_stream("mpeg4", rate, {"bf": "2", "g": "6"}, bit_rate=10**6)
        video.codec_context.height, video.codec_context.width = frames[0].shape[:2]
        if rotation:
            video.set_display_rotation(rotation)
        for frame in frames:
            container.mux(video.encode(av.VideoFrame.from_ndarray(frame[..., :3].copy(), "rgb24")))
        container.mux(video.encode())
    return path


def cleared(frames):
    frames = np.array(frames)
    return frames * (frames[..., 3:] > 0)


def shown_by_pillow(path):
    """The frames, their milliseconds, and the loop count as the file states it."""
    with Image.open(path) as image:
        loop = image.info.get("loop")
        pairs = [
            (np.array(frame.convert("RGBA")), round(frame.info["duration"]))
            for frame in ImageSequence.Iterator(image)
        ]
    return cleared([frame for frame, _ in pairs]), [delay for _, delay in pairs], loop


def shown_by_ffmpeg(path):
    with av.open(str(path)) as container:
        return cleared([frame.to_ndarray(format="rgba") for frame in container.decode(video=0)])


def rgba_of(clip):
    pictures = [frame.picture for frame in clip.frames()]
    opaque = np.full(clip.shape, 255, np.uint8)
    return cleared([np.dstack([p.rgb, opaque if p.alpha is None else p.alpha]) for p in pictures])
