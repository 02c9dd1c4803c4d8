"""How time and peak memory grow from 2.4 to 24 MP, on the folder's largest image and on noise."""

import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks.common import folder_argument, images_in, timed
from lib import quantize, segment

JOBS: dict[str, Callable[[np.ndarray], object]] = {
    "segment, K = 4": partial(segment, clusters=4),
    "segment, K = 16": partial(segment, clusters=16),
    "quantize, 256": partial(quantize, colors=256),
    "quantize, auto": quantize,
}


def peak_bytes(job: Callable[[], object]) -> int:
    """NumPy's and numba's allocations are both traced."""
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main() -> None:
    photo = max((rgb for _, rgb in images_in(folder_argument(__doc__))), key=np.size)
    noise = np.random.default_rng(0).integers(256, size=photo.shape, dtype=np.uint8)
    for name, large in ("photo", photo), ("noise", noise):
        small = large[::10].copy()
        print(f"{name}: {small.size / 3e6:.1f} and {large.size / 3e6:.1f} MP")
        for title, job in JOBS.items():
            job(small)
            times = [timed(partial(job, rgb))[0] * 1000 for rgb in (small, large)]
            peaks = [peak_bytes(partial(job, rgb)) / 1e6 for rgb in (small, large)]
            print(
                f"  {title:16} {times[0]:5.0f} to {times[1]:5.0f} ms ({times[1] / times[0]:.1f}×); "
                f"{peaks[0]:3.0f} to {peaks[1]:3.0f} MB "
                f"({peaks[1] * 3e6 / large.size:.1f} bytes a pixel)"
            )


if __name__ == "__main__":
    main()
