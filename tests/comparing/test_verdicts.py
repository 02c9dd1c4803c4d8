"""What the comparison says is true on every sample. No verdict here rests on a real clock."""

import re
from dataclasses import replace
from functools import cache
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from lib import quantize
from lib.comparing import dong_table, ma_table, scoreboard
from lib.comparing.verdicts import (
    MEASURES,
    PSNR,
    Outcome,
    is_faster,
    order_sentence,
    paper_order,
    who_won,
)
from lib.mapping.analysis import Analysis
from lib.model.picture import Picture
from lib.quantization.methods import METHODS
from lib.reading.samples import SAMPLE_TITLES
from lib.teaching.replay import moments
from lib.workflow import reduce_image
from tests.support.helpers import noise, photo, run

every_sample = pytest.mark.parametrize("name", SAMPLE_TITLES)
UNSPEAKABLE = re.compile(r"\b(inf|nan|None|1 colors)\b")


@cache
def sample(name):
    return Analysis(Picture(photo(name, 4)))


@every_sample
def test_the_sentence_and_the_marks_name_the_best(name):
    entries = ma_table.compare(sample(name), "paper")
    rgb, count = sample(name).picture.rgb, len(entries[2].palette)
    errors = [
        np.square(quantize(rgb, count, method).to_rgb() - rgb.astype(float)).sum(axis=2).mean()
        for method in METHODS
    ]
    sentence, columns = who_won(entries), scoreboard.all_measures({name: entries})
    spoken = [title.partition(" (")[0].lower() for title in columns["Method"]]
    opening, *others = sentence.split(". ")
    assert spoken[np.argmin(errors)] in opening
    assert len(opening.split()) < 25 and re.fullmatch(r"With \d+ colors, [a-z ,-]+", opening)
    assert ("it holds" in order_sentence(entries)) == (errors[2] < errors[1] < errors[0])
    assert f"{errors[2]:.2f} for kernel fuzzy, {errors[1]:.2f} for fuzzy" in order_sentence(entries)
    assert "★" not in "".join(columns["Time"])
    for measure in MEASURES:
        cells = columns[measure.heading]
        values = [float(cell.split()[0]) for cell in cells]
        best = max(values) if "↑" in measure.heading else min(values)
        assert ["★" in cell for cell in cells] == [value == best for value in values]
        starred = [measure.key in row["best_by"].split() for row in scoreboard.records(entries)]
        assert starred == [value == best for value in values]
        if measure is not PSNR:
            clause = next(part for part in [opening, *others] if measure.name in part)
            assert [name in clause or "all methods" in clause for name in spoken] == starred


@every_sample
def test_dongs_sentence_does_not_change_with_the_clock(name):
    plain, pyramid = dong_table.compare_segmentations(sample(name), 4, ("kmeans", "pyramid"))
    slowed = replace(pyramid, times=(99.0,))
    assert scoreboard.dong_sentence([plain, slowed]) == scoreboard.dong_sentence([plain, pyramid])


@pytest.mark.parametrize(
    ("ours", "verdict"),
    [
        ([0.9], "Tie"),
        ([1.2], "Tie"),
        ([0.7, 9], "Yes"),
        ([1.3], "No"),
        ([0], Outcome.UNTESTABLE),
        ([0.7, 1.1, 1.2], "Tie"),
        ([0.7, 0.8, 9], "Yes"),
    ],
)
def test_speed_has_a_margin(ours, verdict):
    assert is_faster(ours, [1.0, 5.0]) == verdict


@every_sample
def test_dongs_table_is_the_players_run_and_counts_what_differs(name):
    analysis = sample(name)
    entries = dong_table.compare_segmentations(analysis, 4)
    _, *columns = scoreboard.dong_columns(entries).values()
    results = [
        reduce_image(analysis, dong_table.table_settings(analysis, 4, e.method)) for e in entries
    ]
    for result, column in zip(results, columns, strict=True):
        assert f"after {column[1].split()[-1]} step" in moments(result)[-1].caption
    assert columns[0][-2:] == ["The baseline"] * 2
    for result, entry, column in zip(results[1:], entries[1:], columns[1:], strict=True):
        partners = dong_table.match_classes(results[0], result)[1]
        differing = np.count_nonzero(partners[results[0].labels] != result.labels)
        assert entry.agreement.differing == differing
        assert column[-1].startswith("100") == (differing == 0)
    _, *alone = scoreboard.dong_columns(
        dong_table.compare_segmentations(analysis, 4, ("pyramid", "fast"))
    ).values()
    assert [column[-2:] for column in alone] == [["k-means has not run"] * 2] * 2


def test_one_pixel_in_a_million_is_not_a_hundred_percent():
    assert dong_table.Agreement(1 - 1e-6, 1, np.ones((1, 1), bool)).percent == "99.99%"


@pytest.mark.parametrize("pixels", [noise(1, 1), np.full((20, 30, 3), 77, np.uint8)])
def test_a_flat_image_gets_words(pixels):
    analysis = Analysis(Picture(pixels))
    entries = ma_table.compare(analysis, "paper")
    assert paper_order(entries) is Outcome.UNTESTABLE
    columns = scoreboard.all_measures({"a" * 200 + end: entries for end in ("1.png", "2.png")})
    assert len(set(columns["Image"])) == 2 and max(map(len, columns["Image"])) < 30
    assert not UNSPEAKABLE.search(f"{columns} {who_won(entries)} {order_sentence(entries)}")


@pytest.mark.parametrize("pixels", [photo(step=8), noise(1, 1)])
def test_the_command_writes_a_report_that_stands_alone(pixels, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(dong_table, "MEGAPIXELS", (0.001, 0.002))
    monkeypatch.setattr(dong_table, "REPEATS", 1)
    Image.fromarray(pixels).save("<b>&amp.png")
    assert run("compare <b>&amp.png --colors 4 --report out.html") == 0
    printed, tags, texts, parser = capsys.readouterr().out, [], [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = texts.append
    parser.feed(Path("out.html").read_text(encoding="utf-8"))
    assert "<b>&amp.png" in texts and set(printed.splitlines()[-2:]) <= set(texts)
    names = [tag for tag, _ in tags]
    assert not {"b", "script", "link", "a"} & set(names)
    assert [names.count(tag) for tag in ("img", "svg", "table")] == [1 + len(METHODS), 3, 6]
    assert all(found["src"].startswith("data:") for _, found in tags if "src" in found)
    assert not UNSPEAKABLE.search(" ".join([printed, *texts]))
    assert run("compare <b>&amp.png --report out.png") != 0 and not Path("out.png").exists()
