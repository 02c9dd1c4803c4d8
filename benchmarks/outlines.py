"""Traced logos beside vtracer's: wrong pixels at four times the size, segments and seconds."""

import io
import re
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import resvg_py
import vtracer
from PIL import Image
from skimage.color import deltaE_ciede2000, rgb2lab

from benchmarks.common import folder_argument, print_versions
from lib import load_image, quantize
from lib.writing.svg import svg_bytes

_SIDE, _ZOOM = 500, 4
_WRONG = 10  # CIEDE2000


def render(svg: str, width: int | None = None, height: int | None = None) -> Image.Image:
    png = resvg_py.svg_to_bytes(
        svg_string=svg, width=width, height=height, background="#ffffff", skip_system_fonts=True
    )
    return Image.open(io.BytesIO(bytes(png))).convert("RGB")


def copies(svg: str, folder: Path) -> tuple[dict[str, Path], np.ndarray]:
    """A logo's small files, and its true picture at `_ZOOM` times their size."""
    width, height = render(svg, _SIDE, _SIDE).size
    # One frame in whole pixels, so that every size shows the same part of the logo.
    inner = re.sub(r'\s(width|height)="[^"]*"', "", svg[svg.index("<svg") :], count=2)
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}">{inner}</svg>'
    truth = render(svg, width * _ZOOM)
    files = {"clean": folder / "logo.png", "JPEG 75": folder / "logo.jpg"}
    render(svg, width).save(files["clean"])
    truth.resize((width, height), Image.Resampling.LANCZOS).save(files["JPEG 75"], quality=75)
    return files, np.asarray(truth)


def by_fewhue(path: Path) -> str:
    return svg_bytes(quantize(load_image(path))).decode()


def by_vtracer(path: Path) -> str:
    vtracer.convert_image_to_svg_py(str(path), str(path.with_suffix(".svg")))
    return path.with_suffix(".svg").read_text()


def judge(tracer: Callable[[Path], str], path: Path, truth: np.ndarray) -> tuple[float, int, float]:
    """The share of wrong pixels, the segments in the file, and the seconds from file to text."""
    start = time.perf_counter()
    svg = tracer(path)
    seconds = time.perf_counter() - start
    drawn = np.asarray(render(svg, truth.shape[1]))
    gaps = np.maximum(drawn, truth) - np.minimum(drawn, truth)
    differs = (gaps[..., 0] | gaps[..., 1] | gaps[..., 2]) > 3  # Nearer colors are never wrong.
    pairs = np.pad(np.hstack([drawn[differs], truth[differs]]), ((0, 0), (0, 2)))
    codes, counts = np.unique(pairs.view(np.uint64), return_counts=True)
    colors = codes.view(np.uint8).reshape(-1, 8)
    is_wrong = deltaE_ciede2000(rgb2lab(colors[:, :3]), rgb2lab(colors[:, 3:6])) > _WRONG
    segments = len(re.findall("[LC]", "".join(re.findall(r' d="([^"]*)"', svg))))
    return counts[is_wrong].sum() / differs.size, segments, seconds


def main() -> None:
    logos = sorted(folder_argument(f"{__doc__} The folder holds SVG files.").glob("*.svg"))
    print_versions("vtracer", "resvg_py")
    rows: dict[tuple[str, str], list[tuple[float, int, float]]] = {}
    with tempfile.TemporaryDirectory() as folder:
        by_fewhue(copies(logos[0].read_text(), Path(folder))[0]["JPEG 75"])  # Compiles.
        for logo in logos[1::2]:  # The constants were tuned on the others.
            files, truth = copies(logo.read_text(), Path(folder))
            for kind, path in files.items():
                for name, tracer in ("Fewhue", by_fewhue), ("vtracer", by_vtracer):
                    rows.setdefault((kind, name), []).append(judge(tracer, path, truth))
    for (kind, name), scores in rows.items():
        wrong, segments, seconds = np.transpose(scores)
        print(
            f"{kind}, {name}: {wrong.mean():.3%} wrong, median {np.median(segments):.0f} segments, "
            f"median {np.median(seconds):.2f} s, at most {seconds.max():.2f} s"
        )


if __name__ == "__main__":
    main()
