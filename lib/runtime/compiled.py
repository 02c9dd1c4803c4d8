"""How Fewhue compiles its inner loops.

A kernel calls only kernels of its own file: numba's disk cache does not notice changes in others.
"""

import pickle
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba import extending
from numba.core import event
from numba.core.caching import FunctionCache

Function = TypeVar("Function", bound=Callable[..., Any])

_CACHE_FAILURES = OSError, EOFError, pickle.UnpicklingError  # The last two mean a truncated file.
# The shortcuts below use private parts of numba, and a symbol that LLVM misses ends the process.
# So a later numba loads the slow way, until this is raised and the tests pass with it.
_NEWEST_CHECKED_NUMBA = 0, 68


class _OptionalCache(FunctionCache):
    """numba's disk cache, except that a failing disk costs a compilation and not the call."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        if numba.version_info.short <= _NEWEST_CHECKED_NUMBA:
            with suppress(Exception):  # Whatever goes wrong, numba's own way comes next.
                return self._load_without_compiler(sig, target_context)
        try:
            return super().load_overload(sig, target_context)
        except _CACHE_FAILURES:
            return None

    def _load_without_compiler(self, sig: Any, target_context: Any) -> Any:
        """numba first imports all that it could compile, SciPy's BLAS included, in a third of a
        second. Finished code needs only the memory runtime, and a compilation imports the rest.
        """
        _start_runtime(target_context)
        return self._load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except _CACHE_FAILURES:
            # numba writes the index before the code, so it may now point at an older version's.
            with suppress(OSError):
                Path(self._cache_file._index_path).unlink()


def _start_runtime(target_context: Any) -> None:
    import_module("numba.core.runtime").rtsys.initialize(target_context)


def free_pass_managers() -> None:
    """Mend a leak of about 90 MB in a process that compiles every method, as a new server does.

    llvmlite's pass managers inherit an empty `_dispose` ahead of their own, so none is ever freed.
    """
    if numba.version_info.short == _NEWEST_CHECKED_NUMBA:
        managers = import_module("llvmlite.binding.newpassmanagers")
        for kind in managers.ModulePassManager, managers.FunctionPassManager:
            kind._dispose = managers.NewPassManager._dispose


@contextmanager
def preparing_kernels() -> Iterator[None]:
    """Do what the first kernel would wait for on another core, while the block decodes a file."""

    def prepare() -> None:
        with suppress(Exception):  # These parts of numba are private. A kernel does without this.
            _start_runtime(import_module("numba.core.registry").cpu_target.target_context)
            import_module("numba.np.arrayobj")  # Every kernel that makes an array refers to it.

    thread = threading.Thread(target=prepare)
    thread.start()
    try:
        yield
    finally:
        thread.join()


class _FirstCompilation(event.Listener):
    def __init__(self, announce: Callable[[], None]) -> None:
        self._announce = cache(announce)  # numba compiles under one lock, so this runs once.

    def on_start(self, _event: event.Event) -> None:
        self._announce()

    def on_end(self, _event: event.Event) -> None:
        pass


def on_first_compilation(announce: Callable[[], None]) -> None:
    """Call `announce` before any thread next compiles. Loading from the cache is no compiling."""
    event.register("numba:compile", _FirstCompilation(announce))


def kernel(function: Function) -> Function:
    """Compile on first use, without the GIL. Arguments must hold no NaN or infinity."""
    compiled: Any = numba.njit(nogil=True, fastmath=True, error_model="numpy")(function)
    with suppress(RuntimeError, OSError):  # No cache folder is writable, as in a read-only install.
        compiled._cache = _OptionalCache(function)  # As `cache=True` does with numba's own class.
    return cast(Function, compiled)


def intrinsic(definition: Callable[..., Any]) -> Callable[..., Any]:
    """An operation written in LLVM's own terms, for kernels to call."""
    return extending.intrinsic(definition)


def frozen(array: np.ndarray) -> np.ndarray:
    """A contiguous, read-only view, so that callers' arrays never need a second compilation."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view
