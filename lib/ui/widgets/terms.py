"""The glossary in a page. A widget's `help` takes `lib.comparing.glossary.explain` instead."""

import streamlit as st

from lib.comparing.glossary import explain


def show_terms(*terms: str) -> None:
    """Spell the terms out in small print."""
    st.caption(explain(*terms).replace("\n\n", "  \n"))
