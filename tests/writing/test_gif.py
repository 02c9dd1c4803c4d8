import io

import numpy as np
import pytest
from PIL import Image, ImageSequence

from lib.writing.gif import with_delays, write_labeled_gif


@pytest.mark.parametrize("count", [1, 2, 3, 5, 17, 256])
@pytest.mark.parametrize("has_clear", [False, True])
def test_pillow_reads_the_labels_back(count, has_clear):
    generator = np.random.default_rng(count)
    entries = generator.integers(1, 256, (count, 4), np.uint8)
    entries[:, 3] = 255
    entries[-1] *= not has_clear
    frames = generator.integers(0, count, (4, 150, 200), np.uint8)
    frames[2, :70] = frames[1, :70]
    frames[3] = frames[2]
    stream = io.BytesIO()
    write_labeled_gif([(labels, 0.1) for labels in frames], entries, stream, 3)
    image = Image.open(stream)
    assert image.info["loop"] == 2
    shown = [np.array(frame.convert("RGBA")) for frame in ImageSequence.Iterator(image)]
    assert np.array_equal(shown, entries[frames])


@pytest.mark.parametrize("seconds", [1 / 240, 1 / 60, 1 / 50, 1 / 30, 1 / 24, 700])
def test_delays_add_up_and_suit_browsers(seconds):
    timed = list(with_delays((index, seconds) for index in range(101)))
    assert sum(delay for _, delay in timed) == round(10100 * seconds)
    assert all(2 <= delay < 2**16 for _, delay in timed)
    assert seconds < 1 / 50 or {index for index, _ in timed} == set(range(101))
