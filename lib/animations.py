"""`quantize` for an animation: every frame in one palette."""

import io
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lib.mapping.analysis import Analysis
from lib.model.animation import Clip
from lib.model.notes import Note
from lib.model.palette import MAX_COLORS, Palette
from lib.model.picture import NO_COLORS, ImageError, Picture, as_picture
from lib.model.settings import Settings
from lib.quantization.fit import fit_shared_colors
from lib.workflow import reduce_image
from lib.writing.animated import EXACT_WRITERS, packed
from lib.writing.gif import write_labeled_gif
from lib.writing.paper import without_paper
from lib.writing.save import GIF_IS_FULL, HARD_EDGES

_SHEET_PIXELS = 2**22


@dataclass(frozen=True)
class Redrawn:
    """A file, and the pixels of each palette entry and the visible ones, over all its frames."""

    content: bytes
    counts: np.ndarray
    visible: int
    notes: tuple[Note, ...]


def visible_pictures(clip: Clip) -> Iterator[Picture]:
    """The frames that are not wholly transparent. There must be one."""
    is_empty = True
    for frame in clip.frames():
        if _is_visible(frame.picture):
            is_empty = False
            yield as_picture(frame.picture)
    if is_empty:
        raise ImageError(NO_COLORS)


def clip_palette(clip: Clip, settings: Settings) -> Palette:
    """The given palette, or else one that is fitted to all the frames."""
    return settings.palette or fit_shared_colors(visible_pictures(clip), settings)


def contact_sheet(clip: Clip) -> Picture:
    """Evenly spaced frames, one under the other, to edit the palette on."""
    step = -(-clip.count * clip.shape[0] * clip.shape[1] // _SHEET_PIXELS)
    codes = [packed(each) for at, each in enumerate(visible_pictures(clip)) if at % step == 0]
    return as_picture(np.vstack(codes)[..., None].view(np.uint8))


def redraw(clip: Clip, palette: Palette, format: str) -> Redrawn:
    """Map every frame to the palette. The clip must be `playable` in the format."""
    settings = Settings(palette=palette)
    counts, visible = np.zeros(len(palette), np.int64), 0
    has_alpha, is_soft = palette.paper is not None or palette.max_distance is not None, False
    for frame in clip.frames():
        if (alpha := frame.picture.alpha) is not None:
            has_alpha, is_soft = True, is_soft or bool((alpha % 255).any())

    def mapped() -> Iterator[tuple[np.ndarray, np.ndarray | None, float]]:
        nonlocal counts, visible
        for frame in clip.frames():
            if not _is_visible(frame.picture):
                yield np.zeros(clip.shape, np.uint8), frame.picture.alpha, frame.seconds
                continue
            result = reduce_image(Analysis(as_picture(frame.picture)), settings)
            counts, visible = counts + result.counts, visible + result.visible
            is_bare = np.flatnonzero(result.counts).tolist() == [palette.paper]
            alpha = (
                np.zeros(clip.shape, np.uint8) if is_bare else without_paper(result).shown_alpha()
            )
            yield result.labels, alpha, frame.seconds

    opaque = Picture(palette.colors[None])
    if format == "gif":
        if has_alpha and len(palette) == MAX_COLORS:
            raise ValueError(GIF_IS_FULL)
        entries = np.append(packed(opaque), np.zeros(int(has_alpha), np.uint32))
        clear = np.uint8(len(entries) - 1)
        labeled = (
            (labels if alpha is None else np.where(alpha < 128, clear, labels), seconds)
            for labels, alpha, seconds in mapped()
        )
        stream = io.BytesIO()
        write_labeled_gif(labeled, entries[:, None].view(np.uint8), stream, clip.plays)
        return Redrawn(stream.getvalue(), counts, visible, clip.notes + (HARD_EDGES,) * is_soft)
    colors = np.union1d(packed(opaque), np.zeros(int(has_alpha or len(palette) < 256), np.uint32))
    canvases = (
        (packed(Picture(palette.colors[labels], alpha)), seconds)
        for labels, alpha, seconds in mapped()
    )
    is_indexed = len(colors) <= MAX_COLORS and not is_soft
    content = EXACT_WRITERS[format](canvases, colors if is_indexed else None, clip.plays)
    return Redrawn(content, counts, visible, clip.notes)


def _is_visible(picture: Picture) -> bool:
    return picture.alpha is None or bool(picture.alpha.any())
