"""Every feature, by library and by command, as a multiple of the time to read the pixels.

Reading is Pillow's decoding of the same file: in this process for the library, and in a new one
for the command. The command's time includes the reading. The library's leaves it out, except where
the function takes a file, as for shrinking and projects.
"""

import argparse
import hashlib
import shlex
import subprocess
import sys
from collections.abc import Callable
from contextlib import chdir
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageSequence

import lib
from benchmarks.common import Job, fewhue, print_versions, timed
from benchmarks.sources import plant_marks, quarters, write_source
from lib import Picture, Result
from lib.comparing.ma_table import compare
from lib.learning.strokes import Painting, Stroke
from lib.mapping.analysis import Analysis
from lib.projects.archive import project_zip
from lib.projects.project import Project, ProjectImage
from lib.quantization.methods import METHODS as QUANTIZERS
from lib.segmentation.methods import METHODS as SEGMENTERS

_INKS = ["#000000", "#ffffff", "#c83c28", "#14305c", "#e6c850", "#508c46"]
_PALETTE = f"--palette {','.join(_INKS)}"
_READ = """
import sys, PIL.Image, PIL.ImageSequence
PIL.ImageSequence.all_frames(PIL.Image.open(sys.argv[1]), lambda frame: frame.load())
"""
_FILE, _COPY = Path("in.png"), Path("copy.png")  # Both hold the source that is being timed.
_WARM_UP_MEGAPIXELS = 0.1
_PIXELS_PER_BYTE = 5  # For the file that must fit a size.


@dataclass(frozen=True)
class Feature:
    """`prepare` does what is not timed, and returns what is. The `command` lacks its `file`."""

    name: str
    prepare: Callable[[Picture], Job]
    command: str
    source: str = "photo"
    file: Path = _FILE


def call(function: Callable[..., object], *args: object, **named: object) -> Callable[..., Job]:
    return lambda picture: partial(function, picture, *args, **named)


def after(colors: int, function: Callable[[Result], object]) -> Callable[[Picture], Job]:
    return lambda picture: partial(function, lib.quantize(picture, colors))


def quantizing(name: str, source: str = "photo", **options: object) -> Feature:
    flags = " ".join(f"--{option}={value}" for option, value in options.items())
    return Feature(name, call(lib.quantize, **options), f"quantize -o out.png {flags}", source)


def palette_features() -> list[Feature]:
    found = [
        quantizing("auto colors"),
        quantizing("paper's colors", colors="paper"),
        quantizing("256 colors", colors=256),
        quantizing("forced artwork", kind="artwork"),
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
    for dither in "floyd-steinberg", "blue-noise":
        job = call(lib.apply_palette, _INKS, dither=dither)
        command = f"quantize {_PALETTE} --dither {dither} -o out.png"
        found.append(Feature(f"dither {dither} to a given palette", job, command))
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
            f"quantize {_COPY} --one-palette --colors 64 -o both",
        ),
    ]


def shrinking(source: str, kind: str) -> Feature:
    job = partial(lib.shrink, _FILE, f"out.{kind}")
    return Feature(f"shrink to {kind}", lambda _: job, f"shrink -o out.{kind}", source)


