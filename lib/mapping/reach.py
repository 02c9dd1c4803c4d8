"""How far an adjustment may go: not much beyond what the taught images needed.

An adjustment reads the light from an image's darkest and lightest pixels. Where a class is missing,
those are something else, such as the two ends of the background's noise.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lib.model.palette import Palette, PaletteError

_MARGIN = 1.5  # The factor by which an image may need more than any taught one did.
_GROUND_MARGIN = 0.15  # As a share of the range from an image's low to its high
_LEAST_MOVE = 20.0  # In RGB. Even one taught image, which needs no refit, allows this much.
_COUNT = 16  # Of the numbers in `Tones.needs`
_HIGH, _SPAN, _CONTRAST, _WHITE, _GROUND = (slice(k, k + 3) for k in range(0, 15, 3))
_MOVE = 15


@dataclass(frozen=True, eq=False)
class Tones:
    """An image's dark end, median, light end and white, each by channel."""

    low: np.ndarray
    middle: np.ndarray
    high: np.ndarray
    white: np.ndarray

    @property
    def span(self) -> np.ndarray:
        return np.maximum(self.high - self.low, 1)

    @property
    def ground(self) -> np.ndarray:
        """Where most pixels lie: near 0 in a dark field, near 1 in a bright one, 0.5 in noise."""
        return (self.middle - self.low) / self.span

    def needs(self, move: float = 0.0) -> np.ndarray:
        """`move` is the farthest that refitting takes a class."""
        contrast = self.span / np.maximum(self.high, 1)
        return np.hstack([self.high, self.span, contrast, self.white, self.ground, move])


@dataclass(frozen=True, eq=False)
class Reach:
    """The least, the median and the most of the taught images' `Tones.needs`."""

    least: np.ndarray
    usual: np.ndarray
    most: np.ndarray

    @staticmethod
    def saved(needs: Sequence[np.ndarray]) -> tuple[float, ...]:
        return tuple(np.quantile(needs, (0, 0.5, 1), axis=0).round(3).ravel().tolist())

    @classmethod
    def of(cls, palette: Palette, tones: Tones) -> "Reach | None":
        """None if the palette says nothing of the images that taught it."""
        if not palette.reach:
            return cls._of_gamut(np.array(palette.gamut, float), tones) if palette.gamut else None
        if len(palette.reach) != 3 * _COUNT:
            raise PaletteError(f"The reach has {len(palette.reach)} numbers, not {3 * _COUNT}.")
        return cls(*np.reshape(palette.reach, (3, _COUNT)))

    @classmethod
    def _of_gamut(cls, gamut: np.ndarray, tones: Tones) -> "Reach":
        """A generous guess, since a gamut pools images of any light and has no weights."""
        low, high = gamut.min(axis=0), gamut.max(axis=0)
        is_dark = (tones.middle - low).sum() < (high - low).sum() / 3 and low.sum() < high.sum() / 4
        ground = _GROUND_MARGIN if is_dark else 1.0
        pooled = Tones(low, low + ground * (high - low), high, high)
        usual = pooled.needs(float(np.linalg.norm(pooled.span)) / 4)
        least, most = usual.copy(), usual.copy()
        least[_HIGH] = least[_WHITE] = np.quantile(gamut, 0.25, axis=0)
        least[_SPAN] /= 12
        least[_CONTRAST] *= 0.75
        most[_HIGH] = most[_WHITE] = 255
        return cls(least, usual, most)

    @property
    def move(self) -> float:
        """A class has centers for each taught light, and may move to one that lies between."""
        between = np.linalg.norm((self.most - self.least)[_HIGH]) / 2
        return float(max(_MARGIN * self.most[_MOVE], _LEAST_MOVE + between))

    @property
    def is_bright(self) -> bool:
        return bool(self.usual[_GROUND].mean() > 0.5)

    @property
    def usual_tones(self) -> Tones:
        high, span = self.usual[_HIGH], self.usual[_SPAN]
        return Tones(high - span, high - span * (1 - self.usual[_GROUND]), high, self.usual[_WHITE])

    def relighting(self, tones: Tones) -> np.ndarray:
        """(3, 256) curves that show an image in the taught images' usual light.

        A bright background shows the light. In a dark field only the objects do, if there are any.
        """
        levels, usual = np.arange(256), self.usual_tones
        if self.is_bright:
            white = tones.white if self._has_white(tones) else usual.white
            return (levels * (usual.white / np.maximum(white, 1))[:, None]).clip(0, 255)
        if (tones.low > (usual.low + usual.high) / 2).any():  # It is no dark field in any light.
            return np.tile(levels, (3, 1))
        low, high = self.ends(tones) if self._is_noise(tones) else (tones.low, tones.high)
        gains = usual.span / np.maximum(high - low, 1)
        return ((levels - low[:, None]) * gains[:, None] + usual.low[:, None]).clip(0, 255)

    def white(self, tones: Tones) -> np.ndarray:
        if not self._has_white(tones):
            return self.usual[_WHITE]
        return tones.white.clip(self.least[_WHITE] / _MARGIN, self.most[_WHITE] * _MARGIN)

    def ends(self, tones: Tones) -> tuple[np.ndarray, np.ndarray]:
        """What `levels` takes for black and white. The end at the background is the one to trust.

        Where the other end is not that of a class, the taught images' usual one takes its place.
        """
        low, high, span = tones.low, tones.high, tones.span
        if self.is_bright:
            if not self._has_white(tones):
                return self.usual_tones.low, self.usual_tones.high
            if (tones.needs()[_CONTRAST] < self.least[_CONTRAST] / _MARGIN).any():
                low = np.minimum(low, high * (1 - self.usual[_CONTRAST]))
            return low, np.maximum(high, self.least[_HIGH] / _MARGIN)
        is_noise = self._is_noise(tones)
        least = self.usual[_SPAN] if is_noise else self.least[_SPAN]
        if (span >= least / _MARGIN).all():
            return low, high
        return low, low + np.maximum(span, least if is_noise else least / _MARGIN)

    def _has_white(self, tones: Tones) -> bool:
        """Whether the image's lightest part has a tint that light could give the taught white."""
        gains = (tones.white + 1) / (self.usual[_WHITE] + 1)
        taught = ((self.most + 1) / (self.least + 1))[_WHITE]
        return bool(gains.max() / gains.min() <= _MARGIN * taught.max() / taught.min())

    def _is_noise(self, tones: Tones) -> bool:
        """Objects in a dark field leave its median near the low end, however dim they are."""
        return bool(tones.ground.mean() > self.most[_GROUND].mean() + _GROUND_MARGIN)
