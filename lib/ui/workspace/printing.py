"""The printer's choices: the paper, and how the films are made."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import streamlit as st

from lib.color.srgb import to_bytes, to_hex
from lib.model.notebook import file_url
from lib.model.palette import Palette, PaletteError, Swatch, as_color
from lib.model.picture import ImageError, Picture
from lib.model.press import DEFAULT_CHOKE, Press
from lib.model.result import Result
from lib.printing.films import films_pdf, why_no_films
from lib.teaching.pixel import Place
from lib.ui.purposes import INKS, PURPOSE, PURPOSES
from lib.ui.settings import CHOKE, GARMENT, MIRROR, TRAP, UNDERBASE, WIDTH
from lib.ui.text import escaped
from lib.ui.workspace.controls import ENCLOSED, PAPER, Controls, field_of
from lib.ui.workspace.state import Workspace
from lib.writing.paper import for_print, picked_entry, without_paper
from lib.writing.svg import svg_bytes

_MOST_SVG_BYTES = 2**21  # A browser draws it again at each step of a zoom.
_USUAL_WIDTH = "200mm"  # Of films, until a width is typed.


@dataclass(frozen=True)
class Printing:
    """The controls' values. Downloads hold it, so it holds no pixels."""

    paper: str | None = None
    garment: str = ""
    press: Press = field(default_factory=Press)
    press_complaint: str = ""

    def prepared(self, result: Result) -> Result:
        """With the paper and the print's settings in its palette."""
        paper = picked_entry(result, self.paper) if self.paper else None
        if (paper, self.press) == (result.model.paper, result.model.press):
            return result
        return replace(result, model=result.model.set_paper(paper).updated(press=self.press))

    def printed(self, result: Result) -> Result:
        return without_paper(self.prepared(result))

    def on_films(self, result: Result) -> Result:
        return for_print(self.prepared(result), width=self.press.width or _USUAL_WIDTH)

    def films(self, result: Result) -> bytes:
        return films_pdf(without_paper(self.on_films(result)))

    def why_no_films(self, result: Result) -> str:
        return self.press_complaint or why_no_films(result)

    def backdrop(self, palette: Palette) -> str | None:
        """The color that the print is previewed on."""
        paper = self.paper
        if paper and palette.paper is not None:
            paper = palette.swatches[palette.paper].hex
        with suppress(PaletteError):
            return to_hex(as_color(self.garment or paper or ""))
        return None


def choose_printing(controls: Controls) -> Printing:
    paper_field, enclosed = (field_of(controls.history.key, field) for field in (PAPER, ENCLOSED))
    paper = controls.show(paper_field, placeholder="Click it in the picture, or type #ffffff")
    paper = paper.strip() or None
    keep_enclosed = controls.show(enclosed, None, "" if paper else "No paper is chosen.")
    garment = controls.show(GARMENT, placeholder="The paper's color").strip()
    try:
        as_color(garment or "#fff")
    except PaletteError as error:
        st.error(escaped(str(error)))
    left, right = st.columns(2, gap="xsmall")
    with left:
        width = controls.show(WIDTH, placeholder=f"Films: {_USUAL_WIDTH}").strip()
    with right:
        trap = controls.show(TRAP, placeholder="None, or 0.25mm").strip()
    mirror, underbase = controls.show(MIRROR), controls.show(UNDERBASE)
    why_off = "" if underbase else "Only for an underbase."
    choke = controls.show(CHOKE, None, why_off, placeholder=DEFAULT_CHOKE).strip()
    press, complaint = Press(keep_enclosed=bool(paper and keep_enclosed)), ""
    try:
        lengths = {"width": width, "trap": trap, "choke": choke if underbase else ""}
        typed = {name: text or None for name, text in lengths.items()}
        press = press.updated(mirror=mirror, underbase=underbase, **typed)
    except ValueError as error:
        complaint = str(error)
        st.error(escaped(complaint))
    return Printing(paper, garment, press, complaint)


def source_hex(swatch: Swatch) -> str:
    """The paper's control holds this, so the role outlasts both a new color and a new count."""
    return to_hex(to_bytes(np.array(swatch.centers[0])))


def print_values(key: str, palette: Palette) -> dict[str, Any]:
    """The controls' values for a palette that has a paper or the settings of a print."""
    press, paper = palette.press, palette.paper
    if paper is None and press == Press():
        return {}
    return {
        field_of(key, PAPER).key: "" if paper is None else source_hex(palette.swatches[paper]),
        field_of(key, ENCLOSED).key: press.keep_enclosed,
        WIDTH.key: press.width or "",
        TRAP.key: press.trap or "",
        MIRROR.key: press.mirror,
        UNDERBASE.key: press.underbase,
        CHOKE.key: press.choke or "",
    }


def check_paper(workspace: Workspace, printing: Printing) -> tuple[Result, str]:
    """The result without its paper, or else as it is, with the reason."""
    result = workspace.shown.value()
    try:
        return printing.printed(result), ""
    except ValueError as error:
        return result, str(error)


def curves_url(workspace: Workspace, printing: Printing) -> str:
    """The SVG as an image's address, or "" if it has too many edges to be shown."""
    arguments = workspace.shown, printing.paper, printing.press.keep_enclosed
    with suppress(ImageError):  # The server refuses to trace very many.
        return workspace.source.run(_curves_url, *arguments).wait("Tracing the outlines")
    return ""


def _curves_url(_: Picture, result: Result, paper: str | None, keep_enclosed: bool) -> str:
    with suppress(ImageError):
        # With no resolution, the image has the shape of its pixels.
        result = replace(result, picture=replace(result.picture, dpi=None))
        svg = svg_bytes(Printing(paper, press=Press(keep_enclosed=keep_enclosed)).printed(result))
        if len(svg) <= _MOST_SVG_BYTES:
            return file_url(svg, "svg+xml")
    return ""


def show_paper_button(workspace: Workspace, place: Place) -> None:
    key, result = field_of(workspace.key, PAPER).key, workspace.shown.value()
    if PURPOSES[PURPOSE.value()] is INKS and (result.mask is None or result.mask[place]):
        st.button(
            "This is the paper",
            icon=":material/note:",
            help="This color is not printed: it gets no film, and is transparent in a download.",
            on_click=st.session_state.update,
            args=({key: source_hex(result.model.swatches[result.labels[place]])},),
        )
