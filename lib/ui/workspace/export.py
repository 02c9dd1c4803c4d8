"""Every download of a page: the main one, and the rest under Export."""

import mimetypes
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from html import escape
from typing import Any

import streamlit as st
from PIL import Image

from lib.model.picture import Picture
from lib.model.result import Result
from lib.outlines.borders import why_no_outlines
from lib.palettes import WRITERS, losses
from lib.printing.plates import plate_files, why_no_plates
from lib.ui.text import escaped
from lib.ui.widgets.download import download
from lib.ui.widgets.still import data_url
from lib.ui.workspace import animated, pixel_size
from lib.ui.workspace.printing import Printing
from lib.ui.workspace.project import show_save_project
from lib.ui.workspace.state import Workspace
from lib.writing.animated import ANIMATED_FORMATS
from lib.writing.paper import printed_entries
from lib.writing.save import (
    IMAGE_FORMATS,
    LABEL_WRITERS,
    mask_files,
    result_bytes,
    result_png,
    zip_bytes,
)

_PREVIEW_SIDE = 128
_MOST_PREVIEWS = 24
_NO_PAPER = Printing()

# A download asks `mimetypes` for its type, and the answers would otherwise depend on the system.
for _formats in IMAGE_FORMATS, WRITERS:
    for _extension, _kind in _formats.items():
        mimetypes.add_type(_kind.mime, _extension)


@dataclass(frozen=True)
class Export:
    """A file's name is the image's plus `ending`. `why_off` is a reason not to offer it."""

    label: str
    ending: str
    build: Callable[[Result], bytes]
    why_off: str = ""


_LABELS = [
    *(
        Export(f"Labels ({IMAGE_FORMATS[extension].title})", f"-labels{extension}", write)
        for extension, write in LABEL_WRITERS.items()
    ),
    Export("Masks", "-masks.zip", lambda result: zip_bytes(mask_files(result))),
]


def show_export(workspace: Workspace) -> None:
    """The picture, and under Export the palette and any classes."""
    is_segmented = workspace.settings.task == "segment"
    with _exporting(workspace, picture_export(workspace)) as is_open:
        if is_open:
            if is_segmented:
                about = "numbered from 1, or one black-and-white image for each"
                _show_group(workspace, "Classes", about, _LABELS)
            if workspace.source.frame is None:
                st.markdown("**Animation** · every frame, in this palette")
                with st.container(horizontal=True, gap="xsmall"):
                    for format in ANIMATED_FORMATS:
                        animated.show_download(workspace, format)
            _show_palettes(workspace, pixel_size.typed() if is_segmented else {})


def show_print_export(
    workspace: Workspace, printing: Printing, printed: Result, complaint: str
) -> None:
    """`printed` is the result without its paper, and a `complaint` says why there is none."""

    def plates(result: Result) -> bytes:
        return zip_bytes(plate_files(printing.printed(result)))

    why_off = complaint or printing.press_complaint
    svg, pdf = (vector_export(workspace, end, printing, why_off) for end in (".svg", ".pdf"))
    fields = {"swatches": printed.model.swatches, "press": printing.press}
    with _exporting(workspace, svg, **fields) as is_open:
        if is_open:
            no_films = complaint or printing.why_no_films(printed) or svg.why_off
            separations = [
                Export("Films (PDF)", "-films.pdf", printing.films, no_films),
                Export("Plates (ZIP)", "-plates.zip", plates, complaint or why_no_plates(printed)),
            ]
            about = "one for each ink, as set under *Paper and films*"
            _show_group(workspace, "Separations", about, separations)
            st.html(_plate_previews(printed))
            png = replace(picture_export(workspace, printing), why_off=complaint)
            _show_group(workspace, "Artwork", "all the inks together", [pdf, png])
            _show_palettes(workspace, fields)


def picture_export(workspace: Workspace, printing: Printing = _NO_PAPER) -> Export:
    exact_alpha = bool(st.session_state.get(_alpha_key(workspace)))
    is_segmented = workspace.settings.task == "segment"
    ending = "-segmented.png" if is_segmented else f"-{len(workspace.palette)}-colors.png"
    return Export(
        "Picture (PNG)", ending, lambda result: result_png(printing.printed(result), exact_alpha)
    )


