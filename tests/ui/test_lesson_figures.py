"""The figures that do their own arithmetic in the browser agree with the library."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from lib import Picture, nbs_distance, quantize, segment
from lib.clustering.counts import count_colors
from lib.clustering.lloyd import Lloyd
from lib.clustering.points import Points
from lib.color.spaces import RGB
from lib.model.record import Fuzzy
from lib.quantization.threshold import Survey
from lib.segmentation.lookup import lookup_table
from lib.teaching.basics import plane
from lib.teaching.experiments import thumbnail
from lib.teaching.sharing import cut_through_centers
from tests.support.driver import press, see, shown, visit
from tests.support.helpers import color_set, photo
from tests.support.outlier import outlier_centers

COFFEE = Picture(photo("coffee", 1))


def numbers(text):
    found = re.findall(r"\d+(?:,\d{3})*(?:\.\d+)?", text)
    return [float(number.replace(",", "")) for number in found]


def caption(page):
    return page.locator("p.caption").inner_text()


def drag(page, handle, right, down):
    handle.scroll_into_view_if_needed()
    box = handle.bounding_box()
    page.mouse.move(box["x"] + 9, box["y"] + 9)
    page.mouse.down()
    page.mouse.move(box["x"] + right, box["y"] + down, steps=2)
    page.mouse.up()


def test_k_means_by_hand_takes_the_steps_of_the_library(page):
    visit(page, "/Lessons?sample=coffee&lesson=k-means")
    handles = page.get_by_role("button", name=re.compile(r"Center \d"))
    expect(handles).to_have_count(3)

    def centers():
        return np.array([[*numbers(it.get_attribute("aria-label"))[1:], 0] for it in handles.all()])

    first = centers()
    drag(page, handles.first, 20, 150)
    handles.last.press("ArrowUp")
    expected = centers()
    assert expected[0, 1] < first[0, 1] - 50 and expected[2, 1] == first[2, 1] + 5
    colors, channels = plane(thumbnail(COFFEE))
    flat = np.pad(colors[:, channels].astype(float), [(0, 0), (0, 1)])
    lloyd = Lloyd(Points.of(flat.T, np.ones(len(flat)), RGB), relaxation=1)
    for _ in range(3):
        expected, error = lloyd.step(expected)
        assert numbers(caption(page))[-1] == pytest.approx(error, abs=0.2)
        press(page, "Update")
        assert centers() == pytest.approx(expected, abs=0.06)
        expected = expected.round(2)  # As a link holds them.
        press(page, "Assign")
    press(page, "Run to the end")
    see(page, "k-means is done")
    assert centers() == pytest.approx(lloyd.run("", expected, 1e-6, 500).last, abs=0.06)


def test_the_wheels_numbers_give_its_distance(page):
    visit(page, "/Lessons?lesson=distance&first=000&second=fff")
    see(page, "48.0 NBS, and 442 in RGB")
    press(page, "Reset")
    seen = set()
    for act in (
        lambda: drag(page, page.get_by_role("button", name="Color 2:"), 40, -60),
        lambda: page.get_by_role("button", name="Color 1:").press("ArrowLeft"),
        lambda: page.get_by_role("slider", name="Value of color 1").fill("4"),
        lambda: press(page, "Two greens"),
    ):
        act()
        pair = [numbers(text)[1:] for text in page.locator(".numbers").all_inner_texts()]
        printed = numbers(page.locator(".distance").inner_text())[0]
        assert printed == pytest.approx(nbs_distance(*pair), abs=0.051)
        seen.add(printed)
    assert len(seen) == 4


def test_the_seeds_are_those_of_mas_rule(page):
    survey = Survey.of(count_colors(COFFEE))
    visit(page, "/Lessons?lesson=rule")
    see(page, f"So K = {len(quantize(COFFEE, 'paper', 'kernel-fuzzy').palette)}.")
    for index, percent in (0, 5), (7, 40), (39, 200), (19, 100):
        page.get_by_role("slider", name="Threshold").fill(str(index))
        swatches = page.locator(".swatches i").evaluate_all(
            "all => all.map(i => i.style.background)"
        )
        seeds = survey._admit(survey.aver * percent / 100).seeds
        assert np.abs([numbers(color) for color in swatches] - seeds).max() <= 0.5
    press(page, "Take them one by one")
    refused = (survey.distances[0, 1:] < survey.aver).sum()
    assert numbers(caption(page)) == [1, refused, round(survey.aver, 1), 255 - refused]
    press(page, "Take the next seed")
    expect(page.locator(".swatches i")).to_have_count(2)


@pytest.mark.parametrize(("x", "y", "m", "width"), [(50, 50, 2, 100), (20, 70, 1.5, 40)])
def test_the_memberships_are_the_librarys(page, x, y, m, width):
    visit(page, f"/Lessons?lesson=memberships&place={x},{y}&m={m}&width={width}")
    see(page, "your color lies")
    cut = cut_through_centers(thumbnail(COFFEE))
    centers = np.pad(cut.places, [(0, 0), (0, 1)])
    color = cut.reach * np.array([[x / 50 - 1, (y / 50 - 1) * 300 / 360, 0]])
    distances, hard, fuzzy, kernel = np.reshape(numbers(caption(page)), (4, 3))
    assert distances == pytest.approx(np.linalg.norm(centers - color, axis=1), abs=0.051)
    assert list(hard) == [100 * (gap == min(distances)) for gap in distances]
    for printed, sigma in (fuzzy, None), (kernel, cut.sigma * width / 100):
        expected = 100 * Fuzzy(m, sigma).memberships(color, centers)[0]
        assert printed == pytest.approx(expected, abs=0.51)


def test_the_outlier_figure_agrees_with_the_library(page):
    def check(*settings):
        expected = np.ravel(list(outlier_centers(*settings).values()))
        assert numbers(caption(page))[2:] == pytest.approx(expected, abs=0.08)

    visit(page, "/Lessons?outlier=70&m=3&sigma=5")
    see(page, "own means")
    check(70, 3, 5)
    for key, values in ("End", (100, 4, 2000)), ("Home", (20, 1.05, 2)):
        settings = [70, 3, 5] if key == "End" else [100, 4, 2000]
        for index, label in enumerate(["Place of the outlier", "Fuzziness m", "Kernel width σ"]):
            page.get_by_role("slider", name=label).press(key)
            settings[index] = values[index]
            check(*settings)
    expect(page).to_have_url(re.compile(r"outlier=20&m=1.05&sigma=2\b"))


def test_the_lookup_tables_entries_are_the_librarys(page):
    visit(page, "/Lessons?lesson=lookup&place=30,60&clusters=3&center=2")
    see(page, "The pixel is RGB")
    small = thumbnail(COFFEE)
    pixel = small.rgb[small.shape[0] * 60 // 100, small.shape[1] * 30 // 100]
    table = lookup_table(segment(small, 3).centers.round(1))
    for channel, name in enumerate(["Red", "Green", "Blue"]):
        rows = np.reshape(numbers(page.get_by_role("table", name=name).inner_text()), (7, 2))
        levels = rows[:, 0].astype(int)
        assert pixel[channel] in levels and np.array_equal(rows[:, 1], table[1, channel, levels])
    sums = table[:, range(3), pixel].sum(axis=1)
    buttons = page.get_by_role("button", name=re.compile(r"Center \d")).all_inner_texts()
    assert [numbers(text)[1] for text in buttons] == sums.tolist()
    assert numbers(caption(page))[:5] == [*pixel, sums.argmin() + 1, COFFEE.size]


def test_a_figure_answers_without_the_server(page):
    muted = []

    def relay(socket):
        server = socket.connect_to_server()
        socket.on_message(lambda message: muted or server.send(message))

    page.route_web_socket(re.compile("stream"), relay)
    visit(page, "/Lessons?depth=1")
    see(page, "of 8 possible")
    muted.append(True)
    page.get_by_role("slider", name="How many times").press("ArrowRight")
    expect(page.locator("p.caption")).to_contain_text("of 64 possible")
    folded = np.asarray(shown(page.get_by_alt_text("One color for each cube")))
    assert len(color_set(folded)) == len(color_set(thumbnail(COFFEE).rgb >> 6))
