"""Timing, and reading a folder of images."""

import argparse
import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from importlib.metadata import version
from pathlib import Path
from time import perf_counter
from typing import TypeVar

import numpy as np

from lib import load_image
from lib.reading.decode import EXTENSIONS

Value = TypeVar("Value")
Job = Callable[[], object]


def folder_argument(description: str | None) -> Path:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", type=Path, help="a folder of images")
    return parser.parse_args().folder


def images_in(folder: Path) -> Iterator[tuple[str, np.ndarray]]:
    for path in sorted(folder.iterdir()):
        if path.suffix[1:].lower() in EXTENSIONS:
            yield path.stem, load_image(path).rgb


def timed(function: Callable[[], Value], runs: int = 3) -> tuple[float, Value]:
    """The median time of `runs` calls, and the last value."""
    times = []
    for _ in range(runs):
        started = perf_counter()
        value = function()
        times.append(perf_counter() - started)
    return float(np.median(times)), value


def timed_in_turns(ours: Job, theirs: Job, runs: int) -> np.ndarray:
    """The median time of each. They take turns, so that a busy spell slows both."""
    ours()  # The first run may compile.
    return np.median([[timed(job, 1)[0] for job in (ours, theirs)] for _ in range(runs)], axis=0)


def megabytes(field: str, process: int | str = "self") -> float:
    """From Linux: "VmRSS" is the memory in use, and "VmHWM" its peak."""
    status = Path(f"/proc/{process}/status").read_text()
    return int(status.partition(f"{field}:")[2].split()[0]) * 1024 / 1e6


def fewhue(*arguments: str | Path) -> None:
    """Run this checkout's command in a new process, with cached bytecode as an install has."""
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parent.parent)}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    command = [sys.executable, "-m", "lib", *map(str, arguments)]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)


def geometric_mean(values: Sequence[float] | np.ndarray) -> np.ndarray:
    return np.exp(np.mean(np.log(values), axis=0))


def print_versions(*packages: str) -> None:
    print(", ".join(f"{name} {version(name)}" for name in ("numba", "numpy", *packages)))
