"""What the code imports, against what the project declares."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions, version

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.helpers import ROOT

PRODUCT = [*ROOT.glob("lib/**/*.py"), *ROOT.glob("pages/*.py"), ROOT / "streamlit_app.py"]
OURS = {"lib", "tests", "benchmarks", "docs"}
# Installed packages say which modules they provide. This one is installed only for benchmarks.
PROVIDERS = {"faiss": ["faiss-cpu"], "oxipng": ["pyoxipng"]} | packages_distributions()


def requirements():
    lines = (ROOT / "requirements.txt").read_text("utf-8").splitlines()
    return [Requirement(line) for line in lines if line and line[0] != "#"]


def imports(node):
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    else:
        for child in ast.iter_child_nodes(node):
            yield from imports(child)


def imported_by(files):
    return {name for file in files for name in imports(ast.parse(file.read_bytes()))}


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
    extras = project["project"]["optional-dependencies"].values()
    groups = project["dependency-groups"] | {None: [need for extra in extras for need in extra]}
    needs = [*requirements(), *map(Requirement, groups[group])]
    declared = {canonicalize_name(need.name) for need in needs}
    modules = {name.split(".")[0] for name in imported_by(files)} - sys.stdlib_module_names - OURS
    assert "numpy" in modules
    assert not {
        module
        for module in modules
        if declared.isdisjoint(map(canonicalize_name, PROVIDERS.get(module, [module])))
    }


def test_only_the_tested_minor_version_of_streamlit_is_allowed():
    major, minor = map(int, version("streamlit").split(".")[:2])
    allowed = next(need.specifier for need in requirements() if need.name == "streamlit")
    near = [f"{major}.{minor + step}.0" for step in (-1, 0, 1)]
    assert list(allowed.filter(near)) == [near[1]]


def test_streamlits_private_parts_are_used_in_one_folder():
    """They are its submodules, and the names in its markup. The `st-key-` classes are public."""
    private = re.compile(
        r"(import|from) streamlit\.(?!components)|from streamlit import|\bst\.(runtime|_)"
        r"|data-test|\.st[A-Z]|st-emotion"
    )
    files = PRODUCT + [
        file for kind in ("js", "css", "html") for file in ROOT.glob(f"lib/**/*.{kind}")
    ]
    folders = {file.parent for file in files if private.search(file.read_text("utf-8"))}
    assert folders == {ROOT / "lib/ui/server/internals"}


def test_only_a_cluster_needs_dask():
    assert not {"dask", "distributed"} & {need.name for need in requirements()}
    users = {
        file.name
        for file in PRODUCT
        if any(name.split(".")[0] in ("dask", "distributed") for name in imported_by([file]))
    }
    assert users == {"cluster.py"}
