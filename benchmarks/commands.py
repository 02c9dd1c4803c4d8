"""Whole commands beside pngquant 3, from the process's start to the written files.

`quantize` is at 256 colors. `shrink` is set beside pngquant followed by oxipng.
"""

import argparse
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from benchmarks.common import fewhue, images_in, print_versions, timed_in_turns
from benchmarks.peers import pngquant, pngquant_and_oxipng
from lib import load_image
from lib.runtime.threads import WORKERS

Peer = Callable[[Path, Path], None]

_WORK: dict[str, tuple[str, Peer]] = {
    "quantize": ("quantize --colors=256", partial(pngquant, dithers=False)),
    "dither": ("quantize --colors=256 --dither=floyd-steinberg", pngquant),
    "shrink": ("shrink", pngquant_and_oxipng),
}


def run_peer(peer: Peer, images: Sequence[Path], folder: Path) -> None:
    """A process for each image, and as many at once as Fewhue has threads."""
    with ThreadPoolExecutor(WORKERS) as pool:
        list(pool.map(peer, images, [folder / image.name for image in images]))


def compare(work: str, title: str, images: Sequence[Path], runs: int) -> None:
    command, peer = _WORK[work]
    with TemporaryDirectory() as first, TemporaryDirectory() as second:
        ours, theirs = Path(first), Path(second)
        output = ours if len(images) > 1 else ours / images[0].name
        own, other = timed_in_turns(
            partial(fewhue, *command.split(), *images, "-o", output),
            partial(run_peer, peer, images, theirs),
            runs,
        )
        size, their_size = (sum(p.stat().st_size for p in out.iterdir()) for out in (ours, theirs))
    cells = f"{own:.2f} s | {other:.2f} s | {other / own:.2f}× | {size / their_size:.2f}×"
    print(f"| {work}, {title} | {cells} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder of small photos")
    parser.add_argument("large", type=Path, help="a photo of about 10 MP")
    parser.add_argument("others", type=Path, nargs="*", help="more folders of PNGs to shrink")
    parser.add_argument("--runs", type=int, default=5, help="the median is shown (default: 5)")
    options = parser.parse_args()
    print_versions("pillow", "pngquant-cli", "pyoxipng")
    with TemporaryDirectory() as scratch:
        # pngquant reads only PNG, so both get the same pixels as PNG files.
        photos, megapixels = [], []
        for number, (_, rgb) in enumerate(images_in(options.folder)):
            photos.append(Path(scratch, f"{number}.png"))
            megapixels.append(rgb.size / 3e6)
            Image.fromarray(rgb).save(photos[-1])
        large, rgb = Path(scratch, "large.png"), load_image(options.large).rgb
        Image.fromarray(rgb).save(large)
        print("| Work | Fewhue | The peer | Our speed | Our size |\n|---|---|---|---|---|")
        compare("dither", f"{rgb.size / 3e6:.1f} MP", [large], options.runs)
        for work in "quantize", "shrink":
            compare(work, f"{rgb.size / 3e6:.1f} MP", [large], options.runs)
            compare(work, f"{len(photos)} photos", photos, options.runs)
            compare(work, f"{megapixels[0]:.1f} MP", photos[:1], options.runs)
    for folder in options.others:
        images = sorted(folder.glob("*.png"))
        compare("shrink", f"{len(images)} {folder.name}", images, options.runs)


if __name__ == "__main__":
    main()
