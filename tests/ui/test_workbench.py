"""The printer's job and the scientist's, from start to finish."""

import csv
import io
import zipfile

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from lib import apply_palette, load_image, load_palette, quantize
from tests.support.driver import (
    choose,
    chosen_download,
    click_pixel,
    downloaded,
    enter,
    exported,
    see,
    table,
    upload,
    visit,
)
from tests.support.helpers import encoded, photo


def press(page, role, name):
    page.get_by_role(role, name=name).click()


def swatches(page):
    return page.get_by_role("toolbar", name="Swatches").get_by_role("button")


def type_in(page, label, text):
    """With no Enter, as people type."""
    page.get_by_label(label, exact=True).fill(text)


def test_from_a_jpeg_logo_to_plates(page):
    logo = encoded(photo("logo", 1), "JPEG", quality=75, dpi=(300, 300))
    found = quantize(load_image(logo))
    count = len(found.palette)
    visit(page, "/Quantization?purpose=inks")
    upload(page, "logo.jpg", logo)
    see(page, f"its {count} inks")

    type_in(page, "Hex code", "nonsense")
    page.keyboard.press("Enter")
    see(page, "is not a color such as")
    type_in(page, "Hex code", "123")
    page.keyboard.press("Tab")
    page.keyboard.type("<b>Key</b>", delay=60)  # The page redraws in the middle of this.
    press(page, "button", "Merge")
    swatches(page).nth(1).click()
    see(page, f"{count - 1} inks")
    press(page, "button", "Undo")
    see(page, f"{count} inks")
    assert table(page, "Palette")[0][1:3] == ["#112233", "<b>Key</b> (locked)"]

    press(page, "button", "Export")
    expect(page.get_by_alt_text("Plate ")).to_have_count(count)
    archive = zipfile.ZipFile(io.BytesIO(chosen_download(page, "Plates")))
    assert archive.namelist()[0] == "plate-01-112233-b-Key-b.png"
    inked = ~np.array([Image.open(archive.open(name)) for name in archive.namelist()])
    assert np.array_equal(inked, [found.area(index) for index in range(count)])
    assert load_palette(exported(page, "Adobe ASE")).swatches[0].name == "<b>Key</b>"


def test_pasted_colors_are_used_and_a_bad_line_is_named(page):
    visit(page, "/Quantization?colors=4")
    page.get_by_text("Use your own palette").click()
    for text, outcome in ("fff\n#00g", "Line 2"), ("Inks\nFFF Paper\n#000 Key", "2 colors"):
        page.get_by_label("Or paste hex codes").fill(text)
        press(page, "button", "Use these colors")
        see(page, outcome)
    assert [row[1:3] for row in table(page, "Palette")] == [
        ["#ffffff", "Paper"],
        ["#000000", "Key"],
    ]
    press(page, "button", "Back to automatic")
    see(page, "4 colors")


