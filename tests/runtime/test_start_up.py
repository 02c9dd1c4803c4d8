"""The command's start-up, in fresh processes, where nothing has been compiled or imported."""

import subprocess
import sys

import numba
import pytest
from PIL import Image

import lib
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
