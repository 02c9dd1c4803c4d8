"""The heaviest jobs of the app, each alone and then all at once: the peak memory.

The server's queue, store and costs are the app's own, in a process that has imported the pages and
warmed up. Peak memory is read from Linux's /proc.
"""

import argparse
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import tifffile
from PIL import Image

from benchmarks.common import megabytes
from lib.comparing.warm_up import warm_up_in_background
from lib.measuring.objects import ObjectMap, ObjectOptions, Objects
from lib.model.picture import ImageError, Picture
from lib.model.result import Result
from lib.model.settings import Settings
from lib.ui.busy import admitted
from lib.ui.server import STORE
from lib.ui.server.costs import download_cost
from lib.ui.server.heap import trim_heaps
from lib.ui.source import SessionImage
from lib.writing.svg import svg_bytes

GOAL_MEGABYTES = 690
_OWNER = "benchmark"


def write_cube(path: Path, dtype: str) -> None:
    values = np.random.default_rng(0).integers(16, size=(256, 256, 1024), dtype=dtype)
    tifffile.imwrite(
        path,
        values,
        photometric="minisblack",
        planarconfig="contig",
        compression="zlib" if dtype == "uint16" else None,  # An upload may have 100 MB.
        compressionargs={"level": 1},
    )


def write_grainy(path: Path, photo: Path, side: int) -> None:
    pixels = np.asarray(Image.open(photo).convert("RGB").resize((side, side)))
    grain = np.random.default_rng(0).normal(0, 10, pixels.shape)
    Image.fromarray((pixels + grain).clip(0, 255).astype(np.uint8)).save(path)


def reduce_cube(source: SessionImage) -> None:
    source.reduce(Settings("quantize", colors=16)).value()


def download_svg(source: SessionImage) -> None:
    result = source.reduce(Settings("quantize", colors=256, method="octree")).value()
    with admitted(download_cost(result, ".svg")):
        svg_bytes(result)


def count_objects(source: SessionImage) -> None:
    source.run(_objects, source.reduce(Settings("segment", colors=4)), ObjectOptions()).value()


def _objects(_picture: Picture, result: Result, options: ObjectOptions) -> ObjectMap:
    return Objects.of(result, options).map(result.shape)


def attempt(job: Callable[[SessionImage], None], path: Path) -> str:
    try:
        job(SessionImage.of(path.name, path.read_bytes, _OWNER))
    except ImageError as error:
        return f"refused ({str(error).partition(',')[0]})"
    return "done"


def peak_megabytes(name: str, jobs: list[Callable[[], str]]) -> float:
    STORE.forget(_OWNER)
    trim_heaps()
    Path("/proc/self/clear_refs").write_text("5")  # Starts the peak afresh.
    started = time.process_time()
    with ThreadPoolExecutor(len(jobs)) as users:
        outcomes = list(users.map(lambda job: job(), jobs))
    peak = megabytes("VmHWM")
    seconds = time.process_time() - started
    print(f"{name:26} {peak:4.0f} MB {seconds:5.1f} CPU s  {', '.join(outcomes)}", flush=True)
    return peak


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photo", type=Path, help="a photo of about 24 MP")
    parser.add_argument("micrograph", type=Path, help="a micrograph of about 23 MP")
    options = parser.parse_args()
    for page in "quantization", "segmentation", "comparison":
        import_module(f"lib.ui.panels.{page}")
    warm_up_in_background()
    for thread in threading.enumerate():
        if thread.name == "fewhue-warm-up":
            thread.join()
    with TemporaryDirectory() as name:
        folder, jobs = Path(name), {}
        for dtype in "uint8", "uint16":
            write_cube(path := folder / f"{dtype}.tif", dtype)
            jobs[f"1,024 bands of {dtype}"] = partial(attempt, reduce_cube, path)
        for side in 500, 1000:
            write_grainy(path := folder / f"{side}.png", options.photo, side)
            jobs[f"SVG, grainy {side} × {side}"] = partial(attempt, download_svg, path)
        for kind in "photo", "micrograph":
            jobs[f"Objects of the {kind}"] = partial(attempt, count_objects, vars(options)[kind])
        peaks = [peak_megabytes(name, [job]) for name, job in jobs.items()]
        peaks.append(peak_megabytes("All at once", list(jobs.values())))
    return int(max(peaks) > GOAL_MEGABYTES)


if __name__ == "__main__":
    sys.exit(main())
