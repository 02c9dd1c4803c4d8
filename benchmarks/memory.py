"""Peak memory beyond the input: of the methods, and of the per-pixel functions.

The methods run on the folder's largest image, a tenth of it, and noise. The functions run on 2.4 MP
of noise, and the benchmark fails if one takes over three times its output.
"""

import sys
import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks.common import Job, folder_argument, images_in
from lib import munsell_to_rgb, nbs_distance, quantize, rgb_to_munsell, segment

GOAL = 3
METHODS: dict[str, Callable[[np.ndarray], object]] = {
    "segment, K = 4": partial(segment, clusters=4),
    "segment, K = 16": partial(segment, clusters=16),
    "quantize, 256": partial(quantize, colors=256),
    "quantize, auto": quantize,
}


def peak_bytes(job: Job) -> int:
    """NumPy's and numba's allocations are both traced."""
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def print_growth(name: str, large: np.ndarray) -> None:
    small = large[::10].copy()
    print(f"{name}, from {small.size / 3e6:.1f} to {large.size / 3e6:.1f} MP")
    for title, method in METHODS.items():
        method(small)
        low, high = (peak_bytes(partial(method, rgb)) for rgb in (small, large))
        each = 3 * high / large.size
        print(f"  {title:16} {low / 1e6:3.0f} to {high / 1e6:3.0f} MB ({each:.1f} bytes a pixel)")


def main() -> int:
    photo = max((rgb for _, rgb in images_in(folder_argument(__doc__))), key=np.size)
    print_growth("A photo", photo)
    print_growth("Noise", np.random.default_rng(0).integers(256, size=photo.shape, dtype=np.uint8))
    rgb = np.random.default_rng(0).integers(256, size=(1200, 2000, 3), dtype=np.uint8)
    hvc, small = rgb_to_munsell(rgb), rgb[:64, :64]
    jobs: dict[str, Callable[[], np.ndarray]] = {
        "rgb_to_munsell": partial(rgb_to_munsell, rgb),
        "munsell_to_rgb": partial(munsell_to_rgb, hvc),
        "nbs_distance": partial(nbs_distance, hvc, hvc[::-1]),
        "memberships, hard": partial(quantize(small, 8).memberships, rgb),
        "memberships, fuzzy": partial(quantize(small, 8, "kernel-fuzzy").memberships, rgb),
    }
    ratios = []
    for name, job in jobs.items():
        output = job().nbytes  # This first call also compiles, which is not measured.
        peak = peak_bytes(job)
        ratios.append(peak / output)
        print(f"{name:19} {peak / 1e6:5.0f} MB for {output / 1e6:3.0f} MB ({ratios[-1]:.2f}×)")
    return int(max(ratios) > GOAL)


if __name__ == "__main__":
    sys.exit(main())
