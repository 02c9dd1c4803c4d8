"""Each purpose shows its own controls and downloads, and Home leads to its own result."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from lib.ui.page import PAGES
from lib.ui.purposes import PURPOSES
from tests.support.app import opened, uploader
from tests.support.driver import click_pixel, downloaded, see, visit
from tests.support.files import logo
from tests.support.helpers import encoded, photo, run

MAIN = {"palette": "Download PNG", "inks": "Download SVG", "areas": "Download PNG"}
MAIN["smaller"] = "Download PNG"


def labels(app):
    kinds = app.text_input, app.selectbox, app.slider, app.checkbox, app.tabs
    return {element.label for kind in kinds for element in kind}


def open_sample(app, name):
    next(box for box in app.selectbox if box.label == "Image").set_value(name).run()


@pytest.mark.parametrize("name", PURPOSES)
def test_a_page_opens_with_the_result_that_home_showed(name, downloads):
    purpose = PURPOSES[name]
    app = opened(purpose.page, photo(step=4))
    app.number_input(f"{purpose.page.lower()}.specks").set_value(30).run()
    next(box for box in app.number_input if box.label in ("Colors", "Clusters K")).set_value(
        2
    ).run()
    app.switch_page(PAGES["Home"][0]).run()
    app.radio("home.purpose").set_value(name).run()
    shown = downloads.pop(MAIN[name])()
    next(button for button in app.button if button.label == purpose.next_step).click().run()
    assert not app.exception
    assert any(f"<h1>{purpose.page}<" in html.proto.body for html in app.get("html"))
    assert downloads[MAIN[name]]() == shown


def test_the_top_bar_leads_to_the_same_result_for_a_new_upload(downloads):
    app = opened("Home", photo(step=4))
    shown = downloads.pop("Download PNG")()
    app.query_params.clear()  # As a link in the top bar does.
    app.switch_page(PAGES["Quantization"][0]).run()
    assert downloads["Download PNG"]() == shown


def test_each_purpose_has_only_its_own_controls_and_downloads(downloads):
    app = opened("Quantization", logo(), quantization_export=True)
    of_palette, of_inks = {"Method", "Dithering", "Munsell space"}, {"Paper", "Trap"}
    assert app.selectbox("method").value == "kernel-fuzzy"
    assert labels(app) & (of_palette | of_inks) == of_palette
    downloads.clear()
    app.radio("purpose").set_value("inks")
    app.session_state["quantization_export"] = True
    app.run()
    assert labels(app) & (of_palette | of_inks) == of_inks
    assert {"Download SVG", "Films (PDF)", "Save project"} <= set(downloads) and len(downloads) <= 5
    Path("mine.png").write_bytes(encoded(logo()))
    assert run("quantize mine.png --kind artwork -o a.svg") == 0
    assert downloads["Download SVG"]() == Path("a.svg").read_bytes()


def test_the_paper_does_not_act_on_a_palette(downloads):
    app = opened("Quantization", logo())
    plain = downloads.pop("Download PNG")()
    app.radio("purpose").set_value("inks").run()
    app.text_input("quantization.paper").set_value("#ffffff").run()
    app.radio("purpose").set_value("palette").run()
    assert downloads["Download PNG"]() == plain


@pytest.mark.parametrize("reloads", [False, True])
def test_folded_settings_stay_with_their_image(reloads):
    app = opened("Quantization", logo(), rule="fixed", count=3)
    app.selectbox("dither").set_value("floyd-steinberg").run()
    app.radio("purpose").set_value("inks").run()
    app.text_input("trap").set_value("1mm").run()
    app.text_input("quantization.paper").set_value("#ffffff").run()
    if reloads:
        del app.session_state["quantization_history"]
    uploader(app, "Your image").set_value(("b.png", encoded(logo()[2:]), "image/png")).run()
    assert app.text_input("trap").value == app.text_input("quantization.paper").value == ""
    app.radio("purpose").set_value("palette").run()
    assert app.selectbox("dither").value == "none"
    open_sample(app, "upload-1")
    assert app.selectbox("dither").value == "floyd-steinberg"
    app.radio("purpose").set_value("inks").run()
    assert app.text_input("trap").value == "1mm"


def test_home_leads_to_its_colors_in_a_browser_and_a_photo_has_no_paper(page):
    visit(page, "/")
    shown = downloaded(page, "Download PNG")
    page.get_by_role("button", name="Edit these colors").click()
    see(page, "The palette in numbers")
    assert downloaded(page, "Download PNG") == shown
    assert "purpose=palette" in page.url
    click_pixel(page, 20, 20)
    expect(page.get_by_role("button", name="This is the paper")).to_have_count(0)
