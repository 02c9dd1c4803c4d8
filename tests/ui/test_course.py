"""Finding one's way through the course, and what every lesson's figure promises."""

import re
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.server import PATIENCE_MS, wait_until_drawn
from lib.ui.lessons.menu import LESSONS
from tests.support.driver import press, see, upload, visit
from tests.support.helpers import encoded, noise

WITH_KNOBS = [name for name, lesson in LESSONS.items() if lesson.knobs]
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
# All that a figure shows: its words, its pictures and its canvases.
LOOK = """outcome => [...outcome.getRootNode().children].filter(part => part.tagName !== "STYLE")
  .flatMap(part => [part.innerText, ...[...part.querySelectorAll("img, canvas")].map(
    picture => picture.src ?? picture.toDataURL())]).join()"""


def address(page):
    return {name: value for name, (value,) in parse_qs(urlsplit(page.url).query).items()}


def open_lesson(page, link):
    visit(page, link)
    expect(page.locator("p.caption")).not_to_be_empty()
    wait_until_drawn(page)


def look(page):
    expect(page.locator("p.caption")).to_have_attribute("aria-busy", "false")
    return page.locator(".outcome").evaluate(LOOK)


def expect_look(page, expected):
    outcome = page.locator(".outcome").element_handle()
    page.wait_for_function(
        f"([outcome, look]) => ({LOOK})(outcome) === look", arg=[outcome, expected], polling=200
    )


def change_everything(page):
    for plot in page.locator("canvas.draggable").all():
        plot.scroll_into_view_if_needed()
        box = plot.bounding_box()
        page.mouse.move(box["x"] + 0.45 * box["width"], box["y"] + 0.5 * box["height"])
        page.mouse.down()
        page.mouse.move(box["x"] + 0.7 * box["width"], box["y"] + 0.3 * box["height"], steps=3)
        page.mouse.up()
    for button in page.locator(".buttons button:is(.main, [aria-pressed=false])").all()[:1]:
        button.click()
    for slider in page.get_by_role("slider").all():
        slider.press("ArrowLeft" if slider.input_value() != "0" else "ArrowRight")


@pytest.fixture
def phone(browser, server):
    context = browser.new_context(base_url=server.url, **PHONE)
    context.set_default_timeout(PATIENCE_MS)
    yield context.new_page()
    context.close()


@pytest.mark.parametrize("name", WITH_KNOBS)
def test_a_reload_and_a_link_keep_all_that_was_changed_and_reset_undoes_it(page, name):
    open_lesson(page, f"/Lessons?lesson={name}")
    expect(page).to_have_url(re.compile(f"{LESSONS[name].knobs[0].key}="))
    first, first_url = look(page), page.url
    change_everything(page)
    changed = look(page)
    assert changed != first
    # The server has had every change by the time that it turns the page.
    page.get_by_role("button", name="Next:").click()
    see(page, f"{list(LESSONS).index(name) + 2}. ")
    expect(page).not_to_have_url(re.compile(f"lesson={name}"))
    press(page, "Previous")
    expect(page).to_have_url(re.compile(f"lesson={name}"))
    link = page.url
    page.reload()
    expect_look(page, changed)
    press(page, "Reset")
    expect_look(page, first)
    expect(page).to_have_url(first_url)

    other = page.context.new_page()
    open_lesson(other, link)
    expect_look(other, changed)


@pytest.mark.parametrize("name", LESSONS)
def test_on_a_phone_a_lesson_fits_and_scrolling_changes_nothing(phone, name):
    open_lesson(phone, f"/Lessons?lesson={name}")
    expect(phone.locator(".katex-display")).to_have_count(1 if LESSONS[name].equation else 0)
    phone.evaluate("document.fonts.ready.then(() => {})")
    wide = phone.locator("[data-testid=stMain], .katex-display, .katex-html, .frame").evaluate_all(
        "all => all.filter(part => part.scrollWidth > part.clientWidth + 2 && part.clientWidth)"
        ".map(part => part.className)"
    )
    assert not wide
    before, session = look(phone), phone.context.new_cdp_session(phone)
    for part in phone.locator(".draggable, .handle:visible, .sliders input").all():
        part.evaluate("part => part.scrollIntoView({block: 'center'})")
        box = part.bounding_box()
        x, y = box["x"] + 0.7 * box["width"], box["y"] + box["height"] / 2
        touch(session, [(x + step / 2, y - 15 * step) for step in range(9)])
        phone.wait_for_function(
            "([part, top]) => part.getBoundingClientRect().y < top - 20",
            arg=[part.element_handle(), box["y"]],
        )
    assert look(phone) == before


