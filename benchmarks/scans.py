"""How well the ink of real scans is parted from their paper, beside Sauvola's threshold.

The folder holds each scan as NAME.png, with its ink black in NAME-ink.png.
"""

import numpy as np
from PIL import Image
from skimage.filters import threshold_sauvola

from benchmarks.common import folder_argument
from lib import load_image, quantize

_MOST_COLORS = 3  # The paper and two pens.


def f_measure(found: np.ndarray, ink: np.ndarray) -> float:
    """The harmonic mean of precision and recall, in percent."""
    return float(200 * (found & ink).sum() / (found.sum() + ink.sum()))


def main() -> None:
    folder = folder_argument(__doc__)
    rows = []
    print(f"{'scan':20} Fewhue Sauvola colors")
    for mask in sorted(folder.glob("*-ink.png")):
        path = mask.with_stem(mask.stem.removesuffix("-ink"))
        ink = np.asarray(Image.open(mask).convert("L")) < 128
        gray, picture = np.asarray(Image.open(path).convert("L")), load_image(path)
        ours = f_measure(quantize(picture, 2, kind="artwork").labels == 0, ink)
        theirs = f_measure(gray <= threshold_sauvola(gray, 51, k=0.2, r=128), ink)
        colors = len(quantize(picture, kind="artwork").palette)
        print(f"{path.stem:20} {ours:6.1f} {theirs:7.1f} {colors:6}")
        rows.append((ours, theirs, colors <= _MOST_COLORS))
    ours, theirs, few = np.mean(rows, axis=0)
    print(f"{'mean':20} {ours:6.1f} {theirs:7.1f} {few:6.0%} with at most {_MOST_COLORS}")


if __name__ == "__main__":
    main()
