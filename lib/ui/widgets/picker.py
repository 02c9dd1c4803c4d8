"""Choosing images: uploads or samples. The choice follows the user between pages."""

import secrets
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace

import streamlit as st

from lib.reading.decode import FORMAT_NAMES
from lib.reading.raster import FIRST_FRAME
from lib.reading.series import distinct_names
from lib.ui import links, settings, tab, unsaved
from lib.ui.page import PAGES
from lib.ui.server import PIXEL_LIMIT
from lib.ui.source import SessionImage
from lib.ui.text import counted, escaped, literal
from lib.ui.widgets.image_list import GONE, IMAGES, ImageList, ListedImage
from lib.ui.widgets.uploads import show_failure, take_uploads
from lib.ui.workspace.project import open_project

_ROWS_WITHOUT_SCROLLING = 6


@dataclass(frozen=True)
class Listed:
    """An image in the list. `open_image` takes its `option`. It has no `source` once it is gone."""

    option: str
    title: str
    source: SessionImage | None


def choose_image(*, large: bool = False) -> SessionImage:
    """One row with the upload and the list of images, and errors below. `large` adds a drop zone.

    If the chosen upload is gone from the server, the page ends here and asks for it.
    """
    zone = st.container(key="drop_zone") if large else None
    row = st.container(width=420, horizontal=True, vertical_alignment="center", gap="xsmall")
    with zone or row.container(key="compact_image", width="content"):
        take_uploads(
            IMAGES.key,
            "Your image",
            help=f"{FORMAT_NAMES}, up to {PIXEL_LIMIT / 1e6:g} megapixels, a video, or a project.",
            label_visibility="visible" if large else "collapsed",
            width="stretch" if large else 96,
        )
    notices = st.container(key="notices")  # Always there, so that one does not rebuild the page.
    with notices:
        IMAGES.accept(take_zip=_take_project)
        _go_to_project()
        _ask_before_removing()
        for entry in IMAGES.entries():
            if entry.error:
                with st.container(horizontal=True, vertical_alignment="center"):
                    show_failure(entry.name, entry.error)
                    _show_remove(IMAGES, entry)
    with row:
        chosen = _choose_among([entry for entry in IMAGES.entries() if not entry.error])
        if isinstance(chosen, str):
            return _opened(SessionImage.sample(chosen))
        _show_remove(IMAGES, chosen)
    if (source := IMAGES.source(chosen)) is None:
        notices.warning(
            f"The server no longer has {literal(chosen.name)}. Upload it again, and your settings "
            "and edits will be applied to it.",
            icon=":material/upload:",
        )
        st.stop()
    return _opened(source)


def _opened(source: SessionImage) -> SessionImage:
    st.session_state["open_source"] = source
    return source


def _take_project(data: bytes) -> None:
    st.session_state["project_page"], entry = open_project(data)
    open_image(_option(entry))


def _go_to_project() -> None:
    """To the page that it was saved on, without the address, whose settings would win."""
    if page := st.session_state.get("project_page"):
        st.query_params.clear()
        del st.session_state["project_page"]
        with suppress(Exception):  # As in `link_to`.
            st.switch_page(PAGES[page][0])
        st.rerun()


def _remove_or_ask(images: ImageList, entry: ListedImage) -> None:
    if images == IMAGES and unsaved.has_unsaved(entry.digest):
        st.session_state["removing"] = entry
    else:
        images.remove(entry)


def _ask_before_removing() -> None:
    def answer(is_removed: bool) -> None:
        st.session_state.pop("removing", None)
        if is_removed:
            unsaved.note_saved([entry.digest])
            IMAGES.remove(entry)

    entry: ListedImage = st.session_state.get("removing", ListedImage(0, ""))
    if entry in IMAGES.entries():
        st.warning(
            f"Remove {literal(entry.name)}? Your marks or edits on it are not saved. "
            "**Save project**, under Export, keeps them.",
            icon=":material/warning:",
        )
        with st.container(horizontal=True):
            st.button("Keep it", type="primary", on_click=answer, args=(False,))
            st.button("Remove it", on_click=answer, args=(True,))


