"""Plays a recorded run. Every frame is sent at once, so stepping never waits for the server."""

from typing import Any

import numpy as np
import streamlit as st

from lib.color.srgb import to_bytes
from lib.mapping.analysis import Analysis
from lib.model.picture import Picture
from lib.model.result import Result
from lib.segmentation.pyramid import UPPER_LAYER, upper_layer
from lib.teaching.experiments import drawn_in, thumbnail
from lib.teaching.replay import moments
from lib.ui import links
from lib.ui.charts.frame import hexes
from lib.ui.charts.munsell import color_cloud
from lib.ui.source import Run
from lib.ui.widgets.component import encode, mount
from lib.ui.widgets.still import data_url

_PIXELS_IN_ALL = 8_000_000  # A long run gets smaller frames.
_LONGEST_SIDE = 400


def show_player(key: str, run: Run[Result]) -> None:
    result = run.wait("Running")
    if not result.stages:
        st.info("This result took no iterations. Choose a count, and a method that iterates.")
        return
    film = run.source.run(_film, run).wait("Drawing the frames")
    plays = b"true" if links.take("play") else b"false"  # A lesson's link asks for it.
    mount("player", b'{"plays": %b, "film": %b}' % (plays, film), key=key)
    has_seeds = result.record.seeding
    crosses = ", and crosses refused seeds" if has_seeds else ""
    st.caption(
        "This is the run as it was recorded, drawn on a small copy of the image. The colors are "
        f"seen from the side that shows the most. Diamonds are centers{crosses}."
    )


def _film(picture: Picture, result: Result) -> bytes:
    found, space = moments(result), result.space
    small = thumbnail(picture, min(int(np.sqrt(_PIXELS_IN_ALL / len(found))), _LONGEST_SIDE))
    lower, upper = Analysis(small), Analysis(upper_layer(small))
    cloud = color_cloud(lower)
    points = space.from_rgb(cloud)
    middle = points.mean(axis=0)
    axes = np.linalg.eigh((points - middle).T @ (points - middle))[1][:, :0:-1]

    def dots(colors: np.ndarray) -> list[Any]:
        places = ((space.from_rgb(colors) - middle) @ axes).round(1).tolist()
        return [[*place, code] for place, code in zip(places, hexes(to_bytes(colors)), strict=True)]

    frames, pictures = [], []
    for moment in found:
        if not len(moment.refused):
            layer = upper if moment.stage == UPPER_LAYER else lower
            pictures.append(data_url(drawn_in(layer, moment.centers, space)))
        frames.append(
            {
                "stage": moment.stage,
                "caption": moment.caption,
                "objective": moment.objective,
                "picture": len(pictures) - 1,
                "centers": dots(moment.centers),
                "refused": dots(moment.refused),
            }
        )
    name = hash((result.centers.tobytes(), result.method, len(frames)))
    return encode(
        {"name": str(name), "frames": frames, "pictures": pictures, "colors": dots(cloud)}
    )