def vector_export(
    workspace: Workspace,
    extension: str = ".svg",
    printing: Printing = _NO_PAPER,
    complaint: str = "",
) -> Export:
    return Export(
        f"Vectors ({IMAGE_FORMATS[extension].title})",
        extension,
        lambda result: result_bytes(printing.printed(result), extension),
        complaint or workspace.source.run(_why_no_vectors, workspace.shown).value(),
    )


def show_main_download(workspace: Workspace, export: Export, **style: Any) -> None:
    label = f"Download {export.ending.rpartition('.')[2].upper()}"
    _show_download(workspace, replace(export, label=label), width="stretch", **style)


@contextmanager
def _exporting(workspace: Workspace, main: Export, **fields: Any) -> Iterator[bool]:
    """Inside the Export menu. It yields whether that is open: a size is known only by building."""
    is_animated = workspace.source.frame is None
    with st.container(horizontal=True, gap="xsmall"):
        with st.container(width="stretch"):
            if is_animated:
                animated.show_download(workspace, type="primary", width="stretch")
            else:
                show_main_download(workspace, main, type="primary")
        menu = st.popover("Export", key=f"{workspace.key}_export", on_change="rerun")
    with menu, st.container(key="export", gap="xsmall"):
        yield bool(menu.open)
        if workspace.shown.value().alpha is not None and not is_animated:
            st.checkbox(
                "Keep the PNG's transparency exact",
                key=_alpha_key(workspace),
                persist_state="session",
                help="Otherwise, close levels in soft edges and shadows are merged to save space.",
            )
        show_save_project(workspace.history, **fields)


def _alpha_key(workspace: Workspace) -> str:
    return f"{workspace.key}.exact_alpha"


def _why_no_vectors(_: Picture, result: Result) -> str:
    return why_no_outlines(result)


def _show_palettes(workspace: Workspace, fields: dict[str, Any]) -> None:
    """`fields` are saved in place of the palette's own."""

    def build(extension: str, result: Result) -> bytes:
        return WRITERS[extension].write(replace(result.model, **fields))

    exports = [
        Export(kind.title, f"-palette{extension}", partial(build, extension))
        for extension, kind in WRITERS.items()
    ]
    chosen = _show_group(
        workspace, "Palette", "the JSON alone gives exactly this result again", exports
    )
    for loss in losses(workspace.palette.updated(**fields), chosen.ending.removeprefix("-palette")):
        st.caption(f":material/warning: {escaped(loss)}")


def _show_group(workspace: Workspace, title: str, about: str, exports: Sequence[Export]) -> Export:
    """A choice of formats, with one button for the chosen one, which is returned."""
    by_label = {export.label: export for export in exports}
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        label = st.radio(
            f"**{title}** · {about}",
            list(by_label),
            key=f"{workspace.key}_export_{title}",
            persist_state="session",
            horizontal=True,
            width="stretch",
        )
        _show_download(workspace, by_label[label])
    return by_label[label]


def _show_download(workspace: Workspace, export: Export, **style: Any) -> None:
    is_off = bool(export.why_off)
    download(export.label, export.ending, workspace.shown, export.build, disabled=is_off, **style)
    if is_off:
        st.caption(escaped(export.why_off))


def _plate_previews(result: Result) -> str:
    window, entries = result.picture.window(_PREVIEW_SIDE), printed_entries(result)
    labels, figures = result.labels[window], []
    is_inked = True if result.mask is None else result.mask[window]
    for index in entries[:_MOST_PREVIEWS]:
        swatch = result.model.swatches[index]
        plate = Image.fromarray(~((labels == index) & is_inked)).convert("L")
        figures.append(
            f'<figure style="margin: 0; width: 4rem; font-size: .75rem; overflow-wrap: anywhere">'
            f'<img alt="Plate {index + 1}" src="{data_url(plate)}" style="width: 4rem; '
            f"max-height: 4rem; object-fit: contain; outline: 1px solid #8886; "
            f'border-bottom: 6px solid {swatch.hex}">'
            f"<figcaption>{escape(swatch.name or swatch.hex)}</figcaption></figure>"
        )
    if (more := len(entries) - len(figures)) > 0:
        figures.append(f"<p>and {more} more</p>")
    return f'<div style="display: flex; flex-wrap: wrap; gap: .4rem">{"".join(figures)}</div>'
