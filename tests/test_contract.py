"""What every method in the two tables promises."""

import os
import subprocess
import sys
from functools import partial

import numpy as np
import pytest
from skimage.color import rgb2lab

from lib import ImageError, quantize, segment
from lib.quantization.methods import METHODS as QUANTIZERS
from lib.segmentation.methods import METHODS as SEGMENTERS
from tests.support.helpers import ROOT, color_set, noise, photo


@pytest.fixture(
    params=[(quantize, name) for name in QUANTIZERS] + [(segment, name) for name in SEGMENTERS],
    ids=lambda param: f"{param[0].__name__}-{param[1]}",
)
def reduce(request):
    function, method = request.param
    return partial(function, method=method)


def check(result, rgb, count):
    assert result.palette.shape == (count, 3) and result.palette.dtype == np.uint8
    assert result.labels.shape == rgb.shape[:2] and result.mask is None
    assert len(color_set(result.palette)) == len(np.unique(result.labels)) == count
    assert np.diff(rgb2lab(result.palette)[:, 0]).min(initial=0) > -0.02
    assert abs(result.centers - result.palette).max() <= 0.5
    assert np.array_equal(result.to_rgb(), result.palette[result.labels])
    assert np.array_equal(result.counts, np.bincount(result.labels.ravel()))


@pytest.mark.parametrize("count", [1, 2, 7, 100, 256])
def test_exactly_the_count_asked_for(reduce, count):
    check(reduce(photo(step=4), count), photo(step=4), count)


@pytest.mark.parametrize("seed", range(25))
def test_odd_images(reduce, seed):
    generator = np.random.default_rng(seed)
    rgb = noise(*generator.integers(1, 24, 2), seed, levels=generator.choice([2, 3, 6, 256]))
    if seed % 3 == 0:
        rgb[..., 1:] = rgb[..., :1]
    asked = int(generator.integers(1, 30))
    check(reduce(rgb, asked), rgb, min(asked, len(color_set(rgb))))


@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (3, 3)])
def test_an_image_with_few_colors_is_unchanged(reduce, shape):
    rgb = noise(*shape)
    assert np.array_equal(reduce(rgb, 9).to_rgb(), rgb)


def test_any_memory_layout_gives_the_same_result(reduce):
    rgb = photo(step=4)
    assert np.array_equal(reduce(np.asfortranarray(rgb), 5).labels, reduce(rgb.copy(), 5).labels)


def test_transparent_pixels_take_no_part(reduce):
    rgba = np.dstack([photo(step=4), np.full((128, 128), 255, np.uint8)])
    assert np.array_equal(reduce(rgba, 5).labels, reduce(photo(step=4), 5).labels)
    rgba[:64, :, 3] = 0
    rgba[:64, :, :3] = noise(64, 128)
    result, visible_part = reduce(rgba, 5), reduce(rgba[64:, :, :3], 5)
    assert np.array_equal(result.palette, visible_part.palette)
    assert np.array_equal(result.counts, visible_part.counts)
    assert np.array_equal(result.mask, rgba[..., 3] > 0)


@pytest.mark.parametrize("count", [0, 257, -1, 2.5, "many", True])
def test_a_bad_count_is_named(reduce, count):
    with pytest.raises(ValueError, match="1 to 256"):
        reduce(noise(4, 4), count)


@pytest.mark.parametrize(
    "image",
    [
        np.full((4, 4, 3), 9.0),
        np.zeros((0, 4, 3), np.uint8),
        np.zeros((4, 4, 4), np.uint8),
        "a.png",
    ],
)
def test_a_bad_image_is_refused(reduce, image):
    with pytest.raises(ImageError):
        reduce(image, 2)


@pytest.mark.slow
def test_results_do_not_depend_on_threads():
    script = """
import hashlib
from concurrent.futures import ThreadPoolExecutor
from tests.test_contract import *
jobs = [(quantize, name) for name in QUANTIZERS] + [(segment, name) for name in SEGMENTERS]
rgb = np.tile(photo(step=1), (4, 2, 1))
with ThreadPoolExecutor(int(os.environ["NUMBA_NUM_THREADS"])) as users:
    for result in users.map(lambda job: job[0](rgb, 12, job[1]), jobs):
        print(hashlib.sha256(result.centers.tobytes() + result.labels.tobytes()).hexdigest())
"""
    outputs = [
        subprocess.check_output(
            [sys.executable, "-c", script],
            cwd=ROOT,
            env=os.environ | {"NUMBA_NUM_THREADS": threads, "NUMBA_THREADING_LAYER": "workqueue"},
        )
        for threads in ("1", "7")
    ]
    assert outputs[0] == outputs[1]
    assert len(outputs[0].split()) == len(QUANTIZERS) + len(SEGMENTERS)


def test_nothing_overflows_on_26_megapixels_of_one_color(reduce):
    rgb = np.full((5100, 5100, 3), 254, np.uint8)
    rgb[0, :3] = [[0, 0, 0], [1, 0, 0], [2, 0, 0]]
    result = reduce(rgb, 2)
    assert result.palette[1].tolist() == [254] * 3
    assert result.counts.tolist() == [3, 5100**2 - 3]
