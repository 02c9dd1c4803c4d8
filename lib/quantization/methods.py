"""The table of quantization methods. The pages, the command and the contract tests read it."""

from collections.abc import Callable
from dataclasses import dataclass

from lib.color.spaces import MUNSELL, RGB, VISUAL, Space
from lib.model.record import FitRecord
from lib.model.settings import Settings
from lib.quantization import ma
from lib.quantization.kmeans import kmeans, perceptual
from lib.quantization.median_cut import median_cut
from lib.quantization.training import TrainingSet


@dataclass(frozen=True)
class Quantizer:
    """`fit` chooses a palette. Pixels then go to the nearest entry in `space`."""

    title: str
    summary: str
    fit: Callable[[TrainingSet, int, Settings], FitRecord]
    space: Space
    is_fuzzy: bool = False


METHODS = {
    "octree": Quantizer("Octree", "Folds the emptiest cubes of RGB space.", ma.octree, RGB),
    "fuzzy-c-means": Quantizer(
        "Fuzzy c-means", "Soft clusters in RGB.", ma.fuzzy_c_means, RGB, is_fuzzy=True
    ),
    "kernel-fuzzy": Quantizer(
        "Kernel fuzzy (Ma)",
        "Soft clusters in Munsell space that discount outliers.",
        ma.kernel_fuzzy,
        MUNSELL,
        is_fuzzy=True,
    ),
    "median-cut": Quantizer(
        "Median cut (Pillow)", "Halves boxes of RGB space by their pixels.", median_cut, RGB
    ),
    "kmeans": Quantizer("k-means", "The least squared RGB error.", kmeans, RGB),
    "perceptual": Quantizer(
        "Perceptual", "The least visible error. Keeps small accents.", perceptual, VISUAL
    ),
}
