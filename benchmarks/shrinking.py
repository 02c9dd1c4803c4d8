"""The size, look and speed of `fewhue shrink`, beside pngquant followed by oxipng.

Give it a folder of PNG files. It needs `pngquant` and libjxl's `butteraugli_main` on the path.
"""

import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import oxipng
from PIL import Image
from ssimulacra2 import compute_ssimulacra2

from benchmarks.common import fewhue, folder_argument, geometric_mean, print_versions, timed
from lib import load_image
from lib.runtime.threads import WORKERS


def run_peers(sources: list[Path], folder: Path) -> None:
    def shrink(source: Path) -> None:
        target = folder / source.name
        subprocess.run(["pngquant", "--force", "--output", target, source], check=True)
        oxipng.optimize(target, strip=oxipng.StripChunks.safe())

    with ThreadPoolExecutor(WORKERS) as pool:
        list(pool.map(shrink, sources))


def over_gray(source: Path, target: Path) -> str:
    picture = load_image(source)
    opacity = 1 if picture.alpha is None else picture.alpha[..., None] / 255
    shown = np.rint(picture.rgb * opacity + 128 * (1 - opacity)).astype(np.uint8)
    Image.fromarray(shown).save(target, compress_level=1)
    return str(target)


def judge(source: Path, result: Path, scratch: Path) -> tuple[float, ...]:
    """The bytes, SSIMULACRA2, and Butteraugli's maximum and 3-norm."""
    pair = over_gray(source, scratch / "source.png"), over_gray(result, scratch / "result.png")
    printed = subprocess.check_output(["butteraugli_main", *pair], text=True).split()
    return result.stat().st_size, compute_ssimulacra2(*pair), float(printed[0]), float(printed[-1])


def main() -> None:
    sources = sorted(folder_argument(__doc__).glob("*.png"))
    print_versions("pngquant-cli", "pyoxipng", "ssimulacra2")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        folders = ours, theirs = scratch / "ours", scratch / "theirs"
        for folder in folders:
            folder.mkdir()
        our_time, _ = timed(lambda: fewhue("shrink", *sources, "-o", ours, "--force"))
        their_time, _ = timed(lambda: run_peers(sources, theirs))
        our, their = (
            np.array([judge(source, folder / source.name, scratch) for source in sources]).T
            for folder in folders
        )
    sizes, gains = our[0] / their[0], our[1] - their[1]
    for source, size, gain in zip(sources, sizes, gains, strict=True):
        print(f"{source.stem:32} size {size:.2f}×  SSIMULACRA2 {gain:+.1f}")
    print(f"Size {geometric_mean(sizes):.2f}×, and {our[0].sum() / their[0].sum():.2f}× in total")
    print(
        f"SSIMULACRA2 {our[1].mean():.1f} against {their[1].mean():.1f}, worst {gains.min():+.1f}"
    )
    maximum, norm = our[2:].sum(axis=1) / their[2:].sum(axis=1)
    print(f"Butteraugli {maximum:.2f}×, and its 3-norm {norm:.2f}×")
    print(f"Time {our_time / their_time:.2f}×")


if __name__ == "__main__":
    main()
