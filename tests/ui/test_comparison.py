import csv
import io
import json
import re
from datetime import date

import numpy as np
import pypdfium2
import pytest
from PIL import Image
from playwright.sync_api import expect

from benchmarks.server import wait_until_drawn
from lib.comparing import dong_table, ma_table
from lib.comparing.glossary import GLOSSARY
from lib.comparing.report import report_html
from lib.comparing.scoreboard import MEASURES_TITLE, Scoreboard, study
from lib.comparing.verdicts import MEASURES
from lib.mapping.analysis import Analysis
from lib.model.byte_counts import size_text
from lib.model.picture import Picture
from lib.quantization.methods import METHODS
from tests.support.driver import downloaded, press, see, shown, table, upload, visit
from tests.support.helpers import photo, run


def test_one_zoom_the_differences_and_the_slider(page):
    visit(page, "/Comparison?sample=chelsea&colors=4")
    see(page, "Ma's order")
    assert table(page, "Table 1, measured now")[0][:2] == ["Cat", "4"]
    original, octree = page.get_by_alt_text("Original"), page.get_by_alt_text("Octree, 4 colors")
    before, after = (np.array(shown(image).convert("RGB"), float) for image in (original, octree))
    width, address = original.bounding_box()["width"], octree.get_attribute("src")
    page.get_by_role("button", name="Zoom in").first.click()
    for image in original, octree:
        assert abs(image.bounding_box()["width"] - 2 * width) < 2
    page.get_by_role("button", name="Differences").click()
    expect(octree).not_to_have_attribute("src", address)
    expected = np.minimum(np.linalg.norm(before - after, axis=2) * 255 / 96, 255)
    assert np.allclose(shown(octree).convert("L"), expected, atol=1)
    page.get_by_role("button", name="Two under a slider").click()
    page.get_by_label("Left picture").select_option("Octree, 4 colors")
    expect(page.get_by_alt_text("Left")).to_have_attribute("src", octree.get_attribute("src"))


def test_the_report_has_dongs_side_when_the_page_has(page):
    visit(page, "/Comparison?sample=chelsea")
    see(page, "Download report")
    assert b"Dong's Table" not in (downloaded(page, "Download report"))
    visit(page, "/Comparison?sample=chelsea&dong=on")
    see(page, "Time against image size")
    rows = table(page, "Dong's Table 2: 4 clusters")
    report = downloaded(page, "Download report").decode()
    assert all(f"<td>{cell}</td>" in report for row in rows for cell in row)
    assert "<h2>Cat</h2>" in report and report.count("<svg") == 3


def test_a_phone_photo_has_the_same_winners_everywhere(page, tmp_path, capsys):
    path = tmp_path / "phone.jpg"
    Image.fromarray(photo("coffee", 1)).resize((4032, 3024)).save(path)
    visit(page, "/Comparison")
    upload(page, path.name, path.read_bytes())
    see(page, "Shown at 1/6 size")
    opening = page.get_by_text("to the original, measured by").inner_text().strip()
    rows = table(page, MEASURES_TITLE)
    assert [row[0] for row in rows] == [method.title for method in METHODS.values()]
    stars = [
        [m.key for m, cell in zip(MEASURES, row[2:-1], strict=True) if "★" in cell] for row in rows
    ]
    winners = dict(zip(METHODS, stars, strict=True))

    report = downloaded(page, "Download report")
    assert f"<p>{opening}</p>" in report.decode() and b"<svg" not in report
    assert all("<td>" + "</td><td>".join(row) + "</td>" in report.decode() for row in rows)
    label = page.get_by_role("button", name="Download report").locator("p")
    size = "label => getComputedStyle(label, '::after').content"
    assert label.evaluate(size) == f'" · {size_text(len(report))}"'

    saved = csv.DictReader(io.StringIO(downloaded(page, "Download CSV").decode("utf-8-sig")))
    assert run(f"compare {path} --json") == 0
    for records in saved, json.loads(capsys.readouterr().out):
        assert {row["method"]: row["best_by"].split() for row in records} == winners
    assert run(f"compare {path}") == 0
    assert opening in capsys.readouterr().out.splitlines()


def _picture_under_the_slider(page):
    """Its size, and its place on its stage."""
    return page.get_by_alt_text("Left").evaluate(
        "({style}) => [style.left, style.top, style.width].map(parseFloat)"
    )


