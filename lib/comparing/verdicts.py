"""Who won, in words. A verdict follows from the figures as they are printed beside it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise
from statistics import median_low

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

    key: str  # In a CSV or JSON file.
    name: str
    value: Callable[[MaEntry], float]
    digits: int
    higher_is_better: bool = False
    unit: str = ""

    @property
    def heading(self) -> str:
        arrow = "↑" if self.higher_is_better else "↓"
        return f"{self.name[0].upper()}{self.name[1:]}\xa0{arrow}"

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


SQUARED = Measure("squared_error", "squared error", lambda entry: entry.errors.squared, 2)
PSNR = Measure("psnr", "PSNR", lambda e: e.errors.psnr, 2, higher_is_better=True, unit="\xa0dB")
NBS = Measure("nbs", "NBS error", lambda entry: entry.errors.nbs, 3)
CIEDE2000 = Measure("ciede2000", "CIEDE2000", lambda entry: entry.ciede2000, 3)
SSIM = Measure("ssim", "SSIM", lambda entry: entry.ssim, 4, higher_is_better=True)
MEASURES = SQUARED, PSNR, NBS, CIEDE2000, SSIM


def is_less(ours: float, theirs: float) -> Outcome:
    return Outcome.TIE if ours == theirs else Outcome.YES if ours < theirs else Outcome.NO


def is_faster(ours: Sequence[float], theirs: Sequence[float]) -> Outcome:
    """From repeated timings. Other work only ever adds time, so each side's least counts.

    A gap is a tie if it is small, or if the faster side did not show it in half of its runs.

    Examples
    --------
    >>> print(is_faster([1.0, 9.0], [1.1, 1.2]), is_faster([1.0, 9.0], [2.0, 2.1]))
    Tie Yes
    """
    faster, slower = sorted([ours, theirs], key=min)
    if min(faster) <= 0:  # The clock is too coarse for so little work.
        return Outcome.UNTESTABLE
    if min(slower) < min(faster) * SPEED_MARGIN or min(slower) <= median_low(faster):
        return Outcome.TIE
    return is_less(min(ours), min(theirs))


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
    """Which method won by which measure. PSNR is left out, as the squared error in other units."""
    count = color_count(max(len(entry.palette) for entry in entries))
    if not any(entry.errors.squared for entry in entries):
        return f"With {count}, every method gives back the original exactly."
    closest = SQUARED.winners(entries)
    verb = "come equally close" if closest[1:] else "comes closest"
    sentences = [
        f"With {count}, {_names(closest, entries)} {verb} to the original, "
        f"measured by {SQUARED.name}."
    ]
    won: dict[str, list[str]] = {}
    for measure in NBS, CIEDE2000, SSIM:
        if winners := measure.winners(entries):
            verb = "tie" if winners[1:] else "wins"
            won.setdefault(f"{_names(winners, entries)} {verb}", []).append(measure.name)
    sentences += [f"By {_listed(names)}, {who}." for who, names in won.items()]
    return " ".join(sentences)


def order_sentence(entries: Sequence[MaEntry]) -> str:
    """Whether the order of Ma's Table 1 held."""
    verdict = paper_order(entries)
    if verdict is Outcome.UNTESTABLE:
        return "Ma's order cannot be tested here, because the paper's three methods are all exact."
    outcome = {Outcome.YES: "holds", Outcome.NO: "does not hold", Outcome.TIE: "ends in a tie"}
    errors = [f"{SQUARED.text(e)} for {_name(e)}" for e in reversed(paper_entries(entries))]
    return (
        "Ma's order is kernel fuzzy first, fuzzy c-means second and octree third. "
        f"Here it {outcome[verdict]}: the {SQUARED.name} is {_listed(errors)}."
    )


def color_count(count: int) -> str:
    return f"{count} color{'s' * (count != 1)}"


def short_title(method: str) -> str:
    """Without its author, as it is spoken."""
    return METHODS[method].title.partition(" (")[0]


def _name(entry: MaEntry) -> str:
    return short_title(entry.method).lower()


def _names(winners: Sequence[MaEntry], entries: Sequence[MaEntry]) -> str:
    return "all methods" if len(winners) == len(entries) else _listed([*map(_name, winners)])


def _listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
