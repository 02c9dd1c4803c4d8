"""`fewhue shrink` in a build: folders, pipes and files in place."""

import io
import json
from pathlib import Path

import pytest
from PIL import Image

from lib import shrink
from tests.support.helpers import encoded, photo, run


@pytest.fixture(autouse=True)
def _site(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("site/deep").mkdir(parents=True)
    for name in "a.png", "b.jpeg", "deep/a.png", "deep/a.gif", "deep/c.bmp":
        Image.fromarray(photo(step=4)).save(f"site/{name}")
    Path("site/deep/page.html").write_text("<p>")


def files(folder):
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def test_a_folder_keeps_its_layout_and_every_file_is_accounted_for(capsys):
    Path("site/broken.png").write_bytes(b"\x89PNG")
    assert run("shrink site -o out --json") == 1
    printed, written = capsys.readouterr(), files("out")
    assert set(written) == {"a.png", "b.jpeg", "deep/a.png", "deep/a.gif", "deep/c.png"}
    assert written["b.jpeg"] == Path("site/b.jpeg").read_bytes()
    assert all(word in printed.err for word in ("page.html", "broken.png", "original is kept"))
    summary = json.loads(printed.out)
    assert ["error" in row for row in summary["files"]] == [False, False, True, False, False, False]
    assert summary["total"]["bytes_after"] == sum(map(len, written.values()))


def test_in_place_needs_force_and_keeps_names_and_formats(capsys):
    Path("site/misnamed.png").write_bytes(Path("site/b.jpeg").read_bytes())
    before = files("site")
    assert run("shrink site") == run("shrink site -o site") == 1
    assert run("shrink site/a.png -o site/a.png") == 1
    assert files("site") == before
    assert run("shrink site --force") == 0
    after = files("site")
    assert set(after) == set(before) and len(after["a.png"]) < len(before["a.png"])
    for name, content in after.items():
        assert len(content) <= len(before[name]) and content[:3] == before[name][:3]
    assert capsys.readouterr().out.splitlines()[-1].startswith("total")


def test_an_output_folder_inside_the_input_is_not_read_again():
    assert run("shrink site -o site/small") == run("shrink site -o site/small") == 0
    assert not Path("site/small/small").exists()


def test_a_pipe_and_a_file_give_the_bytes_of_the_library(monkeypatch, capsysbinary):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(encoded(photo(step=4)))))
    shrink("site/a.png", "library.png", max_bytes=6000, resize=100)
    assert run("shrink - -o - --max-size 6kB --resize 100") == 0
    assert capsysbinary.readouterr().out == Path("library.png").read_bytes()
    assert run("shrink site/a.png -o file.png --max-size 6kB --resize 100") == 0
    assert Path("file.png").read_bytes() == Path("library.png").read_bytes()


@pytest.mark.parametrize(
    "arguments",
    [
        "site/a.png site/deep/a.png -o out --format png",
        "site -o out.png",
        "site -o -",
        "site/a.png -o out.jpg",
        "site/a.png -o out.png --format gif",
        "site/a.png -o out.png --max-size 10",
        "site/a.png -o out.png --max-size lots",
        "site/a.png -o out.png --quality 200",
        "missing.png -o out.png",
    ],
)
def test_a_refusal_is_one_line_and_writes_nothing(arguments, capsys):
    before = files(".")
    assert run(f"shrink {arguments}") != 0
    assert files(".") == before and capsys.readouterr().err.count("error:") == 1
