"""Each image's regions of interest. Drawn or uploaded, they are polygons, which the tab keeps."""

import json
import secrets
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st

from lib.measuring.roi_outlines import as_polygon
from lib.measuring.rois import RoiMask
from lib.model.palette import MAX_NAME
from lib.model.picture import ImageError
from lib.model.polygons import Polygon, Ring
from lib.reading.geojson import is_geojson, read_shapes
from lib.ui import tab, unsaved
from lib.ui.busy import busy, in_turn
from lib.ui.source import SessionImage
from lib.ui.text import counted
from lib.ui.widgets.uploads import arrivals, keep, shelf, show_failure, take_uploads

Editor = Callable[[str, Sequence[Polygon]], None]  # It gives an image other regions, as a step.

MOST_REGIONS = 400  # Of one image. The largest common plate has 384 wells.
MOST_CORNERS = 100_000  # Of all images. A tab's storage holds five million characters.
_TOO_MANY = (
    f"The app takes {MOST_REGIONS} regions on an image, and {MOST_CORNERS:,} corners in all. "
    "For more, use fewhue measure --roi."
)
_MOST_LISTED = 12
_SAVED, _DONE, _DRAWING = "regions", "regions.done", "draw_regions"
_CHANGES, _MOST_CHANGES = "region changes", 200


def of(digest: str) -> tuple[Polygon, ...]:
    return parsed(saved().get(digest, []))


def saved() -> dict[str, list[Any]]:
    """As JSON, by the images' digests: each region's name and parts."""
    return tab.load(_SAVED, {})


def parsed(records: list[Any]) -> tuple[Polygon, ...]:
    """Raises ValueError or TypeError for anything but what `saved` gives for one image."""
    return tuple(
        Polygon(str(name), tuple(tuple(map(_ring, rings)) for rings in parts))
        for name, parts in records
    )


def put(regions: Mapping[str, Sequence[Polygon]]) -> None:
    """By the images' digests. Raises ImageError past the limits, and then changes nothing."""
    work = saved() | {image: [[r.name, r.parts] for r in own] for image, own in regions.items()}
    work = {image: own for image, own in work.items() if own}
    rings = (ring for own in work.values() for _, parts in own for part in parts for ring in part)
    if any(len(own) > MOST_REGIONS for own in work.values()) or sum(map(len, rings)) > MOST_CORNERS:
        raise ImageError(_TOO_MANY)
    tab.save(_SAVED, work)
    unsaved.note_work(_SAVED, dict(saved()))
    st.session_state["regions_revision"] = secrets.token_hex(4)


def change(digest: str, regions: Sequence[Polygon]) -> str:
    """As `put`, for one image. It returns the change's name, for `replay`.

    A tab has no room for the outlines of every step, so the server holds them, as it does masks.
    """
    name, before = secrets.token_hex(4), saved().get(digest, [])
    put({digest: regions})
    changes = shelf().setdefault(_CHANGES, {})
    with suppress(ImageError):  # On a full server the change is made, but cannot be undone.
        changes[name] = keep(json.dumps([digest, before, saved().get(digest, [])]).encode())
    for old in list(changes)[:-_MOST_CHANGES]:
        del changes[old]
    return name


def replay(name: str, *, backward: bool) -> None:
    """Make a change again, or take it back. What other changes did meanwhile stays.

    Painted classes and automatic ones each have their own Undo, but they share the regions.
    """
    if read := shelf().get(_CHANGES, {}).get(name):
        digest, *states = json.loads(read())
        old, new = map(parsed, reversed(states) if backward else states)
        now = of(digest)
        others = [region for region in now if region not in old and region not in new]
        put({digest: [region for region in new if region in now or region not in old] + others})


def take_outlines(viewer: str, edit: Editor) -> None:
    """The viewer sends every outline that is not yet confirmed, so each is taken once."""
    for number, digest, ring in st.session_state.get(viewer, {}).get("outlines") or []:
        if number > tab.load(_DONE, 0):
            try:
                edit(digest, _joined(of(digest), [Polygon.of(ring)]))
            except ValueError as error:
                st.toast(str(error), icon=":material/error:")
            tab.save(_DONE, number)


def outlines(source: SessionImage) -> dict[str, object]:
    """For the viewer."""
    return {
        "regions": [
            {"name": region.name, "rings": [ring for part in region.parts for ring in part]}
            for region in of(source.digest)
        ],
        "isDrawing": is_drawing(),
        "done": tab.load(_DONE, 0),
    }


def is_drawing() -> bool:
    return bool(st.session_state.get(_DRAWING))


def show_regions(source: SessionImage, edit: Editor) -> None:
    if st.toggle("Draw regions to measure", key=_DRAWING):
        st.caption(
            "Drag around a region, or click its corners and then the first one again. Esc gives "
            "up a polygon, and Shift with a drag moves the picture."
        )
    place = st.container()
    with st.expander("Upload, name or remove regions"):
        take_uploads(
            "regions",
            "Mask or GeoJSON of regions",
            help="In a mask of this image's size, each value but 0 is a region.",
        )
        for name, read in arrivals("regions"):
            try:
                with in_turn(), busy("Reading the regions"):
                    edit(source.digest, _joined(of(source.digest), _read(source, read())))
            except ValueError as error:
                show_failure(name, str(error))
        _show_list(source.digest, edit)
    if count := len(of(source.digest)):
        place.markdown(f":small[[The table](#measure) has rows for {counted(count, 'region')}.]")


def _show_list(digest: str, edit: Editor) -> None:
    regions, revision = of(digest), st.session_state.get("regions_revision")

    def rename(region: Polygon, field: str | None) -> None:
        """With no field to take a name from, the region is removed."""
        now = list(of(digest))
        # Two changes can arrive together, so a region is found by its outline and not its place.
        if (at := next((k for k, own in enumerate(now) if own.parts == region.parts), -1)) < 0:
            return
        name = field and (" ".join(st.session_state[field].split()) or now[at].name)
        now[at : at + 1] = [replace(region, name=name)] if name else []
        edit(digest, now)

    for index, region in enumerate(regions[:_MOST_LISTED]):
        key = f"region_{digest[:16]}_{index}_{revision}"
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.text_input(
                f"Name of region {index + 1}",
                region.name,
                MAX_NAME,
                key,
                on_change=rename,
                args=(region, key),
                label_visibility="collapsed",
            )
            st.button(
                "Remove",
                f"remove_region_{index}",
                on_click=rename,
                args=(region, None),
                type="tertiary",
            )
    if len(regions) > 1:
        st.button(f"Remove all {counted(len(regions), 'region')}", on_click=edit, args=(digest, ()))


def _read(source: SessionImage, data: bytes) -> list[Polygon]:
    source.check_mask(data)
    picture, file = source.picture(), read_shapes(data) if is_geojson(data) else RoiMask(data)
    if not (found := file.on(picture, picture.shape)):
        raise ImageError("The mask is blank.")
    if len(found) > MOST_REGIONS:
        raise ImageError(_TOO_MANY)
    return [as_polygon(region, picture.shape, MOST_CORNERS) for region in found]


def _joined(regions: Sequence[Polygon], new: Sequence[Polygon]) -> list[Polygon]:
    """An unnamed one takes a number for good, so that removing another does not change it."""
    last = max((int(own.name) for own in (*regions, *new) if own.name.isdecimal()), default=0)
    numbers = iter(range(last + 1, last + 1 + len(new)))
    return [*regions, *(own if own.name else replace(own, name=str(next(numbers))) for own in new)]


def _ring(corners: list[list[float]]) -> Ring:
    return Polygon.of(corners).parts[0][0]
