"""The mean and the sum of each channel, over numbered pixels."""

import numpy as np

from lib.measuring.areas import MEAN_OF, SUM_OF, Row
from lib.reading.channels import ChannelReader
from lib.runtime.threads import spans

_SAMPLES_AT_ONCE = 2**23


class ChannelSums:
    """For the numbers from 1 to `count`. A sample that holds no data takes no part."""

    def __init__(self, reader: ChannelReader, count: int) -> None:
        self._reader = reader
        self._sums, self._pixels = np.zeros((2, len(reader.names), count + 1))

    def add(self, numbers: np.ndarray, top: int, left: int = 0) -> None:
        """The numbers of a window with this corner. 0 is none."""
        (height, width), (channels, length) = numbers.shape, self._sums.shape
        for columns in spans(width, max(_SAMPLES_AT_ONCE // (height * channels), 1)):
            if not (inside := numbers[:, columns] > 0).any():
                continue
            window = slice(top, top + height), slice(left + columns.start, left + columns.stop)
            raster, owners = self._reader.read(window), numbers[:, columns][inside].astype(np.intp)
            pixels = np.bincount(owners, minlength=length)
            for channel in range(channels):
                values = raster.samples[..., channel][inside]
                if (lacking := ~np.isfinite(values) | (values == raster.no_data)).any():
                    values[lacking] = 0
                    self._pixels[channel] -= np.bincount(owners[lacking], minlength=length)
                self._pixels[channel] += pixels
                self._sums[channel] += np.bincount(owners, values, length)

    def cells(self, index: int) -> Row:
        """Those of the number `index + 1`."""
        row: Row = {}
        sums, pixels = self._sums[:, index + 1].tolist(), self._pixels[:, index + 1].tolist()
        for name, total, count in zip(self._reader.names, sums, pixels, strict=True):
            row[MEAN_OF + name] = total / count if count else None
            row[SUM_OF + name] = round(total) if self._reader.is_whole else total
        return row
