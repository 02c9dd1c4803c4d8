"""What work is expected to take, and what is too much for this server.

Work off a page runs under its cost like this, and `cost.refusal` says beforehand if it cannot:

    with lib.ui.busy.admitted(download_cost(result, ".svg")):
        data = svg_bytes(result)

The rates for stills are measured by `benchmarks.heavy`, on the images that are worst for each
kind of work.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import prod

import numpy as np

from lib.learning.strokes import example_of
from lib.mapping.analysis import Analysis
from lib.mapping.scoring import TILE_BYTES
from lib.mapping.strips import Strip
from lib.measuring.cutting import grid_step, may_be_cut
from lib.measuring.objects import ObjectOptions, typical_radius
from lib.measuring.pieces import find_regions
from lib.model.animation import Clip
from lib.model.palette import Palette
from lib.model.picture import ImageError
from lib.model.result import Result
from lib.model.settings import Settings
from lib.outlines.borders import count_sides
from lib.reading.limits import PUBLIC_MEGAPIXELS, pixel_limit
from lib.reading.projecting import SAMPLE_SIZE
from lib.runtime.threads import WORKERS
from lib.workflow import reduce_image

PIXEL_LIMIT = pixel_limit(PUBLIC_MEGAPIXELS)
# How many times the 690 MB of a public host the server may use.
HOST_SIZE = max(PIXEL_LIMIT / (PUBLIC_MEGAPIXELS * 10**6), 1)
SHARED_BYTES = int(250e6 * HOST_SIZE)  # For all large jobs together, beside a full store.
MOST_BYTES = int(330e6 * HOST_SIZE)  # For one job by itself, with the store cleared.
MOST_SECONDS = 60 * HOST_SIZE

PREVIEW_BYTES = 6_000_000  # For all frames on one side of the viewer.
PREVIEW_PIXELS = 30_000_000
_BYTES_PER_VIDEO_PIXEL = 36  # A decoder keeps up to 16 frames to refer to, and one for each thread.
VIDEO_PIXEL_LIMIT = MOST_BYTES // _BYTES_PER_VIDEO_PIXEL

TRACED_ENDINGS = ".svg", ".pdf"
_TRACING_FUNCTION = "_curves_url"
_BYTES_PER_GRID_POINT = 100
_CONTEXT_BYTES_PER_PIXEL = 90


@dataclass(frozen=True)
class Cost:
    """Memory at the peak, and seconds on one core. `command` does the same work with no limit."""

    bytes: int
    seconds: float = 0
    command: str = "fewhue quantize IMAGE -o result.png"

    @property
    def refusal(self) -> str:
        """Why the server will not do it, or "" if it will."""
        if self.bytes > MOST_BYTES:
            need = f"{self.bytes / 1e6:,.0f} MB of memory, and {MOST_BYTES / 1e6:,.0f}"
        elif self.seconds > MOST_SECONDS:
            need = f"{self.seconds:,.0f} seconds, and {MOST_SECONDS:,.0f}"
        else:
            return ""
        return (
            f"This would take about {need} is the most that this server gives to one job. "
            f"On your own machine, this command can do it: {self.command}"
        )

    def covers(self, other: "Cost") -> bool:
        return other.bytes <= self.bytes and other.seconds <= self.seconds

    def check(self) -> None:
        if self.refusal:
            raise ImageError(self.refusal)


def image_cost(pixels: int, file_bytes: int = 0, tiff_bytes: int = 0) -> Cost:
    """Of decoding an image, reducing it and drawing the result."""
    axes = min(3 * SAMPLE_SIZE * tiff_bytes // pixels, 80_000_000)  # They come from a sample.
    decoding = file_bytes + tiff_bytes + axes + 3 * pixels
    return Cost(max(10 * pixels, decoding), max(2.5e-7 * pixels, 3e-8 * tiff_bytes))


def context_cost(pixels: int) -> Cost:
    """Of scoring classes that see context. Each thread works on one tile at a time."""
    tiles = min(_CONTEXT_BYTES_PER_PIXEL * pixels, WORKERS * TILE_BYTES * 3 // 4)
    return Cost(10 * pixels + tiles, 3e-7 * pixels, "fewhue measure IMAGE --palette classes.json")


def example_cost(pixels: int) -> Cost:
    """Of taking the features of an image's marks, and learning from them."""
    features = min(_CONTEXT_BYTES_PER_PIXEL * pixels, 80_000_000)
    return Cost(
        10 * pixels + features,
        1 + 1e-7 * pixels,
        "fewhue learn IMAGE MARKS --save-palette classes.json",
    )


def shrinking_cost(pixels: int, image: Cost) -> Cost:
    """`pixels` are those of the new file, and `image` is the cost of decoding the original."""
    command = "fewhue shrink IMAGE -o small/"
    return Cost(image.bytes + 32 * pixels, image.seconds + 1e-6 * pixels, command)


