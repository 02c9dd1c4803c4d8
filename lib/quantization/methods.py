"""The table of quantization methods. The pages, the command and the contract tests read it."""

from collections.abc import Callable
from dataclasses import dataclass

from lib.color.spaces import MUNSELL, RGB, Space
from lib.quantization import ma
from lib.quantization.job import Fit, Job


@dataclass(frozen=True)
class Method:
    """`fit` chooses a palette. Pixels then go to the nearest entry in `space`."""

    title: str
    summary: str
    fit: Callable[[Job, int], Fit]
    space: Space
    is_fuzzy: bool = False


METHODS = {
    "octree": Method("Octree", "Folds the emptiest cubes of RGB space.", ma.octree, RGB),
    "fuzzy-c-means": Method(
        "Fuzzy c-means", "Soft clusters in RGB.", ma.fuzzy_c_means, RGB, is_fuzzy=True
    ),
    "kernel-fuzzy": Method(
        "Kernel fuzzy (Ma)",
        "Soft clusters in Munsell space that discount outliers.",
        ma.kernel_fuzzy,
        MUNSELL,
        is_fuzzy=True,
    ),
}
DEFAULT_METHOD = "kernel-fuzzy"
