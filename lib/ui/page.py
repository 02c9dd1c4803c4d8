"""What every page starts with. A link straight to a page skips `streamlit_app.py`."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from html import escape
from pathlib import Path

import streamlit as st

from lib.model.picture import ImageError
from lib.ui import links, tab
from lib.ui.busy import in_turn
from lib.ui.server.owner import session_owner
from lib.ui.text import escaped
from lib.ui.widgets.actions import order_actions
from lib.ui.widgets.download import begin_downloads, finish_downloads
from lib.ui.widgets.setting import take_settings

PAGES = {
    "Home": ("streamlit_app.py", ":material/home:"),
    "Quantization": ("pages/1_Quantization.py", ":material/palette:"),
    "Segmentation": ("pages/2_Segmentation.py", ":material/interests:"),
    "Comparison": ("pages/3_Comparison.py", ":material/leaderboard:"),
    "Lessons": ("pages/4_Lessons.py", ":material/school:"),
}
_STYLE = Path(__file__).parent / "server" / "internals" / "page.css"


def open_page(title: str, purpose: str = "") -> None:
    """Draw the top bar. The title and the purpose are for screen readers."""
    tab_title = title if title == "Fewhue" else f"{title} · Fewhue"
    st.set_page_config(tab_title, ":material/palette:", layout="wide")
    st.html(_STYLE)
    session_owner()
    take_settings()
    begin_downloads()
    with st.container(key="top_bar", horizontal=True, vertical_alignment="center", gap="xsmall"):
        for name in PAGES:
            label = "Fewhue" if name == "Home" else name
            kind = "open" if label == title else "other"
            with st.container(key=f"{kind}_page_{name}", width="content"):
                link_to(name, f"**{label}**" if name == "Home" else label)
        with st.container(key="tab", width="content"):
            if not tab.open_tab(title):
                st.stop()
            order_actions()
        st.html(f'<h1>{escape(title)}</h1><p class="unseen">{escape(purpose)}</p>')
        links.read_address(st.container(width="content"))


def link_to(name: str, label: str = "", address: Mapping[str, str] | None = None) -> None:
    path, icon = PAGES[name]
    # A page run by itself has no others to link to. Streamlit's error for that is not public.
    with suppress(Exception):
        st.page_link(path, label=label or name, icon=icon, query_params=address)


@contextmanager
def working(is_last: bool = True) -> Iterator[None]:
    """The body of a page: its work on pixels, in its turn, then its address and its downloads.

    A page that draws more after it must call `finish_downloads` itself.
    """
    try:
        with in_turn():
            yield
    except ImageError as error:
        st.error(escaped(str(error)))
        st.stop()
    links.write_address()
    links.show_link()
    if is_last:
        finish_downloads()