def video_cost(pixels: int, file_bytes: int) -> Cost:
    """Of one frame."""
    command = "fewhue shrink VIDEO --resize 800 --fps 10 -o small.gif"
    return Cost(file_bytes + _BYTES_PER_VIDEO_PIXEL * pixels, 2.5e-7 * pixels, command)


def previews_cost(whole: Clip, part: Clip, frame: Cost, file_bytes: int) -> Cost:
    """Of playing a `part` of what is decoded (`whole`) beside a new file."""
    shown = min(part.count * prod(part.shape), PREVIEW_PIXELS)
    return Cost(
        max(frame.bytes, 40 * prod(whole.shape)) + 8 * PREVIEW_BYTES + file_bytes,
        _reading_seconds(whole) + 2e-7 * shown,
        "fewhue shrink CLIP -o result.gif",
    )


def clip_cost(whole: Clip, made: Clip, frame: Cost, *, shrinks: bool = False) -> Cost:
    """Of making a file from a part of the `whole` clip, and playing it.

    Frames stream, so only the new file grows with the length, by up to a byte for each pixel.
    """
    pixels = prod(made.shape)
    playing = previews_cost(whole, made, frame, made.count * pixels)
    working, per_pixel = (100 * pixels, 5e-7) if shrinks else (50_000_000, 3e-7)
    return Cost(
        playing.bytes + working,
        playing.seconds + 3 * _reading_seconds(whole) + made.count * (per_pixel * pixels + 5e-3),
        f"fewhue {'shrink' if shrinks else 'quantize'} CLIP -o result.gif",
    )


def _reading_seconds(clip: Clip) -> float:
    return clip.count * (3e-9 * prod(clip.shape) + 2e-4)


def tracing_cost(result: Result, ending: str = ".svg") -> Cost:
    """It goes by the length of the borders, so a small grainy photo outweighs a large logo."""
    pixels, sides = result.labels.size, count_sides(result)
    output = "--films films.pdf --width 200mm" if "films" in ending else f"-o result{ending[-4:]}"
    return Cost(
        13 * pixels + 560 * sides,
        2.5e-7 * pixels + 3e-5 * sides,
        f"fewhue quantize IMAGE --palette palette.json {output}",
    )


def download_cost(result: Result, ending: str) -> Cost:
    """Of the file whose name ends so, such as "-films.pdf". For vectors it reads every label."""
    if ending.endswith(TRACED_ENDINGS):
        return tracing_cost(result, ending)
    return image_cost(result.labels.size)


def objects_cost(pixels: int, options: ObjectOptions, result: Callable[[], Result]) -> Cost:
    """Cutting takes the most, by the size of the largest grid that a region is cut on."""
    command = "fewhue measure IMAGE --palette classes.json --objects objects.csv"
    uncut = Cost(10 * pixels, 6e-7 * pixels, command)
    if not options.cut:
        return uncut
    worst = replace(uncut, bytes=(5 + _BYTES_PER_GRID_POINT) * pixels)
    if not worst.refusal:  # Then there is no need to look at the regions.
        return worst
    cutting = 5 * pixels + _BYTES_PER_GRID_POINT * _largest_grid(result())
    return replace(uncut, bytes=max(uncut.bytes, cutting))


def call_cost(
    function: Callable[..., object],
    arguments: Sequence[object],
    pixels: int,
    analysis: Callable[[], Analysis],
) -> Cost | None:
    """Of `function` on an image and these arguments, if it may be more than the image's own."""

    def result() -> Result:
        if given := next((item for item in arguments if isinstance(item, Result)), None):
            return given
        palette = next(item for item in arguments if isinstance(item, Palette))
        return reduce_image(analysis(), Settings("segment", palette=palette))

    if getattr(function, "__name__", None) == _TRACING_FUNCTION:
        return tracing_cost(result())
    options = next((item for item in arguments if isinstance(item, ObjectOptions)), None)
    costs = [objects_cost(pixels, options, result)] if options else []
    if function is example_of:
        costs.append(example_cost(pixels))
    palettes = (item.model if isinstance(item, Result) else item for item in arguments)
    if any(isinstance(item, Palette) and item.has_context for item in palettes):
        costs.append(context_cost(pixels))
    return max(costs, key=lambda cost: cost.bytes, default=None)


def _largest_grid(result: Result) -> int:
    regions = find_regions([Strip(result.labeling, result.picture)])
    boxes = (regions.boxes[:, 2:] - regions.boxes[:, :2]).astype(np.int64).prod(axis=1)
    may_cut, most = may_be_cut(regions.areas, boxes), 0
    for index in set(np.unique(regions.classes).tolist()) - {result.model.background}:
        is_own = regions.classes == index
        radius = typical_radius(regions.areas[is_own])
        for box in np.unique(boxes[is_own & may_cut]).tolist():
            most = max(most, box // grid_step(radius, box) ** 2)
    return most
