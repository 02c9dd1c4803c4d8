"""How often a logo's inks are found in the files that customers send.

The folder holds flat SVGs, and an inks.json with the colors of each. An answer is right when the
count is, and each ink is within 2 CIEDE2000. On tinted paper only the count is judged.
A folder of PNGs holds logos as they were found, and its inks.json the fewest and the most inks.
"""

import argparse
import io
import json
import tempfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import resvg_py
from PIL import Image, ImageColor
from scipy.ndimage import gaussian_filter
from skimage.color import deltaE_ciede2000, rgb2lab

from lib import load_image, quantize

_CACHE = Path(tempfile.gettempdir()) / "fewhue-inks"
_CREAM = 0.95, 0.94, 0.90
_MOST_ERROR = 2


def render(svg: Path, side: int) -> Image.Image:
    """On white. The SVGs have a longer side of 100."""
    png = resvg_py.svg_to_bytes(svg_path=str(svg), zoom=side / 100, background="#ffffff")
    return Image.open(io.BytesIO(bytes(png))).convert("RGB")


def resized(svg: Path, side: int, to: int, how: Image.Resampling) -> Image.Image:
    image = render(svg, side)
    return image.resize((round(image.width * to / side), round(image.height * to / side)), how)


def scanned(svg: Path, grain: float, shade: float) -> Image.Image:
    rgb = gaussian_filter(np.asarray(render(svg, 700), float), (1, 1, 0)) * _CREAM
    rgb *= np.linspace(1, 1 - shade, rgb.shape[1])[:, None]
    rgb += np.random.default_rng(zlib.crc32(svg.name.encode())).normal(0, grain, rgb.shape)
    return Image.fromarray(rgb.round().clip(0, 255).astype(np.uint8))


@dataclass(frozen=True)
class Copy:
    """A way to make a file from an SVG. With a `quality`, it is a JPEG."""

    make: Callable[[Path], Image.Image]
    quality: int | None = None
    is_tinted: bool = False


_shrunk = partial(resized, side=1200, how=Image.Resampling.LANCZOS)
COPIES = {
    "clean": Copy(partial(render, side=800)),
    "jpeg75": Copy(partial(_shrunk, to=500), 75),
    "jpeg60": Copy(partial(_shrunk, to=300), 60),
    "enlarged": Copy(partial(resized, side=200, to=800, how=Image.Resampling.BICUBIC)),
    "scan": Copy(partial(scanned, grain=4, shade=0), 90, is_tinted=True),
    "uneven": Copy(partial(scanned, grain=2, shade=0.06), 90, is_tinted=True),
}
ROWS = [*COPIES, "given-clean", "given-jpeg75"]  # In the last two, the true count is passed.


def file_of(svg: Path, name: str) -> Path:
    """The copy of this name, which is made once and kept in the temporary folder."""
    copy = COPIES[name]
    stem = f"{svg.stem}-{zlib.crc32(svg.read_bytes()):08x}"
    path = _CACHE / name / f"{stem}.{'jpg' if copy.quality else 'png'}"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=_CACHE) as draft:  # Another run may be reading.
            copy.make(svg).save(Path(draft) / path.name, quality=copy.quality)
            (Path(draft) / path.name).replace(path)
    return path


def true_inks(folder: Path) -> dict[Path, np.ndarray]:
    """Each SVG's (K, 3) uint8 inks, with the white of the ground."""
    listed = json.loads((folder / "inks.json").read_text())
    return {
        folder / f"{name}.svg": np.array(
            [ImageColor.getrgb(ink) for ink in sorted({*inks, "#ffffff"})], np.uint8
        )
        for name, inks in sorted(listed.items())
    }


def fault(found: np.ndarray, inks: np.ndarray, is_tinted: bool) -> str | None:
    """What is wrong with the colors that were `found`, if anything."""
    if len(found) != len(inks):
        return f"{len(found)} for {len(inks)}"
    errors = deltaE_ciede2000(*np.broadcast_arrays(rgb2lab(inks)[:, None], rgb2lab(found)))
    worst = max(errors.min(axis=0).max(), errors.min(axis=1).max())
    return None if is_tinted or worst <= _MOST_ERROR else f"off by {worst:.1f}"


def report(row: str, logos: list[tuple[Path, np.ndarray]], kind: str) -> None:
    name, failures = row.removeprefix("given-"), []
    for svg, inks in logos:
        colors = "auto" if name == row else len(inks)
        found = quantize(load_image(file_of(svg, name)), colors, "perceptual", kind=kind).palette
        if why := fault(np.asarray(found), inks, COPIES[name].is_tinted):
            failures.append(f"{svg.stem} ({why})")
    right = len(logos) - len(failures)
    print(f"{row}: {right / len(logos):.1%} ({right}/{len(logos)})", *failures, sep="\n  ")


def report_found(folder: Path) -> None:
    listed, failures = json.loads((folder / "inks.json").read_text()), []
    for name, (fewest, most) in listed.items():
        count = len(quantize(load_image(folder / f"{name}.png"), kind="artwork").palette)
        if not fewest <= count <= most:
            failures.append(f"{name} ({count} for {fewest} to {most})")
    right = len(listed) - len(failures)
    print(f"as found: {right / len(listed):.1%} ({right}/{len(listed)})", *failures, sep="\n  ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS)
    parser.add_argument("--every", type=int, default=1, help="take every n-th logo")
    parser.add_argument("--first", type=int, default=0, help="start at this logo, from 0")
    parser.add_argument("--kind", choices=("auto", "artwork"), default="auto")
    options = parser.parse_args()
    if not any(options.folder.glob("*.svg")):
        report_found(options.folder)
        return
    logos = list(true_inks(options.folder).items())[options.first :: options.every]
    for row in options.rows:
        report(row, logos, options.kind)


if __name__ == "__main__":
    main()
