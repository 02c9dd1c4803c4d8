"""The bar that plays an animation in a viewer. It plays previews, and pauses on true pixels."""

import io
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from math import prod, sqrt
from typing import TypeVar

import numpy as np
import streamlit as st
from PIL import Image

from lib.model.animation import Clip
from lib.model.notebook import file_url
from lib.reading.clips import open_clip
from lib.reading.load import load_image
from lib.reading.resampling import resampled
from lib.ui.busy import busy
from lib.ui.layers import enlarged, original
from lib.ui.server.costs import PREVIEW_BYTES, PREVIEW_PIXELS, previews_cost
from lib.ui.source import SessionImage
from lib.ui.widgets.component import encode, mount
from lib.ui.widgets.viewer import show_viewer
from lib.writing.png import quick_png

Value = TypeVar("Value")

_LONGEST_SIDE = 960
_SMALLEST_ALLOWANCE = 200  # Bytes, which hold a picture of one pixel.


def paused(viewer: str, source: SessionImage) -> SessionImage:
    """The source at the frame on which this viewer was last paused."""
    place = st.session_state.get(_key(viewer), {}).get("paused")
    is_current = place and place["clip"] == _name(source)
    return replace(source, frame=int(place["frame"]) % source.clip.count if is_current else 0)


def show_file(
    viewer: str,
    source: SessionImage,
    title: str,
    content: bytes,
    made_by: Hashable,
    *,
    picking: bool = False,
) -> tuple[int, int] | None:
    """Play a file beside the `source` that it was made from. Returns what `show_viewer` does.

    `made_by` stands for the file in the store's keys.
    """
    clip, still = source.clip, paused(viewer, source)
    whole = replace(source, frame=0)
    cost = previews_cost(source.decoded_clip, clip, whole.cost, len(content))

    def stored(what: Hashable, compute: Callable[[], Value]) -> Value:
        return whole.stored(whole.key(what), compute, cost.bytes, lambda: cost)

    stage = st.container(gap="xsmall")  # Above the spinner, which would move it on each pause.
    with st.container(), busy("Reading the frames"):
        originals = stored(_previews, lambda: _previews(clip))
        results, beside = stored((_previews, made_by), lambda: _paired(_opened(content), clip))
        number = beside[still.frame or 0]
        shown = stored((number, made_by), lambda: next(_opened(content).only([number]).frames()))
    layer = partial(enlarged, shown.picture, clip.shape)
    data = {"viewer": viewer, "clip": _name(source), "delays": clip.delays}
    data |= {"originals": originals, "results": results, "beside": beside}
    with stage:
        place = show_viewer(viewer, still, title, layer, picking=picking, playing=True)
        mount("playback", encode(data), key=_key(viewer), on_paused_change=lambda: None)
    return place


def _opened(content: bytes) -> Clip:
    """Of frames that are all alike, a file may keep only one."""
    if clip := open_clip(content):
        return clip
    still = load_image(content)
    return Clip(still.shape, (1.0,), 0, lambda _, shape: iter([resampled(still, shape)]))


def _paired(result: Clip, clip: Clip) -> tuple[list[str], list[int]]:
    """The result's previews, and which of them shows in the middle of each of the clip's frames."""
    middles = np.cumsum(clip.delays) - np.divide(clip.delays, 2)
    return _previews(result), np.searchsorted(np.cumsum(result.delays)[:-1], middles).tolist()


def _previews(clip: Clip) -> list[str]:
    """The addresses of its frames, which share `PREVIEW_BYTES` equally."""
    scale = sqrt(PREVIEW_PIXELS / (clip.count * prod(clip.shape)))
    frames = clip.resized(min(_LONGEST_SIDE, int(max(clip.shape) * scale) + 1)).frames()
    allowance = max(PREVIEW_BYTES // clip.count, _SMALLEST_ALLOWANCE)
    return [_address(original(frame.picture, np.s_[:, :]), allowance) for frame in frames]


def _address(image: Image.Image, allowance: int) -> str:
    """Lossless if that fits. Otherwise lossy, and then with fewer pixels."""
    kind, content = "png", quick_png(image)
    while len(content) > allowance:
        image = image.reduce(2) if kind == "webp" else image.convert("RGBA")
        stream = io.BytesIO()
        image.save(stream, "WEBP", quality=90, method=0)
        kind, content = "webp", stream.getvalue()
    return file_url(content, kind)


def _key(viewer: str) -> str:
    return f"{viewer}_playback"


def _name(source: SessionImage) -> str:
    return f"{source.digest} {source.cut}"
