"""The table of segmentation methods. The pages, the command and the contract tests read it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lib.clustering.counts import ColorCounts
from lib.model.picture import Picture
from lib.model.record import Stage
from lib.segmentation.conventional import conventional
from lib.segmentation.fast import fast, searched_start
from lib.segmentation.pyramid import pyramid
from lib.segmentation.start import plain_start


@dataclass(frozen=True)
class Segmenter:
    """`run` iterates from the caller's centers or, without them, from those of `start`.

    A method that `samples` reads only the counts, so they may be those of a sample.
    """

    title: str
    summary: str
    run: Callable[[Picture, ColorCounts, np.ndarray], tuple[Stage, ...]]
    start: Callable[[ColorCounts, int], np.ndarray] = plain_start
    samples: bool = False


METHODS = {
    "kmeans": Segmenter("Conventional k-means", "Reads every pixel in every step.", conventional),
    "pyramid": Segmenter("Pyramid (Dong)", "Starts on a small copy, with a lookup table.", pyramid),
    "fast": Segmenter(
        "Fast", "k-means on a histogram of the colors.", fast, searched_start, samples=True
    ),
}
