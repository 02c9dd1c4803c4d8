"""Time and peak memory of `fewhue measure` on JPEG-tiled slides, beside decoding them alone."""

import argparse
import json
import os
import subprocess
import sys
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time
from typing import Any

import imagecodecs
import numpy as np
import tifffile

from lib import load_image, segment
from lib.palettes import writer_for
from lib.runtime.threads import WORKERS, spans

_SIDE = 256
# The peak is read from Linux, because `getrusage` would count the parent's memory too.
_COMMAND = """
import atexit, time, lib.cli
peak = lambda: open("/proc/self/status").read().split("VmHWM:")[1].split()[0]
atexit.register(lambda: print(time.process_time(), peak(), sep="\\n"))
lib.cli.start()
"""


def write_slide(path: Path, rgb: np.ndarray, gigapixels: float) -> None:
    """A square slide that repeats the picture's tiles, each encoded once."""
    tiles = [
        imagecodecs.jpeg8_encode(rgb[y : y + _SIDE, x : x + _SIDE].copy(), level=80)
        for y in range(0, len(rgb) - _SIDE + 1, _SIDE)
        for x in range(0, rgb.shape[1] - _SIDE + 1, _SIDE)
    ]
    across = round((gigapixels * 1e9) ** 0.5 / _SIDE)
    with tifffile.TiffWriter(path, bigtiff=True) as file:
        file.write(
            islice(cycle(map(bytes, tiles)), across**2),
            shape=(across * _SIDE, across * _SIDE, 3),
            dtype=np.uint8,
            tile=(_SIDE, _SIDE),
            compression="jpeg",
        )


def decode(path: Path) -> tuple[float, float]:
    """The seconds and CPU seconds to decode every tile on all cores, and keep none."""
    started, used = perf_counter(), process_time()
    with tifffile.TiffFile(path) as file, ThreadPoolExecutor(WORKERS) as pool:
        page, handle = file.pages.first, file.filehandle.fileno()

        def run(part: slice) -> None:
            for index in range(part.start, part.stop):
                content = os.pread(handle, page.databytecounts[index], page.dataoffsets[index])
                page.decode(content, index)

        deque(pool.map(run, spans(len(page.dataoffsets), 64)), maxlen=0)
    return perf_counter() - started, process_time() - used


def run_command(*arguments: object) -> tuple[float, float, float, Any]:
    """The command's seconds, CPU seconds and peak megabytes, and what it printed."""
    command = [sys.executable, "-c", _COMMAND, *map(str, arguments), "--json"]
    started = perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    seconds = perf_counter() - started
    printed, cpu, peak = map(json.loads, done.stdout.splitlines())
    return seconds, cpu, peak / 1024, printed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("image", type=Path, help="a large micrograph")
    parser.add_argument("gigapixels", type=float, nargs="*", default=[0.1, 1, 5])
    options = parser.parse_args()
    rgb = load_image(options.image).rgb
    print("| Pixels counted | Decode, s | Measure, s | Ratio | Ratio of CPU time | Peak, MB |")
    with TemporaryDirectory() as folder:
        path, palette = Path(folder, "slide.tif"), Path(folder, "classes.json")
        palette.write_bytes(writer_for(".json")(segment(rgb, 4).model))
        write_slide(path, rgb, 0.06)
        run_command("measure", path, "--palette", palette)  # It compiles the kernels.
        for size in options.gigapixels:
            write_slide(path, rgb, size)
            floor, floor_cpu = decode(path)
            seconds, cpu, peak, rows = run_command("measure", path, "--palette", palette)
            pixels = sum(row["pixels"] for row in rows)
            cells = f"{floor:.1f} | {seconds:.1f} | {seconds / floor:.1f} | {cpu / floor_cpu:.1f}"
            print(f"| {pixels:,} | {cells} | {peak:.0f} |", flush=True)


if __name__ == "__main__":
    main()