def fitting(picture: Picture) -> Job:
    return partial(lib.shrink, _FILE, "out.png", max_bytes=picture.size // _PIXELS_PER_BYTE)


def shrinking_features() -> list[Feature]:
    return [
        *(shrinking(source, "png") for source in ("photo", "logo", "alpha")),
        *(shrinking("clip", kind) for kind in ("gif", "png")),
        Feature("shrink to fit a size", fitting, "shrink -o out.png --max-size {limit}"),
    ]


def ink_features() -> list[Feature]:
    def films(picture: Picture) -> None:
        result = lib.quantize(picture, kind="artwork")
        lib.check_print(result, width="200mm", underbase=True)
        lib.save_films(result, "films.pdf", width="200mm", trap="0.25mm", underbase=True)

    def svg(picture: Picture) -> None:
        lib.save_image(lib.quantize(picture, kind="artwork"), "out.svg")

    command = "quantize --films films.pdf --width 200mm --trap 0.25mm --underbase"
    return [
        feature
        for source in ("logo", "scan")
        for feature in (
            quantizing("inks", source, kind="artwork"),
            Feature("inks and outlines", call(svg), "quantize -o out.svg", source),
            Feature("inks, checks and films", call(films), command, source),
        )
    ]


def learning(picture: Picture, context: str) -> Callable[[], lib.Palette]:
    Image.fromarray(marks := plant_marks(picture.shape)).save("marks.png")
    return partial(lib.learn_classes, [picture], [marks], context=context)


def measuring(picture: Picture, context: str, in_detail: bool = False) -> Job:
    lib.save_palette(classes := learning(picture, context)(), "classes.json")
    Image.fromarray(regions := quarters(picture.shape)).save("regions.png")
    roi = regions if in_detail else None
    return partial(lib.measure, picture, classes, roi=roi, objects=in_detail)


def from_project(picture: Picture) -> Job:
    digest, marks = hashlib.sha256(_FILE.read_bytes()).hexdigest(), plant_marks(picture.shape)
    dots = zip(*marks.nonzero(), strict=True)
    strokes = tuple(Stroke(digest, int(marks[y, x]), 1, (int(x), int(y))) for y, x in dots)
    image = ProjectImage(_FILE.name, _FILE.read_bytes, digest, picture.size)
    project = Project((image,), Painting(strokes=strokes))
    Path("project.zip").write_bytes(project_zip(project, lambda _: picture.shape))
    return partial(lib.learn_project, "project.zip")


def class_features() -> list[Feature]:
    learn, measure = "learn --save-palette out.json", "measure --palette classes.json -o areas.csv"
    found = []
    for name, context in ("color", "no"), ("context", "yes"):
        command = f"learn marks.png --save-palette out.json --context {context}"
        found += [
            Feature(f"learn classes by {name}", partial(learning, context=context), command),
            Feature(f"measure classes by {name}", partial(measuring, context=context), measure),
        ]
    found += [
        Feature(
            "measure classes with regions and objects",
            partial(measuring, context="no", in_detail=True),
            f"{measure} --roi regions.png --objects objects.csv",
        ),
        Feature("learn classes from a project", from_project, learn, file=Path("project.zip")),
    ]
    return [replace(feature, source="plants") for feature in found]


def prepared(feature: Feature, path: Path) -> tuple[Job, Job]:
    """The library's job and the command's, on this source."""
    for copy in _FILE, _COPY:
        copy.write_bytes(path.read_bytes())
    picture = lib.load_image(path)
    name, *flags = shlex.split(feature.command.format(limit=picture.size // _PIXELS_PER_BYTE))
    return feature.prepare(picture), partial(fewhue, name, feature.file, *flags)


def read_frames(path: Path) -> None:
    for frame in ImageSequence.Iterator(Image.open(path)):
        frame.load()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photo", type=Path, help="a photo of about 24 MP")
    parser.add_argument(
        "filters", nargs="*", default=[""], help="only rows with one of these texts"
    )
    parser.add_argument("--megapixels", type=float, nargs="+", default=[0.4, 24])
    parser.add_argument("--runs", type=int, default=1, help="the median is shown (default: 1)")
    options = parser.parse_args()
    chosen = [
        each
        for each in [*palette_features(), *shrinking_features(), *ink_features(), *class_features()]
        if any(text in f"{each.name}, {each.source}" for text in options.filters)
    ]
    if not chosen:
        parser.error("no feature matches")
    source_file = cache(partial(write_source, Image.fromarray(lib.load_image(options.photo).rgb)))

    def seconds(job: Job) -> float:
        return timed(job, options.runs)[0]

    @cache
    def reading(path: Path) -> tuple[float, float]:
        by_command = partial(subprocess.check_call, [sys.executable, "-c", _READ, path])
        return timed(partial(read_frames, path))[0], timed(by_command)[0]

    print_versions("pillow")
    titles = [
        f"{way}, {size:g} MP" for size in options.megapixels for way in ("Library", "Command")
    ]
    print("| Feature |", " | ".join(titles), "|\n" + "|---" * (len(titles) + 1) + "|")
    with TemporaryDirectory() as scratch, chdir(scratch):
        for feature in chosen:
            prepared(feature, source_file(feature.source, _WARM_UP_MEGAPIXELS))[0]()
            cells = []
            for size in options.megapixels:
                path = source_file(feature.source, size)
                by_library, by_command = map(seconds, prepared(feature, path))
                for taken, read in zip((by_library, by_command), reading(path), strict=True):
                    cells.append(f"{taken / read:.1f}× ({taken:.2f} s)")
            print(f"| {feature.name}, {feature.source} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
