"""The table of dithers, which palettes, the command, the pages and the tests read."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Dither:
    """`function` is a name, because palettes read this table and cannot import the mapper."""

    title: str
    function: str = ""


DITHERS = {
    "none": Dither("None"),
    "floyd-steinberg": Dither("Floyd–Steinberg", "lib.mapping.dither:floyd_steinberg"),
    "ordered": Dither("Ordered", "lib.mapping.dither:ordered"),
}
