"""What the code imports, against what the project declares."""

import ast
import builtins
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from streamlit.testing.v1 import AppTest

from tests.support.helpers import ROOT

PRODUCT = [*ROOT.glob("lib/**/*.py"), *ROOT.glob("pages/*.py"), ROOT / "streamlit_app.py"]
OURS = {"lib", "tests", "benchmarks"}
# Installed packages say which modules they provide. This one is installed only for benchmarks.
PROVIDERS = {"faiss": ["faiss-cpu"]} | packages_distributions()


def imports(node, in_functions=True):
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    elif in_functions or not isinstance(node, ast.FunctionDef):
        for child in ast.iter_child_nodes(node):
            yield from imports(child, in_functions)


def imported_by(files, in_functions=True):
    return {name for file in files for name in imports(ast.parse(file.read_bytes()), in_functions)}


@pytest.mark.parametrize(
    ("files", "group"),
    [
        (PRODUCT, None),
        (list(ROOT.glob("tests/**/*.py")), "test"),
        (list(ROOT.glob("benchmarks/**/*.py")), "benchmark"),
    ],
    ids=["product", "tests", "benchmarks"],
)
def test_every_imported_package_is_declared(files, group):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    groups = project["dependency-groups"] | {
        None: project["project"]["optional-dependencies"]["cluster"]
    }
    lines = (ROOT / "requirements.txt").read_text("utf-8").splitlines() + groups.get(group, [])
    declared = {
        canonicalize_name(Requirement(line).name) for line in lines if line and line[0] != "#"
    }
    modules = {name.split(".")[0] for name in imported_by(files)} - sys.stdlib_module_names - OURS
    assert "numpy" in modules
    assert not {
        module
        for module in modules
        if declared.isdisjoint(map(canonicalize_name, PROVIDERS.get(module, [module])))
    }


def test_importing_a_page_needs_only_streamlits_public_modules():
    names = imported_by(PRODUCT, in_functions=False)
    used = {name for name in names if name.split(".")[0] == "streamlit"}
    assert {name for name in used if not name.startswith("streamlit.components.")} == {"streamlit"}


def test_an_upload_arrives_when_streamlit_has_moved_its_internals(monkeypatch):
    def page():
        import streamlit as st  # noqa: PLC0415

        from lib.ui.widgets.uploads import arrivals, take_uploads  # noqa: PLC0415

        take_uploads("files", "Files")
        for name, read in arrivals("files"):
            st.text(f"{name} {read().decode()}")

    app = AppTest.from_function(page, default_timeout=60).run()
    real_import = builtins.__import__

    def moved(name, scope=None, *arguments, **options):
        if name.startswith("streamlit.") and (scope or {}).get("__name__", "").startswith("lib."):
            raise ModuleNotFoundError(name)
        return real_import(name, scope, *arguments, **options)

    monkeypatch.setattr(builtins, "__import__", moved)
    app.file_uploader[0].set_value(("a.txt", b"ink", "text/plain")).run()
    assert not app.exception and [text.value for text in app.text] == ["a.txt ink"]
