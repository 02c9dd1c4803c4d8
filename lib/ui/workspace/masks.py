"""An uploaded mask or GeoJSON as the open image's marks."""

from dataclasses import replace

import numpy as np
import streamlit as st
from PIL import Image

from lib.learning.marks import Marks
from lib.learning.strokes import Mask
from lib.model.picture import Picture
from lib.ui.busy import busy, in_turn
from lib.ui.source import SessionImage
from lib.ui.widgets.thumbnails import show_thumbnail
from lib.ui.widgets.uploads import Upload, arrivals, keep_mask, show_failure, take_uploads
from lib.ui.workspace.history import History
from lib.writing.png import quick_png

_THUMBNAIL_SIDE = 256


def show_mask_upload(history: History, source: SessionImage, tints: tuple[str, ...]) -> None:
    """`tints` has each mark's color. A change of an option reads the image's last mask again."""
    state = st.session_state
    uploads: dict[str, Upload] = state.setdefault("mask_uploads", {})
    failures: dict[str, tuple[str, str]] = state.setdefault("mask_failures", {})
    mask = history.document.painting.on(source.digest)[1]
    with st.expander("Use a mask or GeoJSON as marks"):
        about = "A PNG or TIFF of this image's size, in which 0 is unmarked. Or GeoJSON."
        take_uploads("mask", "Mask or GeoJSON", help=about)
        options = (
            st.checkbox("What is unmarked is a class too", key="mask_background"),
            st.text_input("What each value means", key="mask_legend", placeholder="0=glass,*=cell"),
        )
        is_due = state.get("mask_options", options) != options
        is_due = is_due and (mask is not None or source.digest in failures)
        for upload in arrivals("mask"):
            uploads[source.digest], state["mask_options"], is_due = upload, None, True
            failures[source.digest] = upload[0], "It was not read."  # Until it has been.
        if is_due and source.digest in uploads:
            name, read = uploads[source.digest]
            try:
                _take(history, source, read(), *options)
                failures.pop(source.digest, None)
            except ValueError as error:
                advice = "--classes (legend= in the library)", "“What each value means”"
                failures[source.digest] = name, str(error).replace(*advice)
            state["mask_options"] = options
            st.rerun()
        state["mask_options"] = options
        if source.digest in failures:
            show_failure(*failures[source.digest])
        if mask and mask.read:
            png = source.run(_thumbnail, mask, tints).value()
            show_thumbnail(png, "This mask lies under your strokes.")


def _take(
    history: History, source: SessionImage, data: bytes, background: bool, legend: str
) -> None:
    source.check_mask(data)
    with in_turn(), busy("Reading the mask"):
        picture, marks = source.picture(), Marks([data], background, legend.strip() or None)
        painting = history.document.painting.with_mask(source.digest, picture, marks)
    *others, mask = painting.masks
    painting = replace(painting, masks=(*others, keep_mask(mask)))
    history.set_painting(painting.set_background(mask.marks[0]) if background else painting)


def _thumbnail(picture: Picture, mask: Mask, tints: tuple[str, ...]) -> bytes:
    window = picture.window(_THUMBNAIL_SIDE)
    image = Image.fromarray(np.ascontiguousarray(mask.drawn(picture.shape)[window]))
    image.putpalette(bytes.fromhex("".join(tint[1:] for tint in ("#000000", *tints[1:]))))
    return quick_png(image)
