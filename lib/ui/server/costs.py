"""What work is expected to take, and what is too much for this server.

Work off a page runs under its cost like this, and `cost.refusal` says beforehand if it cannot:

    with lib.ui.busy.admitted(download_cost(result, ".svg")):
        data = svg_bytes(result)

The rates are measured by `benchmarks.heavy`, on the images that are worst for each kind of work.
"""

from dataclasses import dataclass

from lib.model.picture import ImageError
from lib.model.result import Result
from lib.outlines.borders import count_sides
from lib.reading.limits import PUBLIC_MEGAPIXELS, pixel_limit

PIXEL_LIMIT = pixel_limit(PUBLIC_MEGAPIXELS)
# How many times the 690 MB of a public host the server may use.
HOST_SIZE = max(PIXEL_LIMIT / (PUBLIC_MEGAPIXELS * 10**6), 1)
SHARED_BYTES = int(250e6 * HOST_SIZE)  # For all large jobs together, beside a full store.
MOST_BYTES = int(330e6 * HOST_SIZE)  # For one job by itself, once the store has made room.
MOST_SECONDS = 60 * HOST_SIZE

_TRACED_ENDINGS = ".svg", ".pdf"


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


def image_cost(pixels: int) -> Cost:
    """Of decoding an image, reducing it and drawing the result."""
    return Cost(10 * pixels, 2.5e-7 * pixels)


def tracing_cost(result: Result, ending: str = ".svg") -> Cost:
    """It goes by the length of the borders, so a small grainy photo outweighs a large logo."""
    pixels, sides = result.labels.size, count_sides(result)
    output = "--films films.pdf" if "films" in ending else f"-o result{ending[-4:]}"
    return Cost(
        13 * pixels + 520 * sides,
        2.5e-7 * pixels + 2e-5 * sides,
        f"fewhue quantize IMAGE --palette palette.json {output}",
    )


def download_cost(result: Result, ending: str) -> Cost:
    """Of the file whose name ends so, such as "-films.pdf". For vectors it reads every label."""
    if ending.endswith(_TRACED_ENDINGS):
        return tracing_cost(result, ending)
    return image_cost(result.labels.size)
