"""Where a palette of the user's comes from: a file, pasted codes, or the last image."""

from contextlib import suppress
from dataclasses import replace

import streamlit as st

from lib.model.palette import Palette, PaletteError
from lib.model.picture import ImageError
from lib.model.settings import Settings
from lib.palettes import load_palette, parse_palette
from lib.ui import settings, tab
from lib.ui.source import SessionImage
from lib.ui.text import escaped
from lib.ui.widgets.uploads import arrivals, show_failure, take_uploads
from lib.ui.workspace import pixel_size
from lib.ui.workspace.controls import field_of, image_fields
from lib.ui.workspace.history import ALL_IMAGES, History
from lib.ui.workspace.printing import print_values
from lib.ui.workspace.state import Workspace


def open_history(key: str, task: str, source: SessionImage, *, is_painted: bool = False) -> History:
    """A new image starts clean, but classes that were loaded stay, to be measured on it."""
    last: History | None = st.session_state.get(f"{key}_history")
    history = History.of(key, task, ALL_IMAGES if is_painted else source.digest)
    # The tab knows the last image even after a reload, which the session does not.
    if tab.load(f"{key}.image", history.image) != history.image:
        own = history.document.values
        settings.put(
            {field.key: own.get(field.key, field.default) for field in image_fields(key, task)}
        )
    tab.save(f"{key}.image", history.image)
    if last and last is not history:
        is_kept = task == "segment" and last.document.is_loaded and not history.document.base
        if is_kept and not is_painted and (palette := _last_palette(history)):
            _use(history, palette, is_loaded=True)
    return history


def remember_palette(workspace: Workspace) -> None:
    """Keep an edited palette for the next image. A given one does not take this image's scale."""
    history, name = workspace.history, f"{workspace.key}.last"
    if history.document.base or history.is_painted:
        palette = workspace.palette
        if workspace.settings.palette:
            asked = workspace.settings
            palette = replace(palette, scale=asked.source_scale, projection=asked.projection)
        tab.save(name, Settings(palette=palette).to_json())


def show_status(history: History) -> None:
    """Says why the controls no longer choose the palette, or offers the last one."""
    with st.container(key="palette_status", gap="xxsmall"):
        if base := history.document.base:
            notes = " ".join(base.palette.notes) if base.palette else ""
            st.caption(
                f"Your own palette is in use, so the count and the method are off. {escaped(notes)}"
            )
            st.button("Back to automatic", on_click=history.push, args=(None,), width="stretch")
        elif palette := _last_palette(history):
            st.button(
                "Apply the last palette",
                icon=":material/history:",
                on_click=_use,
                args=(history, palette),
                width="stretch",
            )


def receive_palette(history: History) -> None:
    take_uploads(
        f"{history.key}_palette",
        "Palette file",
        help="Fewhue's JSON, .ase, .aco, .act, .gpl, .pal, CSV, CSS or a PNG of swatches.",
        max_upload_size=1,
    )
    state, field, sent = st.session_state, f"{history.key}_codes", f"{history.key}_pasted"
    with st.form(f"{history.key}_paste", border=False):
        st.text_area("Or paste hex codes", key=field, placeholder="#14305c Navy\n#ffc21a Gold")
        # The text waits in the session, since the run that the click starts may be cut short.
        st.form_submit_button(
            "Use these colors", on_click=lambda: state.update({sent: state[field]})
        )
    for name, read in arrivals(f"{history.key}_palette"):
        try:
            palette = load_palette(read())
            if history.task == "quantize":
                palette.check_by_color("be used here, only on Segmentation")
            _use(history, palette, is_loaded=True)
        except (PaletteError, ImageError) as error:
            show_failure(name, str(error))
    if sent in state:
        try:
            palette = parse_palette(state[sent])
        except PaletteError as error:
            st.error(escaped(str(error)))
        else:
            del state[sent]
            _use(history, palette, is_loaded=True)


def _last_palette(history: History) -> Palette | None:
    with suppress(ValueError, TypeError, KeyError, AttributeError):
        return Settings.from_json(tab.load(f"{history.key}.last")).palette
    return None


def _use(history: History, palette: Palette, is_loaded: bool = False) -> None:
    history.push(palette, is_loaded=is_loaded)
    if history.task == "segment":
        history.set_values(pixel_size.values_in(palette))
    else:
        history.set_values(print_values(history.key, palette))
    if palette.kind or palette != Palette(palette.swatches):  # Only our JSON says these.
        values = {
            field_of(history.key, settings.SPECKS).key: palette.despeckle,
            field_of(history.key, settings.LIMIT).key: palette.max_distance or 0.0,
            field_of(history.key, settings.SCALE).key: "",
        }
        dithering = {settings.DITHER.key: palette.dither, settings.STRENGTH.key: palette.strength}
        history.set_values(values | dithering if history.task == "quantize" else values)
