"""Installs Fewhue outside the checkout, from a wheel and from a git URL, and uses it.

It builds a fresh environment, so `make check-install` runs it rather than `make test`.
"""

import shutil
import subprocess
import sys

import pytest
from PIL import Image

from benchmarks.server import serving
from benchmarks.session import Session
from lib.ui.page import PAGES
from tests.support.helpers import ROOT, photo


def call(*command, folder=None):
    return subprocess.check_output(command, cwd=folder, text=True)


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    call(sys.executable, "-m", "venv", folder)
    return folder / "bin"


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_install_serves_every_page_and_quantizes(origin, programs, tmp_path):
    clone = tmp_path / "clone"
    call("git", "clone", "--quiet", ROOT, clone)
    package = f"git+{clone.as_uri()}"
    if origin == "wheel":
        call(programs / "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", tmp_path, clone)
        package = next(tmp_path.glob("fewhue-*.whl"))
    call(programs / "pip", "uninstall", "--quiet", "--yes", "fewhue")
    call(programs / "pip", "install", "--quiet", package)
    sources = {path.relative_to(clone) for path in (clone / "lib").rglob("*.*")}
    shutil.rmtree(clone)
    site = next(programs.parent.glob("lib/*/site-packages"))
    assert all((site / path).exists() for path in sources)
    assert (site / "lib/app/.streamlit/config.toml").exists()

    Image.fromarray(photo()).save(tmp_path / "in.png")
    call(programs / "fewhue", "quantize", "in.png", "-o", "out.png", "--colors=5", folder=tmp_path)
    assert len(Image.open(tmp_path / "out.png").getcolors()) == 5

    with serving([programs / "fewhue", "app"], tmp_path) as server:
        for name in PAGES:
            session = Session(server.url)
            session.visit(name.replace("Home", ""))
            session.close()
            html = "".join(element.html.body for element in session.of_kind("html"))
            assert f"<h1>{name.replace('Home', 'Fewhue')}</h1>" in html
            assert session.of_kind("heading") and session.of_kind("bidi_component")
            assert not session.config.gather_usage_stats and session.config.hide_sidebar_nav
