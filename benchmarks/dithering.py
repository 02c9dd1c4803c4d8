"""Dithering to given palettes, beside ImageMagick's Floyd–Steinberg, on a folder of photos.

The error is the mean CIEDE2000 after a blur of 2 pixels in linear light, on photos halved in size.
"""

import io
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter
from skimage.color import deltaE_ciede2000, rgb2xyz, xyz2lab

from benchmarks.common import folder_argument, images_in
from lib import Palette, apply_palette
from lib.model.dithers import DITHERS
from lib.writing.save import png_bytes

PALETTES = {
    "Black and white": "000 fff",
    "Game Boy": "0f380f 306230 8bac0f 9bbc0f",
    "PICO-8": "000 1d2b53 7e2553 008751 ab5236 5f574f c2c3c7 fff1e8 "
    "ff004d ffa300 ffec27 00e436 29adff 83769c ff77a8 ffccaa",
    "Seven-color e-paper": "000 fff 0f0 00f f00 ff0 ff8000",
}


def seen(rgb: np.ndarray) -> np.ndarray:
    """CIELAB, from far enough away that the dots merge."""
    return xyz2lab(gaussian_filter(rgb2xyz(rgb), (2, 2, 0)))


def imagemagick(rgb: np.ndarray, palette: Palette) -> np.ndarray:
    with tempfile.TemporaryDirectory() as folder:
        Image.fromarray(palette.colors[None]).save(colors := Path(folder, "palette.png"))
        command = ["convert", "png:-", "-dither", "FloydSteinberg", "-remap", str(colors), "ppm:-"]
        source = png_bytes(Image.fromarray(rgb))
        done = subprocess.run(command, input=source, capture_output=True, check=True)
    return np.asarray(Image.open(io.BytesIO(done.stdout)).convert("RGB"))


def errors(rgb: np.ndarray, palette: Palette, dithers: list[str]) -> list[float]:
    """ImageMagick's, and then each dither's."""
    ours = [apply_palette(rgb, palette, dither=name).to_rgb() for name in dithers]
    source = seen(rgb)
    return [
        deltaE_ciede2000(source, seen(out)).mean() for out in (imagemagick(rgb, palette), *ours)
    ]


def main() -> None:
    folder = folder_argument(__doc__)
    photos = [np.asarray(Image.fromarray(rgb).reduce(2)) for _, rgb in images_in(folder)]
    dithers = [name for name in DITHERS if name != "none"]
    print(f"Mean error over {len(photos)} photos (and as a share of ImageMagick's)")
    print("| Palette | ImageMagick |", " | ".join(DITHERS[name].title for name in dithers), "|")
    for name, codes in PALETTES.items():
        palette = Palette.of(codes.split())
        theirs, *ours = np.mean([errors(rgb, palette, dithers) for rgb in photos], axis=0)
        cells = " | ".join(f"{error:.1f} ({error / theirs:.2f}×)" for error in ours)
        print(f"| {name} | {theirs:.1f} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
