import io
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
import tifffile

from lib import apply_palette, load_image, quantize, segment
from lib.learning.classes import learn
from lib.measuring.objects import ObjectOptions
from lib.model.picture import ImageError, as_picture
from lib.model.settings import Settings
from lib.reading import projecting
from lib.reading.load import count_tiff_bytes
from lib.ui.busy import admitted
from lib.ui.server import costs
from lib.ui.server.costs import Cost, download_cost, image_cost, objects_cost
from lib.ui.server.turns import SMALL
from lib.ui.source import SessionImage
from lib.ui.workspace.printing import _curves_url
from lib.writing.svg import svg_bytes


def noise(*shape):
    return np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8)


def cube(values):
    tifffile.imwrite(file := io.BytesIO(), values, photometric="minisblack", planarconfig="contig")
    return file.getvalue()


def peak(work):
    work()  # Imports and compiling are no part of it.
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_too_much_memory_or_time_is_refused_with_the_command():
    for cost in Cost(costs.MOST_BYTES + 1), Cost(1, costs.MOST_SECONDS + 1):
        with pytest.raises(ImageError, match="fewhue quantize IMAGE"), admitted(cost):
            pytest.fail("It was admitted.")
    assert not Cost(costs.MOST_BYTES, costs.MOST_SECONDS).refusal


def test_vectors_cost_by_their_borders_and_the_estimate_covers_them():
    grainy = quantize(noise(330, 30, 3), 8, "octree")
    flat = quantize(np.zeros((330, 30, 3), np.uint8), 8, "octree")
    assert download_cost(grainy, ".svg").bytes > 10 * download_cost(flat, ".svg").bytes
    assert download_cost(grainy, ".png") == download_cost(flat, ".png")
    assert "--films" in download_cost(grainy, "-films.pdf").command
    assert peak(lambda: svg_bytes(grainy)) < 1.2 * download_cost(grainy, ".svg").bytes


def test_the_estimate_covers_classes_that_see_context():
    pixels, marks = noise(512, 512, 3), np.zeros((512, 512), np.uint8)
    marks[:40, :40], marks[-40:, -40:] = 1, 2
    palette = learn([(as_picture(pixels), marks)], context="yes").palette
    cost = costs.call_cost(print, [palette], marks.size, pytest.fail)
    assert image_cost(marks.size).bytes < peak(lambda: apply_palette(pixels, palette)) < cost.bytes


def test_many_bands_make_a_small_image_a_large_job():
    data = cube(noise(8, 8, 1024))
    assert count_tiff_bytes(data, 10**6) == 8 * 8 * 1024
    assert SMALL.covers(image_cost(256 * 256))
    assert not SMALL.covers(image_cost(256 * 256, 10**6, 256 * 256 * 1024))


def test_axes_found_in_strips_are_those_of_the_whole_sample(monkeypatch):
    data = cube(noise(40, 40, 12) // np.arange(1, 13, dtype=np.uint8))
    whole = load_image(data).projection
    monkeypatch.setattr(projecting, "_VALUES_PER_STRIP", 1000)
    np.testing.assert_allclose(load_image(data).projection.weights, whole.weights, atol=1e-8)


def test_objects_cost_by_the_largest_region_that_is_cut(monkeypatch):
    monkeypatch.setattr(costs, "MOST_BYTES", 10**6)
    pixels = np.zeros((200, 200, 3), np.uint8)
    for row in range(0, 200, 10):
        pixels[row : row + 8, 100:108] = 255
    apart = segment(pixels, 2)
    pixels[50:150, :98] = 255
    clumped = segment(pixels, 2)
    cut, uncut = ObjectOptions(), ObjectOptions(cut=False)
    assert not objects_cost(40_000, cut, lambda: apart).refusal
    assert "fewhue measure" in objects_cost(40_000, cut, lambda: clumped).refusal
    assert not objects_cost(40_000, uncut, pytest.fail).refusal


def test_a_run_is_admitted_by_the_cost_of_its_function(monkeypatch):
    source = replace(SessionImage.sample("coffee"), owner="costs")
    shown = source.reduce(Settings("quantize", colors=16, method="octree"))
    monkeypatch.setattr(costs, "MOST_BYTES", 2 * source.cost.bytes)
    assert source.run(lambda _, result: len(result.palette), shown).value() == 16
    with pytest.raises(ImageError, match=r"result\.svg"):
        source.run(_curves_url, shown, None, False).value()
