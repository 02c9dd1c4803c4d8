"""PNGs with soft edges and shadows, beside pngquant 3: file size, and error over black and white.

The folder holds PNGs with an alpha, or SVGs, which are drawn with and without a shadow.
"""

import io
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import resvg_py
from PIL import Image, ImageFilter, ImageOps

from benchmarks.common import folder_argument, geometric_mean
from lib import load_image, quantize
from lib.writing.save import png_bytes, result_png

COUNTS = 16, 64, 256
MOST_SVGS = 16


def cases(folder: Path) -> Iterator[tuple[str, bytes]]:
    for path in sorted(folder.glob("*.png")):
        if (picture := load_image(path)).alpha is not None:
            # Written again, so that both programs get sRGB pixels whatever profile the file has.
            yield "PNGs", png_bytes(Image.fromarray(np.dstack([picture.rgb, picture.alpha])))
    svgs = sorted(folder.glob("*.svg"))
    for path in svgs[:: max(len(svgs) // MOST_SVGS, 1)][:MOST_SVGS]:
        drawn = bytes(resvg_py.svg_to_bytes(svg_path=str(path), width=400, height=400))
        logo = ImageOps.expand(Image.open(io.BytesIO(drawn)).convert("RGBA"), 40)
        yield "logos", png_bytes(logo)
        shadow = Image.new("RGBA", logo.size)
        blurred = logo.getchannel("A").filter(ImageFilter.GaussianBlur(10))
        shadow.putalpha(blurred.point(lambda level: level * 0.6).rotate(0, translate=(8, 8)))
        yield "logos with shadows", png_bytes(Image.alpha_composite(shadow, logo))


def errors(original: bytes, reduced: bytes) -> np.ndarray:
    """The RMS difference in levels, over black and over white."""
    pair = [
        np.asarray(Image.open(io.BytesIO(file)).convert("RGBA"), float)
        for file in (original, reduced)
    ]
    shown = [[(p[..., :3] - back) * p[..., 3:] / 255 for p in pair] for back in (0, 255)]
    return np.array([np.sqrt(np.mean((a - b) ** 2)) for a, b in shown])


def main() -> None:
    rows = defaultdict(list)
    for name, original in cases(folder_argument(__doc__)):
        for count in COUNTS:
            ours = result_png(quantize(load_image(original), count))
            command = ["pngquant", "--nofs", str(count), "-"]
            theirs = subprocess.run(command, input=original, capture_output=True, check=True).stdout
            # A hundredth of a level keeps the ratio finite where a file is exact.
            ratios = (errors(original, ours) + 0.01) / (errors(original, theirs) + 0.01)
            rows[f"{name}, {count}"].append([len(ours) / len(theirs), *ratios])
    print("Ours over pngquant's: size, error over black, error over white (and the worst file's)")
    for name, values in rows.items():
        print(f"{name:24}", geometric_mean(np.array(values)).round(2), np.max(values, 0).round(2))


if __name__ == "__main__":
    main()