def touch(session, places):
    for index, (x, y) in enumerate(places):
        kind = "touchMove" if index else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    # Lifting a finger that still moves would fling the page on.
    session.send("Input.dispatchTouchEvent", {"type": "touchCancel", "touchPoints": []})


def test_a_finger_moves_things_sideways_or_by_a_tap(phone):
    open_lesson(phone, "/Lessons?lesson=memberships")
    plot = phone.locator("canvas.draggable")
    plot.evaluate("part => part.scrollIntoView({block: 'center'})")
    plot.tap(position={"x": 30, "y": 30})
    expect(phone).to_have_url(re.compile(r"place=[89]\.?\d?%2C1[01]"))
    box = plot.bounding_box()
    path = [(box["x"] + 30 + 25 * step, box["y"] + 30 + 2 * step**2) for step in range(11)]
    touch(phone.context.new_cdp_session(phone), path)
    expect(phone).to_have_url(re.compile(r"place=83\.?\d?%2C8[12]"))


def test_next_keeps_the_focus_and_every_figure_takes_it(page):
    open_lesson(page, "/Lessons")
    turn = page.locator(".st-key-next_lesson button").filter(visible=True)
    turn.focus()
    for number, lesson in enumerate(LESSONS.values(), 1):
        expect(page.get_by_role("heading", name=f"{number}. {lesson.title}")).to_be_in_viewport()
        expect(page).to_have_url(re.compile(f"lesson={lesson.name}"))
        wait_until_drawn(page)
        expect(page.locator("p.caption")).to_have_count(1)  # The last lesson's figure has gone.
        expect(turn).to_be_focused()
        expect(page.get_by_role("link", name=lesson.title)).to_have_attribute(
            "aria-current", "page"
        )
        expect(page.locator(".panels [tabindex='0']:visible").first).to_be_enabled()
        page.keyboard.press("Enter")
    see(page, "1. What is quantization?")


def test_the_contents_an_anchor_and_back_open_their_lessons(page):
    visit(page, "/Lessons#octree")
    see(page, "of 512 possible")
    expect(page.get_by_text("They never do.")).to_be_hidden()
    page.get_by_text("Show the answer").click()
    see(page, "They never do.")
    page.get_by_role("navigation", name="Contents").get_by_text("The papers' claims").click()
    see(page, "Summary")
    expect(page).to_have_url(re.compile("lesson=claims"))
    expect(page.locator(".claims li")).to_have_count(8)
    expect(page.locator("img.picture")).to_have_count(6)
    page.go_back()
    see(page, "6. Cutting the color cube")


@pytest.mark.parametrize(
    ("name", "settings", "words"),
    [
        ("k-means", {"method": "kmeans", "watch": "kmeans"}, "All pixels"),
        ("pyramid", {"method": "pyramid", "watch": "pyramid"}, "Upper layer"),
        ("rule", {"method": "kernel-fuzzy", "colors": "paper"}, "the most frequent"),
    ],
)
def test_watch_it_run_opens_that_method_playing(page, name, settings, words):
    open_lesson(page, f"/Lessons?sample=chelsea&lesson={name}")
    page.get_by_role("link", name="Watch").click()
    expect(page.get_by_role("button", name="Pause")).to_be_in_viewport()
    page.get_by_role("slider", name="Moment in the run").fill("0")
    expect(page.locator("p.caption")).to_contain_text(words)
    expect(page).not_to_have_url(re.compile("play="))
    assert address(page).items() >= (settings | {"sample": "chelsea"}).items()


ODD_IMAGES = {
    "one pixel": noise(1, 1),
    "two grays": np.repeat(np.uint8([[[40] * 3, [200] * 3]]), 20, axis=0),
    "a cut-out strip": np.dstack([noise(3, 900), noise(3, 900, 1)[..., 0] // 128 * 255]),
}


@pytest.mark.parametrize("image", ODD_IMAGES)
def test_every_figure_has_words_for_an_odd_image(page, image):
    open_lesson(page, "/Lessons")
    upload(page, "odd.png", encoded(ODD_IMAGES[image]))
    expect(page).to_have_url(re.compile("sample=upload"))
    for number, lesson in enumerate(LESSONS.values(), 1):
        see(page, f"{number}. {lesson.title}")
        said = page.locator(f".st-key-open_lesson_{lesson.name}").locator(
            "p.caption, [role=status]"
        )
        expect(said).to_have_count(1)
        expect(said).to_contain_text(re.compile(r"\w\. ?"))
        if page.locator(".outcome").count():
            assert not re.search(r"NaN|undefined|Infinity|null", look(page).partition("data:")[0])
        page.locator(".st-key-next_lesson button").filter(visible=True).click()
