"""Peak memory of `fewhue learn` and `fewhue measure` on scenes of many bands."""

from itertools import repeat
from pathlib import Path
from tempfile import TemporaryDirectory

import imagecodecs
import numpy as np
import tifffile

from benchmarks.slides import run_command

_SIDE = 256


def write_scene(path: Path, tile: np.ndarray, across: int) -> None:
    tifffile.imwrite(
        path,
        repeat(bytes(imagecodecs.deflate_encode(tile.tobytes(), level=1)), across**2),
        shape=(across * _SIDE, across * _SIDE, tile.shape[2]),
        dtype=tile.dtype,
        tile=(_SIDE, _SIDE),
        compression="zlib",
        photometric="minisblack",
        planarconfig="contig",
        bigtiff=True,
    )


def main() -> None:
    marks = 1 + np.indices((_SIDE, _SIDE), np.uint8).sum(axis=0, dtype=np.uint8) // 128
    print("| Bands | Job | Seconds | Peak, MB |")
    for bands, sizes in (40, (5, 24)), (224, (2, 8)):
        generator = np.random.default_rng(0)
        spectra = generator.integers(500, 3000, (3, bands), np.uint16)
        tile = spectra[marks] + generator.integers(0, 4, (_SIDE, _SIDE, bands), np.uint16)
        with TemporaryDirectory() as folder:
            scene, mask, palette = (Path(folder, name) for name in ("a.tif", "b.tif", "c.json"))
            write_scene(scene, tile, 1)
            tifffile.imwrite(mask, marks)
            for count in 2, 12:
                arguments = *[scene, mask] * count, "--save-palette", palette
                seconds, _, peak, _ = run_command("learn", *arguments)
                print(f"| {bands} | Learn on {count} images | {seconds:.1f} | {peak:.0f} |")
            for across in sizes:
                write_scene(scene, tile, across)
                seconds, _, peak, _ = run_command("measure", scene, "--palette", palette)
                size = (across * _SIDE) ** 2 / 1e6
                print(f"| {bands} | Measure {size:.1f} MP | {seconds:.1f} | {peak:.0f} |")


if __name__ == "__main__":
    main()
