"""The manual's examples run, its links lead somewhere, and the library is documented."""

import inspect
import re
import shlex
import shutil
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pytest

import lib
from docs.samples import frames, write_samples
from lib.cli import main
from tests.support.clips import save_video
from tests.support.helpers import ROOT

PAGES = sorted(
    path.relative_to(ROOT).as_posix() for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]
)
# A block marked `text` needs the reader's own files, and is not run.
WORKED_PAGES = [
    "README.md",
    *(f"docs/{name}.md" for name in ("palette", "smaller", "inks", "areas")),
    *(f"docs/reference/{name}.md" for name in ("command", "library")),
]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
FILE_NAME = re.compile(r"[\w/-]+\.[a-z][a-z0-9]{2,6}")


def read(page):
    return (ROOT / page).read_text("utf-8")


def words(output):
    """Without the figures, whose last digits differ between versions of the codecs."""
    return re.sub(r"#[0-9a-f]{6}|[\d.]*\d", "0", output).split()


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    write_samples(folder)
    save_video(folder / "talk.mp4", [np.asarray(frame)[:96, :128] for frame in frames() * 2])
    return folder


@pytest.mark.parametrize("page", WORKED_PAGES)
def test_a_pages_examples_run_in_order(page, samples, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(shutil.copytree(samples, tmp_path / "samples"))
    named = []
    for language, text in BLOCK.findall(read(page)):
        capsys.readouterr()
        if language == "python":
            exec(text, {})
            named += re.findall(r'"(.*?)"', text)
        elif language in ("sh", "console"):
            for line in re.findall(r"(?m)^(?:\$ )?fewhue (?!app)(.*)", text):
                assert main(shlex.split(line, comments=True)) == 0, line
                named += shlex.split(line)
        if language == "console":
            assert words(capsys.readouterr().out) == words(text.partition("\n")[2])
    files = list(filter(FILE_NAME.fullmatch, named))
    assert files and [name for name in files if not Path(name).stat().st_size] == []


def anchors(path):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ (.*)", BLOCK.sub("", path.read_text("utf-8")))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(link, page):
    name, _, anchor = unquote(link).partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES)
def test_a_pages_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)]+)\)", BLOCK.sub("", read(page)))
    assert [link for link in links if not leads_somewhere(link, ROOT / page)] == []


def test_the_readme_leads_to_every_page():
    assert [page for page in PAGES if f"({page})" not in read("README.md")] == ["README.md"]


def test_the_pages_that_the_code_names_exist():
    sources = [*ROOT.glob("lib/**/*.py"), *ROOT.glob("benchmarks/*.py")]
    named = {page for path in sources for page in re.findall(r"docs/[\w/]+\.md", read(path))}
    assert named and named <= set(PAGES)


def test_the_librarys_page_has_every_public_name():
    page = read("docs/reference/library.md")
    assert [name for name in lib.__all__ if not re.search(rf"\b{name}\b", page)] == []


@pytest.mark.parametrize("name", [n for n in lib.__all__ if inspect.isfunction(getattr(lib, n))])
def test_a_public_function_documents_its_parameters_and_has_an_example(name):
    text = inspect.getdoc(getattr(lib, name))
    assert "Parameters\n---" in text and f"{name}(" in text.partition("Examples\n---")[2]
