"""`quantize` beside libimagequant and Pillow: undithered, warm, from pixels to labels."""

from functools import partial

import imagequant
import numpy as np
from PIL import Image
from skimage.color import deltaE_ciede2000, rgb2lab

from benchmarks.common import folder_argument, geometric_mean, images_in, print_versions, timed
from lib import quantize

Mapped = tuple[np.ndarray, np.ndarray]

_MEASURED_PIXELS = 400_000


def with_fewhue(method: str, rgb: np.ndarray, colors: int | str) -> Mapped:
    result = quantize(rgb, colors, method)
    return result.palette, result.labels


def with_pillow(rgb: np.ndarray, colors: int) -> Mapped:
    image = Image.fromarray(rgb).quantize(colors, dither=Image.Dither.NONE)
    return np.array(image.getpalette(), np.uint8).reshape(-1, 3), np.asarray(image)


def with_libimagequant(rgba: bytes, shape: tuple[int, ...], colors: int) -> Mapped:
    labels, palette = imagequant.quantize_raw_rgba_bytes(
        rgba, shape[1], shape[0], dithering_level=0, max_colors=colors
    )
    return np.array(palette, np.uint8).reshape(-1, 4)[:, :3], np.frombuffer(labels, np.uint8)


def measures(rgb: np.ndarray, seconds: float, mapped: Mapped) -> np.ndarray:
    step = rgb.size // (3 * _MEASURED_PIXELS) + 1
    before, labels = rgb.reshape(-1, 3)[::step], mapped[1].ravel()[::step]
    seen = deltaE_ciede2000(rgb2lab(before), rgb2lab(mapped[0])[labels])
    squared = np.square(before - mapped[0][labels].astype(int)).sum(axis=1).mean()
    return np.array([seen.mean(), np.percentile(seen, 99), squared, seconds])


def main() -> None:
    images = [rgb for _, rgb in images_in(folder_argument(__doc__))]
    print_versions("imagequant", "pillow")
    methods = "perceptual", "kmeans", "kernel-fuzzy"
    for method in methods:
        quantize(images[0], "auto", method)
    print("Over libimagequant: mean and 99th-percentile CIEDE2000, squared RGB error, time;")
    print("then the number of images on which each is above 1")
    for colors in 16, 64, 256:
        tools = {name: partial(with_fewhue, name) for name in methods} | {"Pillow": with_pillow}
        ratios: dict[str, list[np.ndarray]] = {name: [] for name in tools}
        for rgb in images:
            rgba = Image.fromarray(rgb).convert("RGBA").tobytes()
            theirs = measures(rgb, *timed(partial(with_libimagequant, rgba, rgb.shape, colors), 1))
            for name, tool in tools.items():
                ratios[name].append(measures(rgb, *timed(partial(tool, rgb, colors), 1)) / theirs)
        for name, rows in ratios.items():
            table = np.array(rows)
            print(
                f"  {colors:3} {name:13}", geometric_mean(table).round(3), (table > 1).sum(axis=0)
            )
    for method in "perceptual", "kernel-fuzzy":
        costs = [
            timed(partial(quantize, rgb, "auto", method), 1)[0]
            / timed(partial(quantize, rgb, 256, method), 1)[0]
            for rgb in images
        ]
        print(
            f"auto over 256 colors, {method}: {geometric_mean(costs):.1f}, at most {max(costs):.1f}"
        )


if __name__ == "__main__":
    main()