def test_a_link_and_a_reload_keep_all_that_was_set_or_dragged(page):
    visit(page, "/Comparison?sample=chelsea&colors=4")
    page.get_by_role("radiogroup", name="Error").get_by_text("Squared error").click()
    expect(page).to_have_url(re.compile("measure=squared"))
    page.get_by_text("Run the three segmentation methods").click()
    see(page, "Time against image size")
    for name in "Two under a slider", "Differences", "Zoom in", "Zoom in":
        press(page, name)
    page.get_by_label("Left picture").select_option("Octree, 4 colors")
    page.get_by_label("Right picture").select_option("Perceptual, 4 colors")
    page.get_by_label("Divider").fill("30")
    stage = page.get_by_alt_text("Left").locator("..")
    stage.drag_to(stage, source_position={"x": 300, "y": 200}, target_position={"x": 420, "y": 260})
    expect(page).to_have_url(re.compile(r"zoom4_x0\.\d+_y0\.\d+"))
    wait_until_drawn(page)
    link, place = page.url, _picture_under_the_slider(page)

    def check(tab):
        see(tab, "Time against image size")
        expect(tab.get_by_role("radio", name="Squared error")).to_be_checked()
        expect(tab.get_by_role("button", name="Differences")).to_have_attribute(
            "aria-pressed", "true"
        )
        expect(tab.get_by_label("Left picture")).to_have_value("Octree, 4 colors")
        expect(tab.get_by_label("Right picture")).to_have_value("Perceptual, 4 colors")
        expect(tab.get_by_label("Divider")).to_have_value("30")
        expect(tab.get_by_alt_text("Left")).to_be_visible()
        assert _picture_under_the_slider(tab) == pytest.approx(place, abs=2)

    page.reload()
    check(page)
    other = page.context.new_page()
    visit(other, link)
    check(other)
    other.close()
    page.get_by_role("link", name="Lessons").click()
    expect(page.locator("h1")).to_have_text("Lessons")
    page.get_by_role("link", name="Comparison").click()
    check(page)
    press(page, "Side by side")
    expect(page).not_to_have_url(re.compile("slider1"))
    page.go_back()
    check(page)


def test_a_link_with_a_senseless_view_still_shows_the_pictures(page):
    visit(page, "/Comparison?view1=slider7_left99_right-4_zoom0_x9_divider.")
    expect(page.get_by_label("Left picture")).to_have_value(re.compile("Perceptual"))
    expect(page.get_by_label("Right picture")).to_have_value("Original")
    expect(page.get_by_alt_text("Left")).to_be_in_viewport(ratio=0.9)


@pytest.fixture(scope="module")
def reports():
    """Of one image and of several, wide and tall, so that the pages break in many places."""
    images = {
        "IMG_20240131_101112_" * 4 + "a.jpg": photo("coffee", 4),
        "tall.png": photo("chelsea", 4).swapaxes(0, 1),
        "square.png": photo(step=4),
    }
    analyses = {name: Analysis(Picture(rgb)) for name, rgb in images.items()}
    studies = {name: study(analysis, 4) for name, analysis in analyses.items()}
    tables = {name: dong_table.paper_tables(analysis) for name, analysis in analyses.items()}
    curves = ma_table.error_curves(Picture(photo(step=4)))
    times = {"k-means": dong_table.MEGAPIXELS}
    boards = [
        Scoreboard(4, {n: studies[n] for n in names}, curves, {n: tables[n] for n in names}, times)
        for names in (list(images)[:count] for count in (1, 2, 3))
    ]
    return [report_html(board, date(2031, 3, 9)).decode() for board in boards]


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_the_printed_report_hides_no_column_and_strands_no_heading(browser, reports, paper):
    def packed(text):
        return re.sub(r"[\s\ufffe\x02-]", "", text)  # pdfium marks a hyphen at a line's end.

    meanings = [GLOSSARY[term] for term in ("SSIM", "NBS", "Agreement χ", "Munsell space")]
    with browser.new_page() as tab:
        for report in reports:
            tab.set_content(report)
            tab.get_by_label("Name").fill("A student")
            sheets = [  # Each without its number, if that comes last.
                packed(sheet.get_textpage().get_text_bounded()).removesuffix(str(number))
                for number, sheet in enumerate(pypdfium2.PdfDocument(tab.pdf(format=paper)), 1)
            ]
            for words in "methods, compared", "A student", "March 9, 2031":
                assert packed(words) in sheets[0]
            printed = "".join(sheets)
            for text in [*tab.locator("tr").all_text_contents(), *meanings]:
                assert packed(text) in printed
            headings = tuple(map(packed, tab.locator("h2, h3, thead").all_text_contents()))
            assert not [sheet[-60:] for sheet in sheets if sheet.endswith(headings)]
