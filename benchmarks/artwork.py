"""How often `colors="auto"` finds the right number of inks, on generated drawings and on flags."""

import json
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from benchmarks.common import folder_argument
from benchmarks.drawings import KINDS, conditions, draw
from lib import load_image, quantize

_SEEDS = range(200, 260)  # The limits were tuned on seeds below 200.


def report(title: str, drawings: Iterable[tuple[np.ndarray, int]]) -> None:
    right = defaultdict(list)
    for rgb, count in drawings:
        for condition, pixels in conditions(rgb):
            right[condition].append(len(quantize(pixels).palette) == count)
    cells = ", ".join(f"{name} {sum(found)}/{len(found)}" for name, found in right.items())
    print(f"{title}: {np.mean(list(right.values())):.1%} ({cells})")


def main() -> None:
    folder = folder_argument(f"{__doc__} The folder's flags.json gives each design_colour_count.")
    flags = json.loads((folder / "flags.json").read_text())
    report(
        "real flags",
        (
            (load_image(folder / name).rgb, facts["design_colour_count"])
            for name, facts in flags.items()
        ),
    )
    for kind in KINDS:
        report(kind, ((rgb, len(inks)) for rgb, inks in (draw(kind, seed) for seed in _SEEDS)))


if __name__ == "__main__":
    main()
