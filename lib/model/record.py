"""The record of a fit, which the pages plot and replay."""

from dataclasses import dataclass

import numpy as np

_LEAST_GAP = 1e-12  # A color exactly on a center must not divide by zero.


@dataclass(frozen=True, eq=False)
class Stage:
    """One run of a method's loop.

    Attributes
    ----------
    centers : (iterations + 1, K, 3)
        The start and the centers after each step, in the method's space and working order.
    objective : (iterations,)
        What the method minimizes, per pixel, at the centers that each step started from.
    """

    name: str
    centers: np.ndarray
    objective: np.ndarray
    seconds: float

    @property
    def iterations(self) -> int:
        return len(self.objective)

    @property
    def last(self) -> np.ndarray:
        return self.centers[-1]

    @property
    def moves(self) -> np.ndarray:
        """The farthest that a center moved in each step."""
        return np.linalg.norm(np.diff(self.centers, axis=0), axis=2).max(axis=1)


@dataclass(frozen=True, eq=False)
class Seeding:
    """The `candidates` (N, 3 RGB, most frequent first), and which of them `threshold` admitted."""

    candidates: np.ndarray
    threshold: float
    accepted: np.ndarray

    @property
    def seeds(self) -> np.ndarray:
        return self.candidates[self.accepted]


@dataclass(frozen=True, eq=False)
class Fuzzy:
    """`fuzziness` is the paper's m. With no `sigma`, this is plain fuzzy c-means."""

    fuzziness: float
    sigma: float | None

    def memberships(self, colors: np.ndarray, centers: np.ndarray) -> np.ndarray:
        """Ma eq. 15 for (N, 3) colors and (K, 3) centers of one space, as (N, K)."""
        squares = sum((colors[:, [axis]] - centers[:, axis]) ** 2 for axis in range(3))
        gaps = squares if self.sigma is None else -np.expm1(-squares / self.sigma**2)
        gaps = np.maximum(gaps, _LEAST_GAP)
        shares = (gaps.min(axis=1, keepdims=True) / gaps) ** (1 / (self.fuzziness - 1))
        return shares / shares.sum(axis=1, keepdims=True)


@dataclass(frozen=True, eq=False)
class FitRecord:
    """How a palette was reached. A method fills in the first four, and its caller the rest.

    Attributes
    ----------
    centers : (K, 3) float RGB, before rounding
    stages : the runs of the method's loop; empty when nothing had to be iterated
    fuzzy, seeding : m and σ, and the seeds, of a fuzzy method
    rule : what chose the number of colors: "given", "paper", "photo", "artwork" or "palette"
    reason : the rule and why it applied, in a sentence for the user
    aver : Ma's threshold in NBS, if the fit used the paper's seeding and has one
    seconds : from the pixels to the palette, counting included
    asked : the count that was given. The palette may be shorter, and soft edges can use the rest.
    """

    centers: np.ndarray
    stages: tuple[Stage, ...] = ()
    fuzzy: Fuzzy | None = None
    seeding: Seeding | None = None
    method: str = "palette"
    rule: str = "palette"
    reason: str = "The palette is yours."
    aver: float | None = None
    seconds: float = 0.0
    asked: int | None = None
