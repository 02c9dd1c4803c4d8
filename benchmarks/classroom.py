"""Thirty users at once on a bare server on loopback, then a big photo: latency and peak memory.

Each user's results are checked against the library's. Peak memory is read from Linux's /proc.
"""

import argparse
import io
import itertools
import os
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.common import images_in, megabytes, timed
from benchmarks.server import BARE_COMMAND, ROOT, Server, serving
from benchmarks.session import Session
from lib import load_image, quantize, segment

USERS = 30
PARTS = "warm", "cold", "big", "mixed", "neighbors"


def memory(server: Server) -> str:
    now, peak = (megabytes(field, server.pid) for field in ("VmRSS", "VmHWM"))
    return f"{now:.0f} MB now, {peak:.0f} MB at the peak"


def cpu_seconds(server: Server) -> float:
    fields = Path(f"/proc/{server.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def wait_until_idle(server: Server) -> float:
    """Returns the seconds that it took."""
    started, before = time.perf_counter(), -1.0
    while (now := cpu_seconds(server)) - before > 0.03:
        before = now
        time.sleep(0.5)
    return time.perf_counter() - started - 0.5


def seconds(step: Callable[..., object], *arguments: object) -> float:
    return timed(partial(step, *arguments), 1)[0]


def run_class(server: Server, photos: list[bytes]) -> None:
    sessions = [Session(server.url) for _ in photos]
    steps: dict[str, Callable[[Session, bytes], None]] = {
        "open": lambda session, _: session.visit("Quantization"),
        "upload": lambda session, photo: session.upload("Quantization", "", "photo.jpg", photo),
        "16 colors": lambda session, _: session.visit("Quantization", "colors=16"),
        "segment": lambda session, _: session.visit("Segmentation"),
        "compare": lambda session, _: session.visit("Comparison"),
        "lessons": lambda session, _: session.visit("Lessons"),
        "a lesson": lambda session, _: session.visit("Lessons", "lesson=pyramid"),
    }
    shown = []
    with ThreadPoolExecutor(len(photos)) as users:
        for name, step in steps.items():  # The worst case: everyone clicks at the same moment.
            before = cpu_seconds(server)
            times = list(users.map(partial(seconds, step), sessions, photos))
            print(
                f"  {name:10} median {np.median(times):.1f} s, slowest {max(times):.1f} s, "
                f"{(cpu_seconds(server) - before) / len(photos):.2f} CPU s a user; "
                f"{memory(server)}"
            )
            if name == "segment":  # The page opens on an overlay, which the library does not draw.
                for session in sessions:
                    session.visit("Segmentation", "style=mean")
            if name in ("16 colors", "segment"):
                shown.append([session.shown_result() for session in sessions])
    for photo, session, *seen in zip(photos, sessions, *shown, strict=True):
        session.close()
        picture = load_image(photo)
        alone = quantize(picture, 16, "kernel-fuzzy"), segment(picture)
        for pixels, result in zip(seen, alone, strict=True):
            if not np.array_equal(pixels, result.to_rgb()[picture.window(max(pixels.shape))]):
                raise SystemExit("A user saw a result that differs from their own.")
    time.sleep(2)
    print(f"  all results as if alone; after leaving: {memory(server)}")


def run_neighbors(server: Server, big: bytes, small: bytes) -> None:
    """One user changes the count again and again, while another does slow work."""
    quick, slow = Session(server.url), Session(server.url)
    for session, photo in (quick, small), (slow, big):
        session.visit("Quantization")
        session.upload("Quantization", "", "photo.jpg", photo)
    counts = itertools.cycle(range(2, 33))
    for name, page, query in (
        ("a comparison", "Comparison", ""),
        ("a large speck size", "Quantization", "colors=64&specks=500"),
    ):
        with ThreadPoolExecutor(1) as other:
            work, waits = other.submit(seconds, slow.visit, page, query), []
            while not work.done():
                waits.append(seconds(quick.visit, "Quantization", f"colors={next(counts)}"))
        print(f"  behind {name} of {work.result():.1f} s, a redraw took at most {max(waits):.1f} s")
    slow.start("Comparison", "colors=200")
    time.sleep(1)
    slow.close()
    print(f"  work stopped {wait_until_idle(server):.1f} s after its tab closed; {memory(server)}")
    quick.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder of photos")
    parser.add_argument("big", type=Path, help="a photo of about 24 MP")
    parser.add_argument("--users", type=int, default=USERS)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    originals = [rgb for _, rgb in images_in(options.folder)]
    photos = []
    for user in range(options.users):
        stream = io.BytesIO()
        image = Image.fromarray(originals[user % len(originals)])
        image.resize((1224, 816 - user)).save(stream, "JPEG", quality=92)
        photos.append(stream.getvalue())
    big = options.big.read_bytes()
    groups = {"warm": photos, "cold": photos, "big": [big], "mixed": [big] * 3 + photos[:5]}
    for part in options.parts:
        print(f"{part}:")
        with tempfile.TemporaryDirectory() as empty:
            # As on a public host that wakes up. The compiler's memory counts too.
            cache = {"NUMBA_CACHE_DIR": empty} if part in ("cold", "big") else {}
            with serving(BARE_COMMAND, ROOT, NUMBA_THREADING_LAYER="workqueue", **cache) as server:
                if not cache:
                    first = Session(server.url)
                    first.visit("Lessons")  # It starts the compiling, and works out no sample.
                    first.close()
                    wait_until_idle(server)
                if part == "neighbors":
                    run_neighbors(server, big, photos[0])
                else:
                    run_class(server, groups[part])


if __name__ == "__main__":
    main()
