"""Whole images of labels. NumPy widens indices to 8 bytes, so kernels do the work."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lib.model.palette import MAX_COLORS
from lib.model.picture import Window
from lib.runtime.compiled import frozen, kernel
from lib.runtime.threads import parallel_map, spans

_PIXELS_PER_TASK = 2**21
_LANES = 4  # Neighbors mostly share a label. Several sets of counts let their additions overlap.


@dataclass(frozen=True, eq=False)
class Labeling:
    """What the mapper gives. Results that differ only in their names share one.

    Attributes
    ----------
    labels : (H, W) uint8 indices into the palette; 0 where fully transparent or unclassified
    solid : (H, W) bool, False where a pixel is too faint to count; None when none is
    classified : (H, W) bool, False beyond the palette's distance limit; None without a limit
    is_traced : whether edges were traced, as in flat artwork
    speckled : the labeling before specks were removed, if they were
    """

    labels: np.ndarray
    solid: np.ndarray | None = None
    classified: np.ndarray | None = None
    is_traced: bool = False
    seconds: float = 0.0
    speckled: "Labeling | None" = None

    @cached_property
    def mask(self) -> np.ndarray | None:
        """(H, W) bool, True where a pixel counts toward its label; None when every pixel does."""
        if self.classified is None:
            return self.solid
        mask = self.classified if self.solid is None else self.classified & self.solid
        return None if mask.all() else mask

    @cached_property
    def counts(self) -> np.ndarray:
        """The pixels of each of the 256 labels."""
        return count_labels(self.labels, self.mask, MAX_COLORS)

    @property
    def visible(self) -> int:
        return self.labels.size if self.solid is None else int(np.count_nonzero(self.solid))

    def as_classes(self) -> np.ndarray:
        """A copy of the labels, in which the unclassified are one more class."""
        if self.classified is None:
            return self.labels.copy()
        return np.where(self.classified, self.labels, np.uint16(MAX_COLORS))

    def with_classes(self, classes: np.ndarray) -> "Labeling":
        classified = classes < MAX_COLORS if classes.itemsize > 1 else None
        labels = classes.astype(np.uint8, copy=False)  # 256 wraps around to 0.
        return replace(self, labels=labels, classified=classified)

    def crop(self, window: Window) -> "Labeling":
        solid, classified = (
            None if m is None else m[window] for m in (self.solid, self.classified)
        )
        return Labeling(self.labels[window], solid, classified, self.is_traced)


def count_labels(labels: np.ndarray, mask: np.ndarray | None, count: int) -> np.ndarray:
    """The pixels of each label, within `mask`."""
    flat = frozen(labels).reshape(-1)
    inside = frozen(np.empty(0, bool) if mask is None else mask).reshape(-1)
    runs = spans(len(flat), _PIXELS_PER_TASK)
    parts = parallel_map(lambda run: _count(flat[run], inside[run]), runs)
    return sum(parts, np.zeros((_LANES, MAX_COLORS), np.int64)).sum(axis=0)[:count]


@kernel
def _count(labels: np.ndarray, mask: np.ndarray) -> np.ndarray:
    counts = np.zeros((_LANES, 256), np.int64)
    for i in range(len(labels)):
        counts[i & (_LANES - 1), labels[i]] += len(mask) == 0 or mask[i]
    return counts


def relabel(labels: np.ndarray, table: np.ndarray) -> np.ndarray:
    """`table[labels]` as uint8, for uint8 labels and a table of values or of rows."""
    flat = frozen(labels).reshape(-1)
    entries = np.zeros((MAX_COLORS, table[0].size), np.uint8)
    entries[: len(table)] = table.reshape(len(table), -1)
    values = np.empty((len(flat), entries.shape[1]), np.uint8)
    runs = spans(len(flat), _PIXELS_PER_TASK)
    parallel_map(lambda run: _look_up(flat[run], entries, values[run]), runs)
    return values.reshape(*labels.shape, *table.shape[1:])


@kernel
def _look_up(labels: np.ndarray, entries: np.ndarray, values: np.ndarray) -> None:
    if entries.shape[1] == 3:  # Colors, in one pass with a stride that the compiler knows.
        levels, output = entries.ravel(), values.ravel()
        for i in range(len(labels)):
            at = 3 * np.int64(labels[i])
            red, green, blue = levels[at], levels[at + 1], levels[at + 2]
            output[3 * i], output[3 * i + 1], output[3 * i + 2] = red, green, blue
        return
    for channel in range(entries.shape[1]):
        for i in range(len(labels)):
            values[i, channel] = entries[labels[i], channel]
