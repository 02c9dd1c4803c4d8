"""The measuring panel: objects, the gallery and the flag, beside the command's tables."""

from pathlib import Path

import numpy as np
import tifffile

from tests.support.app import opened_with_palette, uploader
from tests.support.helpers import encoded, photo, run


def page_html(app):
    return "".join(element.proto.body for element in app.get("html"))


def test_a_batch_with_objects_gives_the_commands_tables(downloads):
    app = opened_with_palette("Segmentation", photo(), "segment --names a,=b,c,d")
    assert "Download objects" not in downloads and "<figure" not in page_html(app)
    size = {"PhysicalSizeX": 0.25, "PhysicalSizeY": 0.25}
    tifffile.imwrite("b.ome.tif", photo()[:120], photometric="rgb", metadata=size)
    Path("c.png").write_bytes(encoded(np.full((40, 40, 3), (0, 255, 255), np.uint8)))
    names = "b.ome.tif", "c.png", "mine.png"
    uploader(app, "Images to measure").set_value([(n, Path(n).read_bytes(), "") for n in names])
    app.toggle("count_objects").set_value(True)
    app.number_input("least_object").set_value(12)
    app.checkbox("exclude_border").check().run()
    assert not app.exception

    command = f"measure {' '.join(names)} --palette saved.json -o a.csv --objects o.csv"
    assert run(f"{command} --min-size 12 --exclude-border") == 0
    assert downloads["Download areas"]() == Path("a.csv").read_bytes()
    assert downloads["Download objects"]() == Path("o.csv").read_bytes()
    html = page_html(app)
    assert "0.25 µm" in html and ">Objects<" in html and html.count("<figure") == 3
    assert html.index("2. c.png ⚠") < html.index("1. b.ome.tif")
    assert any("1 image is flagged" in warning.value for warning in app.warning)

    app.radio("style").set_value("objects").run()
    assert not app.exception
