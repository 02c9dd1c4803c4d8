"""numba's disk cache keeps the constants and kernels that a kernel used when it was compiled.

It notices only changes to the kernel's own file, so a kernel must take neither from another.
"""

import ast
import dis
import importlib
import inspect
import types
from pathlib import Path

import numba
import numpy as np
import pytest
from numba.extending import is_jitted

import lib
from lib.runtime.compiled import free_pass_managers

ROOT = Path(lib.__file__).parent
KERNEL_MODULES = [
    ".".join(path.relative_to(ROOT.parent).with_suffix("").parts)
    for path in sorted(ROOT.rglob("*.py"))
    if any(word in path.read_text("utf-8") for word in ("lib.runtime.compiled", "numba"))
]


def imported_from_lib(module):
    names = set()
    for node in ast.walk(ast.parse(inspect.getsource(module))):
        if isinstance(node, ast.ImportFrom):
            if node.level or node.module.split(".")[0] == "lib":
                names |= {alias.asname or alias.name for alias in node.names}
        elif isinstance(node, ast.Import):
            ours = [alias for alias in node.names if alias.name.split(".")[0] == "lib"]
            names |= {alias.asname or "lib" for alias in ours}
    return names


def global_names(code):
    names = {step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"}
    inner = [value for value in code.co_consts if isinstance(value, types.CodeType)]
    return names.union(*map(global_names, inner))


def kernels(module):
    functions = [value.py_func for value in vars(module).values() if is_jitted(value)]
    return [function for function in functions if function.__module__ == module.__name__]


def borrowed(module):
    """Each kernel's name, paired with each name that it takes from another file of lib."""
    imported = imported_from_lib(module)
    return {
        (function.__name__, name)
        for function in kernels(module)
        for name in global_names(function.__code__) & imported
    }


@pytest.mark.parametrize("name", KERNEL_MODULES)
def test_kernels_use_nothing_from_other_files(name):
    assert borrowed(importlib.import_module(name)) == set()


def test_the_search_finds_kernels():
    assert "lib.artwork.edges" in KERNEL_MODULES
    assert kernels(importlib.import_module("lib.artwork.edges"))


FAULTY = """
import lib.artwork.inks
from lib.artwork import ycc
from lib.artwork.edges import _residual
from lib.artwork.ycc import BLOCK, BLOCK_BITS as BITS
from lib.runtime.compiled import kernel

OWN = 2

@kernel
def constant(x): return x // BLOCK

@kernel
def nested(x):
    def inner(): return x >> BITS
    return inner()

@kernel
def through_module(): return ycc.BLOCK + lib.artwork.inks.MAX_INKS

@kernel
def call(x): return _residual(x, x, x)

@kernel
def innocent(ycc): return ycc.BLOCK * OWN
"""


def test_each_way_of_borrowing_is_caught(tmp_path, monkeypatch):
    (tmp_path / "faulty_kernels.py").write_text(FAULTY)
    monkeypatch.syspath_prepend(tmp_path)
    assert borrowed(importlib.import_module("faulty_kernels")) == {
        ("constant", "BLOCK"),
        ("nested", "BITS"),
        ("through_module", "ycc"),
        ("through_module", "lib"),
        ("call", "_residual"),
    }


@pytest.mark.skipif(numba.version_info.short != (0, 68), reason="Only this numba's leak is known.")
def test_the_compilers_pass_managers_are_freed_and_kernels_still_compile(monkeypatch):
    from llvmlite.binding import newpassmanagers as managers  # noqa: PLC0415

    freed, dispose = set(), managers.NewPassManager._dispose
    kinds = managers.ModulePassManager, managers.FunctionPassManager
    for kind in kinds:
        monkeypatch.setattr(kind, "_dispose", kind._dispose)  # Puts it back afterward.
    monkeypatch.setattr(
        managers.NewPassManager, "_dispose", lambda own: (freed.add(type(own)), dispose(own))
    )
    free_pass_managers()
    assert numba.njit(lambda values: values.sum())(np.arange(5)) == 10
    assert freed == set(kinds)
