"""The last lesson's verdicts follow from its numbers, and its words from the lessons before."""

import json
import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from lib import Picture
from lib.comparing import dong_table
from lib.comparing.glossary import GLOSSARY
from lib.comparing.verdicts import Outcome
from lib.mapping.analysis import Analysis
from lib.reading.samples import SAMPLE_TITLES
from lib.teaching.claims import check_dong, check_ma, judge_dong
from lib.ui.lessons import claims
from lib.ui.lessons.menu import LESSONS
from tests.support.helpers import nbs_points, noise, photo

every_sample = pytest.mark.parametrize("name", SAMPLE_TITLES)
FLAT = np.full((20, 30, 3), 77, np.uint8)


@cache
def sample(name):
    return Analysis(Picture(photo(name, 4)))


@every_sample
def test_mas_verdicts_are_about_the_pictures_that_are_shown(name):
    trial = check_ma(sample(name))
    original, *results = (np.asarray(one.convert("RGB")) for one in trial.pictures.values())
    octree, fuzzy, kernel = (np.square(r - original.astype(float)).sum(2).mean() for r in results)
    for claim, rival in zip(trial.claims[1:3], (octree, fuzzy), strict=True):
        pattern = r"Kernel clustering has ([\d.]+), and [a-z ]+ has ([\d.]+)\."
        printed = [float(number) for number in re.fullmatch(pattern, claim.measurement).groups()]
        assert printed == pytest.approx([kernel, rival], abs=0.01)
        assert claim.verdict == ("Yes" if kernel < rival else "No")
    within = (np.linalg.norm(nbs_points(results[2]) - nbs_points(original), axis=2) < 3).mean()
    printed = float(re.search(r"([\d.]+)% of the pixels", trial.claims[0].measurement)[1])
    assert printed == pytest.approx(100 * within, abs=0.3)
    assert within < 0.99 and trial.claims[0].verdict == "No"  # Even the retina, which has 90%.


def test_two_inks_look_the_same_unless_a_small_third_is_lost():
    inks = np.full((200, 300, 3), 255, np.uint8)
    inks[40:160, 40:140] = 20, 40, 90
    assert check_ma(Analysis(Picture(inks))).claims[0].verdict == "Yes"
    inks[90:104, 200:214] = 20, 90, 90
    claim = check_ma(Analysis(Picture(inks))).claims[0]
    assert "99.6% of" in claim.measurement and "lost 1 of the image's 3" in claim.measurement
    assert claim.verdict == "No"


@every_sample
def test_only_the_clock_says_what_is_faster(name):
    plain, pyramid = dong_table.compare_segmentations(sample(name), 4, ("kmeans", "pyramid"))
    plain = replace(plain, times=(1.0, 7.0))

    def verdicts(seconds):
        found = judge_dong(plain, replace(pyramid, times=(seconds,)), [seconds], [1.0])
        return [verdict for _, verdict in found]

    table = [verdicts(seconds)[1:3] for seconds in (0.4, 0.6, 0.9, 1.2, 1.9)]
    assert table == [["Yes", "Yes"], ["Yes", "No"], ["Tie", "Tie"], ["Tie", "Tie"], ["No", "No"]]
    (whole,), (_, lower) = ([s.iterations for s in e.stages] for e in (plain, pyramid))
    assert verdicts(1)[0] == ("Tie" if lower == whole else "Yes" if lower < whole else "No")


@pytest.mark.parametrize("pixels", [noise(1, 1), FLAT])
def test_a_flat_image_gets_words(pixels):
    analysis = Analysis(Picture(pixels))
    found = check_ma(analysis).claims[1:] + check_dong(analysis).claims
    assert {claim.verdict for claim in found} == {Outcome.UNTESTABLE}
    assert not re.search(r"\b(inf|nan|None|1 colors)\b", str(found))


def prose(lesson):
    parts = lesson.title, lesson.before, lesson.after, lesson.symbols, lesson.question
    return " ".join([*parts, lesson.answer, lesson.link.words, lesson.summary])


@cache
def last_lesson():
    """Every word of it, on a photo, a logo and a flat image."""
    texts = [prose(claims.LESSON), *(lesson.summary for lesson in LESSONS.values())]
    for pixels in photo(step=4), photo("logo", 1), FLAT:
        figure = json.loads(claims._figure(Analysis(Picture(pixels))))
        texts.append(figure["note"])
        for paper in figure["papers"]:
            texts += [picture["caption"] for picture in paper["pictures"]]
            texts += [text for claim in paper["claims"] for text in claim.values()]
    return " ".join(texts)


def spoken(term):
    return re.escape(term.removesuffix(" χ"))


def terms_in(text):
    """A term counts only where it is no part of a longer one."""
    found = set()
    for term in sorted(GLOSSARY, key=len, reverse=True):
        text, count = re.subn(rf"(?i)(?<![\w-]){spoken(term)}s?(?![\w-])", "", text)
        found |= {term} if count else set()
    return found


def test_a_term_is_taught_in_bold_before_a_lesson_uses_it():
    taught = set()
    for lesson in LESSONS.values():
        for term in lesson.terms:
            assert term not in taught and re.search(rf"(?i)\*\*{spoken(term)}\*\*", prose(lesson))
        taught |= set(lesson.terms)
        assert terms_in(prose(lesson)) <= taught, lesson.name
    assert taught <= set(GLOSSARY) and not claims.LESSON.terms
    assert {"Tolerance", "Agreement χ", "Lookup table"} <= terms_in(last_lesson()) <= taught


def test_the_last_lesson_has_no_word_that_is_neither_taught_nor_plain():
    def words(text):
        return {
            re.sub(r"(ing|ed|es|e|s|'s|')$", "", w) for w in re.findall(r"[a-z']+", text.lower())
        }

    earlier = " ".join(prose(lesson) for lesson in list(LESSONS.values())[:-1])
    assert words(last_lesson()) - words(earlier) <= words(PLAIN_WORDS)


PLAIN_WORDS = """billionths enough happened here image's limits neither older papers' second
thousandths took was we wins"""


def test_the_last_lesson_has_one_word_for_one_thing():
    others = r"iteration|passes|class(es)?\b|c-means|eq\. 17|MSE|χ|\bJ\b|centroid|\binks?\b|the bar"
    assert not re.findall(f"(?i){others}", last_lesson())
