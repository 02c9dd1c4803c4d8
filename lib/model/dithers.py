"""The table of dithers, which palettes, the command, the pages and the tests read."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Dither:
    """`function` gives the pattern. It is a name, because palettes cannot import the mapper."""

    title: str
    function: str = ""


DITHERS = {
    "none": Dither("None"),
    "floyd-steinberg": Dither("Floyd–Steinberg", "lib.mapping.patterns:floyd_steinberg"),
    "atkinson": Dither("Atkinson", "lib.mapping.patterns:atkinson"),
    "ordered": Dither("Ordered", "lib.mapping.patterns:bayer"),
    "blue-noise": Dither("Blue noise", "lib.mapping.patterns:blue_noise"),
}
