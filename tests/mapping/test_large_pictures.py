"""The shortcuts for large pictures give what the plain ways give."""

from collections import Counter
from dataclasses import replace
from functools import reduce
from itertools import pairwise, product
from operator import add

import numpy as np
import pytest
from scipy import ndimage

from lib import Picture, segment
from lib.clustering.sample import count_sample, sample_step
from lib.mapping import specks
from lib.mapping.analysis import Analysis
from lib.mapping.mapper import Mapper
from lib.measuring.regions import OUTSIDE, RegionJoiner, count_tile
from lib.measuring.totals import Totals
from lib.model.labels import Labeling, relabel
from lib.model.palette import Palette, Swatch
from lib.model.settings import Settings
from lib.runtime.progress import listening
from lib.workflow import reduce_image

SHAPE = 1100, 1200


def noise(shape, top=256, seed=0):
    return np.random.default_rng(seed).integers(top, size=shape, dtype=np.uint8)


@pytest.mark.parametrize("limit", [None, 60.0, 500.0])
@pytest.mark.parametrize("fraction", [1, 3, 10])
def test_direct_labels_are_those_of_the_counted_colors(fraction, limit, monkeypatch):
    # Centers this close, on thirds and tenths, make many ties that only rounding breaks.
    centers = 100 + noise((6, 2, 3), 12, fraction) / fraction
    swatches = tuple(Swatch((i, i, i), centers=own.tolist()) for i, own in enumerate(centers))
    mapper = Mapper(replace(Palette(swatches, "rgb", "photo"), max_distance=limit))
    picture = Picture(noise((500, 601, 3), 128) + 40, noise((500, 601), 6) * 51)
    assert mapper.is_direct
    direct = mapper.label(Analysis(picture))
    monkeypatch.setattr(Mapper, "is_direct", False)
    counted = mapper.label(Analysis(picture))
    assert np.array_equal(direct.labels, counted.labels)
    assert np.array_equal(direct.classified, counted.classified)
    assert (direct.classified is not None) == (limit == 60)


def test_a_large_picture_is_segmented_as_well_without_counting_it():
    rgb, activities = noise((*SHAPE, 3)) // np.uint8([1, 2, 4]), []
    with listening(activities.append):
        result = reduce_image(Analysis(Picture(rgb)), Settings("segment", 4))
    exact = segment(rgb, 4, init=result.centers)
    assert "Counting colors" not in activities
    assert (result.labels == exact.labels).mean() > 0.98
    errors = [np.square(rgb - r.centers[r.labels]).sum() for r in (result, exact)]
    assert errors[0] < 1.001 * errors[1]


def test_the_samples_of_tiles_add_up_to_that_of_the_whole():
    picture = Picture(noise((*SHAPE, 3), 40), noise(SHAPE, 2, 1) * 255)
    cuts = product(pairwise([0, 1, 500, SHAPE[0]]), pairwise([0, 1, 333, SHAPE[1]]))
    parts = [
        count_sample(picture.crop((slice(*ys), slice(*xs))), SHAPE, (ys[0], xs[0]))
        for ys, xs in cuts
    ]
    whole, added = count_sample(picture, SHAPE), reduce(add, parts)
    assert np.array_equal(whole.colors, added.colors)
    assert np.array_equal(whole.weights, added.weights)
    assert whole.total == pytest.approx(picture.size / sample_step(SHAPE) / 2, rel=0.02)


@pytest.mark.parametrize("period", [2, 3, 5, 10, 20])
def test_stripes_have_their_share_of_the_sample(period):
    for stripes in np.indices(SHAPE) % period == 0:
        counts = count_sample(Picture(np.dstack([stripes.view(np.uint8)] * 3)), SHAPE)
        assert counts.weights[1] / counts.total == pytest.approx(stripes.mean(), abs=0.005)


