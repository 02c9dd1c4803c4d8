"""Before printing: what will go wrong, and the shop's own inks."""

from dataclasses import replace

import streamlit as st

from lib.model.palette import Palette, PaletteError
from lib.model.picture import ImageError, Picture
from lib.model.result import Result
from lib.model.settings import Edit
from lib.palettes import load_swatches
from lib.printing.checks import Problem, check_print
from lib.printing.matching import match_inks
from lib.ui.text import escaped
from lib.ui.widgets.table import show_table
from lib.ui.widgets.uploads import arrivals, shelf, show_failure, take_uploads
from lib.ui.workspace.history import History
from lib.ui.workspace.printing import Printing
from lib.ui.workspace.state import Workspace
from lib.writing.paper import printed_entries

_BOOK = "swatch_book"


def show_problems(workspace: Workspace, printing: Printing) -> None:
    history, asked = workspace.history, replace(printing, garment="")
    problems = workspace.source.run(_problems, workspace.shown, asked).wait("Checking the print")
    for problem in problems:
        st.warning(escaped(problem.text), icon=":material/warning:")
        if problem.merge:
            kept, gone = problem.merge
            st.button(
                f"Merge {gone + 1} into {kept + 1}",
                on_click=_mend,
                args=(history, workspace.palette, problem.merge),
                width="stretch",
            )


def _problems(_: Picture, result: Result, printing: Printing) -> list[Problem]:
    return check_print(printing.on_films(result))


def _mend(history: History, checked: Palette, merge: tuple[int, int]) -> None:
    if history.palette == checked:  # After a first click, the numbers mean other inks.
        history.apply(Edit("merge", merge))


def show_matches(workspace: Workspace, printed: Result) -> None:
    """The swatch file stays for the tab's next images."""
    about = "Up to 5,000 colors, as .ase, .aco, .gpl, CSV or any other palette file."
    take_uploads(_BOOK, "Your swatch file", help=about, max_upload_size=1)
    for name, read in arrivals(_BOOK):
        try:
            shelf()[_BOOK] = name, load_swatches(read())
        except (PaletteError, ImageError) as error:
            show_failure(name, str(error))
    if _BOOK not in shelf():
        return
    name, book = shelf()[_BOOK]
    matched, differences = match_inks(printed.model, book)
    inks = [ink for ink in printed_entries(printed) if ink != matched.paper]
    st.caption(escaped(" ".join([f"{name} has {len(book.swatches):,} colors.", *book.notes])))
    columns = {
        "Ink": printed.palette[inks],
        "Nearest": matched.colors[inks],
        "Name": [matched.swatches[ink].name for ink in inks],
        "ΔE": [f"{differences[ink]:.1f}" for ink in inks],
    }
    show_table("Matches", columns)
    # The controls hold the paper and the print's settings.
    own = workspace.palette
    chosen = matched.set_paper(own.paper).updated(press=own.press)
    st.button(
        "Use these inks",
        on_click=workspace.history.edit,
        args=(own, lambda _: chosen),
        disabled=chosen == own,
        width="stretch",
    )
