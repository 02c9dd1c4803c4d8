"""A legend says what each mark means, as in "0=ignore,1-255=cell,#ff0000=blood"."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from lib.learning.mark_codes import CLEAR, color_codes
from lib.model.palette import MAX_COLORS

LegendLike = str | Mapping[int | str, str] | Mapping[int, str] | Mapping[str, str]

IGNORE = "ignore"


@dataclass(frozen=True)
class Legend:
    """Classes are numbered from 1 in the order of `names`, and 0 is ignored."""

    names: tuple[str, ...]
    entries: tuple[tuple[range, int], ...]
    rest: int | None  # The class of "*".

    @classmethod
    def of(cls, legend: LegendLike) -> "Legend":
        names, entries, rest = list[str](), list[tuple[range, int]](), None

        def number(name: str) -> int:
            if name.lower() == IGNORE:
                return 0
            if name and name in names:
                return names.index(name) + 1
            if len(names) == MAX_COLORS:
                raise ValueError(f"The legend has over {MAX_COLORS} classes.")
            names.append(name)
            return len(names)

        for mark, name in pairs_of(legend):
            if mark == "*" and rest is None:
                rest = number(name)
                continue
            codes = _codes(mark)
            if any(codes.start < own.stop and own.start < codes.stop for own, _ in entries):
                raise ValueError(f"The legend gives {mark} a second meaning.")
            parts = [codes] if name else (range(code, code + 1) for code in codes)
            entries += [(part, number(name)) for part in parts]
        return cls(tuple(names), tuple(entries), rest)

    def class_of(self, code: int) -> int | None:
        return next((number for codes, number in self.entries if code in codes), None)


def pairs_of(legend: LegendLike) -> list[tuple[str, str]]:
    """Each mark and the name of its class."""
    if isinstance(legend, str):
        pairs = [item.partition("=")[::2] for item in legend.split(",")]
    elif isinstance(legend, Mapping) and all(isinstance(n, str) for n in legend.values()):
        pairs = [(str(mark), name) for mark, name in legend.items()]
    else:
        raise ValueError('A legend is a text or a dict, such as {0: "ignore", 255: "cell"}.')
    return [(mark.strip(), name.strip()) for mark, name in pairs]


def _codes(mark: str) -> range:
    if re.fullmatch(r"#[0-9a-fA-F]{6}", mark):
        code = int(color_codes(np.array(list(bytes.fromhex(mark[1:])))))
        return range(code, code + 1)
    if mark == "transparent":
        return range(CLEAR, CLEAR + 1)
    match = re.fullmatch(r"(-?\d{1,9})(?:-(\d{1,9}))?", mark)
    if match and (codes := range(int(match[1]), int(match[2] or match[1]) + 1)):
        return codes
    raise ValueError(
        f'"{mark}" is no mark. A legend has numbers, ranges, colors and one *, as in '
        '"0=ignore,1-9=cell,#ff0000=blood,*=other".'
    )
