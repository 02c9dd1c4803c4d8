import pytest

from lib import quantize
from lib.reading.load import load_image
from lib.reading.samples import sample_bytes
from lib.ui.widgets import file_size as sizes
from lib.writing.save import result_bytes
from tests.support.app import opened


@pytest.mark.parametrize("ending", [".png", ".svg"])
def test_a_size_from_samples_is_near_the_files(ending, monkeypatch):
    monkeypatch.setattr(sizes, "_SAMPLE_PIXELS", 60_000)
    result = quantize(load_image(sample_bytes("coffee")), 6, "octree")
    size, is_exact = sizes.file_size(result, ending, lambda part: result_bytes(part, ending))
    assert not is_exact and 0.6 < size / len(result_bytes(result, ending)) < 1.6
    assert sizes.file_size(result, ending, lambda part: part.palette.tobytes()) == (18, True)


def test_a_download_that_is_too_costly_is_refused_with_the_command(monkeypatch):
    app = opened("Quantization")
    app.button(key="download_Download_PNG").click().run()
    assert len(app.get("download_button")) == 1 and not app.error
    monkeypatch.setattr("lib.ui.server.costs.MOST_SECONDS", 0)
    app.button(key="download_Download_PNG").click().run()
    assert "was not made" in app.error[0].value and "fewhue quantize" in app.error[0].value
    assert not app.run().error
