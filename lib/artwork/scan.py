"""What a scanner or a camera did to artwork, and undoing it: picture = light × inks + grain."""

from dataclasses import dataclass

import numpy as np

from lib.artwork.blur import edge_width
from lib.artwork.grain import without_grain
from lib.artwork.light import Illumination
from lib.artwork.patches import Patches
from lib.model.picture import Picture, Window

_LEAST_GRAINY = 0.3  # The share of level patches. JPEG wipes fine grain from many of its blocks.
_LEAST_GRAIN = 0.8  # Levels. Those blocks then differ from each other instead.
_LEAST_LEVEL = 0.4  # The share of the patches that must lie on one ink.
_LEAST_ALIKE = 0.5  # The share of neighbors among those that must lie on the same ink.
_COMMON_COLORS, _LEAST_COMMON = 12, 0.95  # Nearly all of those must have one of a few colors.
_SAME_LEVELS, _SAME_GRAINS = 1.5, 1.0  # Patches of one ink differ by this much, in RGB distance.
_SLOPE = 0.015  # Uneven light differs by up to this share between neighbors.
# Where JPEG has wiped all grain, soft edges still tell uneven light from a drawn gradient.
_SOFT_EDGE, _UNEVEN = 1.4, 0.015


@dataclass(frozen=True, eq=False)
class Scan:
    """The `grain` of scanned artwork, as a standard deviation in levels, and the `light` on it.

    Its `lightest` level area is the paper, or a light ink on dark paper.
    """

    grain: float
    light: Illumination
    lightest: float

    @classmethod
    def of(cls, picture: Picture) -> "Scan | None":
        """None if the picture has nothing to undo, or is not a few flat colors beneath it."""
        patches = Patches.of(picture)
        grain, is_grainy = max(patches.grain, _LEAST_GRAIN), patches.grainy >= _LEAST_GRAINY
        radius = _SAME_LEVELS + _SAME_GRAINS * grain
        if patches.share < _LEAST_LEVEL or not _neighbors_agree(patches, radius):
            return None
        if not is_grainy and edge_width(picture) < _SOFT_EDGE:
            return None
        light = Illumination.of(patches)
        gains = light.on_patches(patches)
        if not is_grainy and np.ptp(gains) < _UNEVEN:
            return None
        colors = patches.colors / gains[:, None]
        return cls(grain, light, float(colors.max())) if _are_few(colors, radius) else None

    def restored(self, picture: Picture, window: Window) -> Picture:
        """A `window` of the picture, evenly lit and without grain."""
        part = picture.crop(window)
        planes = np.array(np.moveaxis(part.rgb, 2, 0), np.float32, order="C")
        planes = without_grain(planes, self.grain)
        planes /= self.light.on_window(picture.shape, window)
        planes += 0.5
        return Picture(np.dstack(list(planes.clip(0, 255).astype(np.uint8))), part.alpha)


def _neighbors_agree(patches: Patches, radius: float) -> bool:
    """A quick test that spares most photos the fitting of a light."""
    first, second = patches.pairs(((0, 1), (1, 0)))
    gaps = np.linalg.norm(patches.colors[first] - patches.colors[second], axis=1)
    limits = radius + _SLOPE * np.linalg.norm(patches.colors[first], axis=1)
    return bool(np.count_nonzero(gaps <= limits) > _LEAST_ALIKE * len(gaps))


def _are_few(colors: np.ndarray, radius: float) -> bool:
    """Whether a few balls of this `radius` hold nearly all of the (N, 3) colors."""
    candidates = colors[:: len(colors) // 64 + 1]
    near = np.sum([(candidates[:, c, None] - colors[:, c]) ** 2 for c in range(3)], 0) <= radius**2
    left = np.ones(len(colors), bool)
    for _ in range(_COMMON_COLORS):
        left &= ~near[(near & left).sum(axis=1).argmax()]
    return bool(left.mean() <= 1 - _LEAST_COMMON)