def test_from_clicked_classes_to_a_table_of_areas(page):
    slides = {name: photo("immunohistochemistry", 4)[top:] for name, top in [("b", 0), ("a", 30)]}
    visit(page, "/Segmentation")
    upload(page, "b.png", encoded(slides["b"]))
    see(page, "128 × 128")
    click_pixel(page, 10, 10)
    press(page, "button", "Start over from it")
    see(page, "1 class in")
    click_pixel(page, 100, 90)
    press(page, "button", "Add as a new class")
    see(page, "2 classes in")
    click_pixel(page, 70, 20)
    choose(page, "Pixels like this belong to", "1 #")
    enter(page, "Name", "=Stroma é")
    page.get_by_text("More options").click()
    enter(page, "Distance limit", "50")
    expect(page.get_by_role("region", name="Areas")).to_contain_text("unclassified")
    see(page, "2 classes in")

    classes = load_palette(exported(page, "Fewhue JSON"))
    clicked = slides["b"][[10, 20, 90], [10, 70, 100]]
    assert np.array_equal(classes.centers()[0], clicked) and classes.max_distance == 50

    files = {f"{name}.png": encoded(rgb) for name, rgb in slides.items()}
    files["broken.png"] = files["a.png"][:999]
    page.locator("input[type=file][multiple]").set_input_files(
        [{"name": name, "mimeType": "image/png", "buffer": data} for name, data in files.items()]
    )
    see(page, "broken.png was not opened")
    expect(page.get_by_role("region", name="Areas").locator("tbody tr")).to_have_count(6)
    rows = list(csv.DictReader(io.StringIO(downloaded(page, "Download areas").decode("utf-8-sig"))))
    assert [row["class"] for row in rows[:3]] == ["Class 1", "'=Stroma é", "unclassified"]
    results = [apply_palette(slides[name], classes) for name in "ab"]
    expected = [pixels for result in results for pixels in (*result.counts, result.unclassified)]
    assert [int(row["pixels"]) for row in rows[:-1]] == expected
    assert (rows[-1]["file"], rows[-1]["flag"]) == ("broken.png", "not measured")


def test_what_is_typed_just_before_a_click_is_used(page):
    visit(page, "/Segmentation?clusters=2")
    type_in(page, "Side of a pixel", "0.5")
    row = next(csv.DictReader(io.StringIO(downloaded(page, "Download areas").decode("utf-8-sig"))))
    assert float(row["area"]) == int(row["pixels"]) / 4

    page.get_by_role("spinbutton", name="Clusters K").fill("3")
    assert len(Image.open(io.BytesIO(downloaded(page, "Download PNG"))).getcolors()) == 3
    type_in(page, "Hex code", "#102030")
    saved = Image.open(io.BytesIO(downloaded(page, "Download PNG"))).convert("RGB")
    assert (16, 32, 48) in [color for _, color in saved.getcolors()]
    type_in(page, "Hex code", "#400000")
    press(page, "button", "Fit again")
    assert load_palette(exported(page, "Fewhue JSON")).swatches[0].hex == "#400000"


def test_undo_covers_every_change_and_a_new_image_starts_clean(page):
    visit(page, "/Quantization?colors=5&tab=convergence")
    enter(page, "Name", "Dark")
    see(page, "Your own palette is in use, so")
    see(page, "The farthest that any center moved")

    swatches(page).nth(3).click()
    kept = page.get_by_label("Hex code", exact=True).input_value()
    press(page, "button", "Merge")
    swatches(page).nth(1).click()
    see(page, "4 colors")
    expect(page.get_by_label("Hex code", exact=True)).to_have_value(kept)
    page.get_by_role("button", name="Delete").dblclick(delay=120)
    see(page, "3 colors")

    page.get_by_text("More options").click()
    enter(page, "Remove specks under (pixels)", "9")
    page.wait_for_url("**specks=9**")
    press(page, "button", "Undo")
    expect(page.get_by_label("Remove specks under (pixels)", exact=True).last).to_have_value("0")
    expect(swatches(page)).to_have_count(3)

    upload(page, "next.png", encoded(photo()))
    see(page, "5 colors")
    press(page, "button", "Apply the last palette")
    see(page, "3 colors")
    expect(swatches(page).first).to_contain_text("Dark")


def test_a_laptop_shows_the_whole_workspace(page):
    page.set_viewport_size({"width": 1366, "height": 768})
    visit(page, "/Quantization?colors=256&method=octree")
    see(page, "all processed")
    assert page.get_by_alt_text("Result").bounding_box()["width"] >= 640
    assert swatches(page).count() > 240
    for part in (
        swatches(page).last,
        page.get_by_role("spinbutton", name="Colors"),
        page.get_by_role("combobox", name="Method"),
        page.get_by_role("button", name="Download PNG"),
        page.get_by_role("button", name="Undo"),
    ):
        expect(part).to_be_in_viewport(ratio=0.99)
