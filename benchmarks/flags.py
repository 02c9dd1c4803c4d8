"""How many badly measured images get a flag, and how many well measured ones.

The folder holds sets of `NAME.png` with `NAME-classes.png` or `NAME-objects.png`. Five images
teach. Each of the others is measured as it is, with two casts, dimmed twice, and as an empty crop.
"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import ndimage

from benchmarks.common import folder_argument
from benchmarks.learning import Pair, pairs_in
from lib import apply_palette, learn_classes, measure
from lib.measuring.drift import FLAG
from lib.model.palette import Palette

SETS = "blood2", "nuclei", "blood1", "he"
TAUGHT, TESTED, DRAWS = 5, 12, 4
LIGHTS = {"plain": 1, "warm": (1, 0.9, 0.75), "cold": (0.85, 1, 1.1), "dim": 0.75, "dark": 0.45}
EMPTY_SIDE = 32


def marked_in(folder: Path) -> list[Pair]:
    objects = pairs_in(folder, "**/*-objects.png")
    as_classes = [(image, 1 + (mask > 0).astype(np.uint8)) for image, mask in objects]
    return pairs_in(folder, "**/*-classes.png") + as_classes


def variants(image: np.ndarray, mask: np.ndarray) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    for name, light in LIGHTS.items():
        yield name, (image * np.array(light, np.float32)).clip(0, 255).astype(np.uint8), mask
    is_empty = ndimage.maximum_filter(mask, EMPTY_SIDE + 5, mode="constant", cval=2) == 1
    for row, column in np.argwhere(is_empty)[:1] - EMPTY_SIDE // 2:
        window = np.s_[row : row + EMPTY_SIDE, column : column + EMPTY_SIDE]
        yield "empty", image[window].copy(), mask[window]


def dice(labels: np.ndarray, mask: np.ndarray) -> float:
    """The mean over the classes but the background. An empty crop may have 1% in them."""
    scores = [
        2 * np.sum((labels == k) & (mask == k)) / (np.sum(labels == k) + np.sum(mask == k))
        for k in range(2, mask.max() + 1)
        if (mask == k).any()
    ]
    return float(np.mean(scores) if scores else (labels > 1).mean() <= 0.01)


def trials(pairs: list[Pair]) -> Iterator[tuple[str, Palette, np.ndarray, float]]:
    for seed in range(DRAWS):
        shuffled = [pairs[k] for k in np.random.default_rng(seed).permutation(len(pairs))]
        taught = shuffled[:TAUGHT]
        palette = learn_classes([image for image, _ in taught], [mask for _, mask in taught])
        for pair in shuffled[TAUGHT : TAUGHT + TESTED]:
            for name, image, mask in variants(*pair):
                yield name, palette, image, dice(apply_palette(image, palette).labels + 1, mask)


def main() -> None:
    folder = folder_argument(__doc__)
    for name in SETS:
        groups = defaultdict[str, list[bool]](list)
        for variant, palette, image, score in trials(marked_in(folder / name)):
            flag = measure(image, palette)[0][FLAG]
            if score < 0.5:
                groups["Dice under 0.5"].append(bool(flag))
            elif score > 0.8:
                groups["rightly empty" if variant == "empty" else "Dice over 0.8"].append(
                    bool(flag)
                )
        parts = (f"{group}: {sum(own)} of {len(own)}" for group, own in sorted(groups.items()))
        print(f"{name}, flagged with {'; '.join(parts)}", flush=True)


if __name__ == "__main__":
    main()
