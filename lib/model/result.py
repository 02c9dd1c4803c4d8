"""What `quantize`, `segment` and `apply_palette` return."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from lib.color.spaces import SPACES, Space
from lib.color.srgb import to_bytes
from lib.model.arguments import check_whole
from lib.model.labels import Labeling, relabel
from lib.model.notebook import picture_html, swatches_html
from lib.model.palette import Palette
from lib.model.picture import Picture, Window
from lib.model.record import FitRecord, Stage
from lib.runtime.threads import spans

_DISTANCES_PER_RUN = 2**15
_NOTEBOOK_SIDE = 800


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """An image reduced to a palette. docs/reference/library.md lists its public attributes.

    Attributes
    ----------
    model : the palette that the pixels were mapped to, with all that decided their labels
    labeling : the label of each pixel
    record : how the palette was reached
    picture : the source itself, not a copy. Its anti-aliasing places the edges of outlines.
    with_paper : the result before its paper was made transparent, if it was
    """

    model: Palette
    labeling: Labeling
    record: FitRecord
    picture: Picture
    with_paper: "Result | None" = None

    def __repr__(self) -> str:
        height, width = self.labels.shape
        return f"<Result: {width} × {height} pixels in {len(self.model)} colors, by {self.method}>"

    def _repr_html_(self) -> str:
        window = self.picture.window(_NOTEBOOK_SIDE)
        pixels, alpha = self.palette[self.labels[window]], self.shown_alpha(window)
        picture = picture_html(pixels if alpha is None else np.dstack([pixels, alpha]), repr(self))
        pairs = zip(self.model.swatches, self.shares, strict=True)
        return picture + swatches_html((s.hex, f"{share:.1%} {s.name}") for s, share in pairs)

    @property
    def alpha(self) -> np.ndarray | None:
        return self.picture.alpha

    @property
    def dpi(self) -> tuple[float, float] | None:
        return self.picture.dpi

    @property
    def labels(self) -> np.ndarray:
        return self.labeling.labels

    @property
    def shape(self) -> tuple[int, int]:
        return self.picture.shape

    @property
    def mask(self) -> np.ndarray | None:
        return self.labeling.mask

    @cached_property
    def palette(self) -> np.ndarray:
        """(K, 3) uint8."""
        return self.model.colors

    @cached_property
    def centers(self) -> np.ndarray:
        """(K, 3) float: the palette before rounding. A recolored entry has only its new color."""
        is_fitted = (to_bytes(self.record.centers) == self.palette).all(axis=1, keepdims=True)
        return np.where(is_fitted, self.record.centers, self.palette)

    @property
    def names(self) -> list[str]:
        return self.model.names

    @property
    def space(self) -> Space:
        """Where colors were compared, and where the `stages` hold their centers."""
        return SPACES[self.model.space]

    @property
    def counts(self) -> np.ndarray:
        """The pixels of each palette entry."""
        return self.labeling.counts[: len(self.model)]

    @property
    def shares(self) -> np.ndarray:
        """Each entry's share of the visible pixels, from 0 to 1."""
        return self.counts / self.visible

    @property
    def visible(self) -> int:
        """The number of pixels that have at least half of the picture's highest opacity."""
        return self.labeling.visible

    @property
    def unclassified(self) -> int:
        """The number of visible pixels beyond the palette's distance limit."""
        return self.visible - int(self.counts.sum())

    @property
    def method(self) -> str:
        return self.record.method

    @property
    def rule(self) -> str:
        return self.record.rule

    @property
    def reason(self) -> str:
        return self.record.reason

    @property
    def aver(self) -> float | None:
        return self.record.aver

    @property
    def stages(self) -> tuple[Stage, ...]:
        return self.record.stages

    @property
    def iterations(self) -> dict[str, int]:
        return {stage.name: stage.iterations for stage in self.stages}

    @property
    def sigma(self) -> float | None:
        """The kernel's width in NBS (Ma eq. 14), for `kernel-fuzzy`."""
        return self.record.fuzzy.sigma if self.record.fuzzy else None

    @property
    def seconds(self) -> float:
        return self.record.seconds + self.labeling.seconds

    def area(self, index: int) -> np.ndarray:
        """(H, W) bool, True on the pixels of one palette entry."""
        area = self.labels == check_whole("index", index, 0, len(self.model) - 1)
        if self.mask is not None:
            area &= self.mask
        return area

    def shown_alpha(self, window: Window = (slice(None), slice(None))) -> np.ndarray | None:
        """The picture's alpha, with unclassified pixels transparent too."""
        if (classified := self.labeling.classified) is None:
            return None if self.alpha is None else self.alpha[window]
        return classified[window] * (np.uint8(255) if self.alpha is None else self.alpha[window])

    def to_rgb(self) -> np.ndarray:
        """(H, W, 3) uint8."""
        return relabel(self.labels, self.palette)

    def memberships(self, rgb: ArrayLike) -> np.ndarray:
        """How much each of (..., 3) RGB colors belongs to each entry, as (..., K).

        Fuzzy methods give Ma eq. 15. The others give 1 for the nearest center and 0 for the rest.
        """
        if self.model.has_context:
            raise ValueError(
                "These classes go by texture and context, so a color alone has no memberships. "
                "Use probabilities(image, palette)."
            )
        colors = np.asarray(rgb)
        if colors.shape[-1:] != (3,) or colors.dtype.kind not in "uif":
            raise ValueError(f"Expected colors of shape (..., 3), not {colors.shape}.")
        flat, fuzzy = colors.reshape(-1, 3), self.record.fuzzy
        shares = np.zeros((len(flat), len(self.model)))
        centers = self.space.from_rgb(self.record.centers)
        for run in spans(len(flat), max(_DISTANCES_PER_RUN // len(centers), 1024)):
            if fuzzy:
                shares[run] = fuzzy.memberships(self.space.from_rgb(flat[run]), centers)
            else:
                np.put_along_axis(shares[run], self.model.nearest(flat[run])[:, None], 1, axis=1)
        return shares.reshape(*colors.shape[:-1], len(centers))


def check_result(result: Result) -> Result:
    if not isinstance(result, Result):
        raise ValueError(f"Expected a Result, not {type(result).__name__}.")
    return result
