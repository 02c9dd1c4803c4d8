"""The command's start-up, in fresh processes, where nothing has been compiled or imported."""

import os
import subprocess
import sys

import numba
import pytest
from PIL import Image

import lib
from benchmarks.server import serving
from lib.runtime import compiled
from tests.support.helpers import ROOT, photo


def modules_after(arguments, before=""):
    script = f"import sys, lib.cli\n{before}\nassert not lib.cli.main(sys.argv[1:])\n"
    command = [sys.executable, "-c", script + "print(*sys.modules)", *map(str, arguments)]
    return set(subprocess.check_output(command, cwd=ROOT, text=True).splitlines()[-1].split())


@pytest.mark.skipif(
    numba.version_info.short > compiled._NEWEST_CHECKED_NUMBA, reason="It loads the slow way."
)
def test_cached_kernels_load_without_the_compiler_and_give_the_same_file(tmp_path):
    Image.fromarray(photo()).save(tmp_path / "in.png")
    line = ["quantize", tmp_path / "in.png", "--colors=16", "--dither=floyd-steinberg", "-o"]
    changed_numba = "from lib.runtime import compiled; compiled._start_runtime = None"
    assert "scipy.linalg" in modules_after([*line, tmp_path / "slow.png"], changed_numba)
    assert not {"scipy.linalg", "skimage"} & modules_after([*line, tmp_path / "fast.png"])
    assert (tmp_path / "fast.png").read_bytes() == (tmp_path / "slow.png").read_bytes()


def test_every_public_name_loads():
    assert [getattr(lib, name).__name__ for name in lib.__all__] == lib.__all__
    assert set(lib.__all__) <= set(dir(lib)) and not hasattr(lib, "quantise")


def test_the_command_says_once_that_it_compiles_and_not_when_it_loads(tmp_path):
    """The command's work is replaced by two small kernels, which a thread of the pool calls."""
    script = tmp_path / "command.py"
    script.write_text(
        """
import sys
import lib.cli.quantize
from lib.runtime import compiled, threads

@compiled.kernel
def double(x):
    return 2 * x

def run(options):
    for value in 1, 1.5:
        threads._POOL.submit(double, value).result()
        print("called", file=sys.stderr)
    return 0

lib.cli.quantize.run = run
lib.cli.start()
"""
    )

    def said():
        environment = os.environ | {"PYTHONPATH": str(ROOT), "NUMBA_CACHE_DIR": str(tmp_path)}
        command = [sys.executable, script, "quantize", "in.png", "-o", "out.png"]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
        assert not done.stdout
        return [line for line in done.stderr.splitlines() if line != "Starting..."]

    first, *others = said()
    assert first.startswith("fewhue: Compiling") and others == ["called", "called"]
    assert said() == ["called", "called"]


def test_sigterm_ends_the_app_cleanly(capfd):
    script = """
import sys, lib.cli
try:
    lib.cli.start()
except SystemExit as end:
    print(repr(end), file=sys.stderr)
"""
    with serving([sys.executable, "-c", script, "app"]):
        pass  # Leaving the block sends SIGTERM.
    errors = capfd.readouterr().err
    assert "SystemExit(0)" in errors and "Traceback" not in errors