def choose_more_images(
    key: str, label: str, *, check_pixels: bool = True
) -> tuple[list[SessionImage], list[tuple[str, str]]]:
    """Uploads, each listed until it is removed, and each unusable one's name and why."""
    images = ImageList(key)
    take_uploads(key, label, accept_multiple_files=True)
    with st.container():
        images.accept(check_pixels)
    sources = {entry: images.source(entry) for entry in images.entries()}
    is_long = len(sources) > _ROWS_WITHOUT_SCROLLING
    with st.container(key=f"{key}_list", height=280 if is_long else "content", gap="xxsmall"):
        for entry in sorted(sources, key=lambda entry: (bool(sources[entry]), entry.name)):
            with st.container(horizontal=True, vertical_alignment="center"):
                if sources[entry]:
                    st.markdown(literal(entry.name), width="stretch")
                else:
                    show_failure(entry.name, entry.error or GONE)
                _show_remove(images, entry)
    if len(sources) > 1:
        label = f"Remove all {counted(len(sources), 'file')}"
        st.button(label, key=f"{key}_clear", on_click=images.remove, args=tuple(sources))
    missing = [(entry.name, entry.error or GONE) for entry in sources if not sources[entry]]
    return [source for source in sources.values() if source], missing


def listed_images(digests: Collection[str]) -> list[Listed]:
    """The uploads and samples that have these digests, in their order."""
    found = {
        entry.digest: Listed(_option(entry), entry.name, IMAGES.source(entry))
        for entry in IMAGES.entries()
    }
    for name, title in settings.SAMPLE.options.items():
        if not found.keys() >= set(digests):
            source = SessionImage.sample(name)
            found.setdefault(source.digest, Listed(name, title, source))
    return [found[digest] for digest in digests if digest in found]


def open_image(option: str) -> None:
    """It makes a new widget, since the browser may still send the old one's value and undo this."""
    key = f"{secrets.token_hex(4)}.{settings.SAMPLE.key}"
    st.session_state[key] = option  # First, because the run can be stopped between the two.
    tab.save("image_list", key)


def _option(entry: ListedImage) -> str:
    return f"{links.UPLOAD}{entry.number}"


def _choose_among(entries: list[ListedImage]) -> ListedImage | str:
    """An upload, or a sample's name. An upload's number means something only in its own tab."""
    uploads = {_option(entry): entry for entry in entries}
    titles = dict(zip(uploads, distinct_names([entry.name for entry in entries]), strict=True))
    choice = replace(settings.SAMPLE, label="Image", options=titles | {**settings.SAMPLE.options})

    def show(newest: ListedImage) -> None:
        links.take(choice.key)
        open_image(_option(newest))

    IMAGES.hand_newest(show)
    choice = replace(choice, key=str(tab.load("image_list", choice.key)))
    name: str = choice.show(label_visibility="collapsed", width="stretch")
    return uploads.get(name, name)


def _show_remove(images: ImageList, entry: ListedImage) -> None:
    st.button(
        f"Remove {literal(entry.name)}",
        key=f"remove_{images.key}_{entry.number}",
        icon=":material/close:",
        type="tertiary",
        on_click=_remove_or_ask,
        args=(images, entry),
    )


def describe_image(source: SessionImage, result: str) -> None:
    if source.frame is None:
        describe_clip(source, result)
        return
    picture = source.picture()
    height, width = picture.shape
    size = [f"{width} × {height} pixels, all processed."] if picture.downsample == 1 else []
    _describe(result, [*size, *picture.notes])


def tell_if_first_frame(source: SessionImage) -> None:
    """For a page that does not describe its image."""
    if source.is_animated:
        st.caption(FIRST_FRAME)


def describe_clip(source: SessionImage, result: str) -> None:
    clip, count = source.clip, source.whole_clip.count
    frames = counted(count, "frame")
    if clip.count < count:
        frames = f"{clip.count:,} of the {frames}"
    size = f"{clip.shape[1]} × {clip.shape[0]} pixels, {frames}, {clip.seconds:.2f} seconds."
    _describe(result, [size, *clip.notes])


def _describe(result: str, details: list[str]) -> None:
    with st.container(horizontal=True):
        st.caption(result, width="content")
        st.caption(escaped(" ".join(details)), width="content")
