"""The papers' claims, tested live."""

import streamlit as st

from lib.teaching.claims import check_dong, check_ma
from lib.ui.lessons import Lesson
from lib.ui.source import SessionImage
from lib.ui.widgets.table import show_table


def _show_claims(source: SessionImage) -> None:
    claims = [
        claim
        for check in (check_ma, check_dong)
        for claim in source.analyze(check).wait("Testing the claims")
    ]
    columns = {
        "Paper": [claim.paper for claim in claims],
        "Claim": [claim.claim for claim in claims],
        "Measured": [claim.measurement for claim in claims],
        "Held?": [claim.verdict for claim in claims],
    }
    show_table("The papers' claims", columns, height=800, wrap=True)
    st.caption("Measured now, on every pixel. Only the lookup table is timed, on a sample of them.")


LESSON = Lesson(
    name="claims",
    title="The papers' claims, tested on this image",
    figure=_show_claims,
    words=(
        "A paper reports what happened on its authors' images. Each row above tries one of its "
        "claims on yours, so choose another image and watch which verdicts change. Where a paper "
        "says only “almost identical” or “significantly faster”, the bar is ours.\n\n"
        "A clock gives another answer in every run, so we count work where we can: how often a "
        "method reads the pixels. The lookup table has to be timed. We repeat that, and call a "
        "small gain a tie. Dong timed a Pentium 4; today's processors work out many distances at "
        "once, so a table saves less."
    ),
    equation=r"\text{error} = \frac{1}{N} \sum_{i=1}^{N} \lVert x_i - q_i \rVert^2",
    symbols=(
        "This is Ma's eq. 17. The image has $N$ pixels, $x_i$ is a pixel's RGB color, and $q_i$ is "
        "the palette color that replaces it."
    ),
    question="Nearly all of a logo's pixels keep their color. Must it look the same?",
    answer=(
        "No. The background is most of the pixels, so a small ink can vanish and hardly move an "
        "average. Choose the logo: the first row also counts the inks that were lost."
    ),
    used_on="Comparison",
    use="See which method wins on your image",
    terms=("Eq. 17", "NBS", "Agreement χ"),
)
