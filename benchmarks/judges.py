"""`perceptual` beside pngquant 3, by SSIMULACRA2, Butteraugli, CIEDE2000 and file size."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image
from skimage.color import deltaE_ciede2000, rgb2lab
from ssimulacra2 import compute_ssimulacra2

from benchmarks.common import folder_argument, geometric_mean, images_in, print_versions
from benchmarks.peers import butteraugli, pngquant
from lib import quantize, save_image


def judge(original: Path, reduced: Path) -> np.ndarray:
    size, images = (
        reduced.stat().st_size,
        [Image.open(p).convert("RGB") for p in (original, reduced)],
    )
    images[1].save(plain := reduced.with_suffix(".ppm"))  # No judge then reads a gamma chunk.
    norm = butteraugli(original.with_suffix(".ppm"), plain)[1]
    ciede2000 = deltaE_ciede2000(*(rgb2lab(np.asarray(image)) for image in images)).mean()
    return np.array([compute_ssimulacra2(original, plain), norm, ciede2000, size])


def beside_pngquant(colors: int, dither: str, rgb: np.ndarray) -> np.ndarray:
    """Our lead in SSIMULACRA2, and the other three over pngquant's."""
    with TemporaryDirectory() as folder:
        original, ours, theirs = (Path(folder, f"{name}.png") for name in ("in", "ours", "theirs"))
        for path in original, original.with_suffix(".ppm"):
            Image.fromarray(rgb).save(path)
        save_image(quantize(rgb, colors, dither=dither), ours)
        pngquant(original, theirs, colors, dither != "none")
        mine, peer = judge(original, ours), judge(original, theirs)
    return np.append(mine[0] - peer[0], mine[1:] / peer[1:])


def main() -> None:
    images = [rgb for _, rgb in images_in(folder_argument(__doc__))]
    print_versions("pngquant-cli", "ssimulacra2")
    print("SSIMULACRA2 lead; Butteraugli, CIEDE2000 and size over pngquant's; images lost on each")
    with ProcessPoolExecutor() as pool:
        for dither in "none", "floyd-steinberg":
            for colors in 16, 64, 256:
                rows = np.array(list(pool.map(partial(beside_pngquant, colors, dither), images)))
                lost = np.append((rows[:, 0] < 0).sum(), (rows[:, 1:] > 1).sum(axis=0))
                ratios = geometric_mean(rows[:, 1:]).round(3)
                print(
                    f"  {dither:16}{colors:3} {rows[:, 0].mean():+5.1f}", ratios, lost, flush=True
                )


if __name__ == "__main__":
    main()
