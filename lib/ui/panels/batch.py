"""Measuring a batch of uploads, each in its turn and on one scale."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import streamlit as st

from lib.mapping.analysis import Analysis
from lib.measuring.measurement import Measurement
from lib.measuring.objects import ObjectOptions
from lib.measuring.overlay import overlay
from lib.model.arguments import Scale
from lib.model.palette import Palette
from lib.model.picture import ImageError
from lib.model.polygons import Polygon
from lib.model.settings import Settings
from lib.reading.channels import Channels
from lib.reading.series import on_one_scale
from lib.ui.busy import in_turn
from lib.ui.panels.overlays import (
    THUMBNAIL_SIDE,
)
from lib.ui.source import SessionImage
from lib.ui.widgets.uploads import show_failure
from lib.workflow import measure_image, reduce_image
from lib.writing.png import quick_png


@dataclass(frozen=True)
class Asked:
    """What is measured on one image. `read` gives its file, if the channels are wanted."""

    regions: tuple[Polygon, ...] | None
    percent_of: tuple[int, ...]
    read: Callable[[], bytes] | None
    plane: int | None


def measure_all(
    sources: dict[str, SessionImage],
    palette: Palette,
    first: SessionImage,
    objects: ObjectOptions | None,
    wanted: dict[SessionImage, Asked],
    tints: np.ndarray,
) -> tuple[dict[str, Measurement], list[tuple[str, str]]]:
    """Each file's measurement by its name, and the name and error of each that failed."""
    measured, failed = {}, []
    progress = st.empty()
    ordered = list(sources.values())
    unnamed = palette.rename_all(*[""] * len(palette))

    def read(index: int, scale: Scale | None) -> Measurement:
        source = ordered[index]
        with progress.container():
            st.progress(index / len(ordered), f"Measuring image {index + 1} of {len(ordered)}")
            with in_turn():
                return _measure(
                    source,
                    replace(unnamed, scale=scale),
                    objects,
                    wanted[source],
                    None if source is first else tints,
                )

    try:
        series = list(on_one_scale(range(len(ordered)), read, palette.scale))
    finally:
        progress.empty()
    for name, found in zip(sources, series, strict=True):
        if isinstance(found, Exception):
            show_failure(name, str(found))
            failed.append((name, str(found)))
        else:
            measured[name] = found
    return measured, failed


def _measure(
    source: SessionImage,
    palette: Palette,
    objects: ObjectOptions | None,
    asked: Asked,
    tints: np.ndarray | None,
) -> Measurement:
    """Without `tints` it is the open image, whose labels are in the store already.

    Of the others only a thumbnail is kept.
    """
    if tints is None:
        shown = source.reduce(Settings("segment", palette=palette))
        return shown.source.analyze(_measured, palette, objects, asked, None).value()
    scaled = replace(source.through(palette.projection), scale=palette.scale)
    return scaled.run_once(_measured, palette, objects, asked, tints.tobytes())


def _measured(
    analysis: Analysis,
    palette: Palette,
    objects: ObjectOptions | None,
    asked: Asked,
    tints: bytes | None,
) -> Measurement:
    if analysis.picture.downsample > 1:  # Its regions and objects are not the full slide's.
        raise ImageError(
            "This slide is too large to measure here in full, and a smaller level would give "
            "other numbers. Save the classes as JSON, and give both files to fewhue measure."
        )
    channels = Channels(asked.read(), asked.plane) if asked.read else None
    found = measure_image(
        analysis,
        palette,
        objects=objects,
        regions=asked.regions,
        percent_of=asked.percent_of,
        channels=channels,
    )
    if tints is None:
        return found
    picture, result = analysis.picture, reduce_image(analysis, Settings("segment", palette=palette))
    colors = np.frombuffer(tints, np.uint8).reshape(-1, 3)
    thumbnail = overlay(picture, result, picture.window(THUMBNAIL_SIDE), colors)
    return replace(found, overlay=quick_png(thumbnail))
