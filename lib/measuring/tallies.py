"""Adding up each region of interest and each channel, in one pass over a source's labels."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from lib.mapping.labeler import Labeler
from lib.measuring.channel_sums import ChannelSums
from lib.measuring.rois import Roi
from lib.measuring.totals import Totals
from lib.model.labels import Labeling
from lib.model.palette import MAX_COLORS
from lib.model.picture import Window, whole_window
from lib.reading.channels import ChannelReader
from lib.runtime.threads import spans

GroundAreas = Callable[[np.ndarray, np.ndarray], np.ndarray]  # Of the pixels at rows by columns.

_PIXELS_AT_ONCE = 2**21


@dataclass(eq=False)
class Tally:
    """What was added up in one region of interest, or else in the whole image.

    Attributes
    ----------
    channels, ground : for each label and then the unclassified, its values and its square meters
    """

    totals: Totals
    channels: ChannelSums | None = None
    ground: np.ndarray = field(default_factory=lambda: np.zeros(MAX_COLORS + 1))


def tally(
    labeler: Labeler,
    rois: Sequence[Roi | None],
    reader: ChannelReader | None = None,
    ground_areas: GroundAreas | None = None,
) -> list[Tally]:
    """None is the whole image."""
    if list(rois) == [None] and not (reader or ground_areas):
        return [Tally(Totals.of(labeler))]
    shape = labeler.source.shape
    boxes = [roi.window(shape) if roi else whole_window(shape) for roi in rois]
    tallies = [
        Tally(Totals(), ChannelSums(reader, MAX_COLORS + 1) if reader else None) for _ in rois
    ]
    for top, labeling in _runs(labeler):
        for roi, (rows, columns), own in zip(rois, boxes, tallies, strict=True):
            start, stop = max(rows.start, top), min(rows.stop, top + len(labeling.labels))
            if start >= stop or columns.start >= columns.stop:
                continue
            window = slice(start, stop), columns
            part = labeling.crop((slice(start - top, stop - top), columns))
            if roi:
                inside = roi.mask(window)
                part = replace(part, solid=inside if part.solid is None else inside & part.solid)
            _add(own, part, window, ground_areas)
    return tallies


def _runs(labeler: Labeler) -> Iterator[tuple[int, Labeling]]:
    """A picture's one strip is cut up, since a sum takes 8 bytes a pixel."""
    top, (_, width) = 0, labeler.source.shape
    for strip in labeler.strips():
        height = len(strip.labeling.labels)
        is_whole = height == labeler.source.shape[0]
        for rows in spans(height, max(_PIXELS_AT_ONCE // width, 1) if is_whole else height):
            yield top + rows.start, strip.labeling.crop((rows, slice(None)))
        top += height


def _add(own: Tally, part: Labeling, window: Window, ground_areas: GroundAreas | None) -> None:
    own.totals.add(part)
    if not (own.channels or ground_areas):
        return
    numbers = part.as_classes().astype(np.uint16) + 1
    numbers *= True if part.solid is None else part.solid
    if own.channels:
        own.channels.add(numbers, window[0].start, window[1].start)
    if ground_areas:
        rows, columns = (np.arange(side.start, side.stop) for side in window)
        for run in spans(len(rows), max(_PIXELS_AT_ONCE // len(columns), 1)):
            areas = ground_areas(rows[run], columns).ravel()
            own.ground += np.bincount(numbers[run].ravel(), areas, MAX_COLORS + 2)[1:]
