"""`learn_classes` beside a random forest, from five marked images: Dice on the others, and speed.

The folder holds sets of `NAME.png` with `NAME-classes.png`, in which 1 is the background. A set
may be split into `teach` and `test`. Drawn plants on soil are added.
"""

from collections.abc import Callable, Iterator
from pathlib import Path
from time import process_time

import numpy as np
from PIL import Image
from scipy import ndimage
from skimage.feature import multiscale_basic_features
from sklearn.ensemble import RandomForestClassifier

from benchmarks.common import folder_argument, print_versions
from lib import apply_palette, learn_classes, load_image

Pair = tuple[np.ndarray, np.ndarray]
TAUGHT = 5
DRAWS = 6  # Of the images that are taught
FOREST_PIXELS = 30_000


def pairs_in(place: Path, pattern: str = "*-classes.png") -> list[Pair]:
    """Each mask that fits the pattern, after the image that it is named for."""
    return [
        (load_image(mask.with_stem(mask.stem.rpartition("-")[0])).rgb, np.asarray(Image.open(mask)))
        for mask in sorted(place.glob(pattern))
    ]


def marked_sets(folder: Path) -> Iterator[tuple[str, list[Pair]]]:
    for place in sorted(folder.iterdir()):
        if len(pairs := pairs_in(place)) > TAUGHT:
            yield place.name, pairs
    yield "plants", [plants(seed) for seed in range(15)]


def subjects(folder: Path, kind: str) -> Iterator[tuple[str, list[Pair], list[Pair]]]:
    """The sets that come split, with the images to teach and those to test."""
    for place in sorted(folder.glob("*/teach")):
        taught, generator = pairs_in(place), np.random.default_rng(0)
        if kind == "strokes":
            taught = [(image, strokes(mask, generator)) for image, mask in taught]
        yield place.parent.name, taught, pairs_in(place.with_name("test"))


def plants(seed: int, side: int = 160) -> Pair:
    """Leaves that cover 3% to 60% of the soil, under light that differs between images."""
    generator = np.random.default_rng(seed)

    def field(sigma: float) -> np.ndarray:
        noise = ndimage.gaussian_filter(generator.normal(size=(side, side)), sigma)
        return noise / noise.std()

    height = field(6)
    is_leaf = height > np.quantile(height, generator.uniform(0.4, 0.97))
    rgb = np.where(is_leaf[..., None], (95.0, 135, 65), (120.0, 100, 75))
    rgb *= np.exp(0.2 * field(2))[..., None] * generator.uniform(0.7, 1.3)
    rgb = ndimage.gaussian_filter(rgb, (0.7, 0.7, 0)) + generator.normal(0, 7, rgb.shape)
    return rgb.clip(0, 255).astype(np.uint8), is_leaf.astype(np.uint8) + 1


def strokes(mask: np.ndarray, generator: np.random.Generator) -> np.ndarray:
    """Three straight strokes in each class, 3 pixels wide, that keep off its edges."""
    marks, (rows, columns) = np.zeros_like(mask), np.indices(mask.shape)
    for value in np.unique(mask):
        inside = ndimage.binary_erosion(mask == value)
        for row, column in generator.permutation(np.argwhere(inside))[:3]:
            turn = np.exp(1j * generator.uniform(0, np.pi))
            offsets = (rows - row + 1j * (columns - column)) * turn
            marks[inside & (abs(offsets.real) < len(mask) / 8) & (abs(offsets.imag) < 1.5)] = value
    return marks


def judged(label: Callable[[np.ndarray], np.ndarray], tests: list[Pair]) -> list[float]:
    """Mean Dice over the images and the classes but the first, CPU seconds, and the median area
    error in percent.
    """
    label(tests[0][0])
    started = process_time()
    found = [label(image) for image, _ in tests]
    seconds = process_time() - started
    both, given, marked = np.transpose(
        [
            (np.sum((labels == k) & (mask == k)), np.sum(labels == k), np.sum(mask == k))
            for labels, (_, mask) in zip(found, tests, strict=True)
            for k in np.unique(mask[mask > 1])
        ]
    )
    error = 100 * np.median(abs(given - marked) / marked)
    return [float(np.mean(2 * both / (given + marked))), seconds, float(error)]


def with_forest(taught: list[Pair], tests: list[Pair]) -> list[float]:
    def features(image: np.ndarray) -> np.ndarray:
        found = multiscale_basic_features(image, sigma_min=1, sigma_max=8, channel_axis=-1)
        return found.reshape(-1, found.shape[-1])

    values = np.vstack([features(image)[marks.ravel() > 0] for image, marks in taught])
    classes = np.concatenate([marks[marks > 0] for _, marks in taught])
    chosen = np.random.default_rng(0).permutation(len(classes))[:FOREST_PIXELS]
    forest = RandomForestClassifier(30, random_state=0).fit(values[chosen], classes[chosen])
    return judged(lambda rgb: forest.predict(features(rgb)).reshape(rgb.shape[:2]), tests)


def with_fewhue(taught: list[Pair], tests: list[Pair]) -> tuple[list[float], str]:
    palette = learn_classes([image for image, _ in taught], [marks for _, marks in taught])
    figures = judged(lambda image: apply_palette(image, palette).labels + 1, tests)
    return figures, f"{palette.adjustment}/{palette.despeckle}" + "/context" * palette.has_context


def draws(pairs: list[Pair], kind: str) -> Iterator[tuple[list[Pair], list[Pair]]]:
    for seed in range(DRAWS):
        generator = np.random.default_rng(seed)
        shuffled = [pairs[index] for index in generator.permutation(len(pairs))]
        taught = shuffled[:TAUGHT]
        if kind == "strokes":
            taught = [(image, strokes(mask, generator)) for image, mask in taught]
        yield taught, shuffled[TAUGHT:]


def print_subjects(folder: Path, kind: str) -> None:
    rows = []
    for name, taught, tests in subjects(folder, kind):
        (dice, seconds, error), choice = with_fewhue(taught, tests)
        forest, slow, forest_error = with_forest(taught, tests)
        rows.append((dice, forest, error, forest_error, slow / seconds))
        print(f"{name}, {kind}: {_compared(*rows[-1])}; {choice}", flush=True)
    if rows:
        overall = *np.mean(rows, axis=0)[:2], *np.median(rows, axis=0)[2:]
        print(f"Mean Dice and other medians, {kind}: {_compared(*overall)}")


def _compared(dice: float, forest: float, error: float, forest_error: float, ratio: float) -> str:
    return (
        f"Dice {dice:.3f}, forest {forest:.3f}; area error {error:.0f}%, forest "
        f"{forest_error:.0f}%; applied {ratio:.0f} times as fast"
    )


def main() -> None:
    folder = folder_argument(__doc__)
    print_versions("scikit-learn", "scikit-image")
    for kind in "masks", "strokes":
        print_subjects(folder, kind)
    for name, pairs in marked_sets(folder):
        for kind in "masks", "strokes":
            ours, choices = zip(*(with_fewhue(*draw) for draw in draws(pairs, kind)), strict=True)
            dice, seconds, _ = np.transpose(ours)
            forest, slow, _ = np.transpose([with_forest(*draw) for draw in draws(pairs, kind)])
            print(
                f"{name}, {kind}: Dice {dice.mean():.3f} {dice.round(3)}, forest "
                f"{forest.mean():.3f} {forest.round(3)}; applied {slow.sum() / seconds.sum():.0f} "
                f"times as fast; {' '.join(choices)}",
                flush=True,
            )


if __name__ == "__main__":
    main()
