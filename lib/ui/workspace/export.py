"""Every download of a page: the main one, and the rest under Export."""

import mimetypes
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from html import escape
from typing import Any

import streamlit as st
from PIL import Image

from lib.model.result import Result
from lib.outlines.borders import why_no_outlines
from lib.palettes import WRITERS, losses
from lib.printing.plates import plate_files, why_no_plates
from lib.ui.text import escaped
from lib.ui.widgets.download import download, hold_downloads
from lib.ui.widgets.still import data_url
from lib.ui.workspace import pixel_size
from lib.ui.workspace.printing import Printing
from lib.ui.workspace.state import Workspace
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
    """A file's name is the image's plus `ending`. `why_off` gives a reason not to offer it."""

    label: str
    ending: str
    build: Callable[[Result], bytes]
    why_off: Callable[[Result], str] = lambda _: ""


def _palette_exports(fields: dict[str, Any]) -> list[Export]:
    """`fields` are saved in place of the palette's own."""

    def build(extension: str, result: Result) -> bytes:
        return WRITERS[extension].write(replace(result.model, **fields))

    return [
        Export(kind.title, f"-palette{extension}", partial(build, extension))
        for extension, kind in WRITERS.items()
    ]


def _print_exports(printing: Printing, untraced: str) -> tuple[list[Export], list[Export]]:
    """The vectors, and the separations. `untraced` is a reason to offer no curves."""

    def vectors(extension: str, result: Result) -> bytes:
        return result_bytes(printing.printed(result), extension)

    def plates(result: Result) -> bytes:
        return zip_bytes(plate_files(printing.printed(result)))

    def why_no_films(result: Result) -> str:
        return printing.why_no_films(result) or untraced

    return [
        Export(
            f"Vectors ({kind.title})", extension, partial(vectors, extension), lambda _: untraced
        )
        for extension, kind in IMAGE_FORMATS.items()
        if kind.is_traced
    ], [
        Export("Films (PDF)", "-films.pdf", printing.films, why_no_films),
        Export("Plates (ZIP)", "-plates.zip", plates, why_no_plates),
    ]


LABELS = [
    *(
        Export(f"Labels ({IMAGE_FORMATS[extension].title})", f"-labels{extension}", write)
        for extension, write in LABEL_WRITERS.items()
    ),
    Export("Masks", "-masks.zip", lambda result: zip_bytes(mask_files(result))),
]


def show_export(
    workspace: Workspace,
    printing: Printing = _NO_PAPER,
    printed: Result | None = None,
    complaint: str = "",
) -> None:
    """`printed` is the result without its paper, and a `complaint` says why there is none."""
    result, has_plates = printed or workspace.shown.value(), workspace.settings.task == "quantize"
    with st.container(horizontal=True, gap="xsmall"):
        main = st.container(width="stretch")
        menu = st.popover("Export", key=f"{workspace.key}_export", on_change="rerun")
    with menu, st.container(key="export", gap="xsmall"):
        pictures = st.container(horizontal=True, vertical_alignment="center")
        picture_place = pictures.container(width="content")
        exact_alpha = result.alpha is not None and pictures.checkbox(
            "Keep the transparency exact",
            key=f"{workspace.key}.exact_alpha",
            persist_state="session",
            help="Otherwise, similar levels in soft edges and shadows are merged, to save space.",
        )
        ending = f"-{len(result.palette)}-colors.png" if has_plates else "-segmented.png"

        def build(shown: Result) -> bytes:
            return result_png(printing.printed(shown), exact_alpha)

        with picture_place:
            download("Picture (PNG)", ending, workspace.shown, build, disabled=bool(complaint))
        st.markdown("**Palette** · the JSON alone gives exactly this result again")
        _show_downloads(
            workspace, _palette_exports({} if has_plates else pixel_size.typed()), result
        )
        if has_plates:
            untraced = why_no_outlines(result) if menu.open else ""  # It reads every pixel.
            vectors, separations = _print_exports(printing, untraced)
            st.markdown("**Vectors** · curves, with a named group for each ink")
            _show_downloads(workspace, vectors, result, complaint)
            st.markdown("**Films and plates** · one for each ink, as set under *Paper and films*")
            _show_downloads(workspace, separations, result, complaint)
            st.html(_plate_previews(result) if menu.open else "<div></div>")
        else:
            st.markdown("**Classes** · numbered from 1, or one black-and-white image for each")
            _show_downloads(workspace, LABELS, result)
        for loss in dict.fromkeys(loss for end in WRITERS for loss in losses(result.model, end)):
            st.caption(f":material/warning: {escaped(loss)}")
    with main:
        download(
            "Download PNG",
            ending,
            workspace.shown,
            build,
            type="primary",
            width="stretch",
            disabled=bool(complaint),
        )
    hold_downloads()


def _show_downloads(
    workspace: Workspace, exports: Sequence[Export], result: Result, complaint: str = ""
) -> None:
    reasons = [complaint or export.why_off(result) for export in exports]
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        for export, why in zip(exports, reasons, strict=True):
            download(export.label, export.ending, workspace.shown, export.build, disabled=bool(why))
        for why in dict.fromkeys(filter(None, reasons)):
            st.caption(escaped(why))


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
