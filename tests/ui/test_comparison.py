import numpy as np
from playwright.sync_api import expect

from tests.support.driver import downloaded, see, shown, table, upload, visit
from tests.support.helpers import encoded, photo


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


def test_dongs_side_and_the_report(page):
    visit(page, "/Comparison?sample=chelsea&dong=on")
    see(page, "Time against image size")
    chi = table(page, "Dong's Table 2: 4 clusters")[-1][2]
    report = downloaded(page, "Download report").decode()
    assert f"<td>{chi}</td>" in report and "<h3>Cat</h3>" in report


def test_a_large_upload_opens_with_mas_three_methods(page):
    visit(page, "/Comparison")
    upload(page, "mine.png", encoded(photo("logo", 1)))
    see(page, "Of 3 methods at 3 colors")
    page.get_by_text("Add median cut").click()
    see(page, "Perceptual, 3 colors")
