"""Land cover learned from all the bands of a scene.

The folder holds NAME.tif, and marks of separate places in NAME-classes-a.png and -b.png. Each set
teaches once and tests once. It fails if a balanced accuracy is under its scene's target.
"""

import io
import sys
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image

from benchmarks.common import folder_argument
from lib import apply_palette, learn_classes, load_image

TARGETS = {"landsat5-tm": 0.98, "sentinel2": 0.90}


def shuffled(path: Path) -> bytes:
    with tifffile.TiffFile(path) as file:
        bands = np.moveaxis(file.asarray(), file.series[0].axes.index("S"), 0)
    stream = io.BytesIO()
    order = np.random.default_rng(0).permutation(len(bands))
    tifffile.imwrite(stream, bands[order], photometric="minisblack", planarconfig="separate")
    return stream.getvalue()


def main(folder: Path) -> int:
    failed = False
    for name, target in TARGETS.items():
        path = folder / f"{name}.tif"
        marks = {key: np.array(Image.open(folder / f"{name}-classes-{key}.png")) for key in "ab"}
        for order, data in ("as stored", path.read_bytes()), ("shuffled", shuffled(path)):
            picture = load_image(data)
            for taught, tested in "ab", "ba":
                palette = learn_classes([picture], [marks[taught]])
                labels, truth = apply_palette(picture, palette).labels, marks[tested]
                score = np.mean([(labels[truth == k + 1] == k).mean() for k in range(len(palette))])
                print(
                    f"{name:12} {order:10} {taught} to {tested}  {score:.3f}  target {target:.2f}"
                )
                failed |= bool(score < target)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(folder_argument(__doc__)))
