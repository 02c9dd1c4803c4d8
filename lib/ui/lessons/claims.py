"""The papers' claims, tested live."""

from dataclasses import asdict

from lib.mapping.analysis import Analysis
from lib.teaching.claims import check_dong, check_ma
from lib.ui.lessons import Lesson, Link
from lib.ui.widgets.component import encode
from lib.ui.widgets.still import data_url

_NOTE = "These numbers are from the whole image. Choose another, and see which answers change."


def _figure(analysis: Analysis) -> bytes:
    trials = {"Ma's paper": check_ma(analysis), "Dong's paper": check_dong(analysis)}
    papers = [
        {
            "title": title,
            "pictures": [
                {"caption": caption, "picture": data_url(picture)}
                for caption, picture in trial.pictures.items()
            ],
            "claims": [asdict(claim) for claim in trial.claims],
        }
        for title, trial in trials.items()
    ]
    return encode({"papers": papers, "note": _NOTE})


LESSON = Lesson(
    name="claims",
    title="The papers' claims, tested",
    before="A paper reports what happened on its own images. Here each claim is tested on yours. "
    "Where a paper says only “looks the same” or “much faster”, we use the limits from the "
    "lessons before.",
    figure=lambda source, _: source.analyze(_figure).wait("Testing the claims"),
    after="Ma's paper measures its results by the squared error, in RGB. But kernel clustering "
    "works in Munsell space, so we also test the mean error, in NBS.\n\n"
    "Dong's method was 12 to 21 times as fast as plain k-means in its paper. That was on larger "
    "images, and on an older processor, for which arithmetic took more time.",
    question="Kernel clustering often has a lower mean error than fuzzy clustering, but not a "
    "lower squared error. Which is the better method?",
    answer="Each wins by the measure that is nearest to its own. Fuzzy clustering works in RGB, "
    "and kernel clustering in Munsell space. So first decide what the result is for. If it is for "
    "the eye, look at the pictures.",
    link=Link("Comparison", "See which method wins on your image"),
    summary="A claim holds for some images and some measures. Test it on your own.",
)
