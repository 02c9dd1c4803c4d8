"""How the bands of a scene, or the channels of a microscope, become three values."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from lib.model.arguments import check_whole

MAX_BANDS = 2**16 - 1  # As in a TIFF
SHOWN_BANDS = 3
MOST_MIXED = 1024  # Finding the axes takes the cube of this. Spectrometers have a few hundred.

Calibration = tuple[tuple[float, float], ...]  # Each band's declared scale and offset


def check_bands(bands: Any) -> tuple[int, ...]:
    """From one number or several."""
    numbers = np.atleast_1d(bands).tolist()
    chosen = tuple(check_whole("A band", band, 1, MAX_BANDS) for band in numbers)
    if not chosen or len(set(chosen)) < len(chosen):
        raise ValueError("Choose at least one band, and each only once.")
    return chosen


def are_names(names: tuple[str, ...]) -> bool:
    """Whether they tell bands apart."""
    return all(name and isinstance(name, str) for name in names) and len(set(names)) == len(names)


def parse_bands(text: str) -> tuple[int, ...]:
    """From text such as "4,3,2" or "1-5 7"."""
    bands: list[int] = []
    for part in re.findall(r"[^,;\s]+", text):
        found = re.fullmatch(r"(\d{1,5})(?:[-\u2013](\d{1,5}))?", part)
        if not found or int(found[1]) > int(found[2] or found[1]) or len(bands) > MAX_BANDS:
            raise ValueError("Bands are numbers from 1, such as 4,3,2 or 1-5,7.")
        bands += range(int(found[1]), int(found[2] or found[1]) + 1)
    return check_bands(bands)


@dataclass(frozen=True)
class Projection:
    """The `bands`, numbered from 1, of a file that has `count`, and how they are mixed.

    Red, green and blue are `weights @ values + offsets`, rounded and held to 0 to 255. With no
    weights, up to three bands are shown as they are, on the picture's scale.

    With `names`, one for each of `bands`, a file that names its own is matched by them. With a
    `calibration`, a file's values are first turned into those that would mean the same under it.
    """

    count: int
    bands: tuple[int, ...]
    weights: tuple[tuple[float, ...], ...] = ()
    offsets: tuple[float, ...] = ()
    names: tuple[str, ...] = ()
    calibration: Calibration = ()

    def __post_init__(self) -> None:
        count = check_whole("The number of bands", self.count, 1, MAX_BANDS)
        bands = check_bands(self.bands)
        if max(bands) > count:
            raise ValueError(f"There is no band {max(bands)} among {count}.")
        weights, offsets = np.array(self.weights, float), np.array(self.offsets, float)
        shapes = ((3, len(bands)), (3,)) if len(bands) > SHOWN_BANDS else ((0,), (0,))
        is_finite = np.isfinite(weights).all() and np.isfinite(offsets).all()
        if (weights.shape, offsets.shape) != shapes or not is_finite:
            raise ValueError("More than three bands need three rows of weights and three offsets.")
        rows = tuple(map(tuple, weights.tolist()))
        vars(self).update(count=count, bands=bands, weights=rows, offsets=tuple(offsets.tolist()))
        names, pairs = tuple(self.names), np.array(self.calibration, float)
        if names and not (are_names(names) and len(names) == len(bands)):
            raise ValueError("Each band needs a name of its own, or none does.")
        is_sound = pairs.shape == (len(bands), 2) and np.isfinite(pairs).all() and pairs[:, 0].all()
        if pairs.shape != (0,) and not is_sound:
            raise ValueError("Each band needs a scale other than 0 and an offset, or none does.")
        vars(self).update(names=names, calibration=tuple(map(tuple, pairs.tolist())))

    def __str__(self) -> str:
        if self.bands == tuple(range(1, self.count + 1)):
            return f"all {self.count} bands"
        plural = "s" * (len(self.bands) > 1)
        return f"band{plural} {', '.join(map(str, self.bands))} of {self.count}"

    @property
    def is_plain(self) -> bool:
        """Whether it shows all of a file's bands as they are."""
        return not self.weights and self.bands == tuple(range(1, self.count + 1))

    @property
    def used_bands(self) -> tuple[int, ...]:
        """Without those that have no weight, which may hold no data."""
        return tuple(np.compress(np.any(self.weights or [self.bands], axis=0), self.bands).tolist())

    def mix(self, samples: np.ndarray) -> np.ndarray:
        """(..., 3) unrounded levels, from the (..., N) samples of its own bands."""
        # A matrix product may round by the array's shape, and a tile must equal the whole.
        levels = np.empty((3, *samples.shape[:-1]))
        levels.T[:] = self.offsets
        with np.errstate(invalid="ignore", over="ignore"):
            for band, weights in enumerate(zip(*self.weights, strict=True)):
                if not any(weights):  # It may hold no numbers.
                    continue
                values = samples[..., band].astype(float)
                for level, weight in zip(levels, weights, strict=True):
                    level += weight * values
        return np.moveaxis(levels, 0, -1)
