"""What the replay tells students must be true."""

import numpy as np
import pytest

from lib import quantize, segment
from lib.teaching.replay import SEEDING, moments
from tests.support.helpers import nbs_points, photo, squared_distances


def test_the_replay_holds_the_runs_own_steps():
    result = segment(photo(), 4, "kmeans")
    *steps, last = moments(result)
    assert len(steps) == result.stages[0].iterations
    assert np.array_equal(last.centers, result.centers)
    for moment in steps:
        error = squared_distances(photo().reshape(-1, 3), moment.centers).min(axis=1).mean()
        assert moment.objective == pytest.approx(error, rel=1e-2)


def test_the_replay_refuses_just_the_colors_nearer_than_aver():
    result = quantize(photo(), "paper", "kernel-fuzzy")
    seeding = [moment for moment in moments(result) if moment.stage == SEEDING]
    for moment in seeding:
        seeds = nbs_points(moment.centers)
        if len(moment.refused):
            assert (
                squared_distances(nbs_points(moment.refused), seeds).min(1).max() < result.aver**2
            )
        else:
            assert (squared_distances(seeds[-1:], seeds[:-1]) >= result.aver**2).all()
    assert sum(len(moment.refused) or 1 for moment in seeding) == 256
