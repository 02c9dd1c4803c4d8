"""The manual's examples run, and every public function has some of its own."""

import inspect
import re

import pytest
from PIL import Image

import lib
from tests.support.helpers import ROOT, photo

EXAMPLES = [
    pytest.param(code, id=f"{page}-{number}")
    for page in ("README.md", "docs/library.md")
    for number, code in enumerate(
        re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL), 1
    )
]


@pytest.mark.parametrize("code", EXAMPLES)
def test_an_example_runs_and_writes_its_files(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "photo.jpg", "slide.tif", "next.tif":
        Image.fromarray(photo()).save(name)
    Image.fromarray(photo("logo", 1)).save("logo.jpg")
    exec(code, {})
    for name in re.findall(r'"([\w-]+\.[a-z]{3,4})"', code):
        assert (tmp_path / name).stat().st_size


@pytest.mark.parametrize("name", [n for n in lib.__all__ if inspect.isfunction(getattr(lib, n))])
def test_a_public_function_documents_its_parameters_and_has_an_example(name):
    text = inspect.getdoc(getattr(lib, name))
    assert "Parameters\n---" in text and f"{name}(" in text.partition("Examples\n---")[2]
