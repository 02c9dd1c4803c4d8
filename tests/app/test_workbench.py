"""The printer's job and the scientist's, from start to finish."""

import csv
import io
import zipfile

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from lib import apply_palette, load_image, load_palette, munsell_notation, quantize
from tests.app.driver import choose, click_pixel, downloaded, enter, see, table, upload, visit
from tests.helpers import encoded, photo


def press(page, role, name):
    page.get_by_role(role, name=name).click()


def test_from_a_jpeg_logo_to_plates(page):
    logo = encoded(photo("logo", 1), "JPEG", quality=75, dpi=(300, 300))
    found = quantize(load_image(logo))
    count = len(found.palette)
    visit(page, "/Quantization")
    upload(page, "logo.jpg", logo)
    see(page, f"its {count} inks")

    press(page, "tab", "Edit")
    enter(page, "Name", "<b>Key</b>")
    see(page, "Your own palette is in use")
    enter(page, "Hex code", "nonsense")
    see(page, "is not a color such as")
    enter(page, "Hex code", "123")
    see(page, f"In Munsell notation it is {munsell_notation((17, 34, 51))}")
    choose(page, "Merge into it", "2 #")
    see(page, f"{count - 1} colors")
    press(page, "button", "Undo")
    see(page, f"{count} colors")
    press(page, "tab", "Palette")
    assert table(page, "Palette")[0][1:3] == ["#112233", "<b>Key</b> (locked)"]

    press(page, "tab", "Export")
    archive = zipfile.ZipFile(io.BytesIO(downloaded(page, "Plates")))
    assert archive.namelist()[0] == "plate-01-112233-b-Key-b.png"
    inked = ~np.array([Image.open(archive.open(name)) for name in archive.namelist()])
    assert np.array_equal(inked, [found.area(index) for index in range(count)])
    assert load_palette(downloaded(page, "Adobe ASE")).swatches[0].name == "<b>Key</b>"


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
    press(page, "tab", "Edit")
    enter(page, "Name", "=Stroma é")
    enter(page, "Distance limit", "50")
    expect(page.get_by_role("region", name="Areas")).to_contain_text("unclassified")
    see(page, "2 classes in")

    press(page, "tab", "Export")
    classes = load_palette(downloaded(page, "Fewhue JSON"))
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
    assert [int(row["pixels"]) for row in rows] == expected
