import errno
import os
import runpy
import shutil
import subprocess
import sys
import textwrap
import threading
import weakref
from pathlib import Path

import numpy as np
import pytest
from numba.core.caching import IndexDataCacheFile

from lib.runtime import threads
from tests.support.helpers import ROOT


def test_a_busy_pool_neither_blocks_a_caller_nor_keeps_its_arrays():
    release = threading.Event()
    for _ in range(threads.WORKERS):
        threads._POOL.submit(release.wait)
    try:
        array = np.arange(5)
        alive = weakref.ref(array)
        assert threads.parallel_map(array.__getitem__, [3, 1, 4]) == [3, 1, 4]
        del array
        assert alive() is None
    finally:
        release.set()


def run(program):
    """What a fresh interpreter prints. It has two workers on any machine."""
    done = subprocess.run(
        [sys.executable, "-c", textwrap.dedent(program)],
        cwd=ROOT,
        env=os.environ | {"NUMBA_NUM_THREADS": "2"},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    return done.stdout.split()


def test_a_thread_that_outlives_the_main_one_can_call():
    program = """
        import threading
        from lib.runtime.threads import parallel_map

        def late():
            threading.main_thread().join()
            print(*parallel_map(abs, [-1, -2, -3]))

        threading.Thread(target=late).start()
    """
    assert run(program) == ["1", "2", "3"]


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_child_processes_have_working_threads_and_give_the_same_labels():
    program = """
        import multiprocessing, threading
        import joblib
        from lib import apply_palette, Palette
        from lib.runtime.threads import parallel_map
        from tests.support.helpers import noise

        def work(_):
            both = threading.Barrier(2, timeout=30)  # Passed only by two threads at once.
            parallel_map(lambda _: both.wait(), [0, 1])
            palette = Palette.of([(0, 0, 0), (255, 0, 0), (255, 255, 255)])
            return apply_palette(noise(600, 600), palette).labels.tobytes()

        expected = [work(0)]
        with multiprocessing.get_context("fork").Pool(1) as pool:
            print(pool.map(work, [0]) == expected)
        print(joblib.Parallel(2)([joblib.delayed(work)(0)]) == expected)
    """
    assert run(program) == ["True", "True"]


def load_kernel(folder, factor):
    path = folder / "cached_kernel.py"
    source = f"from lib.runtime.compiled import kernel\n@kernel\ndef f(x): return x * {factor}\n"
    if not path.exists() or path.read_text() != source:
        path.write_text(source)
    return runpy.run_path(str(path), run_name=__name__)["f"]


def test_a_full_disk_means_compiling_again_and_never_stale_code(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    assert load_kernel(tmp_path, 2)(1) == 2
    with monkeypatch.context() as patch:
        patch.setattr(IndexDataCacheFile, "_save_data", full)
        assert load_kernel(tmp_path, 30)(1) == 30
    assert load_kernel(tmp_path, 30)(1) == 30
    cached = load_kernel(tmp_path, 30)
    assert cached(1) == 30 and cached.stats.cache_hits


@pytest.mark.parametrize("damage", ["vanished", "unwritable", "truncated"])
def test_a_broken_cache_means_running_uncached(tmp_path, damage):
    load_kernel(tmp_path, 2)(1)
    function = load_kernel(tmp_path, 2)
    cache = Path(function.stats.cache_path)
    if damage == "truncated":
        for file in cache.iterdir():
            file.write_bytes(b"")
    else:
        shutil.rmtree(cache)
        if damage == "unwritable":
            cache.touch()
    assert function(4) == 8
