import json

import numpy as np

from tests.support.driver import choose, drag, exported, press, see, upload, visit
from tests.support.files import bands_tiff as tiff, scene


def test_bands_are_chosen_and_kept(page):
    visit(page, "/Segmentation")
    upload(page, "scene.tif", tiff(scene()))
    see(page, "The colors are false")
    page.get_by_text("More options", exact=True).click()
    choose(page, "Bands or channels", "7")
    see(page, "It shows band 7 of 7 as gray")
    page.reload()
    see(page, "It shows band 7 of 7 as gray")
    assert json.loads(exported(page, "Fewhue JSON"))["projection"]["bands"] == [7]


def test_painted_classes_keep_a_projection(page):
    visit(page, "/Segmentation?classes=painted")
    see(page, "Drag on the picture")
    upload(page, "scene.tif", tiff(np.tile(scene().repeat(4, axis=0), (1, 8, 1))[:200, :300]))
    see(page, "The colors are false")
    drag(page, (20, 30), (250, 30))
    press(page, "Paint Class 2")
    drag(page, (20, 120), (250, 120))
    see(page, "2 classes in")
    assert len(json.loads(exported(page, "Fewhue JSON"))["projection"]["weights"]) == 3
