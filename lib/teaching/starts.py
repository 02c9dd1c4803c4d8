"""The pyramid lesson: Dong's method and plain k-means, from the same random starts."""

import math
from dataclasses import dataclass

import numpy as np

from lib.clustering.counts import count_colors
from lib.clustering.nearest import label_colors
from lib.color.spaces import RGB
from lib.comparing.dong_table import match_labels
from lib.model.picture import Picture
from lib.model.record import Stage
from lib.segmentation.conventional import conventional
from lib.segmentation.pyramid import SHRINK, pyramid

STARTS, CLUSTERS = 12, 7
TIE = 0.05  # Squared errors within this share of each other count as equally good.


@dataclass(frozen=True, eq=False)
class Start:
    """Plain k-means, and the pyramid's two layers, from one set of centers."""

    plain: Stage
    upper: Stage
    lower: Stage
    agreement: float

    @property
    def cost(self) -> float:
        """The pyramid's work in steps on the lower layer, to a tenth."""
        return round(self.upper.iterations / SHRINK**2 + self.lower.iterations, 1)

    @property
    def error(self) -> float:
        """The squared error at the pyramid's end."""
        return float(self.lower.objective[-1])


def random_starts(small: Picture) -> list[Start]:
    """Each start's centers are pixels drawn at random. There are none if colors are too few."""
    counts = count_colors(small)
    if len(counts) <= CLUSTERS:
        return []

    def run(centers: np.ndarray) -> Start:
        (plain,), (upper, lower) = (
            conventional(small, counts, centers),
            pyramid(small, counts, centers),
        )
        first, second = (label_colors(counts, RGB, stage.last)[0] for stage in (plain, lower))
        pairs = np.bincount(first.astype(np.intp) * CLUSTERS + second, counts.weights, CLUSTERS**2)
        return Start(plain, upper, lower, match_labels(pairs.reshape(CLUSTERS, CLUSTERS))[0])

    pixels = small.flat()[0][small.sample(small.size)]
    draws = np.random.default_rng(0).integers(len(pixels), size=(STARTS, CLUSTERS))
    return [run(centers) for centers in pixels[draws].astype(float)]


def excesses(starts: list[Start]) -> np.ndarray:
    """How far each start's squared error is above the best one's, as a share of that."""
    errors = np.array([start.error for start in starts])
    return (errors - errors.min()) / max(errors.min(), 1e-9)


def cost_verdict(start: Start) -> str:
    plain = start.plain.iterations
    work = (
        f"The pyramid's steps, {start.upper.iterations} small and {start.lower.iterations} large, "
        f"cost as much as {start.cost:g} large ones. Plain k-means takes {plain}"
    )
    if start.cost < plain:
        return f"{work}, so the pyramid saves work."
    return f"{work}: a tie." if start.cost == plain else f"{work}, so here the pyramid costs more."


def agreement_verdict(start: Start) -> str:
    return f"Their agreement is {math.floor(1000 * start.agreement + 1e-9) / 1000:.1%}."


def error_verdict(starts: list[Start], index: int) -> str:
    above = excesses(starts)
    if above.max() <= TIE:
        return (
            f"On this image no start is bad: all {len(starts)} end within {TIE:.0%} of the same "
            "squared error. Choose the rocket or the logo to see a bad one."
        )
    if above[index] <= TIE:
        return f"This is a good start: its squared error is within {TIE:.0%} of the best."
    return f"This start is stuck: its squared error ends {above[index]:.1%} above the best."
