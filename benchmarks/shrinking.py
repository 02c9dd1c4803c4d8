"""The size and the look of `fewhue shrink`, beside pngquant followed by oxipng.

Give it a folder of PNG files. Transparency is judged over gray.
"""

import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from ssimulacra2 import compute_ssimulacra2

from benchmarks.common import fewhue, folder_argument, geometric_mean, print_versions
from benchmarks.peers import butteraugli, pngquant_and_oxipng
from lib import load_image


def over_gray(source: Path, target: Path) -> str:
    picture = load_image(source)
    opacity = 1 if picture.alpha is None else picture.alpha[..., None] / 255
    shown = np.rint(picture.rgb * opacity + 128 * (1 - opacity)).astype(np.uint8)
    Image.fromarray(shown).save(target, compress_level=1)
    return str(target)


def judge(source: Path, result: Path, scratch: Path) -> tuple[float, ...]:
    """The bytes, SSIMULACRA2, and Butteraugli's maximum and 3-norm."""
    pair = over_gray(source, scratch / "source.png"), over_gray(result, scratch / "result.png")
    return result.stat().st_size, compute_ssimulacra2(*pair), *butteraugli(*pair)


def main() -> None:
    sources = sorted(folder_argument(__doc__).glob("*.png"))
    print_versions("pngquant-cli", "pyoxipng", "ssimulacra2")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        folders = ours, theirs = scratch / "ours", scratch / "theirs"
        for folder in folders:
            folder.mkdir()
        fewhue("shrink", *sources, "-o", ours)
        for source in sources:
            pngquant_and_oxipng(source, theirs / source.name)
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


if __name__ == "__main__":
    main()
