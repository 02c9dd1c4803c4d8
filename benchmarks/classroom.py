"""Thirty users at once on a bare server on loopback, then a big photo: latency and peak memory.

Each user's results are checked against the library's. Peak memory is read from Linux's /proc.
"""

import argparse
import io
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import numpy as np
from PIL import Image

from benchmarks.common import images_in
from benchmarks.server import Server, serving
from benchmarks.session import Session
from lib import load_image, quantize, segment

USERS = 30


def memory(server: Server) -> str:
    lines = Path(f"/proc/{server.pid}/status").read_text().splitlines()
    sizes = {line.split()[0]: int(line.split()[1]) * 1024 / 1e6 for line in lines if " kB" in line}
    return f"{sizes['VmRSS:']:.0f} MB now, {sizes['VmHWM:']:.0f} MB at the peak"


def lesson(
    server: Server, photo: bytes, together: Barrier
) -> tuple[dict[str, float], list[np.ndarray], Session]:
    """One user's round of the pages: the seconds that each step took, and the results shown."""
    session, seconds, shown = Session(server.url), {}, []
    steps = {
        "open": lambda: session.visit("Quantization"),
        "upload": lambda: session.upload("Quantization", "", "photo.jpg", photo),
        "16 colors": lambda: session.visit("Quantization", "colors=16"),
        "segment": lambda: session.visit("Segmentation"),
        "compare": lambda: session.visit("Comparison"),
        "lessons": lambda: session.visit("Lessons"),
    }
    for name, step in steps.items():
        together.wait(timeout=600)  # The worst case: everyone clicks at the same moment.
        started = time.perf_counter()
        step()
        seconds[name] = time.perf_counter() - started
        if name in ("16 colors", "segment"):
            shown.append(session.shown_result())
    return seconds, shown, session


def run_class(server: Server, photos: list[bytes]) -> None:
    together = Barrier(len(photos))
    with ThreadPoolExecutor(len(photos)) as users:
        lessons = list(users.map(lambda photo: lesson(server, photo, together), photos))
    print(f"{len(photos)} at once: {memory(server)}")
    for step in lessons[0][0]:
        times = [seconds[step] for seconds, _, _ in lessons]
        print(f"  {step:10} median {np.median(times):.1f} s, slowest {max(times):.1f} s")
    for photo, (_, shown, session) in zip(photos, lessons, strict=True):
        session.close()
        picture = load_image(photo)
        alone = quantize(picture, 16, "kernel-fuzzy"), segment(picture)
        for pixels, result in zip(shown, alone, strict=True):
            if not np.array_equal(pixels, result.to_rgb()[picture.window(max(pixels.shape))]):
                raise SystemExit("A user saw a result that differs from their own.")
    time.sleep(2)
    print(f"  all results as if alone; after leaving: {memory(server)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder of photos")
    parser.add_argument("big", type=Path, help="a photo of about 24 MP")
    options = parser.parse_args()
    originals = [rgb for _, rgb in images_in(options.folder)]
    photos = []
    for user in range(USERS):
        stream = io.BytesIO()
        image = Image.fromarray(originals[user % len(originals)])
        image.resize((1224, 816 - user)).save(stream, "JPEG", quality=92)
        photos.append(stream.getvalue())
    big = options.big.read_bytes()
    for group in photos, [big], [big] * 3 + photos[:5]:
        # An empty cache, as on a public host: the compiler's memory counts too.
        with (
            tempfile.TemporaryDirectory() as cache,
            serving(NUMBA_CACHE_DIR=cache, NUMBA_THREADING_LAYER="workqueue") as server,
        ):
            run_class(server, group)


if __name__ == "__main__":
    main()
