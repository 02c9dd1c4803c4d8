"""A before/after slider with zoom. A big image is a preview, with true pixels on zoom."""

from collections.abc import Callable

import streamlit as st

from lib.model.picture import Picture, Window
from lib.ui.layers import Layer, original
from lib.ui.source import SessionImage
from lib.ui.widgets.component import encode, mount
from lib.ui.widgets.still import data_url

_LONGEST_SIDE = 1400
_WIDEST_SCREEN = 4096


def show_viewer(
    key: str,
    source: SessionImage,
    title: str,
    layer: Layer,
    *,
    longest_side: int = _LONGEST_SIDE,
    picking: bool = False,
    painting: bool = False,
    playing: bool = False,
    with_strokes: bool = True,
    backdrop: str | None = None,
    curves: Callable[[], str] | None = None,
    outlines: dict[str, object] | None = None,
) -> tuple[int, int] | None:
    """With `picking`, returns the row and column of the pixel that was last clicked.

    `backdrop` is the color behind the result. `curves` gives an SVG's address, once it is zoomed.
    With `painting`, the page's brush paints on it. Earlier strokes show only `with_strokes`.
    With `playing`, the playback bar that is given the same key plays in it.
    `outlines` are the regions of interest, as `workspace.regions.outlines` gives them.
    """
    picture = source.picture()
    height, width = picture.shape
    preview = picture.window(longest_side)
    state = st.session_state.get(key, {})
    view, pixel = (
        value if (value := state.get(name)) and value["image"] == source.digest else None
        for name in ("view", "pixel")
    )
    tiles = [_tile(preview, source.run(_preview_url, longest_side).value(), layer)]
    if view:
        window = _detail_window(picture, view["box"], view["side"])
        if window[0].step < preview[0].step:
            tiles.append(_tile(window, data_url(original(picture, window)), layer))
    data = {"image": source.digest, "width": width, "height": height, "title": title}
    is_zoomed = state.get("zoomed") == source.digest
    data |= {"backdrop": backdrop, "curves": curves and (curves() if is_zoomed else "")}
    data |= {"key": key, "withStrokes": with_strokes, "frame": source.frame if playing else None}
    mount(
        "viewer",
        encode(
            data | {"tiles": tiles, "picking": picking, "painting": painting, "outlines": outlines}
        ),
        key=key,
        on_view_change=lambda: None,
        on_zoomed_change=lambda: None,
        on_pixel_change=lambda: None,
        on_outlines_change=lambda: None,
    )
    return (int(pixel["y"]) % height, int(pixel["x"]) % width) if pixel else None


def _preview_url(picture: Picture, longest_side: int) -> str:
    return data_url(original(picture, picture.window(longest_side)))


def _tile(window: Window, before: str, layer: Layer) -> dict[str, object]:
    after = layer(window)
    step = window[0].step
    box = [window[1].start, window[0].start, after.width * step, after.height * step]
    return {"box": box, "step": step, "before": before, "after": data_url(after)}


def _detail_window(picture: Picture, box: list[int], screen_side: int) -> Window:
    """The part in sight, with every pixel if the screen can show them all."""
    height, width = picture.shape
    left, top = min(max(int(box[0]), 0), width - 1), min(max(int(box[1]), 0), height - 1)
    right, bottom = min(max(int(box[2]), left + 1), width), min(max(int(box[3]), top + 1), height)
    step = -(
        -max(right - left, bottom - top)
        // min(max(int(screen_side), _LONGEST_SIDE), _WIDEST_SCREEN)
    )
    return slice(top, bottom, step), slice(left, right, step)
