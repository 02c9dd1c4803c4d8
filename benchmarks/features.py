"""Every feature, by library and by command, as a multiple of the time to read the pixels.

Reading is Pillow's decoding of the same file: in this process for the library, and in a new one
for the command. The library's time leaves out the reading, and the command's includes it.
"""

import argparse
import shlex
import subprocess
import sys
from collections.abc import Callable
from contextlib import chdir
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

import lib
from benchmarks.common import fewhue, print_versions, timed
from benchmarks.drawings import KINDS, draw
from lib import Picture, Result
from lib.comparing.ma_table import compare
from lib.mapping.analysis import Analysis
from lib.quantization.methods import METHODS as QUANTIZERS
from lib.segmentation.methods import METHODS as SEGMENTERS

_INKS = ["#000000", "#ffffff", "#c83c28", "#14305c", "#e6c850", "#508c46"]
_PALETTE = f"--palette {','.join(_INKS)}"
_READ = "import sys, PIL.Image; PIL.Image.open(sys.argv[1]).load()"
_WARM_UP_MEGAPIXELS = 0.1

Job = Callable[[], object]


@dataclass(frozen=True)
class Feature:
    """`prepare` does what is not timed, and returns what is. The `command` lacks its image."""

    name: str
    prepare: Callable[[Picture], Job]
    command: str
    source: str = "photo"


def call(function: Callable[..., object], *args: object, **named: object) -> Callable[..., Job]:
    return lambda picture: partial(function, picture, *args, **named)


def after(colors: int, function: Callable[[Result], object]) -> Callable[[Picture], Job]:
    return lambda picture: partial(function, lib.quantize(picture, colors))


def quantizing(name: str, source: str = "photo", **options: object) -> Feature:
    flags = " ".join(f"--{option}={value}" for option, value in options.items())
    return Feature(name, call(lib.quantize, **options), f"quantize -o out.png {flags}", source)


def features() -> list[Feature]:
    found = [
        quantizing("auto colors"),
        quantizing("paper's colors", colors="paper"),
        quantizing("256 colors", colors=256),
        quantizing("forced artwork", kind="artwork"),
        quantizing("inks", "logo"),
        *(quantizing("256 colors", source, colors=256) for source in ("noise", "alpha")),
        *(quantizing(f"quantize by {name}", colors=16, method=name) for name in QUANTIZERS),
    ]
    for name in SEGMENTERS:
        command = f"segment -o out.png --method {name}"
        found.append(Feature(f"segment by {name}", call(lib.segment, method=name), command))
    for source in "photo", "noise":
        for dither in "floyd-steinberg", "ordered":
            found.append(quantizing(f"dither {dither}", source, colors=256, dither=dither))
        for size in 8, 10_000:
            job = after(8, partial(lib.despeckle, size=size))
            command = f"quantize --colors 8 --despeckle {size}"
            found.append(Feature(f"despeckle {size}", job, command, source))
    for source in "photo", "alpha":
        for kind in "png", "gif", "webp", "tif":
            job = after(64, partial(lib.save_image, path=f"out.{kind}"))
            found.append(
                Feature(f"save {kind}", job, f"quantize --colors 64 -o out.{kind}", source)
            )
    for count in 8, 256:
        job = after(count, lambda result: lib.save_plates(result, "plates"))
        found.append(Feature(f"{count} plates", job, f"quantize --colors {count} --plates plates"))
    labels = after(8, partial(lib.save_labels, path="labels.tif"))
    return [
        *found,
        Feature("save labels", labels, "quantize --colors 8 --labels labels.tif"),
        Feature("apply palette", call(lib.apply_palette, _INKS), f"quantize {_PALETTE} -o out.png"),
        Feature("refit", call(lib.refit, _INKS), f"quantize {_PALETTE} --refit"),
        Feature("measure", call(lib.measure, _INKS), f"measure {_PALETTE} -o areas.csv"),
        Feature("compare", call(lambda image: compare(Analysis(image), 16)), "compare --colors 16"),
        Feature(
            "one palette for two",
            call(lambda image: lib.fit_palette([image, image], 64)),
            "quantize copy.png --one-palette --colors 64 -o both",
        ),
    ]


def write_source(photo: Image.Image, source: str, megapixels: float) -> Path:
    """The photo, with or without a soft alpha; or noise or a drawing of the same size."""
    zoom = (megapixels * 1e6 / (photo.width * photo.height)) ** 0.5
    width, height = round(photo.width * zoom), round(photo.height * zoom)
    if source == "noise":
        image = Image.fromarray(
            np.random.default_rng(0).integers(256, size=(height, width, 3), dtype=np.uint8)
        )
    elif source == "logo":
        image = Image.fromarray(draw(next(iter(KINDS)), 200)[0]).resize((width, height))
    else:
        image = photo.resize((width, height))
    if source == "alpha":
        image.putalpha(Image.radial_gradient("L").resize(image.size))
    path = Path(f"{source}-{megapixels}.png")
    image.save(path, compress_level=1)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photo", type=Path, help="a photo of about 24 MP")
    parser.add_argument("filter", nargs="?", default="", help="only the rows with this text")
    parser.add_argument("--megapixels", type=float, nargs="+", default=[2.4, 24])
    parser.add_argument("--runs", type=int, default=1, help="the median is shown (default: 1)")
    options = parser.parse_args()
    chosen = [each for each in features() if options.filter in f"{each.name}, {each.source}"]
    if not chosen:
        parser.error(f"no feature matches {options.filter!r}")
    source_file = cache(partial(write_source, Image.fromarray(lib.load_image(options.photo).rgb)))

    def seconds(job: Job) -> float:
        return timed(job, options.runs)[0]

    @cache
    def reading(path: Path) -> tuple[float, float]:
        by_command = partial(subprocess.check_call, [sys.executable, "-c", _READ, path])
        return timed(lambda: Image.open(path).load())[0], timed(by_command)[0]

    print_versions("pillow")
    titles = [
        f"{way}, {size:g} MP" for size in options.megapixels for way in ("Library", "Command")
    ]
    print("| Feature |", " | ".join(titles), "|\n" + "|---" * (len(titles) + 1) + "|")
    with TemporaryDirectory() as scratch, chdir(scratch):
        for feature in chosen:
            feature.prepare(lib.load_image(source_file(feature.source, _WARM_UP_MEGAPIXELS)))()
            cells = []
            for size in options.megapixels:
                path = source_file(feature.source, size)
                Path("copy.png").write_bytes(path.read_bytes())
                name, *flags = shlex.split(feature.command)
                by_library = seconds(feature.prepare(lib.load_image(path)))
                by_command = seconds(partial(fewhue, name, path, *flags))
                for taken, read in zip((by_library, by_command), reading(path), strict=True):
                    cells.append(f"{taken / read:.1f}× ({taken:.2f} s)")
            print(f"| {feature.name}, {feature.source} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
