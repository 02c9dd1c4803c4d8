"""Short lessons, one to a file. Each has a live control, an equation and a question."""

import streamlit as st


def ask(question: str, answer: str) -> None:
    st.markdown(f"**Question.** {question}")
    with st.expander("Show the answer"):
        st.write(answer)
