"""Who won, in words. A verdict follows from the figures as they are printed beside it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise

from lib.comparing.ma_table import PAPER_METHODS, MaEntry
from lib.quantization.methods import METHODS

SPEED_MARGIN = 1.25  # Runs that are closer than this factor are a tie.


class Outcome(StrEnum):
    YES = "Yes"
    NO = "No"
    TIE = "Tie"
    UNTESTABLE = "Cannot be tested here"


@dataclass(frozen=True)
class Measure:
    """A column of the comparison. Values that print alike are a tie."""

    name: str
    value: Callable[[MaEntry], float]
    digits: int
    higher_is_better: bool = False
    unit: str = ""

    @property
    def heading(self) -> str:
        return f"{self.name[0].upper()}{self.name[1:]} {'↑' if self.higher_is_better else '↓'}"

    def text(self, entry: MaEntry) -> str:
        if math.isnan(value := self.value(entry)):
            return "Too small"
        return "Exact" if math.isinf(value) else f"{value:.{self.digits}f}{self.unit}"

    def loss(self, entry: MaEntry) -> float:
        """The printed value, with a sign that makes the lowest the best."""
        return round(float(self.value(entry)), self.digits) * (-1 if self.higher_is_better else 1)

    def winners(self, entries: Sequence[MaEntry]) -> list[MaEntry]:
        """Nobody wins by a measure that cannot be taken."""
        best = min(map(self.loss, entries))
        return [entry for entry in entries if self.loss(entry) == best]


SQUARED = Measure("squared RGB error (eq. 17)", lambda entry: entry.errors.squared, 2)
PSNR = Measure("PSNR", lambda entry: entry.errors.psnr, 2, higher_is_better=True, unit=" dB")
NBS = Measure("mean NBS error", lambda entry: entry.errors.nbs, 3)
CIEDE2000 = Measure("CIEDE2000", lambda entry: entry.ciede2000, 3)
SSIM = Measure("SSIM", lambda entry: entry.ssim, 4, higher_is_better=True)
MEASURES = SQUARED, PSNR, NBS, CIEDE2000, SSIM


def is_less(ours: float, theirs: float) -> Outcome:
    return Outcome.TIE if ours == theirs else Outcome.YES if ours < theirs else Outcome.NO


def is_faster(ours: Sequence[float], theirs: Sequence[float]) -> Outcome:
    """From repeated timings. Other work only ever adds time, so each side's least counts.

    Examples
    --------
    >>> print(is_faster([1.0, 9.0], [1.1, 1.2]), is_faster([1.0, 9.0], [2.0, 2.1]))
    Tie Yes
    """
    low, high = sorted([min(ours), min(theirs)])
    if low <= 0:  # The clock is too coarse for so little work.
        return Outcome.UNTESTABLE
    return Outcome.TIE if high < low * SPEED_MARGIN else is_less(min(ours), min(theirs))


def paper_order(entries: Sequence[MaEntry]) -> Outcome:
    """Whether eq. 17 falls from the octree to fuzzy c-means to the kernel method, as Ma found."""
    losses = [SQUARED.loss(entry) for entry in paper_entries(entries)]
    if not any(losses):
        return Outcome.UNTESTABLE
    steps = {is_less(later, earlier) for earlier, later in pairwise(losses)}
    return next(verdict for verdict in (Outcome.NO, Outcome.TIE, Outcome.YES) if verdict in steps)


def paper_entries(entries: Sequence[MaEntry]) -> list[MaEntry]:
    return [entry for method in PAPER_METHODS for entry in entries if entry.method == method]


def who_won(entries: Sequence[MaEntry]) -> str:
    """Which method won by which measure, and whether the order of Ma's Table 1 held."""
    count = color_count(max(len(entry.palette) for entry in entries))
    if not any(entry.errors.squared for entry in entries):
        return f"At {count}, every method is exact, so Ma's order cannot be tested here."
    won: dict[str, list[str]] = {}
    for measure in MEASURES:
        titles = [METHODS[entry.method].title for entry in measure.winners(entries)]
        if titles:
            who = "all methods" if len(titles) == len(entries) else _listed(titles)
            won.setdefault(f"{who} {'tied' if titles[1:] else 'won'}", []).append(measure.name)
    wins = "; ".join(f"{who} by {_listed(names)}" for who, names in won.items())
    return f"Of {len(entries)} methods at {count}, {wins}. {_order_sentence(entries)}"


def color_count(count: int) -> str:
    return f"{count} color{'s' * (count != 1)}"


def _order_sentence(entries: Sequence[MaEntry]) -> str:
    verdict = paper_order(entries)
    if verdict is Outcome.UNTESTABLE:
        return "Ma's three methods are exact, so their order cannot be tested here."
    outcome = {Outcome.YES: "held", Outcome.NO: "did not hold", Outcome.TIE: "ended in a tie"}
    errors = [SQUARED.text(entry) for entry in reversed(paper_entries(entries))]
    return (
        f"Ma's order (kernel fuzzy best, then fuzzy c-means, then the octree) {outcome[verdict]}: "
        f"eq. 17 gives them {_listed(errors)}."
    )


def _listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
