"""`quantize` for an animation."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

from lib.animations import Redrawn, clip_palette, contact_sheet, redraw
from lib.cli import editing, outputs, printing
from lib.model.animation import Clip
from lib.model.palette import Palette
from lib.model.picture import ImageError, Picture
from lib.model.settings import Settings
from lib.reading.clips import has_more_frames, open_animation
from lib.reading.limits import pixel_limit
from lib.writing.animated import ANIMATED_FORMATS, playable


def kept_clip(options: argparse.Namespace, path: Path, extension: str | None) -> Clip | None:
    """The file's animation, if it has one and all that is asked for can be done with one."""
    format = (extension or "")[1:].lower()
    needs_still = (
        options.plane or options.bands or options.labels or options.plates or options.films
    )
    if format not in ANIMATED_FORMATS or needs_still or not path.is_file():
        return None
    clip = open_animation(path, pixel_limit())
    return clip and playable(clip, format)


def check_frames_survive(picture: Picture, path: Path, targets: list[Path | None]) -> None:
    """Not even --force lets one frame take the place of them all."""
    is_replaced = any(target and target.exists() and target.samefile(path) for target in targets)
    if is_replaced and has_more_frames(picture):
        raise ImageError(
            "The file has several frames or pages, and one alone would replace them. "
            "Choose another name."
        )


def reduce_clip(
    options: argparse.Namespace, settings: Settings, clip: Clip, extension: str
) -> tuple[Redrawn, Palette, dict[str, Any]]:
    """The file, its palette and its summary."""
    shared = replace(settings, palette=clip_palette(clip, settings))
    result = editing.reduce_picture(options, shared, contact_sheet(clip))
    job = printing.Job.of(options, result, extension)
    palette, record = job.result.model, job.result.record
    if settings.palette is None:
        reason = f"One palette serves all {clip.count} frames."
        record = replace(record, method=settings.method, reason=reason)
    redrawn = redraw(clip, palette, extension[1:].lower())
    counted = redrawn.counts, redrawn.visible, redrawn.notes
    summary = outputs.summary(clip.shape, palette, record, *counted) | {"frames": clip.count}
    return redrawn, palette, job.added_to(summary)