def test_what_the_sample_misses_on_a_flat_ground_is_found():
    rgb = np.full((*SHAPE, 3), 250, np.uint8)
    rgb[::50] = 251
    rgb[1::50, ::9] = 249
    rgb[7, 8] = 0
    assert count_sample(Picture(rgb), SHAPE).colors.min() == 249
    assert segment(rgb, 2).counts[0] == 1
    assert np.array_equal(segment(rgb, 4).to_rgb(), rgb)


def plain_despeckle(labels, mask, size, borders):
    """Walk the whole region again after each change of label."""
    kept = ~mask
    for first in np.ndindex(labels.shape):
        while not kept[first]:
            region, seen, votes, winner = [first], {first}, Counter(), None
            for y, x in region:
                for near in product(range(max(y - 1, 0), y + 2), range(max(x - 1, 0), x + 2)):
                    if near[0] == len(mask) or near[1] == len(mask[0]) or not mask[near]:
                        continue
                    if (label := labels[near]) != labels[first]:
                        votes[label] += 1
                        winner = label if votes[label] > votes[winner] else winner
                    elif near not in seen:
                        seen.add(near)
                        region.append(near)
            where = tuple(np.transpose(region))
            if len(region) >= size or len(votes) < borders or kept[where].any():
                kept[where] = True
            else:
                labels[where] = winner


@pytest.mark.parametrize(("count", "size", "borders"), [*product([3, 9, 200], [2, 7, 150], [1, 2])])
def test_specks_go_as_by_the_plain_rule(count, size, borders, monkeypatch):
    monkeypatch.setattr(specks, "_VISITS_PER_CALL", 20)
    labels, mask = noise((17, 23), count, size), noise((17, 23), 8, 1) > 0
    expected = labels.copy()
    plain_despeckle(expected, mask, size, borders)
    specks.remove_specks(labels, mask, size, borders)
    assert np.array_equal(labels, expected)


def test_speck_removal_can_be_stopped_midway():
    labels, reports = noise((2000, 2000), 16), []

    def stop_at_second(activity):
        reports.append(activity)
        if len(reports) == 2:
            raise KeyboardInterrupt

    with listening(stop_at_second), pytest.raises(KeyboardInterrupt):
        specks.remove_specks(labels, None, 1000)
    assert len(np.unique(labels[0])) < 16 == len(np.unique(labels[-1]))


@pytest.mark.parametrize("shape", [(40, 50), (1, 600_000), (600_000, 1), (70, 9000)])
def test_regions_are_those_of_scipy_however_the_picture_is_cut(shape):
    labels, solid = noise(shape, 3), noise(shape, 9, 1) > 0
    mask = solid & (noise(shape, 5, 2) > 0)
    expected = np.zeros(OUTSIDE + 1, int)
    areas = {label: mask & (labels == label) for label in range(3)} | {OUTSIDE: solid & ~mask}
    for label, area in areas.items():
        expected[label] = ndimage.label(area, np.ones((3, 3)))[1]
    rows, columns = ([slice(*e) for e in pairwise(sorted({0, 1, n // 3, n}))] for n in shape)
    grid = [[count_tile(labels[y, x], mask[y, x], solid[y, x]) for x in columns] for y in rows]
    joiner, totals = RegionJoiner(), Totals()
    for row in grid:
        joiner.add(row)
    totals.add(Labeling(labels, solid, mask))
    assert np.array_equal(joiner.counts, expected)
    assert np.array_equal(totals.regions, expected)


@pytest.mark.parametrize("entry", [(), (3,), (4,)])
def test_relabel_is_indexing(entry):
    labels, table = noise((30, 41), 7)[::2], noise((7, *entry))
    assert np.array_equal(relabel(labels, table), table[labels])


@pytest.mark.parametrize("shape", [(1, 200_000), (200_000, 1), (400, 500)])
def test_a_sample_of_solid_pixels_ignores_the_shape(shape):
    alpha = noise(shape, 2) * 255
    solid = np.flatnonzero(alpha)
    ranks = np.sort(np.random.default_rng(0).integers(len(solid), size=99))
    assert np.array_equal(Picture(noise((*shape, 3)), alpha).sample(99), solid[ranks])
